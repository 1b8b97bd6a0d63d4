// The Nodes of a TreeModel, and what each predicts.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/lower/results/prediction.h"

namespace pmmlc::compiler {

struct TreeNode {
  Element element;
  Element predicate;
  /// The nodes are in document order, so a node's descendants are those after it and before this one.
  std::size_t end = 0;
  bool has_model = false;
};

std::vector<TreeNode> read_nodes(Element root);
void find_children(const std::vector<TreeNode>& nodes, std::size_t parent,
                   std::vector<std::size_t>& children);

/// A node's ScoreDistributions, as a number for each class that it mentions.
struct NodeClasses {
  struct Entry {
    std::size_t position;
    double count;
    double probability;
    double confidence;
  };
  std::optional<std::size_t> winner;
  std::vector<Entry> entries;
};

/// Numbers the classes of a tree as they are met.
class ClassReader {
 public:
  explicit ClassReader(const Target& target) : target_(target) {}

  NodeClasses read(Element node, std::string_view score_attribute = "score");
  const Labels& labels() const { return labels_; }

 private:
  std::size_t position_of(std::string_view text, Element where);

  Target target_;
  Labels labels_;
  std::unordered_map<std::string_view, std::size_t> positions_;
};

/// For each class, a measure of it at `outcome`. A node with no distribution gives its own class 1.
std::vector<Expr> class_measures(std::span<const NodeClasses> outcomes, std::size_t count,
                                 double NodeClasses::Entry::* measure, Expr outcome, Type type);

/// All but the failure and the lazy features.
Prediction classes_by_outcome(const Target& target, Labels labels, std::span<const NodeClasses> outcomes,
                              Expr outcome, Type type);

}  // namespace pmmlc::compiler
