// The nodes of a Bayesian network and the arcs between them, checked but not yet lowered.
#pragma once

#include <string>
#include <vector>

#include "compiler/lower/models/bayesian_network/elimination.h"
#include "compiler/lower/models/families.h"

namespace pmmlc::compiler::bayesian_network {

/// The values that a discrete node, or a field that stands as a parent, is listed with.
struct States {
  /// Says which spellings are one value.
  Target field;
  Labels labels;
  std::size_t id = 0;

  Variable variable() const { return {id, labels.size()}; }
  /// The number of labels if it is none of them.
  std::size_t position_of(std::string_view text) const;
  void add(std::string_view text) { labels.add(field.label(text)); }
};

struct Node {
  struct Parent {
    States states;
    /// The first ParentValue that names it.
    Element mention;
    /// False for a field, such as the bins of a continuous node.
    bool is_node = false;
  };

  Element element;
  std::string_view name;
  /// No labels if it is continuous.
  States states;
  /// Whether rows give its value.
  bool is_observed = false;
  std::vector<Parent> parents;
  /// The element that holds the distribution, for each combination of the parents' states.
  std::vector<Element> cases;
  /// The nodes whose values its expressions read.
  std::vector<std::size_t> read_nodes;

  bool is_discrete() const { return element.is("DiscreteNode"); }
  /// The positions of the nodes that it depends on.
  std::vector<std::size_t> sources() const;
};

/// A node's position is the id of its states.
std::vector<Node> read_network(const ModelSource& model);

}  // namespace pmmlc::compiler::bayesian_network
