#include "compiler/document/check.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/document/check_parts.h"
#include "compiler/document/collections.h"
#include "runtime/data/scalar_text.h"

namespace pmmlc::compiler {
namespace {

constexpr std::string_view kNamespaceStart = "http://www.dmg.org/PMML-";

/// From "4.3", "4.3Ext" or "4_3".
std::optional<int> leading_version(std::string_view text) {
  const auto is_digit = [&](std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
  };
  if (!is_digit(0) || is_digit(1)) return std::nullopt;
  return (text[0] - '0') * 10 + (is_digit(2) ? text[2] - '0' : 0);
}

/// The namespace decides, as it does for a schema.
int find_version(Element root) {
  const std::string_view name = root.node().name();
  const std::size_t colon = name.find(':');
  const std::string declaration =
      colon == std::string_view::npos ? "xmlns" : fmt::format("xmlns:{}", name.substr(0, colon));
  const std::string_view space = root.node().attribute(declaration.c_str()).value();
  const std::string_view written = runtime::trim(root.find("version").value_or(""));
  const auto stated = leading_version(written);
  const std::size_t dash = space.find("/PMML-");
  const auto of_space =
      dash == std::string_view::npos ? std::nullopt : leading_version(space.substr(dash + 6));
  const auto is_known = [](std::optional<int> version) { return version >= 30 && version < 50; };
  if (!is_known(of_space) && (stated ? !is_known(stated) : of_space.has_value()))
    root.unsupported(fmt::format("PMML version {}", stated ? written : version_name(*of_space)), written);

  const bool follows_space = of_space >= kVersions.front() && is_known(of_space);
  const int otherwise = is_known(of_space) ? kVersions.front() : kVersions.back();
  const int unbound = is_known(stated) ? *stated : otherwise;
  const int version = follows_space ? *of_space : unbound;
  const std::string expected = fmt::format("{}{}_{}", kNamespaceStart, version / 10, version % 10);
  if (space != expected) {
    root.warn("namespace", fmt::format("the namespace of PMML {} is {}", version_name(version), expected),
              space);
  } else if (root.has("version") && (stated != version || version > kVersions.back())) {
    root.warn("version-mismatch",
              fmt::format("the version is '{}', but the document is checked as PMML {}, by its namespace",
                          written, version_name(std::min(version, kVersions.back()))),
              written);
  }
  // The latest that is not after it.
  return *std::prev(std::ranges::upper_bound(kVersions, std::max(version, kVersions.front())));
}

/// Appends the children that need checking in turn.
void check_children(const CheckedElement& checked, std::vector<CheckedElement>& pending) {
  Document& document = checked.element.document();
  const ContentModel& content = checked.rule->content;
  ContentModel::Places at = ContentModel::kStart;
  for (pugi::xml_node node = checked.element.node().first_child(); node.internal_object() != nullptr;
       node = node.next_sibling()) {
    const Element child(&document, node);
    if (!child) {
      check_text(checked, node);
      continue;
    }
    const ContentModel::Child* known = content.find(child.name());
    at = known == nullptr ? 0 : content.step(at, *known);
    if (known == nullptr) known = checked.lenient_rule().content.find(child.name());
    if (known == nullptr || known->rule == nullptr) continue;
    const bool only_describes = checked.only_describes || known->rule->only_describes;
    if (!only_describes || document.findings().is_thorough())
      pending.push_back({child, known->rule, only_describes});
  }
  if (!content.may_end(at)) explain_children(checked);
}

/// With a prefix on the root, an element without it is in another namespace, unless that is declared too.
void check_prefix(Element element, std::string_view prefix) {
  const pugi::xml_node root = element.document().root().node();
  const std::string declaration = fmt::format("xmlns:{}", prefix.substr(0, prefix.size() - 1));
  if (std::string_view(element.node().name()).starts_with(prefix) ||
      !element.node().attribute("xmlns").empty() ||
      std::string_view(root.attribute("xmlns").value()) == root.attribute(declaration.c_str()).value())
    return;
  element.warn("namespace", fmt::format("elements need the prefix {} to be PMML's", prefix));
}

void check_tree(Element top, const Grammar& grammar) {
  Document& document = top.document();
  const bool thorough = document.findings().is_thorough();
  for (std::vector<CheckedElement> pending = {{top, grammar.element(top.name()), false}}; !pending.empty();) {
    const CheckedElement checked = pending.back();
    pending.pop_back();
    if (checked.rule->is_open) continue;
    if (thorough && !document.prefix().empty()) check_prefix(checked.element, document.prefix());
    check_attributes(checked);
    const auto first_child = std::ssize(pending);
    check_children(checked, pending);
    if (checked.only_describes) check_described_sizes(checked.element);
    // So that memory is read in order.
    std::reverse(pending.begin() + first_child, pending.end());
  }
}

}  // namespace

void CheckedElement::report_foreign(const std::string& thing, Versions versions, bool has_vendor_prefix,
                                    std::string_view culprit) const {
  const int version = element.document().version;
  if (versions.is_vendors_only()) {
    element.warn("vendor-extension", fmt::format("{} is a vendor's extension", thing), culprit);
  } else if (has_vendor_prefix) {
    element.warn("vendor-extension",
                 fmt::format("{} is a vendor's spelling; PMML {} has it without the \"x-\"", thing,
                             version_name(std::clamp(version, versions.first, versions.last))),
                 culprit);
  } else {
    std::string when;
    if (version < versions.first) when = "; it came in " + version_name(versions.first);
    if (version > versions.last) when = "; it was dropped after " + version_name(versions.last);
    element.warn("not-in-version", fmt::format("PMML {} has no {}{}", version_name(version), thing, when),
                 culprit);
  }
}

void check_document(Document& document) {
  document.version = find_version(document.root());
  check_tree(document.root(), Grammar::of(document.version));
}

void check_leniently(Element top) { check_tree(top, Grammar::lenient()); }

}  // namespace pmmlc::compiler
