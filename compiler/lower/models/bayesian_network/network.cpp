#include "compiler/lower/models/bayesian_network/network.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

namespace pmmlc::compiler::bayesian_network {
namespace {

/// The node itself if it has no conditions.
std::vector<Element> written_cases(const Node& node) {
  std::vector<Element> cases = node.element.children(node.is_discrete() ? "DiscreteConditionalProbability"
                                                                        : "ContinuousConditionalProbability");
  if (cases.empty()) return {node.element};
  if (const Element plain =
          node.element.child(node.is_discrete() ? "ValueProbability" : "ContinuousDistribution"))
    plain.fail("conflict",
               fmt::format("the node '{}' has both a plain distribution and conditional ones", node.name));
  return cases;
}

class Reader {
 public:
  explicit Reader(const ModelSource& model)
      : context_(model.context()), derived_(context_.dictionary_fields) {
    for (const auto& [name, field] :
         index_by_name(model.element.child("LocalTransformations"), "DerivedField"))
      derived_[name] = field;
    std::set<std::string_view> active;
    for (const Element field : model.element.child("MiningSchema").children("MiningField")) {
      if (field.choice("usageType") == "active") active.insert(field.text("name"));
    }
    lower_each(model.element.child("BayesianNetworkNodes").children_in("NetworkNode"), [&](Element element) {
      const std::string_view name = element.text("name");
      if (!positions_.emplace(name, nodes_.size()).second)
        element.fail("duplicate-name", fmt::format("another node has the name '{}'", name), name);
      add_node(element, active.contains(name) || derived_.contains(name));
    });
    next_id_ = nodes_.size();
  }

  std::vector<Node> finish() {
    lower_each(positions_, [&](const auto& entry) {
      Node& node = nodes_[entry.second];
      const std::vector<Element> cases = written_cases(node);
      for (const Element condition : cases[0].children("ParentValue")) add_parent(node, condition, cases);
      order_cases(node, cases);
      find_read_nodes(node);
    });
    check_acyclic();
    return std::move(nodes_);
  }

 private:
  States no_states(std::string_view name, std::size_t id) const {
    States states{.field = {.name = name}, .id = id};
    for (const NamedElements* fields : {&context_.data_fields, &derived_}) {
      if (const auto found = fields->find(name); found != fields->end())
        states.field.format = declared_format(found->second);
    }
    return states;
  }

  void add_node(Element element, bool is_observed) {
    const std::string_view name = element.text("name");
    nodes_.push_back({element, name, no_states(name, nodes_.size()), is_observed});
    Node& node = nodes_.back();
    if (!node.is_discrete()) return;
    for (const Element one : written_cases(node)) {
      for (const Element value : one.children("ValueProbability")) node.states.add(value.text("value"));
    }
    if (node.states.labels.empty())
      element.fail("incomplete", fmt::format("the node '{}' has no values", name));
  }

  void add_parent(Node& node, Element mention, const std::vector<Element>& cases) {
    const std::string_view name = mention.text("parent");
    if (std::ranges::any_of(node.parents,
                            [&](const Node::Parent& other) { return other.states.field.name == name; }))
      mention.fail("duplicate-name", fmt::format("'{}' is already a parent here", name), name);
    if (const auto found = positions_.find(name);
        found != positions_.end() && nodes_[found->second].is_discrete()) {
      node.parents.push_back({nodes_[found->second].states, mention, true});
      return;
    }
    States states = no_states(name, next_id_++);
    for (const Element field : node.element.children("DerivedField")) {
      if (field.find("name") == name) states.field.format = declared_format(field);
    }
    for (const Element one : cases) {
      for (const Element condition : one.children("ParentValue")) {
        if (condition.text("parent") == name) states.add(condition.text("value"));
      }
    }
    node.parents.push_back({std::move(states), mention, false});
  }

