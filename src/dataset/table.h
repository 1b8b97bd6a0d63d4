// Typed columns in memory.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmmlc/column.h"

namespace pmmlc::dataset {

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// Numbers, with NaN for missing; or text, as codes into sorted levels, with -1 for missing.
struct Series {
  std::string name;
  bool is_text = false;
  std::vector<double> numbers;
  std::vector<std::int32_t> codes;
  std::vector<std::string> levels;
  /// By row: the cells that no double stands for exactly, where LoadOptions::numbers allows them.
  std::map<std::size_t, std::string> words;
  /// Whether the levels are whole numbers, as codes for categories often are.
  bool has_whole_levels = false;

  bool is_missing(std::size_t row) const { return is_text ? codes[row] < 0 : std::isnan(numbers[row]); }
  /// Empty if it is missing.
  std::string text(std::size_t row) const;
  /// Keeps these levels, in this order. The others become missing.
  void keep_levels(std::span<const std::size_t> kept);
  std::size_t count_missing() const;
  /// The number of rows at each level.
  std::vector<std::size_t> level_counts() const;
};

struct Table {
  /// Of the file, if there is one.
  std::string name;
  std::vector<Series> columns;
  /// Each row's line in the file, or else its position from 1.
  std::vector<std::size_t> lines;
  /// Of a file: the lines of delimiters alone, which are left out.
  std::size_t empty_rows = 0;
  bool decimal_comma = false;
  /// By column, for rows in memory that are loaded for scoring: the caller's own values.
  std::vector<Column> views;

  std::size_t rows() const { return lines.size(); }
  /// Names match as they do in scoring.
  std::optional<std::size_t> find(const std::string& column) const;
  /// The same, or an Error that ends "..., which <purpose>".
  std::size_t require(const std::string& column, std::string_view purpose) const;
  /// The values of a column that must have a number, of at least `lowest`, in every row.
  const std::vector<double>& complete_numbers(const std::string& column, std::string_view what,
                                              double lowest) const;
  /// Throws unless the squares of a column's numbers, and of their differences, can be summed.
  void require_moderate(const Series& series) const;
  Table subset(std::span<const std::size_t> chosen) const;

  /// Throws an Error about the data, or about one of its rows.
  [[noreturn]] void fail(std::string code, std::string message, std::optional<std::size_t> row = {}) const;
};

/// Throws an Error about a line of a file or, where `file` is empty, about a row in memory.
[[noreturn]] void fail_at(const std::string& file, std::size_t line, std::string code, std::string message);

/// Says how many empty rows were left out; nothing if there were none.
std::optional<std::string> note_on_empty_rows(const Table& table);

/// The weights in that column, or ones if none is named.
std::vector<double> case_weights(const Table& table, const std::string& column);

}  // namespace pmmlc::dataset
