#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/arena.h"
#include "src/table/csv_layout.h"
#include "src/table/field_cells.h"
#include "src/table/rows.h"

namespace pmmlc::table {

/// Parses the pieces of a CSV file.
class CsvRows final : public RowReader {
 public:
  CsvRows(const CsvLayout& layout, std::span<const Field> inputs);

  std::optional<CsvFault> read(std::string& piece) override;

 private:
  void add_row(std::span<std::string_view> cells, std::size_t line, bool may_hold_commas);

  const CsvLayout& layout_;
  std::vector<FieldCells> inputs_;
  std::vector<std::string_view> cells_;
  runtime::Arena rewritten_;
};

}  // namespace pmmlc::table
