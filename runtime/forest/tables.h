// The forest kernel's data, laid out for its loops.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <tuple>
#include <vector>

#include "runtime/forest/forest.h"

namespace pmmlc::runtime::forest {

/// A rank or a dense category code. Keys are column-major; column 0 is all zero, and is what leaves read.
using Key = std::uint32_t;
inline constexpr Key kMissingKey = std::numeric_limits<std::int32_t>::max();
inline constexpr Key kFailedKey = kMissingKey - 1;

/// See short_keys.h. They serve where each half of a WalkNode's test fits one.
using ShortKey = std::uint16_t;
inline constexpr unsigned kShortKeyBits = 16;

/// Thresholds are searched in groups of this many, by one vector comparison per level.
inline constexpr std::size_t kFanOut = 16;

struct KeyColumn {
  ForestSpec::Feature feature;
  std::size_t first_arg = 0;
  /// Whether some split sends a missing value neither left nor right.
  bool has_third_exit = false;

  /// Numbers: where each level of the search tree starts in the pivots, root first. The last level is the
  /// sorted thresholds; each other holds the last of every group below it. Infinity pads them all.
  std::vector<std::uint32_t> levels;
  std::uint32_t root_pivots = 0;
  std::uint32_t thresholds = 0;

  /// Categories: the codes that splits mention, in order. Their keys count from 1, and any other code's is 0.
  std::vector<std::int32_t> codes;
  /// The same as a table, whose last entry serves all higher codes. Empty if it would be nearly all zeros.
  std::vector<Key> key_of_code;
  Key key_count = 0;
  /// For each key, and last for missing: whether each of the sets that test this column sends it right.
  std::vector<ShortKey> set_flags;
  std::size_t set_count = 0;

  Key key_of(std::int32_t code) const {
    if (!key_of_code.empty())
      return key_of_code[std::min(static_cast<std::size_t>(code), key_of_code.size() - 1)];
    const auto found = std::ranges::lower_bound(codes, code);
    return found != codes.end() && *found == code ? static_cast<Key>(found - codes.begin()) + 1 : 0;
  }
};

/// The two children of a split are adjacent, and a leaf is its own child, so a step needs no branch.
struct WalkNode {
  std::uint32_t first_child = 0;
  /// The key column in the low bits, and then a bit that is set if a missing value goes right. From
  /// `operand_shift` up: a rank, an index into `set_starts`, or a leaf's outcome. See Tables::is_wide.
  std::uint32_t test = 0;
};

/// Ranks are cut into pages of this many, so that each page fits a byte with room for "missing" at both ends.
inline constexpr Key kRanksPerPage = 254;
/// Category keys are cut into pages of this many, so that a page of a set fits one byte shuffle.
inline constexpr Key kKeysPerPage = 128;
inline constexpr std::size_t kMaxSweptLeaves = 256;
inline constexpr std::size_t kSweepGroup = 4;

/// A column of bytes that the sweep derives from a key column.
struct ByteColumn {
  enum class Kind : std::uint8_t { RankMissingLeft, RankMissingRight, SetByte, SetBit };
  Kind kind = Kind::RankMissingLeft;
  std::uint32_t key_column = 0;
  Key first_key = 0;

  auto operator<=>(const ByteColumn&) const = default;
};

/// Leaves are numbered from the left. Rows whose leaf is `first_leaf` move to `first_right_leaf` if their
/// byte is above `threshold`.
struct SweepNode {
  std::uint32_t column = 0;
  std::int8_t threshold = 0;
  std::uint8_t first_leaf = 0;
  std::uint8_t first_right_leaf = 0;
};

/// A part's set tests are worked out before its sweep, into the byte columns after the forest's own.
struct SetTest {
  /// A SetByte and a SetBit column for each page, in turn.
  std::uint32_t first_column = 0;
  std::uint32_t pages = 0;
  std::uint32_t first_byte = 0;  ///< In `set_pages`.
};

/// A piece of a tree with few enough leaves to number in a byte. A leaf may stand for another part.
struct SweepPart {
  /// Each comes after its ancestors.
  std::vector<SweepNode> nodes;
  /// The first this many are in groups of kSweepGroup, in which none is on the right side of another.
  std::size_t grouped = 0;
  std::vector<SetTest> set_tests;
};

struct Term {
  std::uint32_t result = 0;
  Type type = Type::F64;
  /// Whether it is zero unless a row takes a third exit or fails, as is a count of missing predictions.
  bool usually_zero = false;
  /// Where its values start: by outcome, and for a tree of one part, by leaf.
  std::uint32_t by_outcome = 0;
  std::uint32_t by_leaf = 0;
};

/// All that a walk needs of a tree. It is kept apart so that one row touches little memory.
struct WalkStart {
  std::uint32_t root = 0;
  std::uint32_t failure_node = 0;
  /// No path is shorter than the first or longer than the second.
  std::uint32_t least_depth = 0;
  std::uint32_t depth = 0;
};

struct Member {
  bool has_third_exit = false;

