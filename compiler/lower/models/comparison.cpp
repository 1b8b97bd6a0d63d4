#include "compiler/lower/models/comparison.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "compiler/document/collections.h"
#include "compiler/lower/fields/matching.h"
#include "compiler/lower/numeric.h"
#include "compiler/lower/results/output.h"

namespace pmmlc::compiler {
namespace {

using runtime::Points;

Points::Compare compare_named(std::string_view function) {
  using enum Points::Compare;
  if (function == "absDiff") return Difference;
  if (function == "gaussSim") return Gauss;
  if (function == "table") return Table;
  return function == "delta" ? Unequal : Equal;
}

/// A record's value can equal a float field's only once it is rounded as that is.
double as_matched(const Comparison::Axis& axis, Bits value) {
  const auto number = runtime::from_bits<double>(value);
  return axis.field.format.type == DataType::Float ? static_cast<float>(number) : number;
}

/// Numbers the categories: those that the field lists, and then the others that the records have.
std::vector<std::optional<Bits>> categories_of(const Comparison::Axis& axis, std::vector<double>& positions) {
  std::vector<std::optional<Bits>> categories;
  std::unordered_map<Bits, std::size_t> known;
  const auto position_of = [&](Bits value) {
    const auto [found, is_new] = known.try_emplace(value, categories.size());
    if (is_new) categories.emplace_back(value);
    return static_cast<double>(found->second);
  };
  for (const Bits value : axis.field.domain ? axis.field.domain->values : std::span<const Bits>()) {
    const Expr listed = axis.field.data.builder->constant(axis.field.data.type(), value);
    position_of(axis.field.is_text() ? value : *convert(listed, Type::F64).constant());
  }
  for (const Bits value : axis.values)
    positions.push_back(
        position_of(axis.field.is_text() ? value : runtime::to_bits(as_matched(axis, value))));
  return categories;
}

}  // namespace

Comparison::Comparison(const ModelSource& model, std::span<const Axis> axes)
    : missing(model.builder().boolean(true)), error(model.builder().code(0)), guard_(model.context().guard) {
  const Element comparison = model.element.child("ComparisonMeasure");
  if (axes.empty()) model.element.fail("incomplete", "the model has no field to compare");
  is_similarity_ = comparison.choice("kind") == "similarity";
  read_measure(comparison.child_in("Measure"));

  points_.coordinates.resize(axes.size() * axes[0].values.size());
  std::vector<Expr> present_weights;
  double all_weights = 0;
  lower_each(axes, [&](const Axis& axis) {
    const std::vector<double> values = add_axis(model, axis, comparison);
    for (std::size_t i = 0; i < values.size(); ++i)
      points_.coordinates[i * axes.size() + points_.axes.size() - 1] = values[i];
    missing = missing & axis.field.missing;
    present_weights.push_back(
        select(axis.field.missing, 0, model.builder().number(Type::F64, axis.missing_weight)));
    all_weights += axis.missing_weight;
  });
  adjustment_ = all_weights / sum(model.builder(), Type::F64, present_weights);
}

void Comparison::read_measure(Element measure) {
  using enum Points::Combine;
  const std::string_view name = measure.name();
  points_.combine = Sum;
  if (name == "euclidean" || name == "squaredEuclidean") points_.combine = Squares;
  if (name == "euclidean") root_ = 2;
  if (name == "chebychev") points_.combine = Largest;
  if (name == "minkowski") {
    root_ = points_.power = measure.number("p-parameter");
    if (root_ <= 0) measure.fail("out-of-range", "p-parameter must be above 0", measure.text("p-parameter"));
    if (root_ != 1) points_.combine = root_ == 2 ? Squares : Powers;
  }
  // By the row's bit and then the record's.
  if (name == "simpleMatching") binary_weights_ = {1, 0, 0, 1, 1, 1, 1, 1};
  if (name == "jaccard") binary_weights_ = {0, 0, 0, 1, 0, 1, 1, 1};
  if (name == "tanimoto") binary_weights_ = {1, 0, 0, 1, 1, 2, 2, 1};
  if (!binary_weights_.empty() && !is_similarity_)
    measure.fail("conflict", fmt::format("{} is a similarity, but the measure's kind is distance", name));
  for (int i = 0; name == "binarySimilarity" && i < 8; ++i)
    binary_weights_.push_back(measure.number(fmt::format("{}{:02b}-parameter", i < 4 ? 'c' : 'd', i % 4)));
}

std::vector<double> Comparison::add_axis(const ModelSource& model, const Axis& axis, Element comparison) {
  Context& context = model.context();
  const Element settings = axis.settings;
  const std::string_view function =
      (settings.has("compareFunction") ? settings : comparison).choice("compareFunction");
  Points::Axis own{compare_named(function), settings.number("fieldWeight")};
  const FieldValue field =
      axis.field.is_text() ? axis.field : as_real(context, axis.field, Type::F64, settings);
  Expr coordinate = field.data;
  Expr is_unknown = model.builder().boolean(false);
  std::vector<double> values;

  const bool takes_numbers = !binary_weights_.empty() || function == "absDiff" || function == "gaussSim";
  if (field.is_text() && takes_numbers)
    settings.fail("type-mismatch",
                  fmt::format("'{}' is text, so it needs the compareFunction delta, equal or table",
                              settings.text("field")));
  if (takes_numbers) {
    std::ranges::transform(axis.values, std::back_inserter(values), runtime::from_bits<double>);
  } else if (!field.is_text() && function != "table") {
    for (const Bits value : axis.values) values.push_back(as_matched(axis, value));
  } else {
    const auto categories = categories_of(axis, values);
    coordinate = convert(position_in(context, field.data, categories), Type::F64);
    own.scale = static_cast<double>(categories.size());
  }
  if (!binary_weights_.empty()) {
    if (!std::ranges::all_of(values, [](double value) { return value == 0 || value == 1; }))
      settings.fail("bad-value", fmt::format("a binary similarity needs the values of '{}' to be 0 or 1",
                                             settings.text("field")));
    own = {Points::Compare::Table, 1, 2, {binary_weights_.begin(), binary_weights_.begin() + 4}};
    points_.divisor_axes.push_back(
        {Points::Compare::Table, 1, 2, {binary_weights_.begin() + 4, binary_weights_.end()}});
    is_unknown = !(equal(coordinate, 0) | equal(coordinate, 1));
  } else if (function == "gaussSim") {
    own.scale = settings.number("similarityScale");
  } else if (function == "table") {
    const Element matrix = settings.child("Comparisons").child("Matrix");
    if (!matrix) settings.fail("incomplete", "the compareFunction table needs Comparisons");
    own.table =
        read_matrix(matrix, static_cast<std::size_t>(own.scale), static_cast<std::size_t>(own.scale)).cells;
    model.builder().spend(own.table.size() * sizeof(double));
    is_unknown = coordinate >= own.scale;
  }
  // NaN is how the kernel is told of a missing value.
  is_unknown = is_unknown | (field.invalid & is_nan(coordinate));
  const Expr unknown =
      context.error_if(is_unknown & !field.missing,
                       fmt::format("the value of '{}' can't be compared", settings.text("field")));
  error = either_error(error, either_error(field.error, unknown));
  coordinates_.push_back(select(field.missing, std::nan(""), coordinate));
  points_.axes.push_back(std::move(own));
  return values;
}

Expr Comparison::to_affinity(Expr measure) const {
  if (!binary_weights_.empty()) return measure;
  return root_ == 2 ? sqrt(measure * adjustment_) : power(measure * adjustment_, 1 / root_);
}

std::span<const Comparison::Neighbour> Comparison::nearest(std::size_t ranks) {
  if (ranks > nearest_.size()) {
    // Outputs ask for rank 1, 2, 3... in turn.
    const std::size_t found = std::min(count(), std::max(ranks, 3 * nearest_.size()));
    const Call call =
        guard_.builder->call(runtime::nearest_kernel(points_, found, is_similarity_), coordinates_, guard_);
    for (std::size_t rank = nearest_.size(); rank < found; ++rank)
      nearest_.push_back({call.result(2 * rank), to_affinity(call.result(2 * rank + 1))});
  }
  return std::span(nearest_).first(ranks);
}

Expr Comparison::overflow(Context& context) {
  const Expr affinity = nearest(1)[0].affinity;
  return context.error_if(is_nan(affinity - affinity) & !missing, "the distance is not a finite number");
}

std::optional<FieldValue> Comparison::feature(std::string_view name, Element field,
                                              const std::vector<std::optional<std::string>>& ids) {
  const bool wants_id = name == "entityId" || name == "clusterId";
  if (!wants_id && !name.ends_with("ffinity")) return std::nullopt;
  if (const auto id = field.find("value"); id && !wants_id) {
    for (std::size_t i = positions_.empty() ? 0 : ids.size(); i < ids.size(); ++i)
      positions_.emplace(ids[i], i);
    const auto found = positions_.find(std::string(*id));
    if (found == positions_.end())
      field.fail("undefined-id", fmt::format("the model has no record with the id '{}'", *id), *id);
    return FieldValue::of(affinity_to(found->second));
  }
  const std::size_t rank = read_rank(field);
  if (rank > count()) return FieldValue::always_missing(*guard_.builder, {});
  const Neighbour neighbour = nearest(rank).back();
  return wants_id ? table_value({DataType::String}, ids, neighbour.index, field)
                  : FieldValue::of(neighbour.affinity);
}

Expr Comparison::affinity_to(std::size_t index) {
  if (!all_measures_)
    all_measures_ = guard_.builder->call(runtime::measures_kernel(points_), coordinates_, guard_);
  return to_affinity(all_measures_->result(index));
}

}  // namespace pmmlc::compiler
