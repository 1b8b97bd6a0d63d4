#include "compiler/lower/results/prediction.h"

#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>

#include "compiler/lower/numeric.h"

#include <fmt/format.h>

namespace pmmlc::compiler {
namespace {

using Option = std::pair<Expr, Prediction>;

/// `feature` gives nothing for a prediction that lacks it, which then has it missing.
FieldValue choose_text(Builder& builder, std::span<const Option> options, const auto& feature) {
  FieldValue chosen = FieldValue::always_missing(builder, {DataType::String});
  for (const auto& [condition, prediction] : options) {
    if (const std::optional<FieldValue> value = feature(prediction))
      chosen = select(condition, *value, chosen);
  }
  return chosen;
}

/// Starts from the first option's values, so that a single option costs nothing.
std::vector<Expr> choose_each(std::span<const Option> options, const auto& values_of) {
  std::vector<Expr> chosen;
  Type type = Type::F32;
  std::vector<std::vector<Expr>> all;
  for (const auto& [condition, prediction] : options) {
    const Type own = all.emplace_back(values_of(prediction))[0].type();
    type = all.size() == 1 || own == type ? own : Type::F64;
  }
  for (std::size_t option = 0; option < options.size(); ++option) {
    chosen.resize(all[option].size());
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      const Expr value = convert(all[option][i], type);
      chosen[i] = option == 0 ? value : select(options[option].first, value, chosen[i]);
    }
  }
  return chosen;
}

void choose_lazy_features(Context& context, const std::shared_ptr<const std::vector<Option>>& options,
                          Prediction& result) {
  Builder& builder = context.builder;
  const auto any_has = [&](auto feature) {
    return std::ranges::any_of(
        *options, [&](const Option& option) { return static_cast<bool>(option.second.*feature); });
  };
  if (any_has(&Prediction::confidences)) {
    result.confidences = [options] {
      return choose_each(*options, [](const Prediction& one) {
        return one.confidences ? one.confidences() : one.probabilities;
      });
    };
  }
  if (any_has(&Prediction::entity_id)) {
    result.entity_id = [&builder, options] {
      return choose_text(builder, *options, [](const Prediction& one) {
        return one.entity_id ? std::optional(one.entity_id()) : std::nullopt;
      });
    };
  }
  if (any_has(&Prediction::own_feature)) {
    result.own_feature = [&context, options](std::string_view feature, Element field) {
      std::optional<FieldValue> chosen;
      for (const auto& [condition, one] : *options) {
        const auto own = one.own_feature ? one.own_feature(feature, field) : std::nullopt;
        if (!own) continue;
        std::array both = {*own, chosen.value_or(FieldValue::always_missing(context.builder, own->format))};
        unify(context, both, field);
        chosen = select(condition, both[0], both[1]);
      }
      return chosen;
    };
  }
  if (any_has(&Prediction::reason_code)) {
    result.reason_code = [&builder, options](std::size_t rank) {
      return choose_text(builder, *options, [rank](const Prediction& one) {
        return one.reason_code ? std::optional(one.reason_code(rank)) : std::nullopt;
      });
    };
  }
}

}  // namespace

std::string Target::label(std::string_view text) const {
  if (!format || format->type == DataType::String) return std::string(text);
  const auto bits = runtime::parse_scalar(*format, text);
  return bits ? runtime::format_scalar(*format, *bits) : std::string(text);
}

Labels Target::listed_labels() const {
  if (known_labels == nullptr) return {};
  if (!*known_labels) {
    std::vector<std::string> labels;
    for (const Element value : data_field.children("Value")) {
      if (value.choice("property") == "valid") labels.push_back(label(value.text("value")));
    }
    *known_labels = std::move(labels);
  }
  return **known_labels;
}

std::string Target::predicted_label(std::string_view text, Element where) const {
  std::string own = label(text);
  if (!where.is_validated()) return own;
  if (const auto listed = listed_labels(); !listed.empty() && !listed.find(own)) {
    where.warn("unknown-class",
               fmt::format("'{}' is not one of the values of '{}'{}", text, data_field.text("name"),
                           where.hint(text, listed.all())),
               text);
  }
  return own;
}

Failure Failure::from_error(Expr error) {
  return {!equal(error, 0), error.is_zero() ? std::vector<Expr>() : std::vector{error}};
}

void Failure::add(const Failure& other) {
  happened = happened | other.happened;
  sites.insert(sites.end(), other.sites.begin(), other.sites.end());
}

Expr Failure::error() const {
  Expr any = happened.builder->code(0);
  std::unordered_set<ValueId> seen;
  for (const Expr site : sites) {
    if (seen.insert(site.id).second) any = either_error(any, site);
  }
  return happened == !equal(any, 0) ? any : error_where(happened, any);
}

Prediction Prediction::regression(Target target, Expr number, Expr missing, Expr error) {
  return {.target = target, .missing = missing, .failure = Failure::from_error(error), .number = number};
}

Prediction Prediction::classification(Target target, Labels classes, std::vector<Expr> probabilities,
                                      Expr missing, Expr error) {
  const Expr winner = position_of_largest(probabilities);
  return {.target = target,
          .missing = missing,
          .failure = Failure::from_error(error),
          .classes = std::move(classes),
          .winner = winner,
          .probabilities = std::move(probabilities),
          .no_probabilities = missing.builder->boolean(false)};
}

