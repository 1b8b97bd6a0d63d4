#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "compiler/document/collections.h"
#include "compiler/lower/expressions/expression.h"
#include "compiler/lower/fields/matching.h"
#include "compiler/lower/models/families.h"
#include "compiler/lower/numeric.h"
#include "compiler/lower/results/output.h"
#include "runtime/kernels/points.h"

namespace pmmlc::compiler {
namespace {

using runtime::Expansion;
using runtime::Points;

std::vector<Expr> read_coordinates(ModelSource& model, RequiredInputs& inputs) {
  std::vector<Expr> coordinates;
  lower_each(model.element.child("VectorDictionary").child("VectorFields").children_in("VectorField"),
             [&](Element field) {
               if (field.is("FieldRef")) {
                 coordinates.push_back(inputs.use(
                     as_real(model.context(), lower_expression(model.scope, field), Type::F64, field)));
                 return;
               }
               const FieldValue value = model.scope.field(field, "name");
               const std::array wanted = {category(value, field.text("value"), field)};
               const Expr matches = equal(position_in(model.context(), inputs.use(value), wanted), 0);
               coordinates.push_back(
                   select(matches, model.builder().number(Type::F64, field.number("coefficient")), 0));
             });
  return coordinates;
}

std::vector<double> read_coefficients(Element machine, std::size_t needed) {
  const Element list = machine.child("Coefficients");
  std::vector<double> coefficients;
  lower_each(list.children("Coefficient"), [&](Element one) { coefficients.push_back(one.number("value")); });
  if (coefficients.size() != needed)
    list.fail("wrong-size", fmt::format("there are {} Coefficients, but the machine needs {}",
                                        coefficients.size(), needed));
  return coefficients;
}

/// The support vectors, each with its coefficient in every machine that uses it.
std::pair<Points, Expansion> read_vectors(ModelSource& model, const std::vector<Element>& machines,
                                          std::size_t width) {
  const NamedElements vectors =
      index_by_name(model.element.child("VectorDictionary"), "VectorInstance", "id");
  if (vectors.size() * width > kMaxCells) {
    model.element.child("VectorDictionary")
        .fail("limit", fmt::format("the vectors are larger than the limit of {} cells", kMaxCells));
  }
  model.builder().spend(vectors.size() * width * sizeof(double));
  Points points{.axes = std::vector<Points::Axis>(width)};
  Expansion expansion;
  std::unordered_map<std::string_view, std::size_t> positions;
  lower_each(machines, [&](Element machine) {
    const auto sum = static_cast<std::uint32_t>(expansion.sums++);
    const std::vector<Element> used = machine.child("SupportVectors").children("SupportVector");
    if (used.empty()) machine.fail("incomplete", "the machine has no SupportVectors");
    const std::vector<double> coefficients = read_coefficients(machine, used.size());
    lower_each(used, [&](const Element& vector) {
      const std::string_view id = vector.text("vectorId");
      if (!positions.contains(id)) {
        const Element instance = referent(vectors, vector, "vectorId", "VectorInstance");
        std::ranges::copy(array_numbers(instance.child_in("Vector"), width),
                          std::back_inserter(points.coordinates));
        positions.emplace(id, positions.size());
        expansion.terms.emplace_back();
      }
      expansion.terms[positions[id]].push_back(
          {sum, coefficients[static_cast<std::size_t>(&vector - used.data())]});
    });
  });
  return {std::move(points), std::move(expansion)};
}

/// What each machine gives, before its constant.
std::vector<Expr> machine_sums(ModelSource& model, const std::vector<Element>& machines,
                               const std::vector<Expr>& coordinates) {
  const Element kernel = model.element.child_in("VectorKernel");
  const std::size_t width = coordinates.size();
  const Expr guard = model.context().guard;
  std::vector<WeightedInputs> planes;
  if (kernel.is("LinearKernelType")) {
    model.builder().spend(machines.size() * width * (sizeof(Expr) + sizeof(double)));
    planes.assign(machines.size(), {coordinates, std::vector<double>(width)});
  }
  if (model.element.choice("svmRepresentation") == "Coefficients") {
    if (!kernel.is("LinearKernelType"))
      kernel.fail("conflict", "only a linear kernel can be given as Coefficients");
    for (std::size_t i = 0; i < machines.size(); ++i)
      planes[i].weights = read_coefficients(machines[i], width);
    return weighted_sums(planes, Type::F64, guard);
  }
  auto [points, expansion] = read_vectors(model, machines, width);
  model.detail += fmt::format(", vectors: {}", points.count());
  if (kernel.is("LinearKernelType")) {
    for (std::size_t point = 0; point < points.count(); ++point) {
      for (const auto& [sum, weight] : expansion.terms[point]) {
        for (std::size_t i = 0; i < width; ++i)
          planes[sum].weights[i] += weight * points.coordinates[point * width + i];
      }
    }
    return weighted_sums(planes, Type::F64, guard);
  }
  expansion.scale = -kernel.number("gamma");
  if (!kernel.is("RadialBasisKernelType")) {
    points.combine = Points::Combine::Products;
    expansion.scale = kernel.number("gamma");
    expansion.shift = kernel.number("coef0");
    expansion.function =
        kernel.is("SigmoidKernelType") ? Expansion::Function::Tanh : Expansion::Function::Power;
    if (kernel.is("PolynomialKernelType")) expansion.degree = kernel.number("degree");
  }
  const Call call = model.builder().call(runtime::expansion_kernel(points, expansion), coordinates, guard);
  std::vector<Expr> sums;
  sums.reserve(machines.size());
  for (std::size_t i = 0; i < machines.size(); ++i) sums.push_back(call.result(i));
  return sums;
}

/// The class that a machine votes for when its value is not below the threshold.
std::optional<std::string_view> alternate_of(Element machine) {
  return machine.has("alternateTargetCategory") ? machine.find("alternateTargetCategory")
                                                : machine.parent().find("alternateBinaryTargetCategory");
}

Prediction vote(ModelSource& model, const std::vector<Element>& machines, const std::vector<Expr>& values,
                const RequiredInputs& inputs) {
  const Target& target = model.targets[0];
  Prediction unordered{.target = target};
  std::map<std::string, std::vector<Expr>> ballots;
  for (std::size_t i = 0; i < machines.size(); ++i) {
    const Element machine = machines[i];
    const double threshold = (machine.has("threshold") ? machine : model.element).number("threshold");
    const Expr for_target = model.element.flag("maxWins") ? values[i] > threshold : values[i] < threshold;
    const auto alternate = alternate_of(machine);
    if (!alternate) machine.fail("incomplete", lacks_attribute(machine, "alternateTargetCategory"));
    for (const bool is_target : {true, false}) {
      const std::string label =
          target.predicted_label(is_target ? machine.text("targetCategory") : *alternate, machine);
      unordered.classes.add(label);
      ballots[label].push_back(is_target ? for_target : !for_target);
    }
  }
  const Labels classes = all_classes(target, std::array{&std::as_const(unordered)});
  std::vector<Expr> votes;
  votes.reserve(classes.size());
  for (const std::string& label : classes) votes.push_back(sum(model.builder(), model.math, ballots[label]));
  return Prediction::classification(target, classes, simplemax(votes), inputs.missing, inputs.error);
}

Prediction take_extreme(ModelSource& model, const std::vector<Element>& machines,
                        const std::vector<Expr>& values, const RequiredInputs& inputs) {
  Builder& builder = model.builder();
  Labels classes;
  std::vector<Expr> scores;
  for (std::size_t i = 0; i < machines.size(); ++i) {
    const std::string label =
        model.targets[0].predicted_label(machines[i].text("targetCategory"), machines[i]);
    if (classes.find(label))
      machines[i].fail("duplicate-name", fmt::format("there is already a machine for '{}'", label));
    classes.add(label);
    scores.push_back(model.element.flag("maxWins") ? values[i] : -values[i]);
  }
  const Expr winner = position_of_largest(scores);
  for (std::size_t i = 0; i < scores.size(); ++i)
    scores[i] = convert(equal(winner, builder.code(i)), model.math);
  Prediction prediction =
      Prediction::classification(model.targets[0], classes, scores, inputs.missing, inputs.error);
  prediction.no_probabilities = builder.boolean(true);
  prediction.own_feature = [values, plain = prediction](std::string_view feature,
                                                        Element field) -> std::optional<FieldValue> {
    if (!feature.ends_with("ffinity")) return std::nullopt;
    if (!field.has("value")) return FieldValue::of(pick(values, plain.winner));
    const auto position = plain.position_of(field.text("value"));
    if (!position)
      field.fail("unknown-class", fmt::format("there is no machine for '{}'", field.text("value")),
                 field.text("value"));
    return FieldValue::of(values[*position]);
  };
  return prediction;
}

}  // namespace

ModelResult lower_support_vectors(ModelSource& model) {
  RequiredInputs inputs(model.builder());
  const std::vector<Expr> coordinates = read_coordinates(model, inputs);
  const std::vector<Element> machines = model.element.children("SupportVectorMachine");
  model.detail = fmt::format("machines: {}", machines.size());
  std::vector<Expr> values = machine_sums(model, machines, coordinates);
  Expr undefined = any_nan(coordinates);
  for (std::size_t i = 0; i < machines.size(); ++i) {
    values[i] = values[i] + machines[i].child("Coefficients").number("absoluteValue");
    undefined = undefined | is_nan(values[i]);
  }
  inputs.error = either_error(
      inputs.error, model.context().error_if(undefined & !inputs.missing, "the prediction is not a number"));

  if (!model.classifies()) {
    if (machines.size() > 1) machines[1].fail("conflict", "a regression has one SupportVectorMachine");
    return ModelResult::of({Prediction::regression(model.targets[0], convert(values[0], model.math),
                                                   inputs.missing, inputs.error)});
  }
  // Producers leave the method at its default even where their machines each decide between two classes.
  const bool votes = model.element.choice("classificationMethod") == "OneAgainstOne" ||
                     machines.size() == 1 ||
                     (alternate_of(machines[0]) && !model.element.has("classificationMethod"));
  return ModelResult::of({(votes ? vote : take_extreme)(model, machines, values, inputs)});
}

}  // namespace pmmlc::compiler
