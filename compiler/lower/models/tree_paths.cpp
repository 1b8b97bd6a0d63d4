#include "compiler/lower/models/tree_paths.h"

#include "compiler/lower/expressions/predicate.h"
#include "compiler/lower/numeric.h"

namespace pmmlc::compiler {
namespace {

/// The share of a row that ends at a node.
struct Stop {
  Expr weight;
  Expr penalty;
  NodeClasses classes;
};

/// Whether a predicate that is true owes that to a surrogate.
Expr used_surrogate(Scope& scope, Element predicate, const Truth& truth) {
  if (!predicate.is("CompoundPredicate") || predicate.choice("booleanOperator") != "surrogate")
    return scope.builder().boolean(false);
  return truth.yes & lower_predicate(scope, predicate.child_in("Predicate")).unknown;
}

class Blender {
 public:
  Blender(Scope& scope, Element tree, const std::vector<TreeNode>& nodes, Type type)
      : scope_(scope),
        builder_(scope.builder()),
        nodes_(nodes),
        type_(type),
        weighs_(tree.choice("missingValueStrategy") == "weightedConfidence"),
        keeps_last_(tree.choice("noTrueChildStrategy") == "returnLastPrediction"),
        penalty_(tree.number("missingValuePenalty")),
        weights_(nodes.size(), builder_.number(type, 1)),
        penalties_(weights_),
        error_(builder_.code(0)) {}

  Prediction blend(const Target& target) {
    ClassReader reader(target);
    std::vector<Stop> stops;
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
      std::vector<std::size_t> children;
      find_children(nodes_, index, children);
      const Expr goes_on = children.empty() ? builder_.boolean(false) : share_out(index, children);
      if (!children.empty() && !(keeps_last_ && nodes_[index].element.has("score"))) continue;
      if (const NodeClasses classes = reader.read(nodes_[index].element); classes.winner)
        stops.push_back({select(goes_on, 0, weights_[index]), penalties_[index], classes});
    }
    const std::size_t count = reader.labels().size();
    if (count == 0) nodes_[0].element.fail("incomplete", "no leaf of the tree has a score");
    const auto measure = weighs_ ? &NodeClasses::Entry::confidence : &NodeClasses::Entry::count;
    const std::vector<Expr> scores = mix(stops, count, measure);
    const Expr total = sum(builder_, type_, scores);
    const std::vector<Expr> shares =
        simplemax(weighs_ ? mix(stops, count, &NodeClasses::Entry::probability) : scores);

    for (Stop& stop : stops) stop.weight = stop.weight * stop.penalty;
    std::vector<Expr> confidences = penalty_ == 1 ? scores : mix(stops, count, measure);
    for (Expr& confidence : confidences) confidence = weighs_ ? confidence : confidence / total;

    Prediction prediction = Prediction::classification(target, reader.labels(), shares, !(total > 0), error_);
    prediction.winner = position_of_largest(scores);
    prediction.confidences = [confidences] { return confidences; };
    return prediction;
  }

 private:
  /// Sets the children's weights, and returns whether any child is followed.
  Expr share_out(std::size_t parent, const std::vector<std::size_t>& children) {
    Expr open = builder_.boolean(true);
    Expr mixing = builder_.boolean(false);
    Expr any = builder_.boolean(false);
    std::vector<Expr> taken;
    for (const std::size_t child : children) {
      const Truth truth = lower_predicate(scope_, nodes_[child].predicate);
      error_ = either_error(error_, error_where(open & (weights_[parent] > 0), truth.error));
      penalties_[child] = penalties_[parent] * select(used_surrogate(scope_, nodes_[child].predicate, truth),
                                                      builder_.number(type_, penalty_), 1);
      taken.push_back(open & (truth.yes | truth.unknown));
      any = any | taken.back();
      mixing = mixing | (open & truth.unknown);
      open = open & (weighs_ ? mixing | !truth.yes : !truth.yes);
    }
    std::vector<Expr> records;
    for (std::size_t i = 0; i < children.size(); ++i) {
      const double count = weighs_ ? nodes_[children[i]].element.number("recordCount") : 1;
      records.push_back(select(taken[i], builder_.number(type_, count), 0));
    }
    const Expr total = sum(builder_, type_, records);
    for (std::size_t i = 0; i < children.size(); ++i) {
      const Expr share =
          weighs_ ? select(mixing & (total > 0), records[i] / total, convert(taken[i], type_)) : records[i];
      weights_[children[i]] = weights_[parent] * share;
    }
    return any;
  }

  std::vector<Expr> mix(const std::vector<Stop>& stops, std::size_t count,
                        double NodeClasses::Entry::* measure) const {
    builder_.spend(count * stops.size() * (sizeof(Expr) + sizeof(double)));
    std::vector<WeightedInputs> sums(count);
    for (const Stop& stop : stops) {
      for (WeightedInputs& one : sums) one.add(stop.weight, 0);
      for (const NodeClasses::Entry& entry : stop.classes.entries)
        sums[entry.position].weights.back() += entry.*measure;
      if (stop.classes.entries.empty()) sums[stop.classes.winner.value_or(0)].weights.back() = 1;
    }
    return weighted_sums(sums, type_, scope_.context().guard);
  }

  Scope& scope_;
  Builder& builder_;
  const std::vector<TreeNode>& nodes_;
  Type type_;
  bool weighs_;
  bool keeps_last_;
  double penalty_;
  std::vector<Expr> weights_;
  std::vector<Expr> penalties_;
  Expr error_;
};

}  // namespace

Prediction blend_paths(Scope& scope, Element tree, const std::vector<TreeNode>& nodes, const Target& target,
                       Type type) {
  return Blender(scope, tree, nodes, type).blend(target);
}

Expr count_fallbacks(Scope& scope, Element tree, const std::vector<TreeNode>& nodes, Expr end_node) {
  Builder& builder = scope.builder();
  const bool has_default_children = tree.choice("missingValueStrategy") == "defaultChild";
  const auto is_on_path = [&](std::size_t node) {
    return (end_node >= builder.code(node)) & (end_node < builder.code(nodes[node].end));
  };
  std::vector<Expr> fallbacks;
  for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
    Expr open = builder.boolean(true);
    Expr fell_back = builder.boolean(false);
    std::vector<std::size_t> children;
    find_children(nodes, parent, children);
    for (const std::size_t child : children) {
      const Element predicate = nodes[child].predicate;
      const Truth truth = lower_predicate(scope, predicate);
      fell_back = fell_back | (open & used_surrogate(scope, predicate, truth));
      if (has_default_children) fell_back = fell_back | (open & truth.unknown);
      open = open & !(has_default_children ? truth.yes | truth.unknown : truth.yes);
    }
    fallbacks.push_back(fell_back & is_on_path(parent) & (end_node > builder.code(parent)));
  }
  return sum(builder, Type::I32, fallbacks);
}

}  // namespace pmmlc::compiler