  static std::vector<std::size_t> parent_states(const Node& node, Element one) {
    const std::vector<Element> conditions = one.children("ParentValue");
    std::vector<std::size_t> positions;
    for (const Node::Parent& parent : node.parents) {
      const std::string_view name = parent.states.field.name;
      const auto own =
          std::ranges::find(conditions, name, [](Element condition) { return condition.text("parent"); });
      if (own == conditions.end()) break;
      const std::string_view value = own->text("value");
      positions.push_back(parent.states.position_of(value));
      if (positions.back() == parent.states.labels.size())
        own->fail("bad-value", fmt::format("the node '{}' has no value '{}'", name, value), value);
    }
    if (positions.size() != node.parents.size() || positions.size() != conditions.size())
      one.fail("conflict",
               fmt::format("the distributions of '{}' don't all name the same parents", node.name));
    return positions;
  }

  static void order_cases(Node& node, const std::vector<Element>& cases) {
    std::map<std::vector<std::size_t>, Element> ordered;
    lower_each(cases, [&](Element one) {
      if (!ordered.emplace(parent_states(node, one), one).second)
        one.fail("duplicate-name",
                 fmt::format("'{}' already has a distribution for these parent values", node.name));
    });
    double needed = 1;
    for (const Node::Parent& parent : node.parents)
      needed *= static_cast<double>(parent.states.labels.size());
    if (static_cast<double>(ordered.size()) != needed) {
      node.element.fail("incomplete",
                        fmt::format("'{}' has a distribution for {} of the {} combinations of its parents",
                                    node.name, ordered.size(), needed));
    }
    for (const auto& [states, one] : ordered) node.cases.push_back(one);
  }

  /// Follows derived fields too, wherever they are defined.
  void find_read_nodes(Node& node) const {
    std::set<std::string_view> seen;
    std::vector<pugi::xml_node> pending{node.element.node()};
    const auto visit = [&](std::string_view name) {
      if (!seen.insert(name).second) return;
      if (const auto found = positions_.find(name); found != positions_.end()) {
        node.read_nodes.push_back(found->second);
      } else if (const auto field = derived_.find(name); field != derived_.end()) {
        pending.push_back(field->second.node());
      }
    };
    for (const Node::Parent& parent : node.parents) {
      if (!parent.is_node) visit(parent.states.field.name);
    }
    while (!pending.empty()) {
      const pugi::xml_node next = pending.back();
      pending.pop_back();
      next.find_node([&](pugi::xml_node inner) {
        for (const char* attribute : {"field", "textField"}) {
          if (const pugi::xml_attribute name = inner.attribute(attribute)) visit(name.value());
        }
        return false;
      });
    }
  }

  void check_acyclic() const {
    std::vector<std::size_t> children(nodes_.size());
    for (const Node& node : nodes_) {
      for (const std::size_t source : node.sources()) ++children[source];
    }
    std::vector<std::size_t> leaves;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (children[i] == 0) leaves.push_back(i);
    }
    for (std::size_t next = 0; next < leaves.size(); ++next) {
      for (const std::size_t source : nodes_[leaves[next]].sources()) {
        if (--children[source] == 0) leaves.push_back(source);
      }
    }
    // What is left is in a cycle or above one.
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      if (children[i] != 0)
        nodes_[i].element.fail("cyclic-field",
                               fmt::format("the network has a cycle at or below '{}'", nodes_[i].name));
    }
  }

  const Context& context_;
  NamedElements derived_;
  std::map<std::string_view, std::size_t> positions_;
  std::vector<Node> nodes_;
  std::size_t next_id_ = 0;
};

}  // namespace

std::size_t States::position_of(std::string_view text) const {
  return labels.find(field.label(text)).value_or(labels.size());
}

std::vector<std::size_t> Node::sources() const {
  std::vector<std::size_t> all = read_nodes;
  for (const Parent& parent : parents) {
    if (parent.is_node) all.push_back(parent.states.id);
  }
  return all;
}

std::vector<Node> read_network(const ModelSource& model) { return Reader(model).finish(); }

}  // namespace pmmlc::compiler::bayesian_network
