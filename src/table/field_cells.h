#pragma once

#include <cstddef>
#include <map>
#include <string_view>

#include "pmmlc/field.h"
#include "runtime/data/arena.h"
#include "src/table/csv_cells.h"

namespace pmmlc::table {

/// Turns the CSV cells of one field, as people and spreadsheets write them, into the text that a model reads.
class FieldCells {
 public:
  FieldCells(const Field& field, bool decimal_comma);

  /// The cell must not be empty. Throws CsvFault, at `line`, for a number that could be misread.
  std::string_view read(std::string_view cell, bool may_hold_commas, std::size_t line,
                        runtime::Arena& memory) const {
    if (field_->type == DataType::String) {
      const bool is_usual = cell.front() > ' ' && cell.back() > ' ' && respelt_.empty();
      return is_usual ? cell : read_text(cell);
    }
    if ((cell[0] > '9' || cell[0] <= ' ') && spells_missing(cell, *field_)) return {};
    return may_hold_commas && is_numeric(field_->type) ? read_number(cell, line, memory) : cell;
  }

 private:
  std::string_view read_text(std::string_view cell) const;
  std::string_view read_number(std::string_view cell, std::size_t line, runtime::Arena& memory) const;

  const Field* field_;
  bool decimal_comma_;
  /// The categories that are true or false, by their other spellings.
  std::map<std::string_view, std::string_view> respelt_;
};

}  // namespace pmmlc::table
