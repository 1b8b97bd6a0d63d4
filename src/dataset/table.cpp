#include "src/dataset/table.h"

#include <algorithm>

#include <fmt/format.h>

#include "pmmlc/error.h"
#include "runtime/data/column_names.h"

namespace pmmlc::dataset {
namespace {

/// The product of three such numbers, summed over any table, is still a double.
constexpr double kLargestMagnitude = 1e90;

std::vector<std::string> names_in(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.columns.size());
  for (const Series& column : table.columns) names.push_back(column.name);
  return names;
}

template <class T>
std::vector<T> pick(const std::vector<T>& values, std::span<const std::size_t> rows) {
  std::vector<T> picked(values.empty() ? 0 : rows.size());
  for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = values[rows[i]];
  return picked;
}

}  // namespace

std::string Series::text(std::size_t row) const {
  if (is_missing(row)) return "";
  return is_text ? levels[codes[row]] : fmt::to_string(numbers[row]);
}

void Series::keep_levels(std::span<const std::size_t> kept) {
  std::vector<std::int32_t> new_codes(levels.size(), -1);
  for (std::size_t i = 0; i < kept.size(); ++i) new_codes[kept[i]] = static_cast<std::int32_t>(i);
  for (std::int32_t& code : codes) code = code < 0 ? -1 : new_codes[code];
  levels = pick(levels, kept);
}

std::size_t Series::count_missing() const {
  return static_cast<std::size_t>(
      std::ranges::count(codes, -1) +
      std::ranges::count_if(numbers, [](double number) { return std::isnan(number); }));
}

std::vector<std::size_t> Series::level_counts() const {
  std::vector<std::size_t> counts(levels.size());
  for (const std::int32_t code : codes) {
    if (code >= 0) ++counts[code];
  }
  return counts;
}

std::optional<std::size_t> Table::find(const std::string& column) const {
  return runtime::match_columns({&column, 1}, names_in(*this))[0];
}

std::size_t Table::require(const std::string& column, std::string_view purpose) const {
  if (const auto index = find(column)) return *index;
  fail("missing-column", fmt::format("there is no column '{}', which {}; the nearest is '{}'", column,
                                     purpose, runtime::nearest_header(column, names_in(*this), {})));
}

const std::vector<double>& Table::complete_numbers(const std::string& column, std::string_view what,
                                                   double lowest) const {
  const Series& series = columns[require(column, fmt::format("is named as the {}", what))];
  if (series.is_text) fail("bad-value", fmt::format("the {} '{}' holds text, not numbers", what, column));
  for (std::size_t row = 0; row < rows(); ++row) {
    if (series.is_missing(row)) fail("bad-value", fmt::format("the {} '{}' is missing", what, column), row);
    if (series.numbers[row] < lowest)
      fail("bad-value", fmt::format("the {} '{}' can't be {}", what, column, series.numbers[row]), row);
  }
  require_moderate(series);
  return series.numbers;
}

void Table::require_moderate(const Series& series) const {
  double largest = 0;
  for (const double number : series.numbers) largest = std::max(largest, std::abs(number));
  if (largest == 0 || (largest >= 1 / kLargestMagnitude && largest <= kLargestMagnitude)) return;
  const auto found =
      std::ranges::find(series.numbers, largest, [](double number) { return std::abs(number); });
  fail("bad-value",
       fmt::format("'{}' holds numbers too {} to compute with, such as {}; rescale it{}", series.name,
                   largest > 1 ? "large" : "small", *found,
                   largest > 1 ? ", or leave out values that stand for missing" : ""),
       static_cast<std::size_t>(found - series.numbers.begin()));
}

Table Table::subset(std::span<const std::size_t> chosen) const {
  Table part{name, {}, pick(lines, chosen)};
  for (const Series& column : columns) {
    part.columns.push_back({column.name,
                            column.is_text,
                            pick(column.numbers, chosen),
                            pick(column.codes, chosen),
                            column.levels,
                            {},
                            column.has_whole_levels});
  }
  return part;
}

void Table::fail(std::string code, std::string message, std::optional<std::size_t> row) const {
  fail_at(name, row ? lines[*row] : 0, std::move(code), std::move(message));
}

void fail_at(const std::string& file, std::size_t line, std::string code, std::string message) {
  if (file.empty() && line > 0) message = fmt::format("row {}: {}", line, message);
  throw Error(Error::Kind::Invalid, std::move(code), std::move(message), file, file.empty() ? 0 : line);
}

std::optional<std::string> note_on_empty_rows(const Table& table) {
  if (table.empty_rows == 0) return std::nullopt;
  return fmt::format("Rows left out for being empty: {}.", table.empty_rows);
}

std::vector<double> case_weights(const Table& table, const std::string& column) {
  return column.empty() ? std::vector(table.rows(), 1.0) : table.complete_numbers(column, "weight", 0);
}

}  // namespace pmmlc::dataset
