#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "compiler/lower/models/baseline_hazard.h"
#include "compiler/lower/models/design_matrix.h"

namespace pmmlc::compiler {
namespace {

Expr apply_link(Element model, Expr eta) {
  const std::string_view link = model.choice("linkFunction");
  if (link == "log") return exp(eta);
  if (link == "logc") return 1.0 - exp(eta);
  if (link == "negbin") return 1.0 / (model.number("distParameter") * (exp(-eta) - 1));
  if (link != "power" && link != "oddspower") return inverse_link(link, eta);
  const double exponent = model.number("linkParameter");
  if (link == "power") return exponent == 0 ? exp(eta) : power(eta, 1 / exponent);
  return exponent == 0 ? inverse_link("logit", eta)
                       : 1.0 / (1.0 + power(1.0 + exponent * eta, -1 / exponent));
}

/// The square root of x'Vx, for the parameters' values x and their covariances V.
Expr standard_error(ModelSource& model, DesignMatrix& design) {
  // Either triangle may be left out.
  std::map<std::string_view, std::map<std::string_view, double>> covariances;
  lower_each(model.element.child("PCovMatrix").children("PCovCell"), [&](Element cell) {
    const std::string_view row = design.parameter(cell, "pRow").text("name");
    const std::string_view column = design.parameter(cell, "pCol").text("name");
    covariances[row][column] = covariances[column][row] = cell.number("value");
  });
  std::vector<WeightedInputs> rows;
  for (const auto& [row, cells] : covariances) {
    WeightedInputs& own = rows.emplace_back();
    for (const auto& [column, value] : cells) own.add(design.value_of(column), value);
  }
  std::vector<Expr> terms = weighted_sums(rows, model.math, model.context().guard);
  auto term = terms.begin();
  for (const auto& [row, cells] : covariances) {
    *term = *term * design.value_of(row);
    ++term;
  }
  return sqrt(max(sum(model.builder(), model.math, terms), 0));
}

class GeneralRegression {
 public:
  explicit GeneralRegression(ModelSource& model)
      : model_(model),
        element_(model.element),
        kind_(element_.choice("modelType")),
        target_(model.targets[0]),
        cells_(element_.child("ParamMatrix").children("PCell")),
        design_(model) {}

  Prediction predict_number() {
    if (kind_.ends_with("Logistic") || kind_.ends_with("Multinomial"))
      element_.fail("conflict", fmt::format("a model of the type {} is for classification", kind_),
                    element_.text("functionName"));
    for (const Element cell : cells_) {
      if (cell.find("targetCategory") != cells_[0].find("targetCategory"))
        cell.fail("conflict", "a regression has no target categories");
    }
    Expr number = design_.linear_predictors({&cells_, 1})[0];
    if (kind_ == "generalizedLinear") {
      number = apply_link(element_, with_offset(number));
      number = number * setting("trialsVariable", "trialsValue", 1);
    }
    if (kind_ == "CoxRegression") number = cumulative_hazard(number);
    Prediction prediction =
        Prediction::regression(target_, number, design_.inputs.missing, design_.inputs.error);
    if (wants_standard_error()) {
      prediction.own_feature = [error = standard_error(model_, design_)](std::string_view feature, Element) {
        return feature == "standardError" ? std::optional(FieldValue::of(error)) : std::nullopt;
      };
    }
    return prediction;
  }

  Prediction predict_class() {
    const bool is_ordinal = kind_ == "ordinalMultinomial";
    if (!is_ordinal && kind_ != "multinomialLogistic" && kind_ != "generalizedLinear")
      element_.unsupported(fmt::format("classification by the model type {}", kind_),
                           element_.text("modelType"));
    read_classes();
    const std::size_t reference = is_ordinal ? classes_.size() - 1 : find_reference();
    model_.builder().spend(classes_.size() * shared_cells_.size() * sizeof(Element));
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      if (i != reference) std::ranges::copy(shared_cells_, std::back_inserter(cells_of_class_[i]));
    }
    std::vector<Expr> scores = design_.linear_predictors(cells_of_class_, classes_.all());
    if (is_ordinal) {
      for (Expr& score : scores) score = inverse_link(element_.choice("cumulativeLink"), with_offset(score));
      scores = from_cumulative(scores);
    } else if (kind_ == "multinomialLogistic") {
      scores = softmax(scores);
    } else {
      if (classes_.size() != 2) element_.unsupported("a generalizedLinear model of more than two classes");
      scores[1 - reference] = apply_link(element_, with_offset(scores[1 - reference]));
      scores[reference] = 1.0 - scores[1 - reference];
    }
    return Prediction::classification(target_, classes_, scores, design_.inputs.missing,
                                      design_.inputs.error);
  }

