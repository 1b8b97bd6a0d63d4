// The rows of a CSV file after its header, as every command reads them.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmmlc/error.h"
#include "runtime/text/unicode.h"
#include "src/table/csv_cells.h"
#include "src/table/csv_layout.h"
#include "src/table/csv_tokenizer.h"

namespace pmmlc::table {

/// Appends the cells of each row of `piece` to `cells`, and calls `visitor` with them and the row's line,
/// from 0. Returns the number of lines. Throws CsvFault.
std::size_t for_each_row(std::string& piece, const CsvLayout& layout, std::vector<std::string_view>& cells,
                         const auto& visitor) {
  const std::size_t invalid_at = runtime::find_invalid_utf8(piece).value_or(piece.size());
  CsvTokenizer tokenizer(piece, layout.delimiter);
  while (!tokenizer.done()) {
    const std::size_t line = tokenizer.line();
    const std::size_t first = cells.size();
    tokenizer.read_record(cells);
    if (tokenizer.offset() > invalid_at) throw CsvFault{line, "encoding", kNotUtf8};
    const auto row = std::span(cells).subspan(first);
    // With one column, an empty line is a missing value.
    if (layout.header.size() > 1 && row.size() == 1 && is_empty(row)) {
      cells.resize(first);
      continue;
    }
    if (row.size() != layout.header.size() || row.back() == layout.header.back())
      check_row(layout, row, line);
    visitor(row, line);
  }
  return tokenizer.line();
}

/// Calls `read_piece` with each piece and the number of its first line. That returns how many lines the piece
/// has; a CsvFault from it becomes an Error.
void for_each_piece(InputFile& file, const CsvLayout& layout, const auto& read_piece) {
  std::size_t first_line = layout.header_lines + 1;
  try {
    for (std::string piece; file.next_piece(layout.delimiter, piece);)
      first_line += read_piece(piece, first_line);
  } catch (const CsvFault& fault) {
    throw Error(Error::Kind::Invalid, fault.code, fault.message, file.name(), first_line + fault.line);
  }
}

}  // namespace pmmlc::table
