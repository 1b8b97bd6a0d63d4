// XGBoost computes in floats: inputs are rounded to float, a split sends x < threshold left and the
// categories in its set right, and each score starts from the base score and takes its trees in order.
#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "runtime/data/scalar_text.h"
#include "src/import/boosters.h"

namespace pmmlc::importer {
namespace {

using spec::Link;
using spec::Tree;

constexpr std::array kObjectives = {
    Objective{"reg:squarederror"},
    Objective{"reg:linear"},
    Objective{"reg:squaredlogerror"},
    Objective{"reg:pseudohubererror"},
    Objective{"reg:absoluteerror"},
    Objective{"reg:quantileerror"},
    Objective{"rank:pairwise"},
    Objective{"rank:ndcg"},
    Objective{"rank:map"},
    Objective{"binary:logitraw"},
    Objective{"reg:logistic", Link::Logit},
    Objective{"count:poisson", Link::Log},
    Objective{"reg:gamma", Link::Log},
    Objective{"reg:tweedie", Link::Log},
    Objective{"survival:cox", Link::Log},
    Objective{"survival:aft", Link::Log},
    Objective{"binary:logistic", Link::Logit, true},
    Objective{"binary:hinge", Link::Step, true},
    Objective{"multi:softprob", Link::Softmax, true},
    Objective{"multi:softmax", Link::Softmax, true},
};

/// Parameters are saved as text.
std::size_t count_in(const JsonValue& parameters, std::string_view name) {
  const JsonValue* value = parameters.find(name);
  return value == nullptr ? 0
                          : checked_index(runtime::parse_double(value->text).value_or(-1), kMaxCount, name);
}

std::vector<double> numbers_in(const JsonValue& holder, std::string_view name, std::size_t least) {
  std::vector<double> numbers = holder[name].numbers();
  if (numbers.size() < least)
    throw Malformed{fmt::format("\"{}\" has {} numbers, not {}", name, numbers.size(), least)};
  return numbers;
}

/// The bytes of all the names, and where each starts.
std::vector<std::string> category_texts(const JsonValue& encoding, const std::string& feature) {
  std::string bytes;
  for (const double byte : encoding["values"].numbers()) {
    // XGBoost 3.1 and 3.2 measure the names from pandas in characters, and so save them cut short.
    if (byte < 0 || byte > 127) {
      throw Malformed{fmt::format("XGBoost does not save the names of categories beyond ASCII reliably, as "
                                  "for '{}'; pass --category-codes to use codes",
                                  feature),
                      0, true};
    }
    bytes += static_cast<char>(byte);
  }
  const std::vector<double> offsets = encoding["offsets"].numbers();
  std::vector<std::string> names;
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    const std::size_t end = checked_index(offsets[i], bytes.size() + 1, "a category's offset");
    const std::size_t start = checked_index(offsets[i - 1], end + 1, "a category's offset");
    names.push_back(bytes.substr(start, end - start));
  }
  return names;
}

class XgboostReader {
 public:
  XgboostReader(const JsonValue& root, const ImportOptions& options)
      : root_(root),
        learner_(root["learner"]),
        parameters_(learner_["learner_model_param"]),
        booster_(learner_["gradient_booster"]),
        model_((booster_["name"].text == "dart" ? booster_["gbtree"] : booster_)["model"]),
        options_(options),
        scores_(std::max(
            {count_in(parameters_, "num_class"), count_in(parameters_, "num_target"), std::size_t{1}})) {}

  Imported read() {
    const std::string& name = learner_["objective"]["name"].text;
    const auto* objective = std::ranges::find(kObjectives, name, &Objective::name);
    if (objective == kObjectives.end())
      throw Malformed{fmt::format("the objective '{}' is not supported", name), 0, true};
    // Several yes-or-no targets are each a probability.
    const bool classifies = objective->classifies && (scores_ == 1 || objective->link == Link::Softmax);
    check_declared_size(count_in(parameters_, "num_feature"), scores_, classifies);
    read_inputs();
    add_targets(result_.model, scores_, classifies);
    const std::string& kind = booster_["name"].text;
    if (kind == "gblinear") {
      result_.model.body = read_linear(objective->link);
    } else if (kind == "gbtree" || kind == "dart") {
      result_.model.body = read_ensemble(objective->link);
    } else {
      throw Malformed{fmt::format("the booster '{}' is not supported", kind), 0, true};
    }
    result_.model.description = fmt::format("XGBoost {}, {}", kind, name);
    return std::move(result_);
  }

 private:
  static std::string item_text(const JsonValue* list, std::size_t index) {
    return list != nullptr && index < list->items.size() ? list->items[index].text : "";
  }

  void name_categories(spec::Input& input, std::size_t index) const {
    const JsonValue* categories = model_.find("cats");
    if (options_.category_codes || categories == nullptr || index >= (*categories)["enc"].items.size()) {
      make_categorical(input, DataType::Integer, {});
      return;
    }
    const JsonValue& encoding = (*categories)["enc"].items[index];
    if (encoding.find("offsets") != nullptr) {
      make_categorical(input, DataType::String, category_texts(encoding, input.name));
      return;
    }
    std::vector<std::string> names;
    for (const double value : encoding["values"].numbers()) {
      if (!runtime::exact_integer(value) || std::abs(value) >= 0x1p53)
        throw Malformed{
            fmt::format("the categories of '{}' are not exact integers; pass --category-codes", input.name),
            0, true};
      names.push_back(fmt::format("{:.0f}", value));
    }
    make_categorical(input, DataType::Integer, std::move(names));
  }

