#include "compiler/lower/fields/mining_schema.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "compiler/document/document.h"
#include "compiler/lower/fields/matching.h"
#include "compiler/passes/passes.h"
#include "runtime/image/image.h"
#include "runtime/kernels/lists.h"
#include "runtime/text/unicode.h"

namespace pmmlc::compiler {
namespace {

/// Where and why a row is refused.
struct Objection {
  Expr condition;
  std::string reason;
};

struct Treated {
  FieldValue value;
  std::vector<Objection> objections;
};

bool sets_treatment(Element field) {
  return field.has("invalidValueTreatment") || field.has("missingValueReplacement") ||
         field.choice("outliers") != "asIs" || field.choice("missingValueTreatment") == "returnInvalid";
}

void treat_outliers(FieldValue& value, Element field) {
  const std::string_view treatment = field.choice("outliers");
  if (treatment == "asIs") return;
  if (value.is_text() || value.format.type == DataType::Boolean) {
    field.warn("ignored-treatment",
               fmt::format("'{}' is not a number, so its outlier treatment is ignored", field.text("name")));
    return;
  }
  if (!field.has("lowValue") && !field.has("highValue"))
    field.fail("incomplete", fmt::format("outliers=\"{}\" needs lowValue or highValue", treatment));
  if (field.has("lowValue") && field.has("highValue") && field.number("lowValue") > field.number("highValue"))
    field.fail("out-of-range", "lowValue is above highValue", field.text("lowValue"));
  const Expr valid = !value.invalid;
  value.domain = nullptr;
  for (const std::string_view bound : {"lowValue", "highValue"}) {
    if (!field.has(bound)) continue;
    const Type type = value.data.type() == Type::F32 ? Type::F32 : Type::F64;
    const Expr number = convert(value.data, type);
    const double limit = field.number(bound, type);
    const Expr outside = valid & (bound == "lowValue" ? number < limit : number > limit);
    if (treatment == "asMissingValues") {
      value.missing = value.missing | outside;
    } else {
      const Expr missing = value.missing;
      value = replace_where(outside, value, field, bound);
      value.missing = missing;
    }
  }
}

bool has_value_for_invalid(Element field) {
  const std::string_view treatment = field.choice("invalidValueTreatment");
  return treatment == "asValue" || (treatment == "asIs" && field.has("invalidValueReplacement"));
}

/// `unreadable` marks the invalid values that did not even convert to the field's type.
Treated treat(FieldValue value, Expr unreadable, std::string_view why_invalid, Element field) {
  std::vector<Objection> objections;
  if (field.choice("missingValueTreatment") == "returnInvalid")
    objections.push_back({value.missing, "is missing, which the model does not allow"});

  const Expr invalid = value.invalid;
  const Expr never = invalid.builder->boolean(false);
  const std::string_view treatment = field.choice("invalidValueTreatment");
  const bool replaces = has_value_for_invalid(field);
  if (replaces && !field.has("invalidValueReplacement"))
    field.fail("incomplete", "invalidValueTreatment=\"asValue\" needs invalidValueReplacement");
  if (!replaces && treatment != "asMissing") {
    objections.push_back(
        {unreadable, fmt::format("is not a valid {}", to_string(value.format.public_type()))});
    if (treatment == "returnInvalid" && invalid != unreadable)
      objections.push_back({invalid, std::string(why_invalid)});
  }
  if (treatment == "asMissing") value.missing = value.missing | invalid;
  if (!replaces && treatment == "asIs" && value.domain) value.domain = opened(value.domain);
  const bool keeps_invalid = treatment == "asIs" && !replaces && invalid != unreadable;
  if (!keeps_invalid) value.invalid = never;

  treat_outliers(value, field);
  if (replaces) value = replace_where(invalid, value, field, "invalidValueReplacement");
  return {replace_where(value.missing, value, field, "missingValueReplacement"), objections};
}

FieldValue treat_inherited(Context& context, const FieldValue& inherited, Element field) {
  auto [value, objections] = treat(inherited, context.builder.boolean(false), "is not valid", field);
  for (const auto& [condition, reason] : objections) {
    value.error = either_error(value.error, context.error_if(condition, "the value " + reason));
  }
  return value;
}

/// The Values of a DataField that have `property`. Those that don't read as its type go to `other_texts`.
std::vector<Bits> listed_values(Builder& builder, Element data_field, Format format,
                                std::string_view property, std::vector<std::string>* other_texts = nullptr) {
  std::vector<Bits> values;
  for (const Element value : data_field.children("Value")) {
    if (value.choice("property") != property) continue;
    if (const auto bits = read_literal(builder, format, value.text("value"))) {
      values.push_back(*bits);
    } else if (other_texts != nullptr) {
      other_texts->emplace_back(runtime::trim(value.text("value")));
    }
  }
  return values;
}

/// PMML 3 lets a field leave its type to be inferred.
Format input_format(Element data_field) {
  if (const auto declared = declared_format(data_field)) return *declared;
  if (!data_field.document().root().find("version").value_or("").starts_with('3')) {
    data_field.fail("missing-attribute", lacks_attribute(data_field, "dataType"));
  }
  return {data_field.choice("optype") == "continuous" ? DataType::Double : DataType::String};
}

/// R's naive Bayes export has such a field, which no data set holds.
bool is_placeholder(Builder& builder, const FieldValue& value, Element mining_field) {
  const auto replacement = mining_field.find("missingValueReplacement");
  return replacement && value.domain && value.domain->closed && value.domain->values.size() == 1 &&
         read_literal(builder, value.format, *replacement) == value.domain->values[0];
}

}  // namespace

bool is_target(Element mining_field) {
  const std::string_view usage = mining_field.choice("usageType");
  return usage == "target" || usage == "predicted";
}

Inputs::Inputs(Scope& root, Element schema) : context_(root.context()) {
  index_by_name(schema, "MiningField");
  for (const Element field : schema.children("MiningField")) {
    if (!Parts().lower([&] { add(root, field); })) root.bind_broken(field.text("name"));
  }
}

void Inputs::add(Scope& root, Element field) {
  const std::string_view name = field.text("name");
  const bool active = field.choice("usageType") == "active";
  if (context_.list_names.contains(name)) {
    declare_list(field);
    root.defer(name, [field, name]() -> FieldValue {
      field.unsupported(fmt::format("using '{}' both as a list and as a single value", name), name);
    });
    return;
  }
  if (context_.data_fields.contains(name)) {
    if (active) root.bind(name, declare(field, true));
    if (!active) root.defer(name, [this, field] { return declare(field, !is_target(field)); });
    return;
  }
  const bool is_derived = context_.dictionary_fields.contains(name);
  if ((is_derived || !active) && !field.is_validated()) return;
  std::vector<std::string> unlisted;
  if (!is_derived && field.affords_hint(context_.data_fields.size())) {
    for (const Element other : context_.pmml.child("DataDictionary").children("DataField")) {
      if (!root.holds(other.text("name"))) unlisted.emplace_back(other.text("name"));
    }
  }
  const std::string hint = suggestion(name, unlisted);
  field.report("undefined-field", active && !is_derived,
               fmt::format("the DataDictionary has no field named '{}'{}", name, hint), name);
  if (!active || is_derived) return;
  // The rest of the model may well spell it as the dictionary does.
  if (!hint.empty()) root.bind_broken(context_.data_fields.find(*runtime::nearest(name, unlisted))->first);
  throw Abandoned();
}

FieldValue Inputs::declare(Element mining_field, bool required) {
  Builder& builder = context_.builder;
  const std::string_view name = mining_field.text("name");
  const Element data_field = context_.data_fields.at(name);
  const std::string_view optype = (mining_field.has("optype") ? mining_field : data_field).choice("optype");
  const Format format = input_format(data_field);
  runtime::Input input{.field = {std::string(name), format.public_type()}, .format = format};
  const std::size_t index = builder.program().inputs.size();
  const std::size_t column = index * runtime::kInputParts;

  FieldValue value = FieldValue::of(format, builder.input(column + runtime::kInputData, format.storage()));
  const Expr absent = builder.input(column + runtime::kInputAbsent, Type::Bool);
  const Expr unreadable = value.is_text() ? builder.boolean(false)
                                          : builder.input(column + runtime::kInputUnreadable, Type::Bool);
  value.missing =
      absent | (is_in(context_, value.data,
                      listed_values(builder, data_field, format, "missing", &input.missing_texts)) &
                !unreadable);

  const auto intervals =
      optype == "continuous" && !value.is_text() ? data_field.children("Interval") : std::vector<Element>();
  const auto domain = read_domain(builder, format, data_field, optype);
  const bool lists_values = domain && !domain->values.empty();
  Expr allowed =
      lists_values ? is_in(context_, value.data, domain->values) : builder.boolean(intervals.empty());
  const Type real = format.type == DataType::Float ? Type::F32 : Type::F64;
  for (const Element interval : intervals)
    allowed = allowed | in_interval(convert(value.data, real), interval, real);
  const Expr listed_invalid = is_in(
      context_, value.data, listed_values(builder, data_field, format, "invalid", &input.field.known_texts));
  std::ranges::copy(input.missing_texts, std::back_inserter(input.field.known_texts));
  value.invalid = unreadable | ((listed_invalid | !allowed) & !value.missing);
  if (domain) {
    value.domain = std::make_shared<const Domain>(
        Domain{domain->values, domain->ordinal, lists_values && intervals.empty()});
    for (const Bits bits : domain->values)
      input.field.categories.push_back(runtime::format_scalar(format, bits));
  }
  input.field.replaces_invalid =
      has_value_for_invalid(mining_field) || mining_field.choice("invalidValueTreatment") == "asMissing";
  input.field.required = required && !is_placeholder(builder, value, mining_field);
  builder.program().inputs.push_back(std::move(input));

  const auto* why = intervals.empty() ? "is not one of the valid values" : "is outside the valid range";
  const auto [treated, objections] = treat(value, unreadable, why, mining_field);
  for (const auto& [condition, reason] : objections) refuse(index, condition, reason);
  compared_values_[index] = {value.data, treated.data};
  return treated;
}

/// An item is treated by the program that would treat a single value.
void Inputs::declare_list(Element mining_field) {
  const std::string_view name = mining_field.text("name");
  Context item_context(context_.pmml, {{name, context_.data_fields.at(name)}});
  Inputs item_inputs(item_context);
  const FieldValue item = item_inputs.declare(mining_field, true);
  item_inputs.finish();
  runtime::Program& item_program = item_context.builder.program();
  item_program.outputs = {{.data = item.data.id, .missing = item.missing.id}};
  item_program.refusal = item_inputs.refusal().id;

  Builder& builder = context_.builder;
  const std::size_t index = builder.program().inputs.size();
  builder.program().inputs.push_back({item_program.inputs[0].field, {DataType::String}});
  builder.program().inputs.back().field.role = Field::Role::List;
  compared_values_[index] = {};
  Expr items = builder.input(index * runtime::kInputParts + runtime::kInputData, Type::Text);
  const bool is_as_given = item.is_text() && item.data.instruction().op == Op::Input &&
                           item.missing.instruction().op == Op::Input && item_program.sites.empty();
  if (!is_as_given) {
    const runtime::Program needed = remove_dead_code(item_program);
    const Call treated =
        builder.call(runtime::map_items_kernel(runtime::save_programs({&needed}), item.format), {&items, 1});
    items = treated.result();
    for (std::size_t i = 0; i < needed.sites.size(); ++i)
      refuse(index, equal(treated.result(1), builder.code(i + 1)),
             "has an item that " + needed.sites[i].reason);
  }
  context_.lists[name] = {index, item.format, items};
}

void Inputs::refuse(std::size_t input, Expr condition, std::string reason) {
  if (condition.is_zero()) return;
  const std::string& name = context_.builder.program().inputs[input].field.name;
  refusals_.emplace_back(condition, context_.site(name, std::move(reason), input));
  Expr& refused = context_.refused_inputs.try_emplace(input, condition).first->second;
  refused = refused | condition;
}

Expr Inputs::refusal() const {
  Expr first = context_.builder.code(0);
  for (const auto& [condition, site] : std::views::reverse(refusals_)) first = select(condition, site, first);
  return first;
}

void Inputs::finish() {
  for (const auto& [index, values] : compared_values_) {
    std::vector<std::string>& texts = context_.builder.program().inputs[index].field.known_texts;
    for (const Expr data : values) {
      const auto dictionary = context_.dictionaries.find(data.id);
      if (data.type() != Type::Text || dictionary == context_.dictionaries.end()) continue;
      for (const Bits bits : dictionary->second->values())
        texts.emplace_back(*runtime::from_bits<runtime::Text>(bits));
    }
    std::ranges::sort(texts);
    texts.erase(std::ranges::unique(texts).begin(), texts.end());
  }
}

void apply_nested_schema(Scope& scope, Scope& parent, Element schema) {
  const Context& context = scope.context();
  for (const Element field : schema.children("MiningField")) {
    if (!field.node().first_attribute().next_attribute() || is_target(field) || !sets_treatment(field))
      continue;
    // At the top, Inputs has treated all but the derived fields.
    if (context.model_depth == 0 && context.data_fields.contains(field.text("name"))) continue;
    if (context.lists.contains(field.text("name")))
      field.unsupported("a segment's own treatment of a list's items", field.text("name"));
    scope.defer(field.text("name"), [&parent, field] {
      return treat_inherited(parent.context(), parent.field(field, "name"), field);
    });
  }
}

}  // namespace pmmlc::compiler
