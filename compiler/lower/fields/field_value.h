// A PMML value: its data, and the flags that say whether the data counts.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/lower/context.h"
#include "runtime/data/scalar_text.h"

namespace pmmlc::compiler {

using runtime::Format;

/// The valid values that a field lists, in order.
struct Domain {
  std::vector<Bits> values;
  bool ordinal = false;
  /// Whether a row that is scored can hold no other value.
  bool closed = false;
  /// What opened() has made of it, which any number of segments may ask for.
  mutable std::shared_ptr<const Domain> open_copy;
};

/// The same values, for a field that may hold others too.
std::shared_ptr<const Domain> opened(const std::shared_ptr<const Domain>& domain);

struct FieldValue {
  Format format;
  /// Holds anything where the value is missing or has an error, though text is always a usable handle.
  Expr data;
  Expr missing;
  /// Present, but kept by `asIs` although it is not valid. Only such a value can be NaN.
  Expr invalid;
  /// The site that refuses the row if this value reaches a result, or 0.
  Expr error;
  std::shared_ptr<const Domain> domain;
  /// For a Constant that names no type: its text, which is read anew as the type of what it is compared with.
  std::optional<std::string> untyped_text;

  /// Present and valid in every row.
  static FieldValue of(Format format, Expr data);
  static FieldValue of(Expr data) { return of(Format::of(data.type()), data); }
  static FieldValue always_missing(Builder& builder, Format format);

  /// Other data, which is missing or in error where this value is.
  FieldValue with_data(Expr other) const;
  bool is_text() const { return format.type == DataType::String; }
};

/// The element's dataType, if it has one.
std::optional<Format> declared_format(Element element);

/// Text from the document as a value of `format`; nothing if it does not read as one.
std::optional<Bits> read_literal(Builder& builder, Format format, std::string_view text);
/// The same, but text that does not read is an error at `where`, and empty text of a non-string type is
/// missing.
FieldValue literal_value(Builder& builder, Format format, std::string_view text, Element where);
/// The entry at `index`, each read as by literal_value. An absent entry is missing.
FieldValue table_value(Format format, std::span<const std::optional<std::string>> entries, Expr index,
                       Element where);

/// The listed valid values of a DataField, DerivedField or OutputField; null if there are none
/// and it has no order.
std::shared_ptr<const Domain> read_domain(Builder& builder, Format format, Element field,
                                          std::string_view optype);

/// A value that does not fit `format`, such as 2.5 for an integer, becomes an error.
FieldValue cast(Context& context, const FieldValue& value, Format format, Element where);
/// Casts to the element's dataType, if it has one, and attaches its listed values.
FieldValue cast_as_declared(Context& context, const FieldValue& value, Element field);
/// Casts to F32 or F64.
FieldValue as_real(Context& context, const FieldValue& value, Type type, Element where);

/// The narrowest format that holds both.
Format common_format(Format a, Format b);
/// Casts all the values to their common format.
void unify(Context& context, std::span<FieldValue> values, Element where);

/// Both must have the same format. The error of the side that is not taken does not count.
FieldValue select(Expr condition, const FieldValue& yes, const FieldValue& no);
/// Puts the literal in `element`'s `attribute`, if it has one, in the rows where `condition` holds.
FieldValue replace_where(Expr condition, const FieldValue& value, Element element,
                         std::string_view attribute);

}  // namespace pmmlc::compiler
