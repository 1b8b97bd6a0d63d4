#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "runtime/forest/tables.h"

namespace pmmlc::runtime::forest {

template <class T>
std::uint32_t size32(const std::vector<T>& items) {
  return static_cast<std::uint32_t>(items.size());
}

inline bool goes_right_if_missing(const Tree::Split& split) {
  return split.missing == split.right && split.missing != split.left;
}

/// Restates the splits of one member in terms of the forest's keys, while the tables are built.
struct SplitOperands {
  const Tables& tables;
  std::vector<std::uint32_t> column_of_feature;
  /// By key column, sorted.
  std::vector<std::vector<double>> thresholds;
  const ForestSpec::Member* member = nullptr;
  /// By split of that member: the position of its threshold.
  std::vector<std::uint32_t> ranks;

  std::uint32_t column_of(const Tree::Split& split) const {
    return column_of_feature[member->features[split.feature]];
  }

  /// Sets `member` and `ranks`. The searches go in step, so that their cache misses overlap.
  void turn_to(const ForestSpec::Member& next) {
    member = &next;
    ranks.assign(next.tree->splits.size(), 0);
    std::uint32_t longest = 0;
    for (const std::uint32_t feature : next.features)
      longest = std::max(longest, size32(thresholds[column_of_feature[feature]]));
    for (std::uint32_t step = std::bit_floor(longest); step > 0; step /= 2) {
      for (std::size_t i = 0; i < ranks.size(); ++i) {
        const Tree::Split& split = next.tree->splits[i];
        const auto& sorted = thresholds[column_of(split)];
        if (sorted.empty()) continue;
        const std::uint32_t probe = std::min(ranks[i] + step, size32(sorted) - 1);
        ranks[i] += (probe - ranks[i]) * static_cast<std::uint32_t>(sorted[probe] <= split.threshold);
      }
    }
  }

  std::uint32_t rank_of(const Tree::Split& split) const {
    return ranks[static_cast<std::size_t>(&split - member->tree->splits.data())];
  }

  /// A bit for each key.
  std::vector<std::uint8_t> set_as_bits(const Tree::Split& split, std::size_t bytes) const {
    const KeyColumn& column = tables.columns[column_of(split)];
    std::vector<std::uint8_t> bits(bytes);
    for (const std::int32_t code : member->tree->sets[split.set]) {
      const Key key = column.key_of(code);
      bits[key / 8] |= static_cast<std::uint8_t>(1U << (key % 8));
    }
    return bits;
  }
};

}  // namespace pmmlc::runtime::forest
