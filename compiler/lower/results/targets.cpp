#include "compiler/lower/results/targets.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "compiler/lower/advice/probabilities.h"
#include "compiler/lower/fields/mining_schema.h"
#include "compiler/lower/numeric.h"

namespace pmmlc::compiler {
namespace {

/// A model's targets are searched for by name, so the time grows with the square of their number.
constexpr std::size_t kMaxTargets = 10'000;

Target describe(Context& context, std::string_view name, Element mining_field, Element settings) {
  Target target{.name = name, .settings = settings};
  if (const auto found = context.data_fields.find(name); found != context.data_fields.end()) {
    target.data_field = found->second;
    target.known_labels = &context.listed_labels[found->first];
    target.format = declared_format(found->second);
  }
  for (const Element source : {target.data_field, mining_field, settings}) {
    if (source.has("optype")) target.ordinal = source.choice("optype") == "ordinal";
  }
  return target;
}

/// Settings for some other field, or that say nothing, are harmless. Others may have been meant for the
/// target.
void check_stray_settings(const Context& context, Element settings, const std::vector<Target>& targets) {
  const std::string_view name = settings.find("field").value_or("");
  if (name.empty() || std::ranges::find(targets, name, &Target::name) != targets.end()) {
    settings.fail("conflict", "the target already has a Target element");
  }
  const bool acts =
      settings.child("TargetValue") ||
      std::ranges::any_of(std::array{"min", "max", "rescaleFactor", "rescaleConstant", "castInteger"},
                          [&](const char* attribute) { return settings.has(attribute); });
  if (acts && !context.data_fields.contains(name))
    settings.fail("undefined-field", fmt::format("there is no target named '{}'", name), name);
  settings.warn("ignored-target",
                fmt::format("'{}' is not a target of this model, so its Target is ignored", name));
}

void rescale(Context& context, Prediction& prediction) {
  const Element settings = prediction.target.settings;
  Expr number =
      runtime::is_real(prediction.number.type()) ? prediction.number : convert(prediction.number, Type::F64);
  const Type type = number.type();
  for (const Element value : settings.children("TargetValue")) {
    if (const auto fallback = value.find_number("defaultValue", type)) {
      number = select(prediction.missing, *fallback, number);
      prediction.missing = context.builder.boolean(false);
    }
  }
  if (settings.has("min") && settings.has("max") && settings.number("min") > settings.number("max"))
    settings.fail("out-of-range", "min is above max", settings.text("min"));
  if (const auto low = settings.find_number("min", type)) number = max(number, *low);
  if (const auto high = settings.find_number("max", type)) number = min(number, *high);
  number = number * settings.number("rescaleFactor", type);
  if (const double constant = settings.number("rescaleConstant", type); constant != 0)
    number = number + constant;

  if (settings.has("castInteger")) {
    const std::string_view rounding = settings.choice("castInteger");
    number = rounding == "round" ? round_half_up(number) : (rounding == "floor" ? floor : ceil)(number);
    if (prediction.target.format == Format{DataType::Integer}) {
      const Expr too_large = !(prediction.missing | (abs(number) < 0x1p63));
      prediction.failure.add(
          Failure::from_error(context.error_if(too_large, "the prediction does not fit an integer")));
      number = convert(number, Type::I64);
    }
  }
  prediction.number = number;
}

void fall_back_on_priors(Context& context, Prediction& prediction) {
  std::vector<std::string> classes;
  std::vector<Expr> priors;
  for (const Element value : prediction.target.settings.children("TargetValue")) {
    if (!value.has("priorProbability")) continue;
    classes.push_back(prediction.target.predicted_label(value.text("value"), value));
    priors.push_back(prediction.probabilities[0].like(value.number("priorProbability")));
  }
  check_probabilities(prediction.target.settings, "TargetValue", "priorProbability");
  if (classes.empty() || prediction.missing.is_zero()) return;
  Builder& builder = context.builder;
  const Failure failure = prediction.failure;
  const std::vector<std::pair<Expr, Prediction>> options = {
      {!prediction.missing, prediction},
      {prediction.missing, Prediction::classification(prediction.target, classes, priors,
                                                      builder.boolean(false), builder.code(0))}};
  prediction = choose(context, prediction.target, options, prediction.target.settings);
  prediction.missing = builder.boolean(false);
  prediction.failure = failure;
}

}  // namespace

std::vector<Target> read_targets(Context& context, Element model, const Target* inherited) {
  const std::vector<Element> all_settings = model.child("Targets").children("Target");
  std::vector<Target> targets;
  const auto add = [&](std::string_view name, Element mining_field) {
    if (targets.size() == kMaxTargets)
      model.fail("limit", fmt::format("the model has more targets than the limit of {}", kMaxTargets));
    const auto own = std::ranges::find_if(
        all_settings, [&](Element settings) { return settings.find("field").value_or(name) == name; });
    targets.push_back(describe(context, name, mining_field, own == all_settings.end() ? Element() : *own));
  };
  for (const Element field : model.child("MiningSchema").children("MiningField")) {
    if (is_target(field)) add(field.text("name"), field);
  }
  if (targets.empty()) {
    const auto from_settings = all_settings.empty() ? std::nullopt : all_settings[0].find("field");
    add(model.find("targetFieldName")
            .value_or(model.find("targetVariableName").value_or(from_settings.value_or(""))),
        {});
  }
  for (const Element settings : all_settings) {
    if (std::ranges::none_of(
            targets, [&](const Target& target) { return target.settings.node() == settings.node(); })) {
      check_stray_settings(context, settings, targets);
    }
  }
  if (Target& only = targets[0];
      only.name.empty() && inherited != nullptr && model.choice("functionName") == "classification") {
    only.data_field = inherited->data_field;
    only.known_labels = inherited->known_labels;
    only.format = inherited->format;
    only.ordinal = inherited->ordinal;
  }
  return targets;
}

const Target& target_named(const std::vector<Target>& targets, std::optional<std::string_view> name) {
  const auto found = std::ranges::find(targets, name, &Target::name);
  return found == targets.end() ? targets.front() : *found;
}

void apply_target_settings(Context& context, Prediction& prediction) {
  for (auto& [included, member] : prediction.list) {
    member.target.settings = prediction.target.settings;
    apply_target_settings(context, member);
    prediction.failure.add(member.failure.where(included));
  }
  if (!prediction.list.empty()) return;
  if (prediction.is_classification()) {
    if (prediction.target.settings) fall_back_on_priors(context, prediction);
    return;
  }
  if (prediction.target.settings) rescale(context, prediction);
  // An integer target keeps a fractional prediction unless castInteger says how to round it.
  if (const auto format = prediction.target.format; format && runtime::is_real(format->storage())) {
    prediction.number = convert(prediction.number, format->storage());
  }
}

}  // namespace pmmlc::compiler
