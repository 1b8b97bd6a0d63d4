#include "src/table/csv_rows.h"

#include "src/table/csv_records.h"

namespace pmmlc::table {

CsvRows::CsvRows(const CsvLayout& layout, std::span<const Field> inputs)
    : RowReader(layout.kept_columns.size()), layout_(layout) {
  for (const Field& input : inputs) inputs_.emplace_back(input, layout.decimal_comma);
}

void CsvRows::add_row(std::span<std::string_view> cells, std::size_t line, bool may_hold_commas) {
  if (cells.size() > 1 && is_empty(cells)) ++empty_count_;
  for (const std::size_t column : layout_.kept_columns) kept_.push_back({cells[column]});
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const std::optional<std::size_t>& column = layout_.input_columns[i];
    if (column && !cells[*column].empty())
      cells[*column] = inputs_[i].read(cells[*column], may_hold_commas, line, rewritten_);
  }
  row_lines_.push_back(line);
}

std::optional<CsvFault> CsvRows::read(std::string& piece) {
  cells_.clear();
  kept_.clear();
  row_lines_.clear();
  rewritten_.reset();
  empty_count_ = 0;
  const bool may_hold_commas =
      layout_.delimiter != ',' || layout_.decimal_comma || piece.find('"') != std::string::npos;
  std::optional<CsvFault> fault;
  try {
    line_count_ = for_each_row(
        piece, layout_, cells_,
        [&](std::span<std::string_view> cells, std::size_t line) { add_row(cells, line, may_hold_commas); });
  } catch (const CsvFault& found) {
    fault = found;
  }
  columns_.clear();
  for (const auto& column : layout_.input_columns)
    columns_.push_back(column && size() > 0 ? Column(&cells_[*column], layout_.header.size()) : Column());
  return fault;
}

}  // namespace pmmlc::table
