#include "compiler/lower/models/design_matrix.h"

#include <fmt/format.h>

#include "compiler/lower/fields/matching.h"

namespace pmmlc::compiler {

DesignMatrix::DesignMatrix(ModelSource& model)
    : inputs(model.builder()),
      model_(model),
      parameters_(index_by_name(model.element.child("ParameterList"), "Parameter")),
      factor_elements_(index_by_name(model.element.child("FactorList"), "Predictor")),
      covariates_(index_by_name(model.element.child("CovariateList"), "Predictor")) {
  lower_each(model.element.child("PPMatrix").children("PPCell"), [&](Element cell) { add_cell(cell); });
}

DesignMatrix::Factor DesignMatrix::read_factor(Element predictor) {
  Factor factor{predictor, model_.scope.field(predictor, "name")};
  const Element matrix = predictor.child("Matrix");
  if (!matrix) return factor;
  for (const Element level : predictor.child("Categories").children("Category"))
    factor.levels.push_back(category(factor.field, level.text("value"), level));
  if (factor.levels.empty() && factor.field.domain)
    factor.levels.assign(factor.field.domain->values.begin(), factor.field.domain->values.end());
  for (std::size_t i = 0; i < factor.levels.size(); ++i) factor.positions.emplace(factor.levels[i], i);
  factor.contrasts = read_matrix(matrix, factor.levels.size());
  model_.builder().spend(factor.contrasts->cells.size() * sizeof(double));
  return factor;
}

void DesignMatrix::add_cell(Element cell) {
  cells_[parameter(cell, "parameterName").text("name")].push_back(cell);
  const std::string_view name = cell.text("predictorName");
  if (!factor_elements_.contains(name)) {
    model_.scope.field(referent(covariates_, cell, "predictorName", "Predictor"), "name");
    return;
  }
  if (!factors_.contains(name)) factors_.emplace(name, read_factor(factor_elements_.at(name)));
  Factor& factor = factors_.at(name);
  const std::string_view text = cell.text("value");
  const auto level = category(factor.field, text, cell);
  if (!factor.contrasts) {
    if (factor.positions.emplace(level, factor.levels.size()).second) factor.levels.push_back(level);
  } else if (!factor.positions.contains(level) || factor.positions[level] >= factor.contrasts->columns) {
    cell.fail("bad-value", fmt::format("the contrast Matrix has no column for '{}'", text), text);
  }
}

std::vector<Element> DesignMatrix::cells_of(std::string_view parameter,
                                            const std::optional<std::string>& label) const {
  std::vector<Element> own = cells_.contains(parameter) ? cells_.at(parameter) : std::vector<Element>();
  std::erase_if(own, [&](Element cell) {
    return label && cell.has("targetCategory") &&
           model_.targets[0].label(cell.text("targetCategory")) != label;
  });
  return own;
}

Expr DesignMatrix::level_of(Factor& factor) {
  if (factor.position) return *factor.position;
  Context& context = model_.context();
  factor.position = position_in(context, inputs.use(factor.field), factor.levels);
  if (factor.contrasts) {
    const Expr is_unlisted =
        equal(*factor.position, model_.builder().code(factor.levels.size())) & !factor.field.missing;
    inputs.error = either_error(
        inputs.error,
        context.error_if(is_unlisted, fmt::format("the contrasts of '{}' have no row for its value",
                                                  factor.element.text("name"))));
  }
  return *factor.position;
}

void DesignMatrix::add_effects(const Factor& factor, Element cell, double beta,
                               std::vector<double>& effects) {
  const std::size_t column = factor.positions.at(comparand(factor.field, cell.text("value"), cell));
  // The last is for any other value.
  effects.resize(factor.levels.size() + 1);
  if (!factor.contrasts) effects[column] += beta;
  for (std::size_t level = 0; factor.contrasts && level < factor.levels.size(); ++level)
    effects[level] += beta * factor.contrasts->at(level, column);
}

Expr DesignMatrix::cell_value(Element cell) {
  const auto found = factors_.find(cell.text("predictorName"));
  if (found == factors_.end()) {
    const FieldValue covariate =
        as_real(model_.context(), model_.scope.field(cell, "predictorName"), model_.math, cell);
    return power(inputs.use(covariate), cell.number("value"));
  }
  Factor& factor = found->second;
  if (!factor.contrasts) {
    const std::size_t level = factor.positions.at(comparand(factor.field, cell.text("value"), cell));
    return convert(equal(level_of(factor), model_.builder().code(level)), model_.math);
  }
  std::vector<double> effects;
  add_effects(factor, cell, 1, effects);
  return model_.builder().lookup(model_.math, effects, level_of(factor));
}

Expr DesignMatrix::value_of(std::string_view parameter, const std::optional<std::string>& label) {
  Expr product = model_.builder().number(model_.math, 1);
  for (const Element cell : cells_of(parameter, label)) product = product * cell_value(cell);
  return product;
}

std::vector<Expr> DesignMatrix::linear_predictors(std::span<const std::vector<Element>> cells,
                                                  std::span<const std::string> classes) {
  std::vector<WeightedInputs> products(cells.size());
  std::vector<std::vector<Expr>> others(cells.size());
  Parts parts;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto label = classes.empty() ? std::nullopt : std::optional(classes[i]);
    // A factor's main effects are one lookup, however many levels it has.
    std::map<std::string_view, std::vector<double>> effects;
    parts.lower_each(cells[i], [&](Element cell) {
      const std::string_view name = parameter(cell, "parameterName").text("name");
      const double beta = cell.number("beta", model_.math);
      const std::vector<Element> own = cells_of(name, label);
      const auto factor = own.size() == 1 ? factors_.find(own[0].text("predictorName")) : factors_.end();
      if (factor != factors_.end()) {
        add_effects(factor->second, own[0], beta, effects[factor->first]);
      } else if (own.empty()) {
        others[i].push_back(model_.builder().number(model_.math, beta));
      } else {
        products[i].add(value_of(name, label), beta);
      }
    });
    for (const auto& [name, by_level] : effects)
      others[i].push_back(model_.builder().lookup(model_.math, by_level, level_of(factors_.at(name))));
  }
  parts.finish();
  std::vector<Expr> sums = weighted_sums(products, model_.math, model_.context().guard);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (const Expr term : others[i]) sums[i] = sums[i] + term;
  }
  return sums;
}

}  // namespace pmmlc::compiler
