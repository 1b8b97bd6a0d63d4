#include "runtime/data/column_names.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "pmmlc/error.h"
#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"

namespace pmmlc::runtime {
namespace {

/// LightGBM saves a space in a name as an underscore.
std::string loosely(std::string_view name) {
  std::string loose = lowercase(normal_form(trim(name), Accents::Joined));
  std::ranges::replace(loose, ' ', '_');
  return loose;
}

}  // namespace

ColumnMatches match_columns(std::span<const std::string> wanted, std::span<const std::string> header) {
  const std::unordered_set<std::string_view> wanted_exactly(wanted.begin(), wanted.end());
  std::unordered_map<std::string_view, std::size_t> exact;
  std::unordered_multimap<std::string, std::size_t> loose;
  for (std::size_t column = 0; column < header.size(); ++column) {
    exact.emplace(header[column], column);
    if (!wanted_exactly.contains(header[column])) loose.emplace(loosely(header[column]), column);
  }
  std::unordered_map<std::string, std::size_t> claims;
  for (const std::string_view name : wanted_exactly) {
    if (!exact.contains(name)) ++claims[loosely(name)];
  }

  ColumnMatches columns;
  for (const std::string& name : wanted) {
    std::optional<std::size_t>& column = columns.emplace_back();
    if (exact.contains(name)) {
      column = exact[name];
    } else if (const std::string key = loosely(name); loose.count(key) == 1 && claims[key] == 1) {
      column = loose.find(key)->second;
    }
  }
  return columns;
}

std::string nearest_header(std::string_view name, std::span<const std::string> header,
                           const ColumnMatches& taken) {
  std::vector<std::string> unclaimed(header.begin(), header.end());
  for (const auto& column : taken) {
    if (column) unclaimed[*column].clear();
  }
  std::erase(unclaimed, "");
  return nearest(name, unclaimed.empty() ? header : unclaimed).value_or("");
}

ColumnMatches find_inputs(std::span<const Field> inputs, std::span<const std::string> header) {
  ColumnMatches columns;
  if (std::ranges::equal(inputs, header, {}, &Field::name)) {
    for (std::size_t i = 0; i < inputs.size(); ++i) columns.emplace_back(i);
    return columns;
  }
  std::vector<std::string> wanted;
  for (const Field& input : inputs) wanted.push_back(input.name);
  columns = match_columns(wanted, header);
  const std::unordered_multiset<std::string_view> names(header.begin(), header.end());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (names.count(wanted[i]) > 1)
      throw Error(Error::Kind::Invalid, "bad-column",
                  fmt::format("there are two columns named '{}'", wanted[i]));
    if (columns[i] || !inputs[i].required) continue;
    const std::string other = nearest_header(wanted[i], header, columns);
    throw Error(Error::Kind::Invalid, "missing-column",
                fmt::format("there is no column '{}', which the model needs{}", wanted[i],
                            other.empty() ? "" : fmt::format("; the nearest is '{}'", other)));
  }
  return columns;
}

}  // namespace pmmlc::runtime
