#include "compiler/lower/results/output.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "compiler/lower/expressions/expression.h"
#include "compiler/lower/fields/matching.h"
#include "compiler/lower/numeric.h"
#include "runtime/kernels/ranking.h"
#include "runtime/kernels/strings.h"

namespace pmmlc::compiler {
namespace {

using Feature = std::function<FieldValue(const Prediction&)>;

/// Applies `feature` to the prediction, or to each member of a list.
FieldValue feature_of(Context& context, const Prediction& prediction, const Feature& feature, Element where) {
  Builder& builder = context.builder;
  FieldValue result;
  if (prediction.list.empty()) {
    result = feature(prediction);
  } else {
    std::vector<Expr> args;
    for (const auto& [ran, member] : prediction.list) {
      const FieldValue item = feature_of(context, member, feature, where);
      Expr json = cast(context, item, {DataType::String}, where).data;
      const bool is_quoted =
          member.list.empty() && runtime::result_storage(item.format.public_type()) == Type::Text;
      if (is_quoted) json = builder.call_function(runtime::json_string_kernel(), {json}).result();
      args.insert(args.end(), {select(item.missing, builder.text("null"), json), ran});
    }
    result = FieldValue::of(builder.call_function(runtime::json_array_kernel(), args).result());
  }
  result.missing = result.missing | prediction.missing;
  return result;
}

/// The prediction with the class of the field's rank as its winner.
Prediction ranked(const Prediction& prediction, Element field) {
  const std::size_t rank = read_rank(field);
  if (rank == 1 || !prediction.is_classification()) return prediction;
  Builder& builder = *prediction.missing.builder;
  Prediction result = prediction;
  if (rank > prediction.classes.size()) {
    result.missing = builder.boolean(true);
    return result;
  }
  std::vector<Expr> scores;
  scores.reserve(prediction.probabilities.size());
  for (const Expr probability : prediction.probabilities) {
    // The winner comes first even if it is not the most probable, as when a tree's node names it.
    const Expr wins = equal(prediction.winner, builder.code(scores.size()));
    scores.push_back(
        select(wins, std::numeric_limits<double>::max(), max(convert(probability, Type::F64), 0)));
  }
  result.winner = builder.call(runtime::ranking_kernel(rank), scores).result(rank - 1);
  result.missing = prediction.missing | prediction.no_probabilities;
  return result;
}

/// The measure of the class that the field names, or else of the winner.
FieldValue measure_of_class(const Prediction& prediction, const std::vector<Expr>& measures, Element field) {
  Expr measure = measures[0].like(0);
  if (const auto label = field.find("value"); !label) {
    measure = pick(measures, prediction.winner);
  } else if (const auto position = prediction.position_of(*label)) {
    measure = measures[*position];
  } else if (!prediction.target.listed_labels().find(prediction.target.label(*label))) {
    field.warn("unknown-class",
               fmt::format("the model never predicts '{}', so its probability is 0{}", *label,
                           field.hint(*label, prediction.classes.all())),
               *label);
  }
  FieldValue result = FieldValue::of(measure);
  result.missing = prediction.missing | prediction.no_probabilities;
  return result;
}

FieldValue class_measure(const Prediction& prediction, Element field, bool wants_confidence) {
  if (!prediction.is_classification()) fail_unavailable(field);
  const auto of = [&](const Prediction& chosen) {
    if (wants_confidence && chosen.confidences) return measure_of_class(chosen, chosen.confidences(), field);
    return measure_of_class(chosen, chosen.probabilities, field);
  };
  return field.has("value") ? of(prediction) : of(ranked(prediction, field));
}

FieldValue display_value(const Prediction& prediction, Element field) {
  if (!prediction.is_classification()) return prediction.value();
  std::vector<std::optional<std::string>> shown(prediction.classes.begin(), prediction.classes.end());
  for (const auto& values :
       {prediction.target.data_field.children("Value"), prediction.target.settings.children("TargetValue")}) {
    for (const Element value : values) {
      const auto position =
          value.has("displayValue") ? prediction.position_of(value.text("value")) : std::nullopt;
      if (position) shown[*position] = value.text("displayValue");
    }
  }
  FieldValue result = table_value({DataType::String}, shown, prediction.winner, field);
  result.missing = prediction.missing;
  return result;
}

FieldValue residual(Scope& scope, const Prediction& prediction, Element field) {
  Context& context = scope.context();
  if (prediction.target.name.empty()) fail_unavailable(field);
  const FieldValue actual = scope.root().resolve(prediction.target.name, field);
  if (!prediction.is_classification()) {
    const FieldValue number = as_real(context, actual, Type::F64, field);
    return number.with_data(number.data - convert(prediction.number, Type::F64));
  }
  // Whether the actual class is the one in question, less that class's probability.
  std::vector<std::optional<Bits>> classes;
  classes.reserve(prediction.classes.size());
  for (const std::string& label : prediction.classes)
    classes.push_back(read_literal(context.builder, actual.format, label));
  const auto named = field.has("value") ? prediction.position_of(field.text("value")) : std::nullopt;
  const Expr position = named ? context.builder.code(*named) : prediction.winner;
  const Expr probability = pick(prediction.probabilities, position);
  return actual.with_data(
      convert(equal(position_in(context, actual.data, classes), position), probability.type()) - probability);
}

FieldValue model_feature(Scope& scope, const Prediction& prediction, Element field) {
  const std::string_view feature = field.choice("feature");
  const auto own = prediction.own_feature ? prediction.own_feature(feature, field) : std::nullopt;
  if (own && feature == "confidence" && prediction.is_classification()) {
    // In a choice between models, only some may have a confidence of their own kind.
    std::array both = {class_measure(prediction, field, true), *own};
    unify(scope.context(), both, field);
    return select(own->missing, both[0], both[1]);
  }
  if (own) return *own;
  if (!prediction.has_column) fail_unavailable(field);
  if (feature == "predictedValue") return ranked(prediction, field).value();
  if (feature == "predictedDisplayValue") return display_value(ranked(prediction, field), field);
  if (feature == "probability" || feature == "confidence")
    return class_measure(prediction, field, feature == "confidence");
  if (feature == "residual") return residual(scope, prediction, field);
  if (feature == "entityId") {
    if (!prediction.entity_id) fail_unavailable(field);
    return prediction.entity_id();
  }
  if (feature != "reasonCode" || !prediction.reason_code) fail_unavailable(field);
  return prediction.reason_code(read_rank(field));
}

/// Sets `is_list` for a JSON array, which has no dataType.
FieldValue read_from(Scope& scope, const ModelResult& source, Element field, bool& is_list) {
  const std::string_view feature = field.choice("feature");
  if (feature == "transformedValue" || feature == "decision") {
    if (const Element expression = field.child_in("Expression")) return lower_expression(scope, expression);
    // With no expression, it passes on an output of a segment.
    const NamedOutput* inner = source.outputs.find(field.find("value").value_or(field.text("name")));
    if (inner == nullptr)
      field.fail("incomplete", fmt::format("the OutputField '{}' has no expression", field.text("name")));
    return inner->value;
  }
  if (feature == "report" || feature == "warning") {
    field.warn("diagnostic-output",
               fmt::format("the output '{}' is a diagnostic of another engine, and is left empty",
                           field.text("name")));
    return FieldValue::always_missing(scope.builder(), {DataType::String});
  }
  const auto target_name = field.find("targetField");
  const Prediction* prediction = target_name ? source.find(*target_name) : &source.main;
  if (prediction == nullptr && source.predictions.size() > 1) {
    field.fail("undefined-field",
               fmt::format("'{}' is not a target of this model", field.text("targetField")), *target_name);
  }
  if (prediction == nullptr) prediction = &source.main;
  is_list = !prediction->list.empty();
  return feature_of(
      scope.context(), *prediction, [&](const Prediction& one) { return model_feature(scope, one, field); },
      field);
}

FieldValue lower_output_field(Scope& scope, const ModelResult& result, Element field) {
  bool is_list = false;
  FieldValue value;
  if (const auto id = field.find("segmentId")) {
    const auto segment = result.segments.find(*id);
    if (segment == result.segments.end())
      field.fail("undefined-id", fmt::format("there is no Segment with the id '{}'", *id), *id);
    if (!segment->second.result)
      field.fail("duplicate-name", fmt::format("several Segments have the id '{}'", *id), *id);
    value = read_from(scope, *segment->second.result, field, is_list);
    value = select(segment->second.ran, value, FieldValue::always_missing(scope.builder(), value.format));
  } else {
    value = read_from(scope, result, field, is_list);
  }
  return is_list || scope.context().is_json_array(value.data)
             ? value
             : cast_as_declared(scope.context(), value, field);
}

}  // namespace

void fail_unavailable(Element field) {
  field.fail("bad-feature",
             fmt::format("this model has no {} to give to '{}'", field.choice("feature"), field.text("name")),
             field.text("feature"));
}

std::size_t read_rank(Element field) {
  const std::int64_t rank = field.has("rank") ? field.integer("rank") : 1;
  if (field.find("rankOrder") == "ascending") field.unsupported("rankOrder=\"ascending\" for this output");
  if (rank < 1) field.fail("out-of-range", "rank starts at 1", field.text("rank"));
  return static_cast<std::size_t>(rank);
}

FieldValue predicted_value(Context& context, const Prediction& prediction, Element where) {
  return feature_of(context, prediction, &Prediction::value, where);
}

void lower_output(Scope& scope, Element model, ModelResult& result) {
  index_by_name(model.child("Output"), "OutputField");
  std::vector<Element> fields = model.child("Output").children("OutputField");
  std::ranges::copy(model.children("ResultField"), std::back_inserter(fields));
  lower_each(fields, [&](Element field) {
    const std::string_view name = field.text("name");
    const Temporarily named(scope.context().field_name, name);
    FieldValue value;
    if (!Parts().lower([&] { value = lower_output_field(scope, result, field); })) {
      scope.bind_broken(name);
      throw Abandoned();
    }
    scope.bind(name, value);
    result.outputs.set({name, value, field.is("OutputField") && field.flag("isFinalResult")});
  });
}

void check_output_expressions(Scope& scope, Element output) {
  for (const Element field : output.children("OutputField")) scope.bind_broken(field.text("name"));
  Parts().lower_each(output.children("OutputField"), [&](Element field) {
    if (const Element expression = field.child_in("Expression")) lower_expression(scope, expression);
  });
}

void abandon_outputs(Scope& scope, Element model) {
  model.node().find_node([&](pugi::xml_node node) {
    if (const Element field(&model.document(), node); field.is("OutputField") || field.is("ResultField"))
      scope.bind_broken(node.attribute("name").value());
    return false;
  });
}

}  // namespace pmmlc::compiler
