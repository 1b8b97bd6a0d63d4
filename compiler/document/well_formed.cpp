#include "compiler/document/well_formed.h"

#include <algorithm>
#include <memory>
#include <new>

#include <expat.h>
#include <fmt/format.h>

namespace pmmlc::compiler {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{1} << 20U;
constexpr std::size_t kLargestPieceBytes = std::size_t{1} << 27U;

class Parser {
 public:
  Parser(std::string_view text, std::size_t start)
      : text_(text), start_(start), expat_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    if (!expat_) throw std::bad_alloc();
    XML_SetUserData(expat_.get(), this);
    XML_SetStartDoctypeDeclHandler(expat_.get(),
                                   [](void* self, const char*, const char*, const char*, int has_subset) {
                                     static_cast<Parser*>(self)->has_declarations_ = has_subset != 0;
                                     XML_StopParser(static_cast<Parser*>(self)->expat_.get(), XML_FALSE);
                                   });
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() = default;

  std::optional<XmlFault> find_fault() {
    const XML_Error error = parse();
    if (error == XML_ERROR_NONE) return std::nullopt;
    if (error != XML_ERROR_ABORTED) return XmlFault{offset(), explain(error)};
    if (has_declarations_ || text_.substr(0, start_).find("<!DOCTYPE") != std::string_view::npos)
      return XmlFault{offset(), "a DOCTYPE with declarations of its own is not allowed"};
    // Past a DOCTYPE, Expat would take an undefined entity to be declared in its file.
    return Parser(text_, offset() + 1).find_fault();
  }

 private:
  XML_Error parse() {
    std::size_t fed = start_;
    for (bool is_last = false; !is_last;) {
      // Expat reads an unfinished token from its start with each piece, so the pieces grow with the token.
      const std::string_view piece =
          text_.substr(fed, std::clamp(fed - offset(), kPieceBytes, kLargestPieceBytes));
      fed += piece.size();
      is_last = fed == text_.size();
      if (XML_Parse(expat_.get(), piece.data(), static_cast<int>(piece.size()), is_last ? 1 : 0) !=
          XML_STATUS_OK)
        break;
    }
    const XML_Error error = XML_GetErrorCode(expat_.get());
    if (error == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    return error;
  }

  std::size_t offset() const {
    return start_ + static_cast<std::size_t>(std::max<XML_Index>(0, XML_GetCurrentByteIndex(expat_.get())));
  }

  /// The innermost element that is open at the fault. Following the elements is slow, so this parses again.
  std::string_view open_element() const {
    Parser again(text_, start_);
    XML_SetElementHandler(
        again.expat_.get(),
        [](void* self, const char*, const char**) {
          if (auto* parser = static_cast<Parser*>(self); ++parser->depth_ == parser->wanted_depth_)
            parser->opened_at_ = parser->offset() + 1;
        },
        [](void* self, const char*) { --static_cast<Parser*>(self)->depth_; });
    again.wanted_depth_ = wanted_depth_;
    again.parse();
    if (again.depth_ == 0) return {};
    if (wanted_depth_ == 0) {
      again.wanted_depth_ = again.depth_;
      return again.open_element();
    }
    const std::string_view tag = text_.substr(again.opened_at_);
    return tag.substr(0, tag.find_first_of(" \t\r\n/>"));
  }

  std::string explain(XML_Error error) const {
    const std::string_view before = text_.substr(0, offset());
    const std::size_t last_mark = before.find_last_of("&<> \t\r\n\"'");
    switch (error) {
      case XML_ERROR_NO_ELEMENTS:
      case XML_ERROR_UNCLOSED_TOKEN:
      case XML_ERROR_UNCLOSED_CDATA_SECTION:
        if (const std::string_view open = open_element(); !open.empty())
          return fmt::format("the file ends before its elements are closed; the last one is <{}>", open);
        return "this is not XML: it has no root element";
      case XML_ERROR_TAG_MISMATCH: return fmt::format("this tag does not close <{}>", open_element());
      case XML_ERROR_DUPLICATE_ATTRIBUTE: {
        const std::string_view rest = text_.substr(before.size());
        return fmt::format("the attribute {} is given twice", rest.substr(0, rest.find_first_of("= \t\r\n")));
      }
      case XML_ERROR_JUNK_AFTER_DOC_ELEMENT: return "there is content outside the root element";
      default:
        if (before.find('<') == std::string_view::npos) return "this is not XML: it has no root element";
        if (error == XML_ERROR_UNDEFINED_ENTITY ||
            (last_mark != std::string_view::npos && before[last_mark] == '&'))
          return "'&' must start a character reference, or be written &amp;";
        if (text_.substr(before.size()).starts_with('<'))
          return "'<' can't stand here; close the tag or quote before it, or write &lt;";
        return fmt::format("malformed XML: {}", XML_ErrorString(error));
    }
  }

  std::string_view text_;
  std::size_t start_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> expat_;
  bool has_declarations_ = false;
  std::size_t depth_ = 0;
  std::size_t wanted_depth_ = 0;
  std::size_t opened_at_ = 0;
};

}  // namespace

std::optional<XmlFault> find_xml_fault(std::string_view text) {
  // Text that is pasted into a program often starts with a line break.
  return Parser(text, std::min(text.find_first_not_of(" \t\r\n"), text.size())).find_fault();
}

}  // namespace pmmlc::compiler
