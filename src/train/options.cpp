#include "src/train/options.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace pmmlc::trainer {
namespace {

std::vector<OptionInfo> make_list() {
  using O = TrainOptions;
  using Names = std::vector<std::string>;
  const Names supervised = {"scorecard", "linear", "logistic", "glm", "tree", "naive-bayes", "neural", "knn"};
  const Names classifiers = {"scorecard", "logistic", "glm", "tree", "naive-bayes", "neural", "knn"};
  const Names weighted = {"scorecard", "linear",      "logistic", "glm",
                          "tree",      "naive-bayes", "neural",   "kmeans"};
  const Names card = {"scorecard"};
  const Names linear = {"linear", "logistic", "glm"};
  const Names glm = {"glm"};
  const Names tree = {"tree"};
  return {
      {"target", &O::target, supervised, "The column to predict"},
      {"positive", &O::positive, classifiers,
       "The event, of two classes (default: 1, true, yes, bad, default, or the rarer)"},
      {"weight", &O::weight, weighted, "A column of case weights"},
      {"features", &O::features, {}, "The columns to predict from (default: all the others)"},
      {"ignore", &O::ignore, {}, "Columns to leave out"},
      {"categorical", &O::categorical, {}, "Columns whose numbers are categories or classes"},
      {"missing", &O::missing, {}, "Values that mean missing, such as ? or -999"},
      {"min-category",
       &O::min_category,
       {},
       "Pool categories with fewer rows (default: 1% of the rows, from 2 to 10)",
       1},
      {"holdout", &O::holdout, supervised, "The share of the rows to keep back for validation", 0, 0.9},
      {"seed", &O::seed, {}, "Seeds the splits and everything else that is random"},
      {"threads", &O::threads, {}, "How many threads to use (default: one per core)", 0, 1024},
      {"embed-rows",
       &O::embed_rows,
       {},
       "Allow real rows in the PMML, and use some as its ModelVerification"},
      {"no-metrics", &O::no_metrics, supervised, "Don't score and measure the training rows"},
      {"max-bins", &O::max_bins, card,
       "The most bins of a column, besides missing and special values (default: 8, rising to 20 on large "
       "data)",
       2, 20},
      {"min-bin-share", &O::min_bin_share, card, "The least share of the rows in a bin", 0.005, 0.5},
      {"trend", &O::trend, card,
       "Of the event rate: auto, monotonic, ascending, descending or none; or COLUMN=TREND"},
      {"special", &O::special, card, "Numbers that are codes, and each get a bin"},
      {.name = "fit",
       .member = &O::fit,
       .kinds = card,
       .help = "One weight for each column's weight of evidence, or for each bin",
       .choices = {"woe", "bins"}},
      {"no-selection", &O::no_selection, card, "Keep every column that agrees with its weight of evidence"},
      {"base-score", &O::base_score, card, "The score at the base odds", -1e9, 1e9},
      {"base-odds", &O::base_odds, card, "Non-events to one event, at the base score", 1e-9},
      {"pdo", &O::pdo, card, "The points that double the odds", 1e-3, 1e9},
      {"reasons", &O::reasons, card, "How many reason codes to output", 0, 100},
      {.name = "family",
       .member = &O::family,
       .kinds = glm,
       .help = "The distribution of the target",
       .choices = {"gaussian", "binomial", "poisson", "gamma", "inverse-gaussian", "negative-binomial",
                   "tweedie"}},
      {.name = "link",
       .member = &O::link,
       .kinds = glm,
       .help = "The link (default: identity for gaussian, logit for binomial, else log)",
       .choices = {"identity", "log", "inverse", "logit", "probit", "cloglog"}},
      {"power", &O::power, glm, "The power of the Tweedie variance (default: 1.5)", 1, 5},
      {"alpha", &O::alpha, glm, "The negative binomial's alpha (default: estimated)", 1e-8},
      {"offset", &O::offset, linear, "A column that is added to the linear predictor"},
      {"exposure", &O::exposure, glm, "A column whose log is added to the linear predictor"},
      {"interactions", &O::interactions, linear, "Products of columns, each as A:B"},
      {"ridge", &O::ridge, {"linear", "logistic", "glm", "neural"}, "The penalty on squared coefficients", 0},
      {"max-iterations",
       &O::max_iterations,
       {"logistic", "glm", "neural", "kmeans"},
       "The most iterations or epochs (default: 100 for logistic and glm, else 500)",
       1},
      {.name = "criterion",
       .member = &O::criterion,
       .kinds = tree,
       .help = "The impurity of classes",
       .choices = {"gini", "entropy"}},
      {"max-depth", &O::max_depth, tree, "The most splits on a path", 1, 100},
      {"min-leaf", &O::min_leaf, tree, "The fewest rows in a leaf", 1},
      {"prune", &O::prune, tree, "The cost of a leaf, in impurity (default: cross-validated)", 0},
      {.name = "scaling",
       .member = &O::scaling,
       .kinds = {"neural", "knn", "kmeans"},
       .help = "How numbers are scaled",
       .choices = {"standard", "min-max", "none"}},
      {"hidden", &O::hidden, {"neural"}, "The neurons in each hidden layer", 1, 4096},
      {"learning-rate", &O::learning_rate, {"neural"}, "The step size of Adam", 1e-9, 1},
      {"neighbors", &O::neighbors, {"knn"}, "How many neighbours count", 1},
      {"clusters", &O::clusters, {"kmeans"}, "How many clusters to find", 2}};
}

template <class T>
void check_value(const OptionInfo& option, const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0)
      wrong_usage(fmt::format("--{} must be one of {}", option.name, fmt::join(option.choices, ", ")));
  } else if constexpr (std::is_arithmetic_v<T>) {
    const auto number = static_cast<double>(value);
    if (!std::isfinite(number)) wrong_usage(fmt::format("--{} must be a finite number", option.name));
    if (number < option.lowest)
      wrong_usage(fmt::format("--{} must be at least {}", option.name, option.lowest));
    if (number > option.highest)
      wrong_usage(fmt::format("--{} must be at most {}", option.name, option.highest));
  } else if constexpr (requires { value.has_value(); }) {
    check_value(option, *value);
  } else {
    for (const auto& item : value) check_value(option, item);
  }
}

}  // namespace

