#include "compiler/lower/fields/field_value.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "runtime/kernels/conversions.h"

namespace pmmlc::compiler {
namespace {

struct Literal {
  Bits bits = 0;
  bool missing = false;
  bool invalid = false;
};

Literal require_literal(Builder& builder, Format format, std::optional<std::string_view> text,
                        Element where) {
  // R writes its missing value as NA.
  if (!text || (format.type != DataType::String && (runtime::trim(*text).empty() || *text == "NA"))) {
    return {.bits = builder.blank(format.storage()).instruction().immediate, .missing = true};
  }
  if (const auto bits = read_literal(builder, format, *text)) return {*bits};
  if (runtime::is_real(format.storage()) && runtime::parse_double(*text)) {
    return {.bits = Builder::number_bits(format.storage(), std::nan("")), .invalid = true};
  }
  where.fail("bad-value", fmt::format("'{}' is not a value of type {}", *text, to_string(format.type)),
             *text);
}

/// `failed` is set in the rows where the value does not fit.
Expr convert_data(const FieldValue& value, Format to, Expr& failed, Element where) {
  Builder& builder = *value.data.builder;
  const Format from = value.format;
  if (to.type == DataType::String)
    return builder.call(runtime::to_text_kernel(from), {&value.data, 1}).result();
  if (from.type == DataType::String) {
    const Call parsed = builder.call(runtime::parse_kernel(to), {&value.data, 1});
    failed = parsed.result(1);
    return parsed.result(0);
  }
  if (from.is_temporal() && to.is_temporal() &&
      (from.type == to.type ||
       (from.type != DataType::Time && (to.type != DataType::Time || from.type == DataType::DateTime)))) {
    return builder.call(runtime::temporal_kernel(from, to), {&value.data, 1}).result();
  }
  if (Format{from.public_type()}.is_temporal() || Format{to.public_type()}.is_temporal()) {
    where.fail("type-mismatch",
               fmt::format("a {} can't be used as a {}", to_string(from.type), to_string(to.type)));
  }
  if (to.type == DataType::Boolean) {
    failed = !(equal(value.data, 0) | equal(value.data, 1));
    return equal(value.data, 1);
  }
  const Expr converted = convert(value.data, to.storage());
  if (to.storage() == Type::I64 && runtime::is_real(from.storage()))
    failed = !equal(convert(converted, from.storage()), value.data);
  return converted;
}

}  // namespace

std::shared_ptr<const Domain> opened(const std::shared_ptr<const Domain>& domain) {
  if (!domain->closed) return domain;
  if (!domain->open_copy)
    domain->open_copy = std::make_shared<const Domain>(Domain{domain->values, domain->ordinal, false});
  return domain->open_copy;
}

FieldValue FieldValue::of(Format format, Expr data) {
  Builder& builder = *data.builder;
  return {format, data, builder.boolean(false), builder.boolean(false), builder.code(0)};
}

FieldValue FieldValue::always_missing(Builder& builder, Format format) {
  FieldValue value = of(format, builder.blank(format.storage()));
  value.missing = builder.boolean(true);
  return value;
}

FieldValue FieldValue::with_data(Expr other) const {
  FieldValue value = of(other);
  value.missing = missing;
  value.error = error;
  return value;
}

std::optional<Format> declared_format(Element element) {
  if (!element.has("dataType")) return std::nullopt;
  const std::string_view name = element.choice("dataType");
  if (name == "timeSeconds") return Format{DataType::Time, 0};
  if (const std::size_t bracket = name.find('['); bracket != std::string_view::npos) {
    const auto year = runtime::parse_integer(name.substr(bracket + 1, name.size() - bracket - 2));
    return Format{name.starts_with("dateDays") ? DataType::Date : DataType::DateTime,
                  static_cast<int>(year.value_or(0))};
  }
  auto type = DataType::String;
  while (to_string(type) != name) type = static_cast<DataType>(static_cast<int>(type) + 1);
  return Format{type};
}

std::optional<Bits> read_literal(Builder& builder, Format format, std::string_view text) {
  return format.type == DataType::String ? builder.text_bits(text) : runtime::parse_scalar(format, text);
}

FieldValue literal_value(Builder& builder, Format format, std::string_view text, Element where) {
  const Literal literal = require_literal(builder, format, text, where);
  return {format, builder.constant(format.storage(), literal.bits), builder.boolean(literal.missing),
          builder.boolean(literal.invalid), builder.code(0)};
}

FieldValue table_value(Format format, std::span<const std::optional<std::string>> entries, Expr index,
                       Element where) {
  Builder& builder = *index.builder;
  runtime::Table data{format.storage()};
  runtime::Table missing{Type::Bool};
  runtime::Table invalid{Type::Bool};
  for (const auto& entry : entries) {
    const Literal literal = require_literal(builder, format, entry, where);
    data.entries.push_back(literal.bits);
    missing.entries.push_back(literal.missing ? 1 : 0);
    invalid.entries.push_back(literal.invalid ? 1 : 0);
  }
  return {format, builder.lookup(data, index), builder.lookup(missing, index), builder.lookup(invalid, index),
          builder.code(0)};
}

std::shared_ptr<const Domain> read_domain(Builder& builder, Format format, Element field,
                                          std::string_view optype) {
  const bool ordinal = optype == "ordinal" || (optype == "continuous" && format.type == DataType::String);
  Domain domain{.ordinal = ordinal};
  for (const Element value : field.children("Value")) {
    if (value.choice("property") != "valid") continue;
    if (const auto bits = read_literal(builder, format, value.text("value"))) {
      domain.values.push_back(*bits);
    } else {
      value.warn("bad-value",
                 fmt::format("'{}' is not a value of type {}, so it is ignored", value.text("value"),
                             to_string(format.type)),
                 value.text("value"));
    }
  }
  return domain.values.empty() && !ordinal ? nullptr : std::make_shared<const Domain>(std::move(domain));
}

FieldValue cast(Context& context, const FieldValue& value, Format format, Element where) {
  if (value.format == format) return value;
  if (value.missing.is_true()) {
    FieldValue nothing = FieldValue::always_missing(context.builder, format);
    nothing.error = value.error;
    return nothing;
  }
  if (value.untyped_text && read_literal(context.builder, format, *value.untyped_text)) {
    return literal_value(context.builder, format, *value.untyped_text, where);
  }
  Expr failed = context.builder.boolean(false);
  FieldValue result = value.with_data(convert_data(value, format, failed, where));
  result.format = format;
  result.invalid = value.invalid;
  result.error = either_error(
      value.error, context.error_if(failed & !value.missing, fmt::format("a value does not convert to {}",
                                                                         to_string(format.public_type()))));
  return result;
}

FieldValue cast_as_declared(Context& context, const FieldValue& value, Element field) {
  FieldValue result = cast(context, value, declared_format(field).value_or(value.format), field);
  result.untyped_text.reset();
  auto domain =
      read_domain(context.builder, result.format, field, field.has("optype") ? field.choice("optype") : "");
  if (domain && (!domain->values.empty() || !result.domain || !result.domain->ordinal))
    result.domain = std::move(domain);
  return result;
}

FieldValue as_real(Context& context, const FieldValue& value, Type type, Element where) {
  return cast(context, value, Format::of(type), where);
}

Format common_format(Format a, Format b) {
  if (a == b) return a;
  const bool same_clock = (a.type == DataType::Time) == (b.type == DataType::Time);
  if (a.is_temporal() && b.is_temporal() && same_clock) return {std::max(a.type, b.type)};
  for (const DataType type : {DataType::Date, DataType::Time, DataType::DateTime, DataType::String,
                              DataType::Double, DataType::Float}) {
    if (a.public_type() == type || b.public_type() == type) return {type};
  }
  return {DataType::Integer};
}

void unify(Context& context, std::span<FieldValue> values, Element where) {
  std::optional<Format> common;
  for (const FieldValue& value : values) {
    // A constant that is always missing has no type of its own.
    if (!value.missing.is_true()) common = common_format(common.value_or(value.format), value.format);
  }
  const Format format = common.value_or(values[0].format);
  for (FieldValue& value : values) value = cast(context, value, format, where);
}

FieldValue select(Expr condition, const FieldValue& yes, const FieldValue& no) {
  if (condition.constant()) return condition.is_true() ? yes : no;
  FieldValue result{yes.format, select(condition, yes.data, no.data),
                    select(condition, yes.missing, no.missing), select(condition, yes.invalid, no.invalid),
                    select(condition, yes.error, no.error)};
  if (yes.missing.is_true() || no.missing.is_true()) result.data = yes.missing.is_true() ? no.data : yes.data;
  if (yes.domain == no.domain) result.domain = yes.domain;
  return result;
}

FieldValue replace_where(Expr condition, const FieldValue& value, Element element,
                         std::string_view attribute) {
  const auto text = element.find(attribute);
  if (!text) return value;
  Format format = value.format;
  // Exporters impute a mean such as 38.6 into an integer field.
  if (format.type == DataType::Integer && !runtime::parse_integer(*text) && runtime::parse_double(*text))
    format = {DataType::Double};
  const FieldValue replacement = literal_value(*condition.builder, format, *text, element);
  if (condition.is_zero()) return value;

  FieldValue kept = value;
  kept.data = format == value.format ? value.data : convert(value.data, Type::F64);
  FieldValue result = select(condition, replacement, kept);
  if (condition == value.missing && replacement.missing.is_zero()) result.missing = replacement.missing;
  result.error = value.error;
  if (value.domain && format == value.format) {
    const std::vector<Bits>& listed = value.domain->values;
    const bool is_as_closed =
        !value.domain->closed || std::ranges::find(listed, replacement.data.constant()) != listed.end();
    result.domain = is_as_closed ? value.domain : opened(value.domain);
  }
  return result;
}

}  // namespace pmmlc::compiler
