#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "pmmlc/field.h"
#include "runtime/data/arena.h"
#include "src/table/csv_cells.h"

namespace pmmlc::table {

/// Turns the CSV cells of one field, as people and spreadsheets write them, into the text that a model reads.
class FieldCells {
 public:
  FieldCells(const Field& field, bool decimal_comma);

  /// The cell must not be empty. Throws CsvFault, at `line`, for a number or date that could be misread.
  std::string_view read(std::string_view cell, bool may_hold_commas, std::size_t line,
                        runtime::Arena& memory) const {
    if (field_->type == DataType::String) {
      if (cell.front() <= ' ' || cell.back() <= ' ' || !respelt_.empty()) cell = read_text(cell);
    } else if ((cell[0] > '9' || cell[0] <= ' ') && spells_missing(cell, *field_)) {
      return {};
    } else if (may_hold_commas && is_numeric(field_->type)) {
      cell = read_number(cell, line, memory);
    }
    check_style(cell, line);
    return cell;
  }

  /// Throws CsvFault for a number or date that the model can't read, and would not refuse.
  void check_style(std::string_view cell, std::size_t line) const {
    if (guard_ == Guard::Dates || (guard_ == Guard::Numbers && !is_plain_number(cell)))
      refuse_other_styles(cell, line);
  }

 private:
  /// What the field holds, if the model would score a value that it can't read without a word.
  enum class Guard : std::uint8_t { None, Numbers, Dates };

  static bool is_plain_number(std::string_view cell) {
    if (cell.starts_with('-')) cell.remove_prefix(1);
    std::size_t points = 0;
    return std::ranges::all_of(cell,
                               [&](char c) { return (c >= '0' && c <= '9') || (c == '.' && ++points == 1); });
  }

  void refuse_other_styles(std::string_view cell, std::size_t line) const;
  std::string_view read_text(std::string_view cell) const;
  std::string_view read_number(std::string_view cell, std::size_t line, runtime::Arena& memory) const;

  const Field* field_;
  bool decimal_comma_;
  Guard guard_ = Guard::None;
  /// Known texts by their other spellings: of true and false, and of accents.
  std::map<std::string, std::string_view, std::less<>> respelt_;
};

}  // namespace pmmlc::table
