#include "compiler/document/document.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/document/locator.h"
#include "compiler/document/source.h"

namespace pmmlc::compiler {
namespace {

/// A blank that is an element's whole content is a value, as in a table cell.
constexpr unsigned kParseOptions = pugi::parse_default | pugi::parse_ws_pcdata_single;
constexpr std::size_t kLeastBytesForThread = std::size_t{1} << 18U;
constexpr std::size_t kLeastAllowanceGib = 1;
constexpr std::size_t kAllowancePerByte = 100;

std::string prefix_of(pugi::xml_node root) {
  constexpr std::string_view kDeclaration = "xmlns:";
  const std::string_view name = root.name();
  if (const std::size_t colon = name.find(':'); colon != std::string_view::npos)
    return std::string(name.substr(0, colon + 1));
  for (const pugi::xml_attribute attribute : root.attributes()) {
    const std::string_view declared = attribute.name();
    if (declared.starts_with(kDeclaration) &&
        std::string_view(attribute.value()) == root.attribute("xmlns").value())
      return std::string(declared.substr(kDeclaration.size())) + ':';
  }
  return {};
}

}  // namespace

Document::Document(std::string bytes, std::string name, bool thorough)
    : name_(std::move(name)),
      text_(decode_xml(std::move(bytes), name_)),
      xml_fault_(std::async(text_.size() < kLeastBytesForThread ? std::launch::deferred
                                                                : std::launch::async | std::launch::deferred,
                            find_xml_fault, std::string_view(text_))),
      findings_(text_, name_, thorough),
      // With its zero byte, because pugixml overwrites the last one.
      parsed_text_(memory_.array<char>(text_.size() + 1)) {
  std::copy_n(text_.c_str(), text_.size() + 1, parsed_text_);
  const pugi::xml_parse_result result =
      tree_.load_buffer_inplace(parsed_text_, text_.size() + 1, kParseOptions, pugi::encoding_utf8);
  if (result.status == pugi::status_out_of_memory) throw std::bad_alloc();
  prefix_ = prefix_of(tree_.document_element());
  if (!result || !root().is("PMML")) {
    require_well_formed();
    if (!result) fail("malformed-xml", {static_cast<std::size_t>(result.offset), result.description()});
    fail("not-pmml",
         {root().offset(), fmt::format("this is not PMML: its root element is {}", root().name())});
  }
  if (const std::size_t start = text_.find_first_not_of(" \t\r\n");
      start > 0 && text().substr(start).starts_with("<?xml "))
    findings_.add("malformed-xml", false, start, "the XML declaration must be the first thing in the file");
}

std::optional<std::size_t> Document::offset_of(std::string_view part) const {
  const auto offset =
      reinterpret_cast<std::uintptr_t>(part.data()) - reinterpret_cast<std::uintptr_t>(parsed_text_);
  return offset < text_.size() ? std::optional(offset) : std::nullopt;
}

std::size_t Document::memory_allowance() const {
  return (kLeastAllowanceGib << 30U) + kAllowancePerByte * text_.size();
}

void Document::fail_allowance(Element where) {
  where.fail("limit", fmt::format("{} expands past the limit of {} GiB plus {} times the document's size",
                                  where.name(), kLeastAllowanceGib, kAllowancePerByte));
}

void Document::fail(std::string code, const XmlFault& fault) const {
  throw Error(
      Error::Kind::Invalid,
      Locator(text_, name_).locate(fault.offset, {.code = std::move(code), .message = fault.message}));
}

void Document::require_well_formed() {
  if (!xml_fault_.valid()) return;
  if (const std::optional<XmlFault> fault = xml_fault_.get()) fail("malformed-xml", *fault);
}

void Document::require_sound() {
  require_well_formed();
  if (!findings_.has_errors() && !findings_.has_unsupported()) return;
  std::vector<Diagnostic> errors = findings_.diagnostics();
  std::erase_if(errors, [](const Diagnostic& one) { return one.severity != Diagnostic::Severity::Error; });
  throw Error(findings_.has_errors() ? Error::Kind::Invalid : Error::Kind::Unsupported, std::move(errors));
}

}  // namespace pmmlc::compiler
