#include "src/dataset/classes.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"
#include "src/table/csv_cells.h"

namespace pmmlc::dataset {
namespace {

/// Labels that differ only in their blanks, or as TRUE and True do, become the commonest of them.
Series text_as_classes(const Series& series) {
  const std::vector<std::size_t> counts = series.level_counts();
  Series classes{.name = series.name, .is_text = true, .codes = series.codes};
  std::vector<std::int32_t> new_codes(counts.size(), -1);
  std::map<std::string, std::int32_t> seen;
  std::vector<std::size_t> commonest;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const std::string_view label = runtime::trim(series.levels[i]);
    if (counts[i] == 0 || label.empty() || table::spells_missing(label, {})) continue;
    const std::string lower = runtime::lowercase(label);
    const auto [found, is_new] =
        seen.try_emplace(lower == "true" || lower == "false" ? lower : std::string(label), seen.size());
    if (is_new) commonest.push_back(i);
    new_codes[i] = found->second;
    if (counts[i] > counts[commonest[new_codes[i]]]) commonest[new_codes[i]] = i;
  }
  for (const std::size_t level : commonest) classes.levels.push_back(series.levels[level]);
  for (std::int32_t& code : classes.codes) code = code < 0 ? -1 : new_codes[code];
  return classes;
}

}  // namespace

std::size_t find_label(std::span<const std::string> labels, const std::string& label) {
  auto found = std::ranges::find(labels, label);
  if (found == labels.end()) found = std::ranges::find(labels, label_key(label), label_key);
  return static_cast<std::size_t>(found - labels.begin());
}

std::string label_key(std::string_view label) {
  if (const auto truth = runtime::parse_boolean(label)) return *truth ? "1" : "0";
  const auto number = runtime::parse_double(label);
  return number ? fmt::to_string(*number) : std::string(runtime::trim(label));
}

bool has_two_values(const Series& series) {
  std::vector<double> seen;
  for (const double number : series.numbers) {
    if (!std::isnan(number) && std::ranges::find(seen, number) == seen.end()) seen.push_back(number);
    if (seen.size() > 2) break;
  }
  return seen.size() == 2;
}

Series as_classes(const Series& series) {
  if (series.is_text) return text_as_classes(series);
  std::map<double, std::int32_t> codes;
  for (const double number : series.numbers) {
    if (!std::isnan(number)) codes.try_emplace(number);
  }
  Series classes{.name = series.name, .is_text = true};
  for (auto& [number, code] : codes) {
    code = static_cast<std::int32_t>(classes.levels.size());
    classes.levels.push_back(fmt::to_string(number));
  }
  for (const double number : series.numbers) classes.codes.push_back(std::isnan(number) ? -1 : codes[number]);
  return classes;
}

std::size_t positive_class(const Table& table, const Series& classes, const std::string& named) {
  const std::vector<std::string>& labels = classes.levels;
  if (!named.empty()) {
    if (const std::size_t found = find_label(labels, named); found < labels.size()) return found;
    table.fail("bad-value", fmt::format("the positive class is to be '{}', but '{}' holds '{}' and '{}'",
                                        named, classes.name, labels[0], labels[1]));
  }
  const bool are_one_and_two = label_key(labels[0]) == "1" && label_key(labels[1]) == "2";
  for (const std::string_view event : {"1", "yes", "bad", "default"}) {
    for (std::size_t i = 0; i < 2 && !are_one_and_two; ++i) {
      if (runtime::lowercase(label_key(labels[i])) == event) return i;
    }
  }
  const std::vector<std::size_t> counts = classes.level_counts();
  return counts[0] < counts[1] ? 0 : 1;
}

}  // namespace pmmlc::dataset
