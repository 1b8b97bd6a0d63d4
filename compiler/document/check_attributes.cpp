#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "compiler/document/check_parts.h"
#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"

namespace pmmlc::compiler {
namespace {

constexpr std::string_view kSchemaInstance = "http://www.w3.org/2001/XMLSchema-instance";

std::string_view description_of(ValueType type) {
  switch (type) {
    case ValueType::Decimal: return "a number with no exponent";
    case ValueType::Integer: return "a whole number";
    case ValueType::Count: return "a whole number that is not negative";
    case ValueType::Positive: return "a whole number above 0";
    default: return "a number";
  }
}

bool is_value(const AttributeRule& rule, std::string_view value) {
  if (rule.type == ValueType::Choice) return rule.choice(value) != nullptr;
  if (rule.type != ValueType::Boolean) return is_numeral(value, rule.type);
  value = runtime::trim(value);
  return value == "true" || value == "false" || value == "1" || value == "0";
}

std::string_view namespace_of(pugi::xml_node node, const std::string& declaration) {
  while (!node.empty() && !node.attribute(declaration.c_str())) node = node.parent();
  return node.attribute(declaration.c_str()).value();
}

std::size_t count_at(Element parent, std::string_view path) {
  const std::string_view name = runtime::take_until(path, '/');
  const std::span members =
      Grammar::lenient().element(name) != nullptr ? std::span(&name, 1) : Grammar::lenient().group(name);
  std::size_t count = 0;
  for (const pugi::xml_node node : parent.node().children()) {
    if (const Element child(&parent.document(), node); child.is_any(members))
      count += path.empty() ? 1 : count_at(child, path);
  }
  return count;
}

class AttributeChecker {
 public:
  explicit AttributeChecker(const CheckedElement& checked)
      : checked_(checked),
        element_(checked.element),
        rule_(*checked.rule),
        thorough_(element_.document().findings().is_thorough()) {}

  void check() {
    bool has_strangers = false;
    for (pugi::xml_attribute written = element_.node().first_attribute();
         written.internal_object() != nullptr; written = written.next_attribute()) {
      const AttributeRule* attribute = rule_.attribute(written.name());
      has_strangers |= attribute == nullptr;
      if (attribute == nullptr) continue;
      see(*attribute);
      if (attribute->type != ValueType::Text) check_value(*attribute, written.value());
    }
    for (const pugi::xml_attribute written :
         (has_strangers ? element_.node() : pugi::xml_node()).attributes()) {
      if (rule_.attribute(written.name()) == nullptr) check_stranger(written.name(), written.value());
    }
    if ((rule_.required & ~seen_) != 0) report_missing();
  }

 private:
  void see(const AttributeRule& attribute) {
    seen_ |= std::uint64_t{1} << (&attribute - rule_.attributes.data());
  }
  bool matters(const AttributeRule& attribute) const {
    return !checked_.only_describes && !attribute.only_describes;
  }

  /// Numbers are left to lowering, which knows whether it needs them.
  void check_value(const AttributeRule& attribute, std::string_view value) const {
    const bool is_number = attribute.type >= ValueType::Number;
    if (attribute.type == ValueType::Text || (is_number && !thorough_)) return;
    if (is_value(attribute, value)) {
      if (is_number) check_number(attribute, value);
    } else if (is_number) {
      element_.warn("not-a-number", not_a_number(attribute.name, description_of(attribute.type), value),
                    value);
    } else {
      explain_choice(attribute, value);
    }
  }

  void check_number(const AttributeRule& attribute, std::string_view value) const {
    if (attribute.is_probability &&
        (!value.starts_with("0.") || value.find_first_of("eE") != std::string_view::npos)) {
      if (const double number = runtime::parse_double(value).value_or(0);
          std::isnan(number) || number < 0 || number > 1)
        element_.warn("out-of-range", fmt::format("{} must lie between 0 and 1", attribute.name), value);
    }
    if (attribute.counted.empty() || element_.has_written_child("TableLocator")) return;
    if (const auto count = static_cast<std::int64_t>(count_at(element_, attribute.counted));
        runtime::parse_integer(value) != count)
      element_.warn("wrong-count", fmt::format("{} is {}, but there are {}", attribute.name, value, count),
                    value);
  }

  void explain_choice(const AttributeRule& attribute, std::string_view value) const {
    const std::string_view bare = without_vendor_prefix(runtime::trim(value));
    const Word* elsewhere = checked_.lenient_rule().attribute(attribute.name)->choice(bare);
    const std::string written = fmt::format("{}=\"{}\"", attribute.name, value);
    if (elsewhere != nullptr && value == runtime::trim(value)) {
      checked_.report_foreign(written, elsewhere->versions, bare != value, value);
      return;
    }
    const bool is_boolean = attribute.type == ValueType::Boolean || attribute.choice("true") != nullptr;
    const bool is_clear = elsewhere != nullptr || (is_boolean && runtime::parse_boolean(value));
    if (!is_clear && matters(attribute)) element_.document().mark_broken(value.data());
    if (!is_clear && value.starts_with("x-")) {
      checked_.report_foreign(written, {.last = 0}, true, value);
      if (matters(attribute)) element_.report("unsupported", true, written + " is not supported", value);
      return;
    }
    std::vector<std::string> choices;
    for (const Word& choice : attribute.choices) choices.emplace_back(choice.text);
    if (choices.empty()) choices = {"true", "false"};
    const std::string hint = suggestion(value, choices);
    element_.report("unknown-value", !is_clear && matters(attribute),
                    fmt::format("'{}' is not a value of {}{}", value, attribute.name,
                                hint.empty() ? fmt::format("; it takes {}", fmt::join(choices, ", ")) : hint),
                    value);
  }

