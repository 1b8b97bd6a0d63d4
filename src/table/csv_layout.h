#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmmlc/field.h"
#include "src/table/input_file.h"

namespace pmmlc::table {

/// How a CSV file is laid out, and where a model's inputs are in it.
struct CsvLayout {
  char delimiter = ',';
  bool decimal_comma = false;
  std::vector<std::string> header;
  /// The lines up to the end of the header.
  std::size_t header_lines = 0;
  /// By input; nothing for an optional one that the file lacks.
  std::vector<std::optional<std::size_t>> input_columns;
  std::vector<std::size_t> kept_columns;
};

/// Reads past the header. That is the first line, among the first few, to name the most of the columns
/// wanted, under whichever delimiter does so. A wanted column that is not there is an Error.
CsvLayout read_layout(InputFile& file, std::span<const Field> inputs, std::span<const std::string> keep,
                      const std::string& group_by = {});

/// Throws CsvFault if a row is not as wide as the header, or is the header again, as where files were joined.
void check_row(const CsvLayout& layout, std::span<const std::string_view> cells, std::size_t line);

}  // namespace pmmlc::table
