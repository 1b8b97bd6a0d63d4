#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "compiler/document/codes.h"
#include "runtime/ir/types.h"

namespace pmmlc::compiler {

class Document;

/// An element of a document that has been checked, or no element. Attributes are asked for by their standard
/// names, and take their defaults from the grammar. What can't be read is reported, and throws Abandoned.
class Element {
 public:
  Element() = default;
  Element(Document* document, pugi::xml_node node);

  explicit operator bool() const { return *name_ != '\0'; }
  Document& document() const { return *document_; }
  pugi::xml_node node() const { return node_; }
  std::string_view name() const { return name_; }
  bool is(std::string_view element_name) const;
  bool is_any(std::span<const std::string_view> names) const;

  /// The attribute as written, with no default.
  std::optional<std::string_view> find(std::string_view attribute) const;
  bool has(std::string_view attribute) const { return find(attribute).has_value(); }
  /// The same even if it is broken.
  bool has_written(std::string_view attribute) const { return written(attribute) != nullptr; }
  std::string_view text(std::string_view attribute) const;
  /// An enumerated attribute, in its standard spelling.
  std::string_view choice(std::string_view attribute) const;
  bool flag(std::string_view attribute) const;
  /// For F32 the text is rounded once, straight to a float.
  double number(std::string_view attribute, runtime::Type type = runtime::Type::F64) const;
  std::optional<double> find_number(std::string_view attribute,
                                    runtime::Type type = runtime::Type::F64) const;
  std::int64_t integer(std::string_view attribute) const;

  /// The text inside, joined across comments and CDATA sections.
  std::string content() const;

  /// These find nothing under an element that is not there.
  Element first_child() const;
  Element parent() const { return {document_, node_.parent()}; }
  Element next_sibling() const { return from(node_.next_sibling()); }
  Element child(std::string_view element_name) const;
  std::vector<Element> children(std::string_view element_name) const;
  Element child_in(std::string_view group) const;
  std::vector<Element> children_in(std::string_view group) const;

  bool has_written_child(std::string_view element_name) const;

  /// Adds to the document's findings. `culprit` is a name or value from the document to point at.
  void report(Code code, bool is_error, std::string message, std::string_view culprit = {}) const;
  void warn(Code code, std::string message, std::string_view culprit = {}) const {
    report(code, false, std::move(message), culprit);
  }
  /// Reports an error, and throws Abandoned.
  [[noreturn]] void fail(Code code, std::string message, std::string_view culprit = {}) const;
  /// The same for valid PMML that we can't score. `feature` is the subject of "is not supported".
  [[noreturn]] void unsupported(std::string_view feature, std::string_view culprit = {}) const;
  /// Whether the document is being validated, so that what loading would not report is worth looking for.
  bool is_validated() const;

  /// Whether it is worth looking for a suggestion() among so many names.
  bool affords_hint(std::size_t candidates) const;
  /// The suggestion(), if it is.
  std::string hint(std::string_view name, const std::vector<std::string>& candidates) const;

  /// Of its '<', in the document's text.
  std::size_t offset() const;

 private:
  /// The first element among `node` and its later siblings.
  Element from(pugi::xml_node node) const;
  const char* written(std::string_view attribute) const;
  [[noreturn]] void fail_number(std::string_view attribute, std::string_view kind,
                                std::string_view value) const;
  double to_number(std::string_view attribute, std::string_view written, runtime::Type type) const;

  Document* document_ = nullptr;
  pugi::xml_node node_;
  /// Without the document's prefix.
  const char* name_ = "";
};

/// These two faults are met both in checking and in lowering, and equal messages are reported once.
std::string lacks_attribute(Element element, std::string_view attribute);
std::string not_a_number(std::string_view subject, std::string_view kind, std::string_view value);

/// "; did you mean 'x'?" if a candidate is close to `name`, else nothing.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace pmmlc::compiler