  /// Before version 2, the scikit-learn wrapper saved its settings, among them the number that means missing.
  std::optional<std::string> missing_sentinel() const {
    const JsonValue* settings = learner_["attributes"].find("scikit_learn");
    if (settings == nullptr) return std::nullopt;
    std::string text = settings->text;
    const JsonValue wrapper = read_json(text);
    const JsonValue* missing = wrapper.find("missing");
    const bool is_set =
        missing != nullptr && missing->numbers().size() == 1 && !std::isnan(missing->numbers()[0]);
    return is_set ? std::optional(fmt::to_string(missing->numbers()[0])) : std::nullopt;
  }

  void read_inputs() {
    const auto sentinel = missing_sentinel();
    for (std::size_t i = 0; i < count_in(parameters_, "num_feature"); ++i) {
      const std::string name = item_text(learner_.find("feature_names"), i);
      spec::Input& input = result_.model.inputs.emplace_back(
          spec::Input{name.empty() ? fmt::format("f{}", i) : name, DataType::Float});
      if (item_text(learner_.find("feature_types"), i) == "c") name_categories(input, i);
      if (sentinel) input.missing_values = {*sentinel};
    }
  }

  /// The base score is saved as a prediction, so the link is undone, in floats as XGBoost does it.
  std::vector<double> base_scores(Link link) const {
    std::vector<double> scores;
    std::string list = parameters_["base_score"].text;
    if (!list.starts_with('[')) list = '[' + list + ']';
    for (const double saved : read_json(list).numbers()) {
      auto score = static_cast<float>(saved);
      if (link == Link::Logit) score = -std::log(1.0F / score - 1.0F);
      if (link == Link::Log) score = std::log(score);
      scores.push_back(score);
    }
    if (scores.size() == 1) scores.resize(scores_, scores[0]);
    if (scores.size() != scores_)
      throw Malformed{fmt::format("it has {} base scores for {} outputs", scores.size(), scores_)};
    return scores;
  }

  /// Since 3.1 each output has a base score, but gblinear starts them all from the first.
  std::vector<double> linear_base_scores(Link link) const {
    std::vector<double> scores = base_scores(link);
    const std::vector<double> first(scores.size(), scores[0]);
    if (scores != first && root_["version"].numbers() >= std::vector<double>{3, 3}) {
      throw Malformed{"gblinear with a base score for each output is not supported past XGBoost 3.2", 0,
                      true};
    }
    return first;
  }

  spec::Linear read_linear(Link link) {
    const std::size_t features = result_.model.inputs.size();
    const std::vector<double> weights = numbers_in(model_, "weights", (features + 1) * scores_);
    spec::Linear linear{.coefficients = {scores_, features},
                        .intercepts = linear_base_scores(link),
                        .link = link,
                        .single_precision = true};
    for (spec::Input& input : result_.model.inputs) {
      if (input.categorical) throw Malformed{"gblinear with categorical features is not supported", 0, true};
      input.replacement = "0";
      linear.terms.push_back({input.name});
    }
    for (std::size_t score = 0; score < scores_; ++score) {
      for (std::size_t i = 0; i < features; ++i)
        linear.coefficients.values.push_back(weights[i * scores_ + score]);
      linear.intercepts[score] =
          static_cast<float>(linear.intercepts[score] + weights[features * scores_ + score]);
    }
    return linear;
  }

  /// Early stopping leaves the later rounds in the file; XGBoost's scikit-learn interface does not use them.
  std::size_t trees_in_use() {
    const std::size_t all = model_["trees"].items.size();
    if (options_.all_trees || learner_["attributes"].find("best_iteration") == nullptr) return all;
    const std::size_t rounds = count_in(learner_["attributes"], "best_iteration") + 1;
    std::size_t used = rounds * scores_ *
                       std::max<std::size_t>(count_in(model_["gbtree_model_param"], "num_parallel_tree"), 1);
    if (const JsonValue* starts = model_.find("iteration_indptr")) {
      used = rounds < starts->numbers().size()
                 ? checked_index(starts->numbers()[rounds], all + 1, "iteration_indptr")
                 : all;
    }
    if (used >= all) return all;
    result_.notes.push_back(fmt::format(
        "Training stopped early, so only the first {} of {} trees are used; --all-trees keeps them all.",
        used, all));
    return used;
  }

