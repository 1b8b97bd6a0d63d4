#include "runtime/forest/tables.h"

#include <algorithm>
#include <bit>
#include <map>
#include <queue>
#include <utility>

#include "runtime/forest/short_keys.h"
#include "runtime/forest/split_operands.h"
#include "runtime/forest/sweep_layout.h"

namespace pmmlc::runtime::forest {
namespace {

using Link = Tree::Link;

/// Sets may take this many words as bits, and so many more for each key that they hold.
constexpr std::size_t kFreeSetWords = std::size_t{1} << 24U;
constexpr std::size_t kSetWordsPerKey = 16;

template <class T>
void sort_unique(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

bool has_third_exit(const Tree::Split& split) {
  return split.missing != split.left && split.missing != split.right;
}

template <class T>
void build_search_tree(const std::vector<double>& thresholds, KeyColumn& column, std::vector<T>& pool) {
  constexpr T kInfinity = std::numeric_limits<T>::infinity();
  std::vector<T> level(thresholds.begin(), thresholds.end());
  column.thresholds = size32(level);
  level.push_back(kInfinity);
  while (true) {
    column.root_pivots = size32(level) - 1;
    level.resize((level.size() + kFanOut - 1) / kFanOut * kFanOut, kInfinity);
    column.levels.insert(column.levels.begin(), size32(pool));
    pool.insert(pool.end(), level.begin(), level.end());
    if (level.size() == kFanOut) return;
    for (std::size_t group = 0; group < level.size() / kFanOut; ++group)
      level[group] = level[(group + 1) * kFanOut - 1];
    level.resize(level.size() / kFanOut);
  }
}

void number_codes(const std::vector<std::int32_t>& codes, KeyColumn& column) {
  // Thousands of small forests may each test a few of a field's very many categories.
  constexpr std::size_t kMostEntriesPerCode = 1024;
  column.codes = codes;
  column.key_count = size32(codes) + 1;
  const std::size_t entries = codes.empty() ? 1 : static_cast<std::size_t>(codes.back()) + 2;
  if (entries > kMostEntriesPerCode * column.key_count) return;
  column.key_of_code.resize(entries);
  for (Key key = 1; key < column.key_count; ++key)
    column.key_of_code[static_cast<std::size_t>(codes[key - 1])] = key;
}

struct KeySet {
  /// How many its bits would take.
  std::uint32_t words = 0;
  std::vector<Key> keys;

  auto operator<=>(const KeySet&) const = default;
};

class TableBuilder {
 public:
  TableBuilder(const ForestSpec& spec, Tables& tables) : spec_(spec), tables_(tables) {}

  void build() {
    lay_out_columns();
    collect_operands();
    number_sets();
    choose_operand_shift();
    lay_out_sets();
    tables_.totals.resize(spec_.results.size());
    SweepLayout sweep(tables_, operands_);
    for (const ForestSpec::Member& source : spec_.members) {
      operands_.turn_to(source);
      tree_ = source.tree.get();
      Member& member = tables_.members.emplace_back();
      member.outcome_result = source.outcome_result;
      member.has_third_exit = std::ranges::any_of(tree_->splits, has_third_exit);
      tables_.has_third_exit |= member.has_third_exit;
      measure_depth(tables_.starts.emplace_back());
      lay_out_walk(tables_.starts.back());
      sweep.add(member);
      add_terms(member);
    }
    sweep.finish();
    lay_out_set_flags(tables_);
    // Vector loads may read past the last values.
    std::apply([](auto&... pools) { (pools.resize(pools.size() + kRowGranule), ...); }, tables_.value_pools);
  }

 private:
  void lay_out_columns() {
    tables_.columns.emplace_back();
    operands_.column_of_feature.resize(spec_.features.size());
    for (const bool categories : {false, true}) {
      if (categories) tables_.first_category_column = size32(tables_.columns);
      for (std::size_t i = 0; i < spec_.features.size(); ++i) {
        if (is_real(spec_.features[i].type) == categories) continue;
        operands_.column_of_feature[i] = size32(tables_.columns);
        tables_.columns.push_back({.feature = spec_.features[i], .first_arg = i * Tree::kOperandsPerFeature});
      }
    }
    tables_.column_bits = std::bit_width(tables_.columns.size() - 1);
  }

  void collect_operands() {
    operands_.thresholds.resize(tables_.columns.size());
    std::vector<std::vector<std::int32_t>> codes(tables_.columns.size());
    for (const ForestSpec::Member& member : spec_.members) {
      operands_.member = &member;
      for (const Tree::Split& split : member.tree->splits) {
        const std::uint32_t column = operands_.column_of(split);
        tables_.columns[column].has_third_exit |= has_third_exit(split);
        if (tables_.is_category(column)) {
          std::ranges::copy(member.tree->sets[split.set], std::back_inserter(codes[column]));
        } else {
          operands_.thresholds[column].push_back(split.threshold);
        }
      }
    }
    for (std::uint32_t index = 1; index < tables_.columns.size(); ++index) {
      KeyColumn& column = tables_.columns[index];
      sort_unique(operands_.thresholds[index]);
      operands_.thresholds[index].shrink_to_fit();
      sort_unique(codes[index]);
      if (column.feature.type == Type::F32)
        build_search_tree(operands_.thresholds[index], column, std::get<0>(tables_.pivot_pools));
      if (column.feature.type == Type::F64)
        build_search_tree(operands_.thresholds[index], column, std::get<1>(tables_.pivot_pools));
      if (tables_.is_category(index)) number_codes(codes[index], column);
    }
  }

  void number_sets() {
    std::size_t words = 0;
    std::size_t keys = 0;
    for (const ForestSpec::Member& member : spec_.members) {
      operands_.member = &member;
      std::vector<std::uint32_t>& numbers = set_of_split_.emplace_back();
      if (member.tree->sets.empty()) continue;
      for (const Tree::Split& split : member.tree->splits) {
        numbers.push_back(0);
        if (!tables_.is_category(operands_.column_of(split))) continue;
        const KeyColumn& column = tables_.columns[operands_.column_of(split)];
        KeySet set{(column.key_count + 31) / 32};
        for (const std::int32_t code : member.tree->sets[split.set]) set.keys.push_back(column.key_of(code));
        keys += set.keys.size();
        const auto [known, is_new] = set_numbers_.try_emplace(std::move(set), set_numbers_.size() + 1);
        numbers.back() = known->second;
        if (is_new) words += known->first.words;
      }
    }
    tables_.is_wide = words > kFreeSetWords + kSetWordsPerKey * keys || !std::in_range<std::uint32_t>(words);
  }

  void lay_out_sets() {
    std::vector<const KeySet*> sets(set_numbers_.size());
    for (const auto& [set, number] : set_numbers_) sets[number - 1] = &set;
    std::vector<std::uint32_t>& words = tables_.set_words;
    for (const KeySet* set : sets) {
      if (tables_.is_wide) {
        words.insert(words.end(), set->keys.begin(), set->keys.end());
      } else {
        const std::size_t start = words.size();
        words.resize(start + set->words);
        for (const Key key : set->keys) words[start + key / 32] |= 1U << (key % 32);
      }
      tables_.set_starts.push_back(size32(words));
    }
  }

  void choose_operand_shift() {
    std::size_t largest = 0;
    std::size_t splits = 0;
    std::size_t sets = 0;
    for (const auto& thresholds : operands_.thresholds) largest = std::max(largest, thresholds.size());
    for (const ForestSpec::Member& member : spec_.members) {
      largest = std::max(largest, static_cast<std::size_t>(member.tree->outcomes));
      splits += member.tree->splits.size();
      sets += member.tree->sets.size();
    }
    tables_.operand_shift = tables_.column_bits + 1;
    if (std::in_range<ShortKey>(std::max(largest, sets + 1)))
      tables_.operand_shift = std::max(tables_.operand_shift, kShortKeyBits);
    tables_.is_wide |=
        !std::in_range<std::uint32_t>(std::max(largest, set_numbers_.size()) << tables_.operand_shift);
    // Growing by doubling could leave as much again unused.
    tables_.nodes.reserve(2 * splits + 4 * spec_.members.size());
    tables_.on_missing.reserve(tables_.nodes.capacity());
  }

  /// `tested` is the low bits of WalkNode::test.
  struct Placed {
    std::uint32_t first_child = 0;
    std::uint32_t tested = 0;
    std::uint32_t operand = 0;
    std::uint32_t on_missing = 0;
  };

  void place(std::uint32_t position, const Placed& node) {
    tables_.nodes[position] = {node.first_child, node.tested};
    tables_.on_missing[position] = node.on_missing;
    if (tables_.is_wide) {
      tables_.wide_operands.resize(tables_.nodes.size());
      tables_.wide_operands[position] = node.operand;
    } else {
      tables_.nodes[position].test |= node.operand << tables_.operand_shift;
    }
  }

  Placed test_of(std::size_t index) const {
    const Tree::Split& split = tree_->splits[index];
    const std::uint32_t column = operands_.column_of(split);
    const std::uint32_t missing_bit = (goes_right_if_missing(split) ? 1U : 0U) << tables_.column_bits;
    return {.tested = column | missing_bit,
            .operand = tables_.is_category(column) ? set_of_split_[tables_.members.size() - 1][index]
                                                   : operands_.rank_of(split)};
  }

  void measure_depth(WalkStart& start) const {
    using Range = std::pair<std::uint32_t, std::uint32_t>;
    std::vector<Range> depths;
    const auto depth_of = [&](Link link) {
      return Tree::is_outcome(link) ? Range() : depths[static_cast<std::size_t>(link)];
    };
    for (const Tree::Split& split : tree_->splits) {
      const Range left = depth_of(split.left);
      const Range right = depth_of(split.right);
      depths.emplace_back(1 + std::min(left.first, right.first),
                          1 + std::max({left.second, right.second, depth_of(split.missing).second}));
    }
    std::tie(start.least_depth, start.depth) = depth_of(tree_->root);
  }

  /// A split's children are placed once. A shared split is copied to each parent, and the copies share them.
  void lay_out_walk(WalkStart& start) {
    constexpr std::uint32_t kUnplaced = 0;
    std::vector<Placed> placed(tree_->splits.size());
    std::queue<std::pair<std::uint32_t, Link>> pending;
    std::map<Link, std::uint32_t> exits;
    const auto reserve = [&](Link link) {
      pending.emplace(size32(tables_.nodes), link);
      tables_.nodes.emplace_back();
      tables_.on_missing.emplace_back();
      return pending.back().first;
    };
    start.root = reserve(tree_->root);
    start.failure_node =
        tree_->failure_outcome ? reserve(Tree::link_to(*tree_->failure_outcome)) : start.root;
    // Breadth first, so that the levels that every row visits share cache lines.
    for (; !pending.empty(); pending.pop()) {
      const auto [position, link] = pending.front();
      if (Tree::is_outcome(link)) {
        place(position, {position, 0, static_cast<std::uint32_t>(Tree::outcome_of(link)), position});
        continue;
      }
      const Tree::Split& split = tree_->splits[static_cast<std::size_t>(link)];
      Placed& node = placed[static_cast<std::size_t>(link)];
      if (node.first_child == kUnplaced) {
        node = test_of(static_cast<std::size_t>(link));
        node.first_child = reserve(split.left);
        const std::uint32_t right = reserve(split.right);
        node.on_missing = split.missing == split.left ? node.first_child : right;
        if (has_third_exit(split)) {
          if (!exits.contains(split.missing)) exits[split.missing] = reserve(split.missing);
          node.on_missing = exits[split.missing];
        }
      }
      place(position, node);
    }
  }

  /// The outcomes that a row can reach by going left and right alone.
  std::vector<std::size_t> usual_outcomes() const {
    std::vector<std::size_t> outcomes;
    std::vector<bool> reached(tree_->splits.size());
    const auto reach = [&](Link link) {
      if (Tree::is_outcome(link)) {
        outcomes.push_back(static_cast<std::size_t>(Tree::outcome_of(link)));
      } else {
        reached[static_cast<std::size_t>(link)] = true;
      }
    };
    reach(tree_->root);
    for (std::size_t i = reached.size(); i-- > 0;) {
      if (!reached[i]) continue;
      reach(tree_->splits[i].left);
      reach(tree_->splits[i].right);
    }
    return outcomes;
  }

  template <class T>
  void add_values(const Table& table, const Member& member, Term& term) {
    auto& pool = std::get<std::vector<T>>(tables_.value_pools);
    term.by_outcome = size32(pool);
    for (std::size_t outcome = 0; std::cmp_less(outcome, tree_->outcomes); ++outcome)
      pool.push_back(from_bits<T>(table.at(outcome)));
    term.by_leaf = size32(pool);
    if (member.parts.size() != 1) return;
    for (const std::int32_t outcome : member.exit_of_leaf)
      pool.push_back(from_bits<T>(table.at(static_cast<std::size_t>(outcome))));
  }

  void add_terms(Member& member) {
    const std::vector<std::size_t> usual = usual_outcomes();
    const std::uint32_t index = size32(tables_.members) - 1;
    if (member.outcome_result) tables_.totals[*member.outcome_result].parts.push_back({index, 0});
    member.first_term = size32(tables_.terms);
    for (const ForestSpec::Term& source : operands_.member->terms) {
      const Table& table = *source.values;
      Term term{.result = static_cast<std::uint32_t>(source.result), .type = table.type};
      term.usually_zero =
          std::ranges::all_of(usual, [&](std::size_t outcome) { return table.at(outcome) == 0; });
      if (table.type == Type::F32) {
        add_values<float>(table, member, term);
      } else {
        add_values<double>(table, member, term);
      }
      tables_.terms.push_back(term);
      Total& total = tables_.totals[term.result];
      total.type = term.type;
      total.usually_zero &= term.usually_zero;
      total.parts.push_back({index, term.by_outcome});
    }
    member.end_term = size32(tables_.terms);
  }

  const ForestSpec& spec_;
  Tables& tables_;
  SplitOperands operands_{tables_};
  std::map<KeySet, std::uint32_t> set_numbers_;
  /// By member; empty if it has no sets.
  std::vector<std::vector<std::uint32_t>> set_of_split_;

  // The tree being laid out.

  const Tree* tree_ = nullptr;
};

}  // namespace

Tables::Tables(const ForestSpec& spec) { TableBuilder(spec, *this).build(); }

}  // namespace pmmlc::runtime::forest
