#include <algorithm>
#include <numeric>
#include <ranges>

#include <fmt/format.h>

#include "compiler/lower/advice/reachability.h"
#include "compiler/lower/models/decision_graph.h"
#include "compiler/lower/models/families.h"
#include "compiler/lower/models/tree_nodes.h"
#include "compiler/lower/models/tree_paths.h"
#include "compiler/lower/numeric.h"

namespace pmmlc::compiler {
namespace {

using Link = DecisionGraph::Link;

/// A tree whose rows have been sent to their outcomes. An outcome's label is the index of a node, or one of
/// the two that come after the nodes.
struct Routed {
  Scope& scope;
  Element tree;
  Type math;
  std::vector<TreeNode> nodes;
  DecisionGraph::Built graph;

  std::int32_t no_prediction() const { return static_cast<std::int32_t>(nodes.size()); }
  /// The row met an unknown predicate and must follow several paths.
  std::int32_t undecided() const { return no_prediction() + 1; }

  Element node_at(std::int32_t label) const {
    return label < no_prediction() ? nodes[static_cast<std::size_t>(label)].element : Element();
  }

  /// `entry` gives the bits for a label.
  Expr by_label(Type type, const auto& entry) const {
    runtime::Table table{type};
    table.entries.reserve(graph.labels.size());
    lower_each(graph.labels,
               [&](std::int32_t label) { table.entries.push_back(static_cast<Bits>(entry(label))); });
    return scope.builder().lookup(std::move(table), graph.outcome);
  }
};

/// A fault in it is an error only if the tree follows default children.
Link default_child(const Routed& routed, std::size_t parent, const std::vector<std::size_t>& children,
                   const std::vector<Link>& entries, bool is_followed) {
  const Element node = routed.nodes[parent].element;
  const Link nothing = DecisionGraph::ending(routed.no_prediction());
  const auto id = node.find("defaultChild");
  if (!id) {
    if (is_followed) node.warn("incomplete", "the strategy is defaultChild, but this Node names none");
    return nothing;
  }
  const auto id_of = [&](std::size_t index) { return routed.nodes[index].element.find("id"); };
  const auto count = std::ranges::count(children, id, id_of);
  if (count == 1) return entries[*std::ranges::find(children, id, id_of)];
  node.report(count == 0 ? Code("undefined-id") : Code("duplicate-name"), is_followed,
              fmt::format("defaultChild is '{}', but {} child of this Node has that id", *id,
                          count == 0 ? "no" : "more than one"),
              *id);
  return nothing;
}

void check_nodes(const Routed& routed) {
  const std::vector<bool> outcomes = reachable_outcomes(routed.graph.outcome);
  // By node: how many of those before it a row can end at.
  std::vector<std::size_t> endings(routed.nodes.size() + 1);
  for (std::size_t outcome = 0; outcome < outcomes.size(); ++outcome) {
    const std::int32_t label = routed.graph.labels[outcome];
    if (outcomes[outcome] && label < routed.no_prediction()) endings[static_cast<std::size_t>(label) + 1] = 1;
  }
  std::partial_sum(endings.begin(), endings.end(), endings.begin());
  std::unordered_set<std::string_view> ids;
  for (std::size_t index = 0, reported_end = 0; index < routed.nodes.size(); ++index) {
    const TreeNode& node = routed.nodes[index];
    if (const auto id = node.element.find("id"); id && !ids.insert(*id).second)
      node.element.warn("duplicate-name", fmt::format("another Node has the id '{}'", *id), *id);
    if (index < reported_end || endings[node.end] > endings[index]) continue;
    node.element.warn("unreachable", "no row can get its prediction from this Node");
    reported_end = node.end;
  }
}

void route(Routed& routed) {
  const std::string_view strategy = routed.tree.choice("missingValueStrategy");
  const bool keeps_last = routed.tree.choice("noTrueChildStrategy") == "returnLastPrediction";
  const Link nothing = DecisionGraph::ending(routed.no_prediction());
  const bool has_default_children = strategy == "defaultChild";
  const bool is_validated = routed.tree.is_validated();
  DecisionGraph graph(routed.scope);
  Parts parts;
  // Where a row goes once it is in each node.
  std::vector<Link> entries(routed.nodes.size());
  std::vector<std::size_t> children;
  for (std::size_t index = routed.nodes.size(); index-- > 0;) {
    find_children(routed.nodes, index, children);
    const Link here = DecisionGraph::ending(static_cast<std::int32_t>(index));
    Link next = children.empty() || (keeps_last && routed.nodes[index].element.has("score")) ? here : nothing;
    Link on_unknown = DecisionGraph::ending(routed.undecided());
    if (strategy == "lastPrediction") on_unknown = here;
    if (strategy == "nullPrediction") on_unknown = nothing;
    if ((has_default_children || is_validated) && !children.empty()) {
      const Link fallback = default_child(routed, index, children, entries, has_default_children);
      if (has_default_children) on_unknown = fallback;
    }
    parts.lower_each(std::views::reverse(children), [&](std::size_t child) {
      next = graph.add_predicate(routed.nodes[child].predicate,
                                 {entries[child], next, strategy == "none" ? next : on_unknown});
    });
    entries[index] = next;
  }
  routed.graph = graph.finish(graph.add_predicate(routed.nodes[0].predicate, {entries[0], nothing, nothing}),
                              routed.no_prediction());
  parts.finish();
  if (is_validated) check_nodes(routed);
}

Prediction predict_number(const Routed& routed, const Target& target) {
  const Expr number = routed.by_label(routed.math, [&](std::int32_t label) {
    return Builder::number_bits(routed.math,
                                routed.node_at(label).find_number("score", routed.math).value_or(0));
  });
  const Expr missing =
      routed.by_label(Type::Bool, [&](std::int32_t label) { return !routed.node_at(label).has("score"); });
  return Prediction::regression(target, number, missing, routed.scope.builder().code(0));
}

Prediction predict_class(const std::shared_ptr<const Routed>& routed, const Target& target) {
  ClassReader reader(target);
  auto outcomes = std::make_shared<std::vector<NodeClasses>>();
  lower_each(routed->graph.labels,
             [&](std::int32_t label) { outcomes->push_back(reader.read(routed->node_at(label))); });
  Prediction prediction =
      classes_by_outcome(target, reader.labels(), *outcomes, routed->graph.outcome, routed->math);
  prediction.confidences = [routed, outcomes, count = prediction.classes.size()] {
    std::vector<Expr> confidences = class_measures(*outcomes, count, &NodeClasses::Entry::confidence,
                                                   routed->graph.outcome, routed->math);
    const double penalty = routed->tree.number("missingValuePenalty");
    if (penalty == 1) return confidences;
    const Expr end_node = routed->by_label(Type::I32, [](std::int32_t label) { return label; });
    const Expr factor =
        math(MathFunction::Pow, {confidences[0].like(penalty),
                                 count_fallbacks(routed->scope, routed->tree, routed->nodes, end_node)});
    for (Expr& confidence : confidences) confidence = confidence * factor;
    return confidences;
  };
  return prediction;
}

/// A node with no id is known by its position in the document, from 1.
FieldValue node_id(const Routed& routed) {
  std::vector<std::optional<std::string>> ids;
  for (const std::int32_t label : routed.graph.labels) {
    const Element node = routed.node_at(label);
    ids.push_back(
        node ? std::optional(node.has("id") ? std::string(node.text("id")) : std::to_string(label + 1))
             : std::nullopt);
  }
  return table_value({DataType::String}, ids, routed.graph.outcome, routed.tree);
}

/// A leaf may hold a model of its own, which then predicts for the rows that end there.
void use_embedded_models(ModelSource& model, const Routed& routed, Prediction& prediction, Failure& failure) {
  Context& context = model.context();
  std::vector<std::pair<Expr, Prediction>> options;
  if (std::ranges::none_of(routed.nodes, &TreeNode::has_model)) return;
  const Expr label_of_row = routed.by_label(Type::I32, std::identity());
  Expr elsewhere = model.builder().boolean(true);
  lower_each(routed.graph.labels, [&](std::int32_t label) {
    if (label >= routed.no_prediction()) return;
    const TreeNode& node = routed.nodes[static_cast<std::size_t>(label)];
    if (!node.has_model) return;
    const Expr is_here = equal(label_of_row, model.builder().code(static_cast<std::size_t>(label)));
    const Temporarily guard(context.guard, context.guard & is_here);
    const Element inner = node.element.child_in("Embedded");
    options.emplace_back(is_here, model.lower_nested(model.scope, inner, model.targets.data()).main);
    if (options.back().second.is_classification() != prediction.is_classification())
      inner.fail("conflict", "the embedded model's functionName is not the tree's",
                 inner.text("functionName"));
    failure.add(options.back().second.failure.where(is_here));
    elsewhere = elsewhere & !is_here;
  });
  if (options.empty()) return;
  const auto node_ids = prediction.entity_id;
  if (!prediction.missing.is_true()) options.emplace_back(elsewhere, prediction);
  prediction = choose(context, model.targets[0], options, model.element);
  prediction.target = model.targets[0];
  prediction.entity_id = node_ids;
}

}  // namespace

ModelResult lower_tree(ModelSource& model) {
  const Target& target = model.targets[0];
  const auto routed = std::make_shared<Routed>(
      Routed{model.scope, model.element, model.math, read_nodes(model.element.child("Node"))});
  route(*routed);
  Prediction prediction =
      model.classifies() ? predict_class(routed, target) : predict_number(*routed, target);
  prediction.entity_id = [routed] { return node_id(*routed); };
  Failure failure = routed->graph.failure;

  const Expr undecided =
      routed->by_label(Type::Bool, [&](std::int32_t label) { return label == routed->undecided(); });
  if (!undecided.is_zero()) {
    if (!model.classifies())
      model.element.unsupported(fmt::format("missingValueStrategy=\"{}\" in a regression",
                                            model.element.choice("missingValueStrategy")));
    const Prediction blended = blend_paths(model.scope, model.element, routed->nodes, target, model.math);
    failure.add(blended.failure.where(undecided));
    const std::vector<std::pair<Expr, Prediction>> options = {{!undecided, prediction}, {undecided, blended}};
    prediction = choose(model.context(), target, options, model.element);
  }
  use_embedded_models(model, *routed, prediction, failure);
  prediction.failure = failure;
  if (model.context().model_depth == 1) model.detail = fmt::format("nodes: {}", routed->nodes.size());
  return ModelResult::of({prediction});
}

}  // namespace pmmlc::compiler
