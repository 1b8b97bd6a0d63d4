#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "pmmlc/model.h"
#include "src/io/output_file.h"
#include "src/table/input_file.h"

namespace pmmlc::table {

struct TableOptions {
  std::vector<std::string> keep;
  /// Go on past a refused row, and say why it was refused in a last column.
  bool report_errors = false;
  bool decimal_comma = false;
  bool raw_text = false;
  bool reads_jsonl = false;
  bool writes_jsonl = false;
  /// Each run of rows that are equal in this column is scored as one.
  std::string group_by;
  /// If not 0, the rows are the steps of a forecast up to this one.
  std::size_t horizon = 0;
};

struct TableTotals {
  std::size_t rows = 0;
  std::size_t refused = 0;
  std::size_t bytes_read = 0;
  /// Lines of delimiters alone.
  std::size_t empty = 0;
};

/// Streams a table through a model. Each thread takes a piece of the file from parsing to formatting, and the
/// pieces are written in order, so memory does not grow with the file. `input` may be null given a horizon.
/// `progress` is called after each piece. Throws Error.
TableTotals score_table(const Model& model, InputFile* input, io::OutputFile& output,
                        const TableOptions& options, const std::function<void(const TableTotals&)>& progress);

}  // namespace pmmlc::table
