#pragma once

#include <cstddef>
#include <future>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include <pugixml.hpp>

#include "compiler/document/element.h"
#include "compiler/document/findings.h"
#include "compiler/document/well_formed.h"
#include "runtime/data/arena.h"

namespace pmmlc::compiler {

/// A PMML document's tree, its text, and what has been found wrong with it.
class Document {
 public:
  /// With `thorough`, the findings are for validation rather than for loading. Throws Error.
  Document(std::string bytes, std::string name, bool thorough = false);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document() = default;

  Element root() { return {this, tree_.document_element()}; }
  const std::string& name() const { return name_; }
  /// As UTF-8.
  std::string_view text() const { return text_; }
  /// The prefix, with its colon, that the root gives to its own namespace. Usually empty.
  std::string_view prefix() const { return prefix_; }
  /// Of a name or value that the tree holds; nothing for any other text.
  std::optional<std::size_t> offset_of(std::string_view part) const;

  /// A large document is checked beside the work on it, so this must be called before any result is used.
  /// Throws Error.
  void require_well_formed();
  /// The same, and then throws the findings' errors, if there are any.
  void require_sound();

  Findings& findings() { return findings_; }

  /// The bytes that lowering a model may take. Classes times segments, say, can far outgrow the text.
  std::size_t memory_allowance() const;
  /// Reports that `where` needs more than that, and throws Abandoned.
  [[noreturn]] static void fail_allowance(Element where);

  /// Reading a broken attribute's value, or a broken element's children, throws Abandoned.
  void mark_broken(const void* value_or_node) { broken_.insert(value_or_node); }
  void require_intact(const void* value_or_node) const {
    if (!broken_.empty() && broken_.contains(value_or_node)) throw Abandoned();
  }

  /// That of the grammar, such as 44, once check_document() has found it.
  int version = 0;

 private:
  [[noreturn]] void fail(std::string code, const XmlFault& fault) const;

  std::string name_;
  std::string text_;
  std::future<std::optional<XmlFault>> xml_fault_;
  Findings findings_;
  runtime::Arena memory_;
  char* parsed_text_;
  pugi::xml_document tree_;
  std::string prefix_;
  std::unordered_set<const void*> broken_;
};

}  // namespace pmmlc::compiler
