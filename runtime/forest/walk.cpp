#include "runtime/forest/walk.h"

#include <algorithm>
#include <array>

namespace pmmlc::runtime::forest {
namespace {

/// Steps taken between checks for finished walks.
constexpr std::uint32_t kStepsPerRound = 4;

constexpr std::uint32_t mask_of(bool condition) { return 0U - static_cast<std::uint32_t>(condition); }

class Nodes {
 public:
  Nodes(const std::vector<WalkNode>& nodes, unsigned column_bits, unsigned operand_shift)
      : nodes_(nodes.data()), operand_shift_(operand_shift), column_mask_((1U << column_bits) - 1) {}

  /// Records the outcomes of the walks that are at a leaf, and moves the others to the front. Returns their
  /// count.
  PMMLC_INLINE std::size_t retire(std::span<Walker> walkers, std::int32_t* outcomes) const {
    std::size_t kept = 0;
    for (const Walker walker : walkers) {
      const std::uint32_t test = nodes_[walker.node].test;
      outcomes[walker.row] = static_cast<std::int32_t>(test >> operand_shift_);
      walkers[kept] = walker;
      kept += (test & column_mask_) == 0 ? 0 : 1;
    }
    return kept;
  }

 protected:
  const WalkNode* nodes_;
  unsigned operand_shift_;
  std::uint32_t column_mask_;
};

/// For rows of short keys.
class ShortStepper : public Nodes {
 public:
  ShortStepper(const Tables& tables, const Keys& keys)
      : Nodes(tables.short_nodes.empty() ? tables.nodes : tables.short_nodes, kShortKeyBits, kShortKeyBits),
        rows_(keys.short_rows),
        stride_(keys.short_stride) {}

  const ShortKey* row(std::uint32_t index) const { return rows_ + index * stride_; }

  PMMLC_INLINE std::uint32_t step(std::uint32_t at, const ShortKey* row, const WalkStart& /*start*/) const {
    const WalkNode& node = nodes_[at];
    return node.first_child + (node.test >> kShortKeyBits < row[static_cast<ShortKey>(node.test)] ? 1 : 0);
  }

 private:
  const ShortKey* rows_;
  std::size_t stride_;
};

/// For any forest that is not wide. The flags leave out the work that it or a block does not need.
template <bool kSets, bool kMissing, bool kFailures>
class Stepper : public Nodes {
 public:
  Stepper(const Tables& tables, const Keys& keys)
      : Nodes(tables.nodes, tables.column_bits, tables.operand_shift),
        keys_(keys.data),
        stride_(keys.stride),
        on_missing_(tables.on_missing.data()),
        set_starts_(tables.set_starts.data()),
        set_words_(tables.set_words.data()),
        first_category_column_(tables.first_category_column) {}

  const Key* row(std::uint32_t index) const { return keys_ + index; }

  // NOLINTBEGIN(misc-const-correctness): what is constant depends on the flags.
  PMMLC_INLINE std::uint32_t step(std::uint32_t at, const Key* row, const WalkStart& start) const {
    const WalkNode& node = nodes_[at];
    const std::uint32_t column = node.test & column_mask_;
    const std::uint32_t operand = node.test >> operand_shift_;
    const Key key = row[column * stride_];
    std::uint32_t goes_right = key > operand ? 1 : 0;
    if constexpr (kSets) {
      // Masks rather than branches: which kind of split comes next can't be predicted.
      const std::uint32_t is_set = mask_of(column >= first_category_column_) & mask_of(key < kFailedKey);
      const std::uint32_t in_set =
          (set_words_[set_starts_[operand & is_set] + (key / 32 & is_set)] >> (key % 32)) & 1U;
      goes_right = (in_set & is_set) | (goes_right & ~is_set);
    }
    std::uint32_t next = node.first_child + goes_right;
    if constexpr (kMissing) {
      const std::uint32_t is_missing = mask_of(key == kMissingKey);
      next ^= (next ^ on_missing_[at]) & is_missing;
    }
    if constexpr (kFailures) next = key == kFailedKey ? start.failure_node : next;
    return next;
  }
  // NOLINTEND(misc-const-correctness)

 private:
  const Key* keys_;
  std::size_t stride_;
  const std::uint32_t* on_missing_;
  const std::uint32_t* set_starts_;
  const std::uint32_t* set_words_;
  std::uint32_t first_category_column_;
};

/// See Tables::is_wide.
class WideStepper {
 public:
  WideStepper(const Tables& tables, const Keys& keys) : tables_(tables), keys_(keys) {}

  const Key* row(std::uint32_t index) const { return keys_.data + index; }

