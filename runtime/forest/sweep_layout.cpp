#include "runtime/forest/sweep_layout.h"

#include <algorithm>
#include <array>

namespace pmmlc::runtime::forest {
namespace {

/// A sweep's time grows with a tree's size and a walk's with its depth. They meet at about this size.
constexpr std::size_t kMaxSweptSplits = 1500;
/// A set over more pages than this is quicker to test by walking.
constexpr std::uint32_t kMaxSetPages = 8;
/// Marks a node's column as one of its part's set tests until the forest's own columns are all known.
constexpr std::uint32_t kSetTestFlag = 1U << 31U;

std::uint32_t pages_of(const KeyColumn& column) { return column.key_count / kKeysPerPage + 1; }

/// Reorders nodes that are in pre-order, unless the groups would need much padding.
void group_nodes(SweepPart& part) {
  const std::vector<SweepNode>& nodes = part.nodes;
  // The nodes that share a first leaf are consecutive, and lie down the left edge of a subtree.
  std::array<std::uint8_t, kMaxSweptLeaves> edge_start{};
  std::array<std::uint8_t, kMaxSweptLeaves> edge_end{};
  for (std::size_t i = nodes.size(); i-- > 0;) {
    edge_start[nodes[i].first_leaf] = static_cast<std::uint8_t>(i);
    if (edge_end[nodes[i].first_leaf] == 0) edge_end[nodes[i].first_leaf] = static_cast<std::uint8_t>(i + 1);
  }
  std::vector<SweepNode> queue;
  queue.reserve(nodes.size() + kSweepGroup);
  const auto release = [&](std::uint8_t leaf) {
    queue.insert(queue.end(), nodes.begin() + edge_start[leaf], nodes.begin() + edge_end[leaf]);
  };
  release(0);
  std::size_t padding = 0;
  std::size_t grouped = 0;
  for (; nodes.size() + padding - grouped >= kSweepGroup; grouped += kSweepGroup) {
    const std::size_t end = std::min(queue.size(), grouped + kSweepGroup);
    // Testing a node again changes nothing.
    for (; queue.size() < grouped + kSweepGroup; ++padding) queue.push_back(queue.back());
    for (std::size_t i = grouped; i < end; ++i) release(queue[i].first_right_leaf);
  }
  for (std::size_t i = grouped; i < queue.size(); ++i) release(queue[i].first_right_leaf);
  if (4 * padding > nodes.size()) return;
  part.nodes = std::move(queue);
  part.grouped = grouped;
}

}  // namespace

SweepLayout::Subtree SweepLayout::subtree(Link link) const {
  if (Tree::is_outcome(link)) return {};
  Subtree found = subtrees_[static_cast<std::size_t>(link)];
  if (found.starts_part) found.leaves = 1;
  return found;
}

/// Returns false if the tree is better walked.
bool SweepLayout::cut_into_parts() {
  subtrees_.clear();
  // NOLINTNEXTLINE(readability-use-anyofallof): the loop is for its effects.
  for (const Tree::Split& split : operands_.member->tree->splits) {
    const std::uint32_t pages = pages_of(tables_.columns[operands_.column_of(split)]);
    const std::size_t splits = 1 + subtree(split.left).splits + subtree(split.right).splits;
    if (pages > kMaxSetPages || splits > kMaxSweptSplits) return false;
    while (subtree(split.left).leaves + subtree(split.right).leaves > kMaxSweptLeaves) {
      const Link larger = subtree(split.left).leaves > subtree(split.right).leaves ? split.left : split.right;
      subtrees_[static_cast<std::size_t>(larger)].starts_part = true;
    }
    subtrees_.push_back({subtree(split.left).leaves + subtree(split.right).leaves, splits});
  }
  return true;
}

std::uint32_t SweepLayout::byte_column(const ByteColumn& column) {
  const auto [known, is_new] = byte_columns_.try_emplace(column, size32(tables_.byte_columns));
  if (is_new) tables_.byte_columns.push_back(column);
  return known->second;
}

SweepNode SweepLayout::node_for(const Tree::Split& split, SweepPart& part) {
  using Kind = ByteColumn::Kind;
  const std::uint32_t column = operands_.column_of(split);
  const bool missing_right = goes_right_if_missing(split);
  if (!tables_.is_category(column)) {
    const std::uint32_t rank = operands_.rank_of(split);
    const Kind kind = missing_right ? Kind::RankMissingRight : Kind::RankMissingLeft;
    return {byte_column({kind, column, rank - rank % kRanksPerPage}),
            static_cast<std::int8_t>(static_cast<int>(rank % kRanksPerPage) - 128)};
  }
  const KeyColumn& keys = tables_.columns[column];
  const SetTest test{byte_column({Kind::SetByte, column, 0}), pages_of(keys), size32(tables_.set_pages)};
  for (Key page = 0; page < test.pages; ++page) {
    for (const Kind kind : {Kind::SetByte, Kind::SetBit}) byte_column({kind, column, page * kKeysPerPage});
  }
  // The sweep gives "missing" the key after the last category's.
  auto bits = operands_.set_as_bits(split, std::size_t{test.pages} * kKeysPerPage / 8);
  if (missing_right) bits[keys.key_count / 8] |= static_cast<std::uint8_t>(1U << (keys.key_count % 8));
  tables_.set_pages.insert(tables_.set_pages.end(), bits.begin(), bits.end());
  part.set_tests.push_back(test);
  return {kSetTestFlag | (size32(part.set_tests) - 1), -1};
}

/// Appends the roots of the parts that this one leads to.
void SweepLayout::add_part(Link root, std::vector<Link>& roots, Member& member) {
  const std::size_t first_exit = member.parts.size() * kMaxSweptLeaves;
  member.exit_of_leaf.resize(first_exit);
  SweepPart& part = member.parts.emplace_back();
  struct Visit {
    Link link;
    /// The node whose right side this is, which learns its first leaf now.
    std::optional<std::size_t> right_of;
  };
  for (std::vector<Visit> pending = {{root, std::nullopt}}; !pending.empty();) {
    const auto [link, right_of] = pending.back();
    pending.pop_back();
    const auto leaf = static_cast<std::uint8_t>(member.exit_of_leaf.size() - first_exit);
    if (right_of) part.nodes[*right_of].first_right_leaf = leaf;
    if (Tree::is_outcome(link)) {
      member.exit_of_leaf.push_back(Tree::outcome_of(link));
    } else if (link != root && subtree(link).starts_part) {
      member.exit_of_leaf.push_back(~static_cast<std::int32_t>(roots.size()));
      roots.push_back(link);
    } else {
      const Tree::Split& split = operands_.member->tree->splits[static_cast<std::size_t>(link)];
      pending.insert(pending.end(), {{split.right, part.nodes.size()}, {split.left, std::nullopt}});
      part.nodes.push_back(node_for(split, part));
      part.nodes.back().first_leaf = leaf;
    }
  }
  group_nodes(part);
}

void SweepLayout::add(Member& member) {
  if (!cut_into_parts()) return;
  std::vector<Link> roots = {operands_.member->tree->root};
  while (member.parts.size() < roots.size()) {
    for (const std::size_t end = roots.size(); member.parts.size() < end;)
      add_part(roots[member.parts.size()], roots, member);
    ++member.part_depth;
  }
}

void SweepLayout::finish() {
  for (Member& member : tables_.members) {
    tables_.most_parts = std::max(tables_.most_parts, member.parts.size());
    for (SweepPart& part : member.parts) {
      tables_.most_set_tests = std::max(tables_.most_set_tests, part.set_tests.size());
      for (SweepNode& node : part.nodes) {
        if ((node.column & kSetTestFlag) != 0)
          node.column = (node.column & ~kSetTestFlag) + size32(tables_.byte_columns);
      }
    }
  }
}

}  // namespace pmmlc::runtime::forest
