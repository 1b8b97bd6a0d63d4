// Likelihoods are kept as logarithms, so that many small factors don't underflow.
#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "compiler/document/check.h"
#include "compiler/document/temporarily.h"
#include "compiler/lower/expressions/expression.h"
#include "compiler/lower/fields/matching.h"
#include "compiler/lower/models/densities.h"
#include "compiler/lower/models/families.h"
#include "compiler/lower/numeric.h"
#include "compiler/lower/results/targets.h"

namespace pmmlc::compiler {
namespace {

constexpr double kLogOfZero = -std::numeric_limits<double>::infinity();

class NaiveBayes {
 public:
  explicit NaiveBayes(ModelSource& model)
      : model_(model),
        output_(model.element.child("BayesOutput")),
        target_(target_named(model.targets, output_.find("fieldName"))),
        log_threshold_(std::log(model.element.number("threshold"))),
        error_(model.builder().code(0)) {
    for (const Element count : output_.child("TargetValueCounts").children("TargetValueCount")) {
      const std::string label = target_.predicted_label(count.text("value"), count);
      if (classes_.find(label))
        count.fail("duplicate-name", fmt::format("the class '{}' is counted twice", label));
      classes_.add(label);
      likelihoods_.push_back(model.builder().number(model.math, std::log(read_count(count))));
    }
  }

  /// The standard makes the threshold a floor for densities. In R's extension it replaces only a density of
  /// 0.
  void add_input(Element input, bool is_extension) {
    const Element binning = input.child("DerivedField");
    FieldValue value =
        binning ? lower_derived_field(model_.scope, binning) : model_.scope.field(input, "fieldName");
    const Element stats = input.child("TargetValueStats");
    if (stats) value = as_real(model_.context(), value, model_.math, input);
    error_ = either_error(error_, value.error);
    const std::vector<Expr> factors =
        stats ? densities(value.data, stats, is_extension) : frequencies(value, input.children("PairCounts"));
    for (std::size_t i = 0; i < classes_.size(); ++i)
      likelihoods_[i] = likelihoods_[i] + select(value.missing, 0, factors[i]);
  }

  Prediction finish() const {
    return Prediction::classification(target_, classes_, softmax(likelihoods_),
                                      model_.builder().boolean(false), error_);
  }

 private:
  static double read_count(Element count) {
    const double number = count.number("count");
    if (number < 0) count.fail("out-of-range", "count must not be negative");
    return number;
  }

  std::size_t position_of(Element element) const {
    const auto found = classes_.find(target_.label(element.text("value")));
    if (!found)
      element.fail("unknown-class", fmt::format("BayesOutput has no class '{}'", element.text("value")),
                   element.text("value"));
    return *found;
  }

  std::vector<Expr> frequencies(const FieldValue& value, const std::vector<Element>& pairs) const {
    std::vector<std::optional<Bits>> values;
    model_.builder().spend(classes_.size() * pairs.size() * sizeof(double));
    std::vector<std::vector<double>> counts(classes_.size(), std::vector<double>(pairs.size()));
    std::vector<double> totals(classes_.size());
    for (const Element pair : pairs) {
      for (const Element count : pair.child("TargetValueCounts").children("TargetValueCount")) {
        counts[position_of(count)][values.size()] += read_count(count);
        totals[position_of(count)] += read_count(count);
      }
      values.push_back(comparand(value, pair.text("value"), pair));
    }
    const Expr position = position_in(model_.context(), value.data, values);
    std::vector<Expr> factors;
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      for (double& count : counts[i]) count = count > 0 ? std::log(count / totals[i]) : log_threshold_;
      // A value that was never counted favours no class.
      counts[i].push_back(0);
      factors.push_back(model_.builder().lookup(model_.math, counts[i], position));
    }
    return factors;
  }

  static Expr log_density(Expr x, Element distribution) {
    if (distribution.is("PoissonDistribution")) {
      const double mean = distribution.number("mean");
      if (mean < 0) distribution.fail("out-of-range", "mean must not be negative");
      return log_poisson_density(x, mean);
    }
    if (!distribution.is("GaussianDistribution"))
      distribution.unsupported(fmt::format("{} in a NaiveBayesModel", distribution.name()));
    const double variance = distribution.number("variance");
    if (variance < 0) distribution.fail("out-of-range", "variance must not be negative");
    const double mean = distribution.number("mean");
    // With no variance the density is 0 beside the mean and undefined at it, which refuses the row.
    if (variance == 0) return select(equal(x, mean), x.like(std::nan("")), kLogOfZero);
    return log_normal_density(x, x.like(mean), x.like(variance));
  }

  std::vector<Expr> densities(Expr x, Element stats, bool is_extension) const {
    const double least = is_extension ? std::log(std::numeric_limits<double>::denorm_min()) : log_threshold_;
    std::vector<Expr> factors(classes_.size(), x.like(log_threshold_));
    for (const Element stat : stats.children("TargetValueStat")) {
      const Expr density = log_density(x, stat.child_in("Distribution"));
      factors[position_of(stat)] = select(density < least, log_threshold_, density);
    }
    return factors;
  }

  ModelSource& model_;
  Element output_;
  const Target& target_;
  double log_threshold_;
  Labels classes_;
  std::vector<Expr> likelihoods_;
  Expr error_;
};

}  // namespace

ModelResult lower_naive_bayes(ModelSource& model) {
  if (!model.classifies()) model.element.fail("bad-value", "a NaiveBayesModel is for classification");
  if (model.element.number("threshold") < 0)
    model.element.fail("out-of-range", "threshold must not be negative");
  NaiveBayes bayes(model);
  const Element holder = model.element.child("BayesInputs");
  std::vector<Element> inputs;
  // Before PMML 4.2 had continuous inputs, R wrote them in an Extension.
  for (const Element extension : holder.children("Extension")) {
    std::ranges::copy(extension.children("BayesInput"), std::back_inserter(inputs));
  }
  std::ranges::copy(holder.children("BayesInput"), std::back_inserter(inputs));
  lower_each(inputs, [&](Element input) {
    const bool is_extension = input.parent().is("Extension");
    const Temporarily within(input.document().findings().is_in_extension, is_extension);
    if (is_extension) check_leniently(input);
    bayes.add_input(input, is_extension);
  });
  model.detail = fmt::format("inputs: {}", inputs.size());
  return ModelResult::of({bayes.finish()});
}

}  // namespace pmmlc::compiler
