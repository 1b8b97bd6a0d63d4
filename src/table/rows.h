// What every input format gives.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmmlc/column.h"
#include "src/table/csv_tokenizer.h"

namespace pmmlc::table {

/// A cell that is copied to the results.
struct KeptCell {
  std::string_view text;
  /// Empty unless the file spelled it as JSON.
  std::string_view json;
};

/// The rows of one piece of a file, as columns for a model.
class Rows {
 public:
  std::size_t size() const { return row_lines_.size(); }
  /// From 0, within the piece.
  std::size_t line_of(std::size_t row) const { return row_lines_[row]; }
  std::size_t line_count() const { return line_count_; }
  /// The rows that are delimiters alone.
  std::size_t empty_count() const { return empty_count_; }

  std::span<const Column> columns() const { return columns_; }
  std::span<const KeptCell> kept(std::size_t row) const {
    return std::span(kept_).subspan(row * kept_count_, kept_count_);
  }

  void replace_column(std::size_t input, Column column) { columns_[input] = column; }
  void truncate(std::size_t rows) { row_lines_.resize(std::min(rows, size())); }

 protected:
  explicit Rows(std::size_t kept_count) : kept_count_(kept_count) {}

  std::vector<Column> columns_;
  std::size_t kept_count_;
  std::vector<KeptCell> kept_;
  std::vector<std::size_t> row_lines_;
  std::size_t line_count_ = 0;
  std::size_t empty_count_ = 0;
};

/// One thread's parser.
class RowReader : public Rows {
 public:
  virtual ~RowReader() = default;

  /// The rows point into `piece`. They end before any fault, which is returned.
  virtual std::optional<CsvFault> read(std::string& piece) = 0;

 protected:
  using Rows::Rows;
};

}  // namespace pmmlc::table