std::span<const OptionInfo> option_list() {
  static const std::vector<OptionInfo> list = make_list();
  return list;
}

const std::vector<std::string>& kind_names() {
  static const std::vector<std::string> names = {"scorecard",   "linear", "logistic", "glm",   "tree",
                                                 "naive-bayes", "neural", "knn",      "kmeans"};
  return names;
}

void check_options(const TrainOptions& options) {
  if (std::ranges::count(kind_names(), options.kind) == 0)
    wrong_usage(fmt::format("the kind of model must be one of {}", fmt::join(kind_names(), ", ")));
  const TrainOptions defaults;
  for (const OptionInfo& option : option_list()) {
    std::visit(
        [&](auto member) {
          if (options.*member == defaults.*member) return;
          if (!option.kinds.empty() && std::ranges::count(option.kinds, options.kind) == 0) {
            wrong_usage(fmt::format("--{} is for {}, not {}", option.name, fmt::join(option.kinds, ", "),
                                    options.kind));
          }
          check_value(option, options.*member);
        },
        option.member);
  }
  if (options.target.empty() && options.kind != "kmeans")
    wrong_usage("--target must name the column to predict");
  if (options.kind == "knn" && !options.embed_rows)
    wrong_usage("a knn model holds every training row; pass --embed-rows if its recipients may see them");
}

void wrong_usage(std::string message) { throw Error(Error::Kind::Usage, "bad-option", std::move(message)); }

}  // namespace pmmlc::trainer