  void check_prefixed(std::string_view name, std::string_view value) const {
    const std::string_view own_name = element_.node().name();
    const std::size_t colon = own_name.find(':');
    const auto declaration_for = [](std::string_view named, std::size_t end) {
      return end == std::string_view::npos ? std::string("xmlns")
                                           : fmt::format("xmlns:{}", named.substr(0, end));
    };
    if (name.starts_with("xmlns")) {
      const pugi::xml_node root = element_.document().root().node();
      const std::string_view root_name = root.name();
      if (name == declaration_for(own_name, colon) &&
          value != namespace_of(root, declaration_for(root_name, root_name.find(':'))))
        element_.warn("namespace", fmt::format("{} is not in the namespace of the document", element_.name()),
                      value);
    } else if (!(name.ends_with(":schemaLocation") || name.ends_with(":noNamespaceSchemaLocation")) ||
               namespace_of(element_.node(), declaration_for(name, name.find(':'))) != kSchemaInstance) {
      checked_.report_foreign(std::string(name), {.last = 0}, false, name);
    }
  }

  /// Every read of an attribute searches them all.
  void limit_attributes() const {
    constexpr std::ptrdiff_t kMaxAttributes = 1000;
    if (std::distance(element_.node().attributes_begin(), element_.node().attributes_end()) > kMaxAttributes)
      element_.fail("limit", fmt::format("{} has more attributes than the limit of {}", element_.name(),
                                         kMaxAttributes));
  }

  void check_stranger(std::string_view name, std::string_view value) {
    if (!std::exchange(has_strangers_, true)) limit_attributes();
    if (name == "xmlns" || name.find(':') != std::string_view::npos) {
      if (thorough_) check_prefixed(name, value);
      return;
    }
    const std::string_view bare = without_vendor_prefix(name);
    const AttributeRule* elsewhere = checked_.lenient_rule().attribute(bare);
    if (elsewhere == nullptr) {
      report_unknown(name);
      return;
    }
    if (const AttributeRule* own = rule_.attribute(bare)) see(*own);
    if (thorough_)
      checked_.report_foreign(fmt::format("{} on {}", name, element_.name()), elsewhere->versions,
                              bare != name, name);
    check_value(*elsewhere, value);
    if (const pugi::xml_attribute plain = element_.node().attribute(std::string(bare).c_str());
        bare != name && plain && value != plain.value())
      element_.report("conflict", matters(*elsewhere), fmt::format("{} and {} differ", name, bare), name);
  }

  /// A near miss of an attribute that is absent was probably meant to be it, which leaves the score in doubt.
  void report_unknown(std::string_view name) {
    std::vector<std::string> absent;
    for (const AttributeRule& other : checked_.lenient_rule().attributes) {
      if (!element_.has_written(other.name)) absent.emplace_back(other.name);
    }
    const std::string hint = suggestion(without_vendor_prefix(name), absent);
    const std::string meant =
        hint.empty() ? "" : runtime::nearest(without_vendor_prefix(name), absent).value_or("");
    if (const AttributeRule* own = rule_.attribute(meant)) see(*own);
    const bool is_error =
        !hint.empty() && !name.starts_with("x-") && matters(*checked_.lenient_rule().attribute(meant));
    if (is_error) element_.document().mark_broken(element_.node().internal_object());
    element_.report("unknown-attribute", is_error,
                    fmt::format("{} has no attribute {}{}{}", element_.name(), name,
                                is_error ? "" : ", so it is ignored", hint),
                    name);
  }

  void report_missing() const {
    for (std::size_t i = 0; i < rule_.attributes.size(); ++i) {
      if (((rule_.required & ~seen_) >> i & 1U) == 0) continue;
      const AttributeRule& attribute = *checked_.lenient_rule().attribute(rule_.attributes[i].name);
      const bool is_error = attribute.required && matters(attribute);
      if (is_error) element_.document().mark_broken(element_.node().internal_object());
      element_.report("missing-attribute", is_error, lacks_attribute(element_, attribute.name));
    }
  }

  const CheckedElement& checked_;
  Element element_;
  const ElementRule& rule_;
  bool thorough_;
  std::uint64_t seen_ = 0;
  bool has_strangers_ = false;
};

}  // namespace

void check_attributes(const CheckedElement& checked) { AttributeChecker(checked).check(); }

void check_text(const CheckedElement& checked, pugi::xml_node text) {
  const Element element = checked.element;
  const std::optional<ValueType> type = checked.rule->text;
  if (type == ValueType::Text) return;
  std::string_view rest = runtime::trim(text.value());
  // Not even a blank may stand in an element that can hold nothing.
  if (!type && (!rest.empty() || text.type() == pugi::node_cdata || checked.rule->content.children().empty()))
    element.warn("stray-text", fmt::format("{} can't hold text", element.name()), rest);
  for (; type && !rest.empty() && element.document().findings().is_thorough(); rest = runtime::trim(rest)) {
    const std::string_view item = rest.substr(0, rest.find_first_of(" \t\r\n"));
    if (!is_numeral(item, *type))
      element.warn("not-a-number",
                   not_a_number(fmt::format("each item of {}", element.name()), description_of(*type), item));
    rest.remove_prefix(item.size());
  }
}

}  // namespace pmmlc::compiler
