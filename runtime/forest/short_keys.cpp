#include "runtime/forest/short_keys.h"

#include <algorithm>
#include <map>
#include <utility>

namespace pmmlc::runtime::forest {
namespace {

constexpr std::size_t kMostFlags = std::size_t{1} << 20U;
constexpr std::size_t kMostNodes = std::size_t{1} << 18U;
/// Copying this many flags takes as long as one step through a tree saves.
constexpr std::size_t kFlagsPerStep = 32;

std::size_t first_flag(const Tables& tables) {
  return (std::size_t{1} << tables.column_bits) + tables.columns.size();
}

}  // namespace

void lay_out_set_flags(Tables& tables) {
  if (!tables.has_short_keys() || !tables.has_categories() || tables.nodes.size() > kMostNodes) return;
  const std::uint32_t missing_bit = 1U << tables.column_bits;
  // By column: each different test of it, and then the index of its flag.
  std::vector<std::map<std::uint32_t, std::uint32_t>> tests(tables.columns.size());
  for (const WalkNode& node : tables.nodes) {
    if (const std::uint32_t column = node.test % missing_bit; tables.is_category(column))
      tests[column][node.test] = 0;
  }
  std::size_t width = first_flag(tables);
  std::size_t flags = 0;
  std::size_t steps = 0;
  for (std::size_t column = 0; column < tests.size(); ++column) {
    for (auto& [test, index] : tests[column]) index = static_cast<std::uint32_t>(width++);
    flags += tests[column].size() * (tables.columns[column].key_count + 1);
  }
  for (const WalkStart& start : tables.starts) steps += start.depth;
  if (!std::in_range<ShortKey>(width) || flags > kMostFlags ||
      width - first_flag(tables) > steps * kFlagsPerStep)
    return;

  tables.short_nodes = tables.nodes;
  for (WalkNode& node : tables.short_nodes) {
    if (const std::uint32_t column = node.test % missing_bit; tables.is_category(column))
      node.test = tests[column][node.test];
  }
  for (std::size_t index = tables.first_category_column; index < tests.size(); ++index) {
    KeyColumn& column = tables.columns[index];
    column.set_count = tests[index].size();
    tables.set_flag_count += column.set_count;
    for (Key key = 0; key <= column.key_count; ++key) {
      for (const auto& [test, position] : tests[index]) {
        const std::uint32_t* bits = &tables.set_words[tables.set_starts[test >> kShortKeyBits]];
        const bool goes_right =
            key == column.key_count ? (test & missing_bit) != 0 : ((bits[key / 32] >> (key % 32)) & 1U) != 0;
        column.set_flags.push_back(goes_right ? 1 : 0);
      }
    }
  }
}

void add_short_rows(const Tables& tables, Keys& keys, Arena& scratch) {
  const bool has_flags = !tables.short_nodes.empty() && keys.rows == 1;
  if (!tables.has_short_keys() || (tables.has_categories() && !has_flags) || keys.any_failed ||
      (keys.any_special && tables.has_third_exit))
    return;
  const std::size_t half = std::size_t{1} << tables.column_bits;
  // An odd number of cache lines spreads the rows over the cache.
  keys.short_stride = (((first_flag(tables) + tables.set_flag_count) / 32 + 1) | 1U) * 32;
  keys.short_rows = scratch.array<ShortKey>(keys.short_stride * keys.rows);
  for (std::size_t row = 0; row < keys.rows; ++row) {
    ShortKey* out = keys.short_rows + row * keys.short_stride;
    for (std::size_t column = 0; column < tables.first_category_column; ++column) {
      const Key key = keys.column(column)[row];
      out[column] = key == kMissingKey ? 0 : static_cast<ShortKey>(key);
      out[half + column] = static_cast<ShortKey>(key);
    }
    out += first_flag(tables);
    for (std::size_t index = tables.first_category_column; index < tables.columns.size(); ++index) {
      const KeyColumn& column = tables.columns[index];
      const Key key = std::min(keys.column(index)[row], column.key_count);
      out = std::copy_n(column.set_flags.data() + key * column.set_count, column.set_count, out);
    }
  }
}

}  // namespace pmmlc::runtime::forest
