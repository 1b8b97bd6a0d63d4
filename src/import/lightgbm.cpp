// LightGBM computes in doubles. A split sends x <= threshold left, and the categories in its bit set left.
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_set>

#include <fmt/format.h>
#include <simdjson.h>

#include "runtime/data/scalar_text.h"
#include "src/import/boosters.h"
#include "src/import/lightgbm_text.h"

namespace pmmlc::importer {
namespace {

using spec::Link;
using spec::Tree;

/// LightGBM reads any number this close to zero as zero.
constexpr double kZero = 1e-35F;

// The bits of decision_type.
constexpr std::size_t kCategoricalBit = 1;
constexpr std::size_t kDefaultLeftBit = 2;
enum class MissingType : std::uint8_t { None, Zero, NaN };

constexpr std::array kObjectives = {
    Objective{"regression"},
    Objective{"regression_l1"},
    Objective{"huber"},
    Objective{"fair"},
    Objective{"quantile"},
    Objective{"mape"},
    Objective{"lambdarank"},
    Objective{"rank_xendcg"},
    Objective{"custom"},
    Objective{"poisson", Link::Log},
    Objective{"gamma", Link::Log},
    Objective{"tweedie", Link::Log},
    Objective{"cross_entropy", Link::Logit},
    Objective{"cross_entropy_lambda", Link::Softplus},
    Objective{"binary", Link::Logit, true},
    Objective{"multiclass", Link::Softmax, true},
    Objective{"multiclassova", Link::Logit, true},
};

/// The same split for an input that has not been snapped to zero.
double unsnapped(double threshold) {
  if (threshold < -kZero || threshold >= kZero) return threshold;
  return threshold < 0 ? std::nextafter(-kZero, -1) : kZero;
}

using Json = simdjson::dom::element;

/// None unless it is an array.
std::vector<Json> items_of(Json value) {
  std::vector<Json> items;
  if (!value.is_array()) return items;
  for (const Json item : value) items.push_back(item);
  return items;
}

void name_categories(spec::Input& input, const std::vector<Json>& list) {
  const auto all = [&](bool (Json::*test)() const noexcept) { return std::ranges::all_of(list, test); };
  DataType type = DataType::String;
  if (all(&Json::is_number)) type = all(&Json::is_int64) ? DataType::Integer : DataType::Double;
  if (all(&Json::is_bool)) type = DataType::Boolean;
  std::vector<std::string> names;
  names.reserve(list.size());
  for (const Json item : list)
    names.push_back(item.is_string() ? std::string(item.get_string().value()) : simdjson::minify(item));
  make_categorical(input, type, std::move(names));
}

class LightgbmReader {
 public:
  LightgbmReader(std::string_view text, const ImportOptions& options)
      : file_(text), options_(options), inputs_(result_.model.inputs) {}

  Imported read() {
    const std::size_t scores = std::max<std::size_t>(file_.header.count("num_tree_per_iteration"), 1);
    read_inputs();
    const Objective& objective = read_objective();
    check_declared_size(inputs_.size(), scores, objective.classifies);
    ensemble_.average = file_.header.has("average_output");
    ensemble_.base_scores.resize(scores);
    for (const Section& section : file_.trees) {
      try {
        ensemble_.trees.push_back(read_tree(section));
      } catch (Malformed& fault) {
        fault.line = std::max(fault.line, section.line());
        throw;
      }
      ensemble_.trees.back().score = (ensemble_.trees.size() - 1) % scores;
    }
    add_targets(result_.model, scores, objective.classifies);
    result_.model.description = fmt::format("LightGBM, {}", objective.name);
    result_.model.body = std::move(ensemble_);
    return std::move(result_);
  }

 private:
  const Objective& read_objective() {
    std::vector<std::string_view> words =
        file_.header.has("objective") ? file_.header.words("objective") : std::vector<std::string_view>();
    if (words.empty()) words = {"custom"};
    const auto* objective = std::ranges::find(kObjectives, words[0], &Objective::name);
    if (objective == kObjectives.end())
      throw Malformed{fmt::format("the objective '{}' is not supported", words[0]), 0, true};
    if (objective->name == "custom")
      result_.notes.emplace_back(
          "The objective is a custom one, so the results are raw scores, as LightGBM's are.");
    ensemble_.link = objective->link;
    for (const std::string_view word : words) {
      if (word == "sqrt" && objective->link == Link::Identity) ensemble_.link = Link::SignedSquare;
      if (word.starts_with("sigmoid:"))
        ensemble_.scale = runtime::parse_double(word.substr(word.find(':') + 1)).value_or(std::nan(""));
    }
    return *objective;
  }

