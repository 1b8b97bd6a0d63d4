#include "compiler/lower/fields/matching.h"

#include <algorithm>

#include <fmt/format.h>

#include "runtime/kernels/strings.h"

namespace pmmlc::compiler {
namespace {

/// Up to this many numbers are compared directly, which is quicker than hashing and stays in the fused loop.
constexpr std::size_t kMaxDirectComparisons = 8;
/// All lookups of a value share its codes, so that it is hashed once. Many short lists among many categories
/// would then each take a long table, so past these each list gets codes of its own.
constexpr std::size_t kMostCodesPerEntry = 64;
constexpr std::size_t kMostSparseEntries = std::size_t{1} << 22U;

const std::shared_ptr<runtime::Dictionary>& dictionary_of(Context& context, Expr data) {
  auto& dictionary = context.dictionaries[data.id];
  if (!dictionary) dictionary = std::make_shared<runtime::Dictionary>(data.type());
  return dictionary;
}

/// The entry of the last literal that `data` equals, or `otherwise`.
Expr look_up(Context& context, Expr data, std::span<const std::pair<Bits, Bits>> entries, Type type,
             Bits otherwise) {
  std::shared_ptr<runtime::Dictionary> dictionary = dictionary_of(context, data);
  std::size_t last_code = 0;
  for (const auto& [literal, entry] : entries)
    last_code = std::max(last_code, static_cast<std::size_t>(dictionary->add(literal)));
  const bool is_sparse = last_code > kMostCodesPerEntry * entries.size();
  if (is_sparse) context.sparse_entries += last_code;
  if (is_sparse && context.sparse_entries > kMostSparseEntries)
    dictionary = std::make_shared<runtime::Dictionary>(data.type());
  runtime::Table table{type, {otherwise}};
  for (const auto& [literal, entry] : entries) {
    const auto code = static_cast<std::size_t>(dictionary->add(literal));
    // The last entry serves the codes that are added later.
    table.entries.resize(std::max(table.entries.size(), code + 2), otherwise);
    table.entries[code] = entry;
  }
  return context.builder.lookup(std::move(table), context.builder.call(dictionary, {&data, 1}).result());
}

const Context::Ranking& ranking_of(Context& context, const FieldValue& value) {
  const auto [known, is_new] = context.rankings.try_emplace({value.data.id, value.domain});
  if (is_new) {
    const std::vector<std::optional<Bits>> listed(value.domain->values.begin(), value.domain->values.end());
    known->second.key = position_in(context, value.data, listed);
    for (std::size_t i = 0; i < listed.size(); ++i) known->second.positions.emplace(*listed[i], i);
  }
  return known->second;
}

Expr equals(Context& context, Expr data, Bits literal) {
  if (data.type() != Type::Text) return equal(data, context.builder.constant(data.type(), literal));
  // Equal texts of the document have one handle.
  if (data.constant()) return context.builder.boolean(data.constant() == literal);
  return equal(category_code(context, data), category_code(context, data, literal));
}

}  // namespace

std::optional<Bits> comparand(const FieldValue& value, std::string_view text, Element where) {
  const auto bits = read_literal(*value.data.builder, value.format, text);
  if (bits || (!value.format.is_temporal() && runtime::parse_double(text))) return bits;
  where.fail(
      "bad-value",
      fmt::format("'{}' can't be compared with a value of type {}", text, to_string(value.format.type)),
      text);
}

std::optional<Bits> category(const FieldValue& value, std::string_view text, Element where) {
  // A longer list would be searched once for every item of every set in a forest.
  constexpr std::size_t kLongestSearched = 64;
  const auto bits = comparand(value, text, where);
  const Domain* domain = value.domain.get();
  if (domain == nullptr || !domain->closed || domain->values.size() > kLongestSearched ||
      !where.is_validated() || std::ranges::find(domain->values, bits) != domain->values.end())
    return bits;
  std::vector<std::string> valid;
  for (const Bits other : value.is_text() ? domain->values : std::span<const Bits>())
    valid.push_back(runtime::format_scalar(value.format, other));
  where.warn("unknown-category", fmt::format("the field is never '{}'{}", text, suggestion(text, valid)),
             text);
  return bits;
}

Expr category_code(Context& context, Expr data) {
  return context.builder.call(dictionary_of(context, data), {&data, 1}).result();
}

std::int32_t category_code(Context& context, Expr data, Bits literal) {
  return dictionary_of(context, data)->add(literal);
}

Expr is_in(Context& context, Expr data, std::span<const Bits> literals) {
  if (data.constant() || literals.size() <= (data.type() == Type::Text ? 1 : kMaxDirectComparisons)) {
    Expr found = context.builder.boolean(false);
    for (const Bits literal : literals) found = found | equals(context, data, literal);
    return found;
  }
  std::vector<std::pair<Bits, Bits>> entries;
  entries.reserve(literals.size());
  for (const Bits literal : literals) entries.emplace_back(literal, 1);
  return look_up(context, data, entries, Type::Bool, 0);
}

Expr position_in(Context& context, Expr data, std::span<const std::optional<Bits>> literals) {
  std::vector<std::pair<Bits, Bits>> entries;
  for (std::size_t i = literals.size(); i-- > 0;) {
    if (literals[i]) entries.emplace_back(*literals[i], i);
  }
  if (!data.constant() && (data.type() == Type::Text || literals.size() > kMaxDirectComparisons))
    return look_up(context, data, entries, Type::I32, literals.size());
  Expr position = context.builder.code(literals.size());
  for (const auto& [literal, own] : entries)
    position = select(equals(context, data, literal), context.builder.code(own), position);
  return position;
}

bool is_ranked(const FieldValue& value) {
  return value.domain && value.domain->ordinal && !value.domain->values.empty();
}

Expr compare_texts(Expr a, Expr b) {
  return a.builder->call_function(runtime::compare_kernel(), {a, b}).result();
}

Expr ordering_key(Context& context, const FieldValue& value) {
  return value.is_text() ? ranking_of(context, value).key : value.data;
}

std::optional<std::size_t> rank_of(Context& context, const FieldValue& value, std::string_view text) {
  const auto& positions = ranking_of(context, value).positions;
  const auto found = positions.find(context.builder.text_bits(text));
  return found == positions.end() ? std::nullopt : std::optional(found->second);
}

Expr in_interval(Expr number, Element interval, Type margin_type) {
  const std::string_view closure = interval.choice("closure");
  if (interval.has("leftMargin") && interval.has("rightMargin") &&
      interval.number("leftMargin") > interval.number("rightMargin"))
    interval.warn("out-of-range", "the Interval ends before it starts");
  Expr inside = number.builder->boolean(true);
  if (const auto left = interval.find_number("leftMargin", margin_type))
    inside = closure.starts_with("open") ? number > *left : number >= *left;
  if (const auto right = interval.find_number("rightMargin", margin_type)) {
    inside = inside & (closure.ends_with("Open") ? number < *right : number <= *right);
  }
  return inside;
}

}  // namespace pmmlc::compiler
