#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "src/export/scores.h"

namespace pmmlc::exporter {
namespace {

using spec::Tree;
using Node = Tree::Node;

bool is_leaf(const Node& node) { return node.left < 0 && node.right < 0; }

/// A threshold for a float field that sends every float the same way as `node`'s own.
float float_threshold(const Node& node) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const auto rounded = static_cast<float>(node.value);
  if (node.test == Tree::Test::Less)
    return rounded < node.value ? std::nextafter(rounded, kInfinity) : rounded;
  return rounded > node.value ? std::nextafter(rounded, -kInfinity) : rounded;
}

class TreeWriter {
 public:
  TreeWriter(DocumentWriter& document, const std::vector<std::string>& features)
      : document_(document), xml_(document.xml), features_(features) {
    for (const std::string& feature : features) types_.push_back(document.type_of(feature));
  }

  std::vector<std::string_view> all_fields() const { return {features_.begin(), features_.end()}; }

  /// Each split is a child with a test, and then one that is always true, which is where missing values go.
  void write_tree(const Tree& tree, const Role& role) {
    if (role.classifies)
      require_size("class counts", tree.class_counts, tree.nodes.size(), document_.target().classes.size());
    const auto model = document_.model_element("TreeModel", role, fields_of(tree), {},
                                               [&] { xml_.attribute("splitCharacteristic", "binarySplit"); });
    struct Visit {
      std::int32_t index;  ///< Negative to close a node.
      const Node* tested_by;
    };
    std::size_t visits = 0;
    for (std::vector<Visit> pending = {{0, nullptr}}; !pending.empty();) {
      const auto [index, tested_by] = pending.back();
      pending.pop_back();
      if (index < 0) {
        xml_.close();
        continue;
      }
      if (std::cmp_greater_equal(index, tree.nodes.size()) || ++visits > tree.nodes.size())
        reject("the nodes of a tree do not form a tree");
      const Node& node = tree.nodes[static_cast<std::size_t>(index)];
      xml_.start_dense_line();
      xml_.open("Node");
      if (is_leaf(node)) {
        write_leaf_attributes(tree, static_cast<std::size_t>(index), role.classifies);
      } else {
        // A node with no id has its position as one, which could be a leaf's. A negative number can't.
        xml_.attribute("id", fmt::format_int(-1 - index).c_str());
      }
      write_predicate(tree, tested_by);
      if (is_leaf(node) && role.classifies) write_distribution(tree, static_cast<std::size_t>(index));
      pending.push_back({-1, nullptr});
      if (is_leaf(node)) continue;
      if (node.left < 0 || node.right < 0) reject("a node of a tree has only one child");
      pending.push_back({node.missing_left ? node.left : node.right, nullptr});
      pending.push_back({node.missing_left ? node.right : node.left, &node});
    }
  }

  /// A tree with lines is a chain: the tree finds the leaf, and then that leaf's line is chosen.
  void write_member(const Tree& tree, const Role& role, std::size_t number) {
    if (tree.lines.empty()) {
      write_tree(tree, role);
      return;
    }
    const std::array results = {document_.unused_name(fmt::format("leaf({})", number)),
                                document_.unused_name(fmt::format("value({})", number))};
    const auto model = document_.model_element("MiningModel", role, all_fields());
    const auto chain = xml_.element("Segmentation", "multipleModelMethod", "modelChain");
    {
      const auto segment = document_.segment(1);
      write_tree(tree, {.outputs = [&] {
                   xml_.leaf("OutputField", "name", results[0], "optype", "categorical", "dataType", "string",
                             "feature", "entityId", "isFinalResult", "false");
                   const auto value = document_.number_output(results[1], "predictedValue");
                   xml_.attribute("isFinalResult", "false");
                 }});
    }
    const auto segment = document_.segment(2);
    const auto lines = document_.model_element("MiningModel", {}, all_fields(), results);
    const auto choice = xml_.element("Segmentation", "multipleModelMethod", "selectFirst");
    for (const auto& [node, line] : tree.lines) {
      if (std::cmp_greater_equal(static_cast<std::size_t>(node), tree.nodes.size()))
        reject("a line belongs to no node of its tree");
      write_line(line, results[0], tree.nodes[static_cast<std::size_t>(node)].index);
    }
    const auto fallback = document_.segment(tree.lines.size() + 1);
    const auto regression = document_.model_element("RegressionModel", {}, {}, std::span(results).last(1));
    const auto table = xml_.element("RegressionTable", "intercept", "0");
    xml_.leaf("NumericPredictor", "name", results[1], "coefficient", "1");
  }

 private:
  const std::string& feature(std::size_t index) const {
    if (index >= features_.size())
      reject(fmt::format("a tree uses feature {}, but there are {}", index, features_.size()));
    return features_[index];
  }

  std::vector<std::string_view> fields_of(const Tree& tree) const {
    std::vector<std::string_view> fields;
    std::vector<bool> seen(features_.size());
    for (const Node& node : tree.nodes) {
      if (is_leaf(node) || (node.index < seen.size() && seen[node.index])) continue;
      fields.emplace_back(feature(node.index));
      seen[node.index] = true;
    }
    return fields;
  }

  void write_leaf_attributes(const Tree& tree, std::size_t index, bool classifies) {
    xml_.attribute("id", std::size_t{tree.nodes[index].index});
    if (!classifies) {
      document_.number("score", tree.nodes[index].value);
      return;
    }
    const auto counts = std::span(tree.class_counts.values)
                            .subspan(index * tree.class_counts.columns, tree.class_counts.columns);
    if (std::ranges::min(counts) < 0 || std::ranges::max(counts) == 0)
      reject("a leaf has a negative class count, or none");
    xml_.attribute("score",
                   document_.target()
                       .classes[static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin())]);
  }