  /// The features that training was told are categorical. One that no split could use shows no other sign of
  /// it.
  std::vector<std::size_t> categorical_features(const std::vector<std::string_view>& infos) const {
    std::unordered_set<std::string_view> declared;
    for (std::string_view rest = file_.categorical_feature; !rest.empty();)
      declared.insert(runtime::take_until(rest, ','));
    std::vector<std::size_t> features;
    for (std::size_t i = 0; i < infos.size(); ++i) {
      if (infos[i] == "none" ? declared.contains(std::to_string(i)) : !infos[i].starts_with('['))
        features.push_back(i);
    }
    return features;
  }

  void read_inputs() {
    for (const std::string_view name : file_.header.words("feature_names")) {
      inputs_.push_back({std::string(name)});
      ensemble_.features.emplace_back(name);
    }
    const std::vector<std::string_view> infos = file_.header.words("feature_infos");
    if (infos.size() != inputs_.size())
      throw Malformed{"feature_names and feature_infos differ in length", file_.header.line()};
    const std::vector<std::size_t> categorical = categorical_features(infos);
    for (const std::size_t feature : categorical) make_categorical(inputs_[feature], DataType::Integer, {});

    if (options_.category_codes || file_.pandas_categories.empty()) return;
    simdjson::dom::parser parser;
    const auto parsed = parser.parse(file_.pandas_categories.data(), file_.pandas_categories.size());
    if (parsed.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    if (parsed.error() == simdjson::DEPTH_ERROR) throw Malformed{"pandas_categorical is nested too deeply"};
    if (!parsed.is_array() && !parsed.is_null())
      throw Malformed{"pandas_categorical is damaged or cut short"};
    const std::vector<Json> lists = items_of(parsed.value_unsafe());
    if (lists.empty()) return;
    // The file does not say which columns the lists belong to.
    if (lists.size() != categorical.size()) {
      throw Malformed{fmt::format("the file names the categories of {} columns but has {} categorical "
                                  "features, so they can't be matched; "
                                  "pass --category-codes, and score with codes in place of names",
                                  lists.size(), categorical.size()),
                      0, true};
    }
    for (std::size_t i = 0; i < infos.size(); ++i) first_with_info_.emplace(infos[i], i);
    for (std::size_t i = 0; i < categorical.size(); ++i) {
      const std::vector<Json> list = items_of(lists[i]);
      check_owner(categorical[i], list.size(), infos);
      name_categories(inputs_[categorical[i]], list);
    }
  }

  /// Training can be told that other columns are categorical than those that pandas holds as categories.
  void check_owner(std::size_t feature, std::size_t names, const std::vector<std::string_view>& infos) {
    std::int64_t last_code = -1;
    for (std::string_view codes = infos[feature]; !codes.empty();)
      last_code = std::max(last_code, runtime::parse_integer(runtime::take_until(codes, ':')).value_or(-1));
    if (std::cmp_greater_equal(last_code, names)) {
      throw Malformed{
          fmt::format("'{}' has the code {}, so the file's list of {} names is another column's; pass "
                      "--category-codes, and score with codes in place of names",
                      inputs_[feature].name, last_code, names),
          0, true};
    }
    const auto rival = first_with_info_.find(fmt::format("[0:{}]", names - 1));
    if (rival == first_with_info_.end()) return;
    result_.notes.push_back(
        fmt::format("A list of category names is taken to be that of '{}'. If it was '{}' that pandas held "
                    "as categories, pass "
                    "--category-codes, and score with codes in place of names.",
                    inputs_[feature].name, inputs_[rival->second].name));
  }

  /// A feature that is missing wherever the input is missing or zero.
  std::uint32_t nonzero_feature(std::uint32_t input) {
    const auto [known, is_new] = nonzero_features_.try_emplace(input, ensemble_.features.size());
    if (is_new) {
      if (!names_) names_.emplace(result_.model);
      ensemble_.features.push_back(names_->add(fmt::format("nonzero({})", inputs_[input].name)));
      result_.model.derived.push_back(
          {ensemble_.features.back(), inputs_[input].name, spec::ZeroAsMissing{kZero}});
    }
    return known->second;
  }

  void read_number_split(std::size_t decision, Tree::Node& node) {
    const auto missing = static_cast<MissingType>(decision >> 2U);
    if (inputs_[node.index].categorical)
      throw Malformed{fmt::format("'{}' is categorical, but has a threshold", inputs_[node.index].name)};
    // With no missing type, NaN is read as zero.
    node.missing_left = missing == MissingType::None ? node.value >= 0 : (decision & kDefaultLeftBit) != 0;
    node.value = unsnapped(node.value);
    if (missing == MissingType::Zero) node.index = nonzero_feature(node.index);
  }

  struct BitSets {
    std::vector<double> starts;
    std::vector<double> words;
    /// Sets that overlapped could add up to far more than the file holds.
    std::size_t unused_words = words.size();
  };

  void read_set_split(BitSets& sets, Tree::Node& node, Tree& tree) const {
    constexpr std::size_t kBitsPerWord = 32;
    const std::size_t number =
        checked_index(node.value, std::max<std::size_t>(sets.starts.size(), 1) - 1, "a set's number");
    const std::size_t end = checked_index(sets.starts[number + 1], sets.words.size() + 1, "a set's end");
    const std::size_t start = checked_index(sets.starts[number], end + 1, "a set's start");
    sets.unused_words -=
        checked_index(static_cast<double>(end - start), sets.unused_words + 1, "a set's size");
    node.test = Tree::Test::InSet;
    node.value = static_cast<double>(tree.sets.size());
    std::vector<std::string>& set = tree.sets.emplace_back();
    for (std::size_t i = start; i < end; ++i) {
      const std::size_t word = checked_index(sets.words[i], std::size_t{1} << kBitsPerWord, "a set's word");
      for (std::size_t bit = 0; bit < kBitsPerWord; ++bit) {
        if (((word >> bit) & 1U) != 0)
          add_category(inputs_[node.index], (i - start) * kBitsPerWord + bit, set);
      }
    }
  }

  /// The splits come first among the nodes, and then the leaves.
  void read_splits(const Section& section, std::size_t splits, Tree& tree) {
    const std::vector<double> features = section.numbers("split_feature", splits);
    const std::vector<double> thresholds = section.numbers("threshold", splits);
    const std::vector<double> decisions = section.numbers("decision_type", splits);
    const std::vector<double> lefts = section.numbers("left_child", splits);
    const std::vector<double> rights = section.numbers("right_child", splits);
    BitSets sets = section.count("num_cat") > 0
                       ? BitSets{section.numbers("cat_boundaries"), section.numbers("cat_threshold")}
                       : BitSets{};
    const auto child = [&](double link) {
      return static_cast<std::int32_t>(link < 0 ? splits + checked_index(-link - 1, splits + 1, "a leaf")
                                                : checked_index(link, splits, "a child"));
    };
    for (std::size_t i = 0; i < splits; ++i) {
      Tree::Node node{
          child(lefts[i]), child(rights[i]),
          static_cast<std::uint32_t>(checked_index(features[i], inputs_.size(), "a split's feature"))};
      node.value = thresholds[i];
      const std::size_t decision = checked_index(decisions[i], 12, "decision_type");
      if ((decision & kCategoricalBit) != 0) {
        read_set_split(sets, node, tree);
      } else {
        read_number_split(decision, node);
      }
      tree.nodes.push_back(node);
    }
  }

  void read_lines(const Section& section, std::size_t leaves, Tree& tree) const {
    const std::vector<double> intercepts = section.numbers("leaf_const", leaves);
    const std::vector<double> counts = section.numbers("num_features", leaves);
    const std::vector<double> features = section.numbers("leaf_features");
    const std::vector<double> slopes = section.numbers("leaf_coeff", features.size());
    std::size_t next = 0;
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
      Tree::Line line{intercepts[leaf]};
      for (const std::size_t end =
               next + checked_index(counts[leaf], features.size() - next + 1, "num_features");
           next < end; ++next) {
        line.slopes.emplace_back(checked_index(features[next], inputs_.size(), "a leaf's feature"),
                                 slopes[next]);
      }
      const std::size_t node = leaves - 1 + leaf;
      if (line.slopes.empty()) {
        tree.nodes[node].value = line.intercept;
      } else {
        tree.lines.emplace(node, std::move(line));
      }
    }
  }

  Tree read_tree(const Section& section) {
    const std::size_t leaves = std::max<std::size_t>(section.count("num_leaves"), 1);
    const std::vector<double> values = section.numbers("leaf_value", leaves);
    Tree tree;
    tree.nodes.reserve(2 * leaves);
    if (leaves > 1) read_splits(section, leaves - 1, tree);
    for (std::uint32_t leaf = 0; leaf < leaves; ++leaf)
      tree.nodes.push_back({.index = leaf, .value = values[leaf]});
    if (section.has("is_linear") && section.count("is_linear") != 0) read_lines(section, leaves, tree);
    return tree;
  }

  LightgbmText file_;
  const ImportOptions& options_;
  Imported result_;
  std::vector<spec::Input>& inputs_;
  spec::TreeEnsemble ensemble_;
  std::map<std::string_view, std::size_t> first_with_info_;
  std::optional<FieldNames> names_;
  std::map<std::uint32_t, std::uint32_t> nonzero_features_;
};

}  // namespace

Imported import_lightgbm(std::string_view text, const ImportOptions& options) {
  return LightgbmReader(text, options).read();
}

}  // namespace pmmlc::importer
