#include "compiler/lower/models/tree_nodes.h"

#include <algorithm>
#include <map>

#include "compiler/document/grammar.h"
#include "compiler/lower/advice/probabilities.h"

namespace pmmlc::compiler {
namespace {

/// A table for each class is quickest, until there are many classes and each outcome mentions few of them.
constexpr std::size_t kMostDenseCells = std::size_t{1} << 22U;
constexpr std::size_t kCellsPerPlace = 64;

/// A class may come more than once.
void for_each_share(const NodeClasses& classes, double NodeClasses::Entry::* measure, const auto& visitor) {
  for (const NodeClasses::Entry& entry : classes.entries) visitor(entry.position, entry.*measure);
  if (classes.winner && classes.entries.empty()) visitor(*classes.winner, 1.0);
}

/// An outcome has a class in each of its first places, and the rest are empty.
std::vector<Expr> measures_by_place(std::span<const NodeClasses> outcomes, std::size_t count,
                                    double NodeClasses::Entry::* measure, Expr outcome, Type type) {
  struct Place {
    std::vector<double> positions;
    std::vector<double> measures;
  };
  const Place empty{std::vector(outcomes.size(), static_cast<double>(count)),
                    std::vector<double>(outcomes.size())};
  std::vector<Place> places;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    std::map<std::size_t, double> shares;
    for_each_share(outcomes[i], measure,
                   [&](std::size_t position, double share) { shares[position] += share; });
    places.resize(std::max(places.size(), shares.size()), empty);
    for (auto place = places.begin(); const auto& [position, share] : shares) {
      place->positions[i] = static_cast<double>(position);
      (place++)->measures[i] = share;
    }
  }
  Builder& builder = *outcome.builder;
  std::vector<Expr> measures(count, builder.number(type, 0));
  for (const Place& place : places) {
    const Expr position = builder.lookup(Type::I32, place.positions, outcome);
    const Expr share = builder.lookup(type, place.measures, outcome);
    for (std::size_t i = 0; i < count; ++i)
      measures[i] = select(equal(position, builder.code(i)), share, measures[i]);
  }
  return measures;
}

}  // namespace

std::vector<TreeNode> read_nodes(Element root) {
  const std::span predicates = Grammar::lenient().group("Predicate");
  const std::span embedded = Grammar::lenient().group("Embedded");
  std::vector<TreeNode> nodes = {{root}};
  // For each Node that is open: its index, and its next child.
  for (std::vector<std::pair<std::size_t, Element>> open = {{0, root.first_child()}}; !open.empty();) {
    const auto [index, child] = open.back();
    if (!child) {
      nodes[index].end = nodes.size();
      open.pop_back();
      continue;
    }
    open.back().second = child.next_sibling();
    if (child.is("Node")) {
      open.emplace_back(nodes.size(), child.first_child());
      nodes.push_back({child});
    } else if (child.is_any(predicates)) {
      nodes[index].predicate = child;
    } else if (child.is_any(embedded)) {
      nodes[index].has_model = true;
    }
  }
  return nodes;
}

void find_children(const std::vector<TreeNode>& nodes, std::size_t parent,
                   std::vector<std::size_t>& children) {
  children.clear();
  for (std::size_t child = parent + 1; child < nodes[parent].end; child = nodes[child].end)
    children.push_back(child);
}

std::size_t ClassReader::position_of(std::string_view text, Element where) {
  const auto [known, is_new] = positions_.try_emplace(text);
  if (is_new) known->second = labels_.add(target_.predicted_label(text, where));
  return known->second;
}

NodeClasses ClassReader::read(Element node, std::string_view score_attribute) {
  NodeClasses classes;
  const std::vector<Element> distributions = node.children("ScoreDistribution");
  const bool states_probabilities = !distributions.empty() && distributions[0].has("probability");
  double total = 0;
  for (const Element distribution : distributions) {
    const double count = states_probabilities ? distribution.find_number("recordCount").value_or(0)
                                              : distribution.number("recordCount");
    classes.entries.push_back({position_of(distribution.text("value"), distribution), count,
                               states_probabilities ? distribution.number("probability") : 0});
    total += count;
  }
  if (states_probabilities) check_probabilities(node, "ScoreDistribution", "probability");
  for (std::size_t i = 0; i < distributions.size(); ++i) {
    NodeClasses::Entry& entry = classes.entries[i];
    if (!states_probabilities && total > 0) entry.probability = entry.count / total;
    entry.confidence = distributions[i].find_number("confidence").value_or(entry.probability);
  }
  if (const auto score = node.find(score_attribute)) {
    classes.winner = position_of(*score, node);
  } else if (!distributions.empty()) {
    classes.winner =
        std::ranges::max(classes.entries, {},
                         total > 0 ? &NodeClasses::Entry::count : &NodeClasses::Entry::probability)
            .position;
  }
  return classes;
}

std::vector<Expr> class_measures(std::span<const NodeClasses> outcomes, std::size_t count,
                                 double NodeClasses::Entry::* measure, Expr outcome, Type type) {
  std::size_t places = 1;
  for (const NodeClasses& classes : outcomes) places = std::max(places, classes.entries.size());
  if (count * outcomes.size() > kMostDenseCells &&
      places * kCellsPerPlace < std::min(count, outcomes.size())) {
    outcome.builder->spend(2 * places * outcomes.size() * sizeof(double));
    return measures_by_place(outcomes, count, measure, outcome, type);
  }
  outcome.builder->spend(count * outcomes.size() * sizeof(double));
  std::vector<std::vector<double>> tables(count, std::vector<double>(outcomes.size()));
  for (std::size_t i = 0; i < outcomes.size(); ++i)
    for_each_share(outcomes[i], measure,
                   [&](std::size_t position, double share) { tables[position][i] += share; });
  std::vector<Expr> measures;
  measures.reserve(count);
  for (const auto& table : tables) measures.push_back(outcome.builder->lookup(type, table, outcome));
  return measures;
}

Prediction classes_by_outcome(const Target& target, Labels labels, std::span<const NodeClasses> outcomes,
                              Expr outcome, Type type) {
  Builder& builder = *outcome.builder;
  runtime::Table winners{Type::I32};
  runtime::Table missing{Type::Bool};
  runtime::Table undistributed{Type::Bool};
  for (const NodeClasses& classes : outcomes) {
    winners.entries.push_back(classes.winner.value_or(0));
    missing.entries.push_back(classes.winner ? 0 : 1);
    undistributed.entries.push_back(classes.winner && classes.entries.empty() ? 1 : 0);
  }
  // A model that never predicts still needs a class to be a classifier.
  if (labels.empty()) labels.add("");
  const std::size_t count = labels.size();
  return {.target = target,
          .missing = builder.lookup(missing, outcome),
          .classes = std::move(labels),
          .winner = builder.lookup(winners, outcome),
          .probabilities = class_measures(outcomes, count, &NodeClasses::Entry::probability, outcome, type),
          .no_probabilities = builder.lookup(undistributed, outcome)};
}

}  // namespace pmmlc::compiler
