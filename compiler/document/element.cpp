#include "compiler/document/element.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "compiler/document/document.h"
#include "compiler/document/grammar.h"
#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"

namespace pmmlc::compiler {

namespace {

/// With no strlen, so that most comparisons end at the first letter.
bool spells(const char* written, std::string_view name) {
  for (const char letter : name) {
    if (*written++ != letter) return false;
  }
  return *written == '\0';
}

}  // namespace

Element::Element(Document* document, pugi::xml_node node)
    : document_(document), node_(node), name_(node.name()) {
  if (const std::string_view prefix = document->prefix(); !prefix.empty() && name().starts_with(prefix))
    name_ += prefix.size();
}

bool Element::is(std::string_view element_name) const { return spells(name_, element_name); }

bool Element::is_any(std::span<const std::string_view> names) const {
  return std::ranges::any_of(names, [&](std::string_view other) { return is(other); });
}

Element Element::from(pugi::xml_node node) const {
  for (; node.internal_object() != nullptr; node = node.next_sibling()) {
    // Text has no name, and a document keeps no other kind of node.
    if (const Element element(document_, node); *element.name_ != '\0') return element;
  }
  return {};
}

const char* Element::written(std::string_view attribute) const {
  for (auto other = node_.first_attribute(); other.internal_object() != nullptr;
       other = other.next_attribute()) {
    const char* name = other.name();
    if (spells(name[0] == 'x' && name[1] == '-' ? name + 2 : name, attribute)) return other.value();
  }
  return nullptr;
}

std::optional<std::string_view> Element::find(std::string_view attribute) const {
  const char* value = written(attribute);
  if (value == nullptr) return std::nullopt;
  document_->require_intact(value);
  return value;
}

std::string_view Element::text(std::string_view attribute) const {
  if (const auto value = find(attribute)) return *value;
  // An absent element or attribute that the grammar requires has been reported.
  if (!*this) throw Abandoned();
  const AttributeRule* rule = Grammar::lenient().element(name())->attribute(attribute);
  if (rule != nullptr && rule->default_value) return *rule->default_value;
  document_->require_intact(node_.internal_object());
  const ElementRule* own = Grammar::of(document_->version).element(name());
  rule = own == nullptr ? nullptr : own->attribute(attribute);
  fail(rule != nullptr && rule->required ? Code("missing-attribute") : Code("incomplete"),
       lacks_attribute(*this, attribute));
}

std::string_view Element::choice(std::string_view attribute) const {
  return without_vendor_prefix(runtime::trim(text(attribute)));
}

bool Element::flag(std::string_view attribute) const {
  return runtime::parse_boolean(text(attribute)).value_or(false);
}

void Element::fail_number(std::string_view attribute, std::string_view kind, std::string_view value) const {
  const ValueType type = Grammar::lenient().element(name())->attribute(attribute)->type;
  const bool is_grammars = type >= ValueType::Number && !is_numeral(value, type);
  fail(is_grammars ? Code("not-a-number") : Code("bad-value"), not_a_number(attribute, kind, value), value);
}

double Element::to_number(std::string_view attribute, std::string_view written, runtime::Type type) const {
  const std::optional<double> value = type == runtime::Type::F32
                                          ? std::optional<double>(runtime::parse_float(written))
                                          : runtime::parse_double(written);
  if (!value || std::isnan(*value)) fail_number(attribute, "a number", written);
  return *value;
}

double Element::number(std::string_view attribute, runtime::Type type) const {
  return to_number(attribute, text(attribute), type);
}

std::optional<double> Element::find_number(std::string_view attribute, runtime::Type type) const {
  const auto written = find(attribute);
  return written ? std::optional(to_number(attribute, *written, type)) : std::nullopt;
}

std::int64_t Element::integer(std::string_view attribute) const {
  const auto value = runtime::parse_integer(text(attribute));
  if (!value) fail_number(attribute, "a whole number", text(attribute));
  return *value;
}

std::string Element::content() const {
  std::string joined;
  for (const pugi::xml_node piece : node_.children()) joined += piece.value();
  return joined;
}

Element Element::first_child() const {
  if (*this) document_->require_intact(node_.internal_object());
  return from(node_.first_child());
}

bool Element::has_written_child(std::string_view element_name) const {
  Element child = from(node_.first_child());
  while (child && !child.is(element_name)) child = child.next_sibling();
  return static_cast<bool>(child);
}

Element Element::child(std::string_view element_name) const {
  Element child = first_child();
  while (child && !child.is(element_name)) child = child.next_sibling();
  return child;
}

std::vector<Element> Element::children(std::string_view element_name) const {
  std::vector<Element> found;
  for (Element child = first_child(); child; child = child.next_sibling()) {
    if (child.is(element_name)) found.push_back(child);
  }
  return found;
}

Element Element::child_in(std::string_view group) const {
  const std::span members = Grammar::lenient().group(group);
  Element child = first_child();
  while (child && !child.is_any(members)) child = child.next_sibling();
  return child;
}

std::vector<Element> Element::children_in(std::string_view group) const {
  const std::span members = Grammar::lenient().group(group);
  std::vector<Element> found;
  for (Element child = first_child(); child; child = child.next_sibling()) {
    if (child.is_any(members)) found.push_back(child);
  }
  return found;
}

/// pugixml points at the name, just after the '<'.
std::size_t Element::offset() const { return static_cast<std::size_t>(node_.offset_debug()) - 1; }

void Element::report(Code code, bool is_error, std::string message, std::string_view culprit) const {
  document_->findings().add(code, is_error, document_->offset_of(culprit).value_or(offset()),
                            std::move(message));
}

void Element::fail(Code code, std::string message, std::string_view culprit) const {
  report(code, true, std::move(message), culprit);
  throw Abandoned();
}

void Element::unsupported(std::string_view feature, std::string_view culprit) const {
  fail("unsupported", fmt::format("{} is not supported", feature), culprit);
}

bool Element::is_validated() const { return document_ != nullptr && document_->findings().is_thorough(); }

bool Element::affords_hint(std::size_t candidates) const {
  return document_->findings().affords_hint(candidates);
}

std::string Element::hint(std::string_view name, const std::vector<std::string>& candidates) const {
  return affords_hint(candidates.size()) ? suggestion(name, candidates) : "";
}

std::string lacks_attribute(Element element, std::string_view attribute) {
  return fmt::format("{} needs the attribute {}", element.name(), attribute);
}

std::string not_a_number(std::string_view subject, std::string_view kind, std::string_view value) {
  std::string with_point(value);
  std::ranges::replace(with_point, ',', '.');
  const bool has_decimal_comma = with_point != value && runtime::parse_double(with_point);
  return fmt::format("{} must be {}, not '{}'{}", subject, kind, value,
                     has_decimal_comma ? fmt::format("; did you mean '{}'?", with_point) : "");
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
  const auto best = runtime::nearest(name, candidates);
  if (!best || runtime::edit_distance(runtime::lowercase(name.substr(0, 200)), runtime::lowercase(*best)) >
                   1 + name.size() / 4)
    return {};
  return fmt::format("; did you mean '{}'?", *best);
}

}  // namespace pmmlc::compiler