 private:
  Expr setting(std::string_view variable, std::string_view constant, double otherwise) {
    if (!element_.has(variable))
      return model_.builder().number(model_.math, element_.find_number(constant).value_or(otherwise));
    return design_.inputs.use(
        as_real(model_.context(), model_.scope.field(element_, variable), model_.math, element_));
  }

  Expr with_offset(Expr eta) {
    const Expr offset = setting("offsetVariable", "offsetValue", 0);
    return offset.is_zero() ? eta : eta + offset;
  }

  /// Before the first event there is no hazard, whatever the predictors are.
  Expr cumulative_hazard(Expr eta) {
    const FieldValue baseline = baseline_hazard(model_);
    const Expr is_at_risk = !equal(baseline.data, 0);
    design_.inputs.missing = design_.inputs.missing & is_at_risk;
    design_.inputs.error = error_where(is_at_risk & !baseline.missing, design_.inputs.error);
    return select(is_at_risk, design_.inputs.use(baseline) * exp(eta - reference_level()), 0);
  }

  double reference_level() const {
    double level = 0;
    for (const Element cell : cells_)
      level += cell.number("beta") * design_.parameter(cell, "parameterName").number("referencePoint");
    return level;
  }

  /// The covariances can far outnumber the parameters, so they are read only if an output needs them.
  bool wants_standard_error() const {
    const auto asks = [&](pugi::xml_node node) {
      return node.attribute("feature").value() == std::string_view("standardError");
    };
    if (!element_.child("PCovMatrix")) return false;
    Context& context = model_.context();
    if (!context.wants_standard_error)
      context.wants_standard_error = !context.pmml.node().find_node(asks).empty();
    return *context.wants_standard_error;
  }

  std::size_t class_position(std::string_view text, Element where) {
    const std::string label = target_.label(text);
    if (const auto position = classes_.find(label)) return *position;
    if (is_listed_)
      where.fail(
          "unknown-class",
          fmt::format("'{}' is not one of the target's values{}", text, where.hint(text, classes_.all())),
          text);
    cells_of_class_.emplace_back();
    return classes_.add(label);
  }

  void read_classes() {
    classes_ = target_.listed_labels();
    is_listed_ = !classes_.empty();
    cells_of_class_.resize(classes_.size());
    lower_each(cells_, [&](Element cell) {
      if (!cell.has("targetCategory")) {
        shared_cells_.push_back(cell);
        return;
      }
      const std::size_t position = class_position(cell.text("targetCategory"), cell);
      cells_of_class_[position].push_back(cell);
    });
    if (const auto reference = element_.find("targetReferenceCategory")) class_position(*reference, element_);
    if (classes_.size() < 2 || (!is_listed_ && !element_.has("targetReferenceCategory")))
      element_.fail(
          "incomplete",
          "the target's DataField must list its classes, or the model name its targetReferenceCategory");
  }

  std::size_t find_reference() {
    if (const auto named = element_.find("targetReferenceCategory")) return class_position(*named, element_);
    std::size_t reference = classes_.size() - 1;
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      if (cells_of_class_[i].empty()) reference = i;
    }
    return reference;
  }

  ModelSource& model_;
  Element element_;
  std::string_view kind_;
  const Target& target_;
  std::vector<Element> cells_;
  DesignMatrix design_;
  bool is_listed_ = false;
  Labels classes_;
  std::vector<std::vector<Element>> cells_of_class_;
  std::vector<Element> shared_cells_;
};

}  // namespace

ModelResult lower_general_regression(ModelSource& model) {
  GeneralRegression regression(model);
  model.detail = fmt::format("{}, parameters: {}", model.element.choice("modelType"),
                             model.element.child("ParameterList").children("Parameter").size());
  return ModelResult::of({model.classifies() ? regression.predict_class() : regression.predict_number()});
}

}  // namespace pmmlc::compiler