  /// The root's part comes first. Empty if the tree is not swept.
  std::vector<SweepPart> parts;
  /// By part * kMaxSweptLeaves + leaf: an outcome, or the complement of a part.
  std::vector<std::int32_t> exit_of_leaf;
  /// The most parts on one path.
  std::uint32_t part_depth = 0;

  std::uint32_t first_term = 0;
  std::uint32_t end_term = 0;
  std::optional<std::size_t> outcome_result;

  bool can_sweep() const { return !parts.empty(); }
};

/// The terms again, by result, so that one row can be summed in a register.
struct Total {
  struct Part {
    std::uint32_t member;
    std::uint32_t by_outcome;
  };
  Type type = Type::I32;
  bool usually_zero = true;
  /// For an I32 result, the one member whose outcome it is.
  std::vector<Part> parts;
};

struct Tables {
  explicit Tables(const ForestSpec& spec);

  template <class T>
  const T* pivots() const {
    return std::get<std::vector<T>>(pivot_pools).data();
  }
  template <class T>
  const T* values() const {
    return std::get<std::vector<T>>(value_pools).data();
  }

  bool has_categories() const { return first_category_column < columns.size(); }
  bool has_short_keys() const { return !is_wide && operand_shift == kShortKeyBits; }
  bool is_category(std::uint32_t column) const { return column >= first_category_column; }

  /// From column 1: numbers, then categories.
  std::vector<KeyColumn> columns;
  std::uint32_t first_category_column = 0;
  unsigned column_bits = 0;
  unsigned operand_shift = 0;
  std::tuple<std::vector<float>, std::vector<double>> pivot_pools;

  std::vector<WalkNode> nodes;
  /// By node: where a missing value leads.
  std::vector<std::uint32_t> on_missing;
  /// Set i is the words from `set_starts[i]` to the next start. Set 0 is a placeholder.
  std::vector<std::uint32_t> set_starts{0, 1};
  /// A set has a bit for each key of its column.
  std::vector<std::uint32_t> set_words{0};
  /// For a forest whose operands don't fit beside its columns, or whose sets hold few of very many keys. The
  /// operands are then in `wide_operands`, by node, and a set's words are its keys, in order.
  bool is_wide = false;
  std::vector<std::uint32_t> wide_operands;
  /// The nodes again, with each set test as the index of its flag in a row of short keys. May be empty.
  std::vector<WalkNode> short_nodes;
  std::size_t set_flag_count = 0;

  std::vector<ByteColumn> byte_columns;
  std::vector<std::uint8_t> set_pages;
  std::size_t most_set_tests = 0;
  std::size_t most_parts = 0;
  bool has_third_exit = false;

  std::vector<Member> members;
  std::vector<WalkStart> starts;
  std::vector<Term> terms;
  std::vector<Total> totals;
  std::tuple<std::vector<float>, std::vector<double>> value_pools;
};

/// The keys of a block of rows.
struct Keys {
  Key* data = nullptr;
  std::size_t stride = 0;
  std::size_t rows = 0;
  bool any_special = false;  ///< Whether any key is kMissingKey or kFailedKey.
  bool any_failed = false;
  /// See short_keys.h. May be null.
  ShortKey* short_rows = nullptr;
  std::size_t short_stride = 0;

  Key* column(std::size_t index) const { return data + index * stride; }
};

}  // namespace pmmlc::runtime::forest