std::optional<std::size_t> Prediction::position_of(std::string_view label) const {
  if (const auto position = classes.find(target.label(label))) return position;
  // With no declared type, "1" and "1.0" still name one class.
  const auto number = target.format ? std::nullopt : runtime::parse_double(label);
  const auto found = number ? std::ranges::find(classes, number, runtime::parse_double) : classes.end();
  return found == classes.end() ? std::nullopt
                                : std::optional(static_cast<std::size_t>(found - classes.begin()));
}

FieldValue Prediction::value() const {
  Builder& builder = *missing.builder;
  FieldValue result;
  if (is_classification()) {
    Format format = target.format.value_or(Format{DataType::String});
    if (!std::ranges::all_of(classes, [&](const std::string& label) {
          return read_literal(builder, format, label).has_value();
        })) {
      format = {DataType::String};
    }
    Domain labels{.closed = true};
    for (const std::string& label : classes)
      labels.values.push_back(read_literal(builder, format, label).value_or(0));
    result = FieldValue::of(format, builder.lookup({format.storage(), labels.values}, winner));
    result.domain = std::make_shared<const Domain>(std::move(labels));
  } else {
    result = FieldValue::of(number);
  }
  result.missing = missing;
  return result;
}

Prediction Prediction::over_classes(const Labels& all) const {
  if (all == classes) return *this;
  winner.builder->spend(all.size() * sizeof(Expr));
  std::vector<Bits> positions;
  positions.reserve(classes.size());
  for (const std::string& label : classes) positions.push_back(all.find(label).value());
  const auto spread = [positions, count = all.size()](const std::vector<Expr>& values) {
    std::vector<Expr> by_class(count, values[0].like(0));
    for (std::size_t i = 0; i < values.size(); ++i) by_class[positions[i]] = values[i];
    return by_class;
  };
  Prediction result = *this;
  result.classes = all;
  result.winner = winner.builder->lookup({Type::I32, positions}, winner);
  result.probabilities = spread(probabilities);
  if (confidences) result.confidences = [spread, own = confidences] { return spread(own()); };
  return result;
}

Labels all_classes(const Target& target, std::span<const Prediction* const> predictions) {
  std::vector<std::string> used;
  std::unordered_set<std::string_view> seen;
  for (const Prediction* prediction : predictions) {
    for (const std::string& label : prediction->classes) {
      if (seen.insert(label).second) used.push_back(label);
    }
  }
  const Labels listed = target.listed_labels();
  std::ranges::stable_sort(
      used, {}, [&](const std::string& label) { return listed.find(label).value_or(listed.size()); });
  return used;
}

Prediction choose(Context& context, const Target& target, std::span<const Option> options, Element where) {
  Builder& builder = context.builder;
  const bool classifies = options.back().second.is_classification();
  auto possible = std::make_shared<std::vector<Option>>();
  for (const Option& option : options) {
    if (option.second.is_classification() == classifies &&
        (!option.first.is_zero() || &option == &options.back()))
      possible->push_back(option);
  }
  Prediction result = possible->back().second;
  if (possible->size() > 1) {
    std::vector<const Prediction*> predictions;
    for (const auto& [condition, prediction] : *possible) {
      if (!prediction.list.empty()) where.unsupported("a choice between selectAll segments");
      predictions.push_back(&prediction);
    }
    if (classifies) {
      result.classes = all_classes(target, predictions);
      for (auto& [condition, prediction] : *possible) prediction = prediction.over_classes(result.classes);
      result.winner =
          choose_each(*possible, [](const Prediction& one) { return std::vector{one.winner}; })[0];
      result.no_probabilities =
          choose_each(*possible, [](const Prediction& one) { return std::vector{one.no_probabilities}; })[0];
      result.probabilities = choose_each(*possible, [](const Prediction& one) { return one.probabilities; });
    } else {
      result.number =
          choose_each(*possible, [](const Prediction& one) { return std::vector{one.number}; })[0];
    }
    choose_lazy_features(context, possible, result);
  }
  if (!target.name.empty() || target.settings) result.target = target;
  result.missing = builder.boolean(true);
  result.failure = Failure::from_error(builder.code(0));
  for (const auto& [condition, prediction] : *possible)
    result.missing = select(condition, prediction.missing, result.missing);
  return result;
}

const NamedOutput* NamedOutputs::find(std::string_view name) const {
  const auto found = positions_.find(name);
  return found == positions_.end() ? nullptr : &outputs_[found->second];
}

void NamedOutputs::append(NamedOutput output) {
  positions_.emplace(output.name, outputs_.size());
  outputs_.push_back(std::move(output));
}

void NamedOutputs::set(NamedOutput output) {
  if (const auto found = positions_.find(output.name); found != positions_.end()) {
    outputs_[found->second] = std::move(output);
  } else {
    append(std::move(output));
  }
}

ModelResult ModelResult::of(std::vector<Prediction> predictions) {
  Prediction main = predictions.front();
  return {.predictions = std::move(predictions), .main = std::move(main)};
}

const Prediction* ModelResult::find(std::string_view target_name) const {
  const auto found = std::ranges::find(predictions, target_name,
                                       [](const Prediction& prediction) { return prediction.target.name; });
  return found == predictions.end() ? nullptr : &*found;
}

}  // namespace pmmlc::compiler