  void read_sets(const JsonValue& source, Tree& tree) {
    if (source.find("categories_nodes") == nullptr) return;
    const std::vector<double> nodes = source["categories_nodes"].numbers();
    const std::vector<double> codes = source["categories"].numbers();
    const std::vector<double> starts = numbers_in(source, "categories_segments", nodes.size());
    const std::vector<double> sizes = numbers_in(source, "categories_sizes", nodes.size());
    // Sets that overlapped could add up to far more than the file holds.
    std::size_t unused_codes = codes.size();
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      Tree::Node& node = tree.nodes[checked_index(nodes[i], tree.nodes.size(), "a categorical node")];
      if (node.left < 0) continue;
      spec::Input& input = result_.model.inputs[node.index];
      if (!input.categorical) make_categorical(input, DataType::Integer, {});
      const std::size_t first = checked_index(starts[i], codes.size() + 1, "a set's start");
      const std::size_t size =
          checked_index(sizes[i], std::min(codes.size() - first, unused_codes) + 1, "a set's size");
      unused_codes -= size;
      node = {node.right,        node.left,          node.index,
              Tree::Test::InSet, !node.missing_left, static_cast<double>(tree.sets.size())};
      std::vector<std::string>& set = tree.sets.emplace_back();
      for (std::size_t k = first; k < first + size; ++k)
        add_category(input, checked_index(codes[k], std::size_t{1} << 24U, "a category"), set);
    }
  }

  Tree read_tree(const JsonValue& source) {
    const std::vector<double> lefts = numbers_in(source, "left_children", 1);
    const std::size_t count = lefts.size();
    const std::vector<double> rights = numbers_in(source, "right_children", count);
    const std::vector<double> features = numbers_in(source, "split_indices", count);
    const std::vector<double> values = numbers_in(source, "split_conditions", count);
    const std::vector<double> missing_left = numbers_in(source, "default_left", count);
    Tree tree;
    tree.nodes.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      Tree::Node& node = tree.nodes.emplace_back(
          Tree::Node{.index = static_cast<std::uint32_t>(i), .test = Tree::Test::Less, .value = values[i]});
      if (lefts[i] < 0) continue;
      node.left = static_cast<std::int32_t>(checked_index(lefts[i], count, "a child"));
      node.right = static_cast<std::int32_t>(checked_index(rights[i], count, "a child"));
      node.index = static_cast<std::uint32_t>(
          checked_index(features[i], result_.model.inputs.size(), "a split's feature"));
      node.missing_left = missing_left[i] != 0;
    }
    read_sets(source, tree);
    return tree;
  }

  /// A tree whose leaves hold every score becomes a tree for each. Version 3.2 moved the leaves to a list of
  /// their own.
  void add_vector_tree(const JsonValue& source, Tree tree, std::vector<Tree>& trees) const {
    const JsonValue* own_list = source.find("leaf_weights");
    const std::vector<double> weights = (own_list != nullptr ? *own_list : source["base_weights"]).numbers();
    const std::vector<double> positions = source["right_children"].numbers();
    for (tree.score = 0; tree.score < scores_; ++tree.score) {
      for (Tree::Node& node : tree.nodes) {
        if (node.left >= 0) continue;
        const std::size_t leaf = checked_index(own_list != nullptr ? positions[node.index] : node.index,
                                               weights.size() / scores_, "a leaf");
        node.value = weights[leaf * scores_ + tree.score];
      }
      trees.push_back(tree);
    }
  }

  spec::TreeEnsemble read_ensemble(Link link) {
    spec::TreeEnsemble ensemble{.base_scores = base_scores(link), .link = link, .single_precision = true};
    for (const spec::Input& input : result_.model.inputs) ensemble.features.push_back(input.name);
    const std::size_t count = trees_in_use();
    const JsonValue& dart_holder = booster_.find("weight_drop") != nullptr ? booster_ : model_;
    const bool is_dart =
        dart_holder.find("weight_drop") != nullptr && !dart_holder["weight_drop"].numbers().empty();
    const std::vector<double> weights =
        is_dart ? numbers_in(dart_holder, "weight_drop", count) : std::vector<double>();
    const std::vector<double> outputs = numbers_in(model_, "tree_info", count);
    for (std::size_t i = 0; i < count; ++i) {
      const JsonValue& source = model_["trees"].items[i];
      const std::size_t first_new = ensemble.trees.size();
      Tree tree = read_tree(source);
      tree.score = checked_index(outputs[i], scores_, "a tree's output");
      if (count_in(source["tree_param"], "size_leaf_vector") > 1) {
        add_vector_tree(source, std::move(tree), ensemble.trees);
      } else {
        ensemble.trees.push_back(std::move(tree));
      }
      if (is_dart) scale_leaves(std::span(ensemble.trees).subspan(first_new), weights[i]);
    }
    return ensemble;
  }

  static void scale_leaves(std::span<Tree> trees, double weight) {
    for (Tree& tree : trees) {
      for (Tree::Node& node : tree.nodes)
        node.value = node.left < 0 ? static_cast<float>(node.value * weight) : node.value;
    }
  }

  const JsonValue& root_;
  const JsonValue& learner_;
  const JsonValue& parameters_;
  const JsonValue& booster_;
  const JsonValue& model_;
  const ImportOptions& options_;
  std::size_t scores_;
  Imported result_;
};

}  // namespace

Imported import_xgboost(const JsonValue& root, const ImportOptions& options) {
  return XgboostReader(root, options).read();
}

}  // namespace pmmlc::importer