  std::uint32_t step(std::uint32_t at, const Key* row, const WalkStart& start) const {
    const Key key = row[column_at(at) * keys_.stride];
    if (key == kMissingKey) return tables_.on_missing[at];
    if (key == kFailedKey) return start.failure_node;
    const std::uint32_t operand = tables_.wide_operands[at];
    const std::uint32_t* words = tables_.set_words.data();
    const bool goes_right = tables_.is_category(column_at(at))
                                ? std::binary_search(words + tables_.set_starts[operand],
                                                     words + tables_.set_starts[operand + 1], key)
                                : key > operand;
    return tables_.nodes[at].first_child + (goes_right ? 1 : 0);
  }

  std::size_t retire(std::span<Walker> walkers, std::int32_t* outcomes) const {
    std::size_t kept = 0;
    for (const Walker walker : walkers) {
      outcomes[walker.row] = static_cast<std::int32_t>(tables_.wide_operands[walker.node]);
      if (column_at(walker.node) != 0) walkers[kept++] = walker;
    }
    return kept;
  }

 private:
  std::uint32_t column_at(std::uint32_t node) const {
    return tables_.nodes[node].test & ((1U << tables_.column_bits) - 1);
  }

  const Tables& tables_;
  const Keys& keys_;
};

/// Out of line, it slows one row through a forest by several percent.
[[gnu::always_inline]] inline void with_stepper(const Tables& tables, const Keys& keys, const auto& visitor) {
  const auto choose = [&]<bool kSets>() {
    if (!keys.any_special) return visitor(Stepper<kSets, false, false>(tables, keys));
    if (!keys.any_failed) return visitor(Stepper<kSets, true, false>(tables, keys));
    return visitor(Stepper<kSets, true, true>(tables, keys));
  };
  if (keys.short_rows != nullptr) {
    visitor(ShortStepper(tables, keys));
  } else if (tables.is_wide) {
    visitor(WideStepper(tables, keys));
  } else if (tables.has_categories()) {
    choose.template operator()<true>();
  } else {
    choose.template operator()<false>();
  }
}

}  // namespace

void walk_rows(const Tables& tables, const WalkStart& start, const Keys& keys,
               std::span<const std::uint32_t> rows, Walker* walkers, std::int32_t* outcomes) {
  with_stepper(tables, keys, [&](const auto stepper) {
    std::size_t walking = rows.size();
    for (std::size_t i = 0; i < walking; ++i) walkers[i] = {rows[i], start.root};
    for (std::uint32_t steps = std::max(start.least_depth, kStepsPerRound); walking > 0;
         steps = kStepsPerRound) {
      std::fill_n(walkers + walking, kInterleavedWalks, walkers[0]);
      for (Walker* group = walkers; group < walkers + walking; group += kInterleavedWalks) {
        std::array<std::uint32_t, kInterleavedWalks> at{};
        std::array<decltype(stepper.row(0)), kInterleavedWalks> keys_of{};
        for (std::size_t i = 0; i < at.size(); ++i) {
          at[i] = group[i].node;
          keys_of[i] = stepper.row(group[i].row);
        }
        for (std::uint32_t step = 0; step < steps; ++step) {
          for (std::size_t i = 0; i < at.size(); ++i) at[i] = stepper.step(at[i], keys_of[i], start);
        }
        for (std::size_t i = 0; i < at.size(); ++i) group[i].node = at[i];
      }
      walking = stepper.retire({walkers, walking}, outcomes);
    }
  });
}

void walk_members(const Tables& tables, const Keys& row, std::int32_t* outcomes) {
  // The nodes of many trees are seldom in the nearest cache, so many loads should be in flight.
  constexpr std::size_t kGroup = 32;
  with_stepper(tables, row, [&](const auto stepper) {
    const auto* const keys = stepper.row(0);
    for (std::size_t first = 0; first < tables.starts.size(); first += kGroup) {
      const std::span group =
          std::span(tables.starts).subspan(first, std::min(kGroup, tables.starts.size() - first));
      if (group.size() == 1) {
        std::uint32_t at = group[0].root;
        for (std::uint32_t next = 0; (next = stepper.step(at, keys, group[0])) != at;) at = next;
        std::array only = {Walker{0, at}};
        stepper.retire(only, outcomes + first);
        return;
      }
      // In place of a row, each walker holds the tree that it is in.
      std::array<Walker, kGroup> walkers;
      std::uint32_t deepest = 0;
      for (std::uint32_t tree = 0; tree < group.size(); ++tree) {
        walkers[tree] = {tree, group[tree].root};
        deepest = std::max(deepest, group[tree].depth);
      }
      // Shallow trees are finished in one round.
      const std::uint32_t steps = deepest <= 2 * kStepsPerRound ? deepest : kStepsPerRound;
      for (std::size_t walking = group.size(); walking > 0;) {
        for (std::uint32_t step = 0; step < steps; ++step) {
          for (Walker& walker : std::span(walkers).first(walking))
            walker.node = stepper.step(walker.node, keys, group[walker.row]);
        }
        walking = stepper.retire(std::span(walkers).first(walking), outcomes + first);
      }
    }
  });
}

}  // namespace pmmlc::runtime::forest
