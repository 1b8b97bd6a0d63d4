#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "compiler/lower/fields/matching.h"
#include "compiler/lower/models/families.h"
#include "compiler/lower/numeric.h"
#include "compiler/lower/results/targets.h"

namespace pmmlc::compiler {
namespace {

/// Consecutive predictors of one field are one lookup: at most one of them adds anything.
Expr categorical_term(ModelSource& model, std::span<const Element> predictors, RequiredInputs& inputs) {
  const FieldValue field = model.scope.field(predictors[0], "name");
  inputs.error = either_error(inputs.error, field.error);
  std::vector<std::optional<Bits>> values;
  std::vector<double> coefficients;
  std::map<std::optional<Bits>, std::size_t> positions;
  lower_each(predictors, [&](Element predictor) {
    const auto [known, is_new] =
        positions.try_emplace(category(field, predictor.text("value"), predictor), values.size());
    if (is_new) {
      values.push_back(known->first);
      coefficients.push_back(0);
    }
    coefficients[known->second] += predictor.number("coefficient", model.math);
  });
  coefficients.push_back(0);
  return select(
      field.missing, 0,
      model.builder().lookup(model.math, coefficients, position_in(model.context(), field.data, values)));
}

WeightedInputs read_terms(ModelSource& model, Element table, RequiredInputs& inputs) {
  const auto number = [&](const FieldValue& value, Element where) {
    return inputs.use(as_real(model.context(), value, model.math, where));
  };
  WeightedInputs terms;
  Parts parts;
  parts.lower_each(table.children("NumericPredictor"), [&](Element predictor) {
    const Expr value = number(model.scope.field(predictor, "name"), predictor);
    terms.add(power(value, predictor.number("exponent")), predictor.number("coefficient", model.math));
  });
  const std::vector<Element> categorical = table.children("CategoricalPredictor");
  for (auto first = categorical.begin(); first != categorical.end();) {
    const auto end = std::find_if(first, categorical.end(),
                                  [&](Element other) { return other.text("name") != first->text("name"); });
    parts.lower([&] { terms.add(categorical_term(model, {first, end}, inputs), 1); });
    first = end;
  }
  parts.lower_each(table.children("PredictorTerm"), [&](Element term) {
    Expr product = model.builder().number(model.math, 1);
    for (const Element factor : term.children("FieldRef")) {
      const FieldValue value = model.scope.field(factor);
      product = product * number(replace_where(value.missing, value, factor, "mapMissingTo"), factor);
    }
    terms.add(product, term.number("coefficient", model.math));
  });
  parts.finish();
  return terms;
}

Expr normalize_number(Element model, Expr score) {
  const std::string_view method = model.choice("normalizationMethod");
  if (method == "simplemax") model.fail("bad-value", "simplemax does not apply to a single number");
  return method == "exp" ? exp(score) : inverse_link(method == "softmax" ? "logit" : method, score);
}

std::vector<Expr> normalize_classes(Element model, std::vector<Expr> scores, bool ordinal) {
  const std::string_view method = model.choice("normalizationMethod");
  if (method == "softmax" || method == "exp") return softmax(scores);
  if (method == "simplemax") return simplemax(scores);
  const bool clamps = method == "none" && (ordinal || scores.size() == 2);
  for (Expr& score : scores) score = clamps ? min(max(score, 0), 1) : inverse_link(method, score);
  if (ordinal) return from_cumulative(scores);
  if (scores.size() > 2 && method == "logit") return simplemax(scores);
  if (scores.size() > 2 && method != "none")
    model.unsupported(fmt::format("normalizationMethod=\"{}\" for more than two unordered classes", method));
  scores.back() = 1.0 - sum(*scores[0].builder, scores[0].type(), std::span(scores).first(scores.size() - 1));
  return scores;
}

Prediction lower_tables(ModelSource& model, const Target& target, std::span<const Element> tables) {
  RequiredInputs inputs(model.builder());
  std::vector<WeightedInputs> terms;
  lower_each(tables, [&](Element table) { terms.push_back(read_terms(model, table, inputs)); });
  std::vector<Expr> scores = weighted_sums(terms, model.math, model.context().guard);
  for (std::size_t i = 0; i < tables.size(); ++i)
    scores[i] = scores[i] + tables[i].number("intercept", model.math);

  if (!model.classifies()) {
    if (tables.size() > 1) tables[1].fail("conflict", "a regression has one RegressionTable for each target");
    return Prediction::regression(target, normalize_number(model.element, scores[0]), inputs.missing,
                                  inputs.error);
  }
  Labels classes;
  for (const Element table : tables) {
    const std::string label = target.predicted_label(table.text("targetCategory"), table);
    if (classes.find(label))
      table.fail("duplicate-name", fmt::format("there is already a RegressionTable for '{}'", label));
    classes.add(label);
  }
  if (classes.size() == 1) {
    // Some producers leave out the table of the reference class.
    const Labels listed = target.listed_labels();
    if (listed.size() != 2)
      tables[0].fail("incomplete", "a classification needs a RegressionTable for each class");
    classes = std::vector{classes[0], listed[listed[0] == classes[0] ? 1 : 0]};
    scores.push_back(scores[0].like(0));
  }
  return Prediction::classification(target, classes, normalize_classes(model.element, scores, target.ordinal),
                                    inputs.missing, inputs.error);
}

}  // namespace

ModelResult lower_regression(ModelSource& model) {
  const std::vector<Element> tables = model.element.children("RegressionTable");
  const auto own = by_target(model.targets, tables, [&](Element table) {
    return table.has("targetField") ? table.find("targetField") : model.element.find("targetFieldName");
  });
  std::vector<Prediction> predictions;
  for (std::size_t i = 0; i < own.size(); ++i) {
    if (!own[i].empty()) predictions.push_back(lower_tables(model, model.targets[i], own[i]));
  }
  model.detail = fmt::format("tables: {}, normalization: {}", tables.size(),
                             model.element.choice("normalizationMethod"));
  return ModelResult::of(std::move(predictions));
}

}  // namespace pmmlc::compiler
