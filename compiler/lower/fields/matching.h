// Comparing a value with constants from the document. None of these looks at whether the value is missing.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "compiler/lower/fields/field_value.h"

namespace pmmlc::compiler {

/// `text` in the value's type. Nothing for a number that the type can't hold, such as 2.5 for an integer,
/// which equals no value; other text that does not read is an error at `where`.
std::optional<Bits> comparand(const FieldValue& value, std::string_view text, Element where);

/// The same for a value that the field is tested for, with a warning if it can't have that value.
std::optional<Bits> category(const FieldValue& value, std::string_view text, Element where);

/// The category code of `data`, and the code that it has where it equals `literal`.
Expr category_code(Context& context, Expr data);
std::int32_t category_code(Context& context, Expr data, Bits literal);

Expr is_in(Context& context, Expr data, std::span<const Bits> literals);
/// The position of the first literal that `data` equals, or the number of literals.
Expr position_in(Context& context, Expr data, std::span<const std::optional<Bits>> literals);

/// Whether the value is ordered by the list of an ordinal field's values.
bool is_ranked(const FieldValue& value);
/// A number that orders values: the position in that list for text that is ranked, or else the value itself.
Expr ordering_key(Context& context, const FieldValue& value);
/// The ordering_key() that ranked text has where it is `text`; nothing if that is not listed.
std::optional<std::size_t> rank_of(Context& context, const FieldValue& value, std::string_view text);
/// -1, 0 or 1, by code point.
Expr compare_texts(Expr a, Expr b);

/// Whether a real lies in an Interval. The margins are read as `margin_type`.
Expr in_interval(Expr number, Element interval, Type margin_type);

}  // namespace pmmlc::compiler