  void write_distribution(const Tree& tree, std::size_t index) {
    const std::vector<std::string>& classes = document_.target().classes;
    for (std::size_t i = 0; i < classes.size(); ++i)
      xml_.leaf("ScoreDistribution", "value", classes[i], "recordCount", tree.class_counts.at(index, i));
  }

  /// The test for the side of `split` that missing values do not take.
  void write_predicate(const Tree& tree, const Node* split) {
    if (split == nullptr) {
      xml_.leaf("True");
      return;
    }
    const std::string& field = feature(split->index);
    if (split->test == Tree::Test::InSet) {
      if (std::isnan(split->value) || split->value < 0 ||
          split->value >= static_cast<double>(tree.sets.size()))
        reject("a split names a set that its tree does not have");
      document_.set_predicate(field, tree.sets[static_cast<std::size_t>(split->value)], split->missing_left);
      return;
    }
    if (types_[split->index] == DataType::String) document_.require_number(field);
    const bool strict = split->test == Tree::Test::Less;
    const std::string_view left = strict ? "lessThan" : "lessOrEqual";
    const std::string_view right = strict ? "greaterOrEqual" : "greaterThan";
    const auto predicate =
        xml_.element("SimplePredicate", "field", field, "operator", split->missing_left ? right : left);
    if (types_[split->index] == DataType::Float) {
      xml_.attribute("value", float_threshold(*split));
    } else {
      xml_.attribute("value", split->value);
    }
  }

  void write_line(const Tree::Line& line, const std::string& leaf_field, std::size_t leaf) {
    std::vector<std::string_view> fields;
    fields.reserve(line.slopes.size());
    for (const auto& [index, slope] : line.slopes) fields.emplace_back(feature(index));
    const auto segment = xml_.element("Segment");
    if (!fields.empty()) xml_.open("CompoundPredicate", "booleanOperator", "and");
    xml_.leaf("SimplePredicate", "field", leaf_field, "operator", "equal", "value", leaf);
    for (const std::string_view field : fields)
      xml_.leaf("SimplePredicate", "field", field, "operator", "isNotMissing");
    if (!fields.empty()) xml_.close();
    const auto model = document_.model_element("RegressionModel", {}, fields);
    const auto table = xml_.element("RegressionTable", "intercept", line.intercept);
    for (const auto& [index, slope] : line.slopes)
      xml_.leaf("NumericPredictor", "name", feature(index), "coefficient", slope);
  }

  DocumentWriter& document_;
  XmlWriter& xml_;
  const std::vector<std::string>& features_;
  std::vector<DataType> types_;
};

/// The base score is the first member, so that a float sum rounds as a booster's does in any engine.
void write_sum(DocumentWriter& document, TreeWriter& writer, const spec::TreeEnsemble& ensemble,
               std::size_t score, const std::vector<std::size_t>& trees, const Role& role) {
  const auto model = document.model_element("MiningModel", role, writer.all_fields());
  const double base = ensemble.base_scores.empty() ? 0 : ensemble.base_scores[score];
  if (ensemble.average && base != 0) {
    const auto targets = document.xml.element("Targets");
    document.xml.leaf("Target", "rescaleConstant", base);
  }
  const auto segmentation =
      document.xml.element("Segmentation", "multipleModelMethod", ensemble.average ? "average" : "sum");
  if (trees.empty() || (base != 0 && !ensemble.average)) {
    const auto segment = document.segment(0);
    writer.write_tree({.nodes = {{.value = ensemble.average ? 0 : base}}}, {});
  }
  for (const std::size_t i : trees) {
    const auto segment = document.segment(i + 1);
    writer.write_member(ensemble.trees[i], {.classifies = role.classifies}, i + 1);
  }
}

}  // namespace

void write_body(DocumentWriter& document, const spec::DecisionTree& tree) {
  if (!tree.tree.lines.empty()) reject("a tree with lines must be in an ensemble");
  Role role = document.top_role();
  role.outputs = [&] {
    if (!document.target().classes.empty()) document.probability_outputs();
    document.xml.leaf("OutputField", "name", document.unused_name("leaf"), "optype", "categorical",
                      "dataType", "string", "feature", "entityId");
  };
  TreeWriter(document, tree.features).write_tree(tree.tree, role);
}

void write_body(DocumentWriter& document, const spec::TreeEnsemble& ensemble) {
  std::size_t count = std::max<std::size_t>(ensemble.base_scores.size(), 1);
  for (const Tree& tree : ensemble.trees) count = std::max(count, tree.score + 1);

  std::map<std::size_t, std::vector<std::size_t>> trees_of_score;
  for (std::size_t i = 0; i < ensemble.trees.size(); ++i)
    trees_of_score[ensemble.trees[i].score].push_back(i);

  TreeWriter writer(document, ensemble.features);
  if (!ensemble.trees.empty() && ensemble.trees[0].class_counts.rows > 0) {
    const bool plain = count == 1 && ensemble.base_scores.empty() && ensemble.link == spec::Link::Identity &&
                       ensemble.scale == 1;
    if (!ensemble.average || !plain || document.target().classes.empty())
      reject("trees with class counts can only be averaged, for a target with classes");
    write_sum(document, writer, ensemble, 0, trees_of_score[0], document.top_role());
    return;
  }
  check_score_count(document, count, ensemble.link);
  if (!ensemble.base_scores.empty()) require_size("base scores", ensemble.base_scores.size(), count);
  write_scores(document, count, ensemble.link, ensemble.scale, [&](std::size_t score, const Role& role) {
    write_sum(document, writer, ensemble, score, trees_of_score[score], role);
  });
}

}  // namespace pmmlc::exporter
