#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/document/element.h"
#include "compiler/document/temporarily.h"
#include "compiler/ir/builder.h"
#include "compiler/lower/labels.h"
#include "compiler/lower/parts.h"
#include "pmmlc/model.h"
#include "runtime/kernels/dictionary.h"
#include "runtime/kernels/term_counter.h"

namespace pmmlc::compiler {

/// Lowering recurses over expressions, fields, predicates and segments, so their combined depth is limited.
inline constexpr std::size_t kMaxNesting = 1000;
/// Functions are expanded at each call, so a small document could ask for a vast program.
inline constexpr std::size_t kMaxFunctionCalls = 1'000'000;
inline constexpr std::size_t kMaxExpandedBytes = std::size_t{1} << 30U;

struct Domain;

using NamedElements = std::unordered_map<std::string_view, Element>;

/// The state of lowering one document.
class Context {
 public:
  explicit Context(Element root);
  /// For a program that knows only some DataFields, and no transformations.
  Context(Element root, NamedElements fields);

  /// A constant that stands for a reason to refuse a row. Earlier sites have smaller numbers.
  Expr site(std::string_view field, std::string reason, std::optional<std::size_t> input = {});
  /// The site where `condition` holds, and 0 elsewhere.
  Expr error_if(Expr condition, std::string reason);
  /// Whether a text is a result that is a list.
  bool is_json_array(Expr text);

  Element pmml;
  Builder builder;
  NamedElements data_fields;
  NamedElements dictionary_fields;
  NamedElements functions;

  /// The rows that the current segment applies to. Kernels skip the others.
  Expr guard;
  /// The field being computed, for messages.
  std::string_view field_name;
  std::size_t nesting = 0;
  std::size_t function_calls = 0;
  /// The text of a DefineFunction counts once for each call.
  std::size_t expanded_bytes = 0;
  /// The DefineFunctions being expanded, since the last field began.
  std::vector<pugi::xml_node> active_functions;
  std::unordered_set<std::string_view> called_functions;
  /// The names of the TransformationDictionary's fields that have been lowered.
  std::unordered_set<std::string_view> read_dictionary_fields;
  /// What was said of each name that is not defined, since finding a hint is slow.
  std::unordered_map<std::string_view, std::pair<Code, std::string>> undefined_names;
  std::vector<ModelPart> outline;
  std::size_t model_depth = 0;

  /// By input: the rows that it refuses.
  std::map<std::size_t, Expr> refused_inputs;

  /// The inputs that hold lists. That is known only from their uses, so a document that has any is lowered
  /// again once they are found.
  std::set<std::string_view> list_names;
  struct List {
    std::size_t input = 0;
    runtime::Format item_format;
    /// The items that are not missing, once treated, as runtime::format_scalar spells them.
    Expr items;
  };
  std::map<std::string_view, List> lists;
  /// The field whose value the items of a list share, if the document names it.
  std::string_view group_field;
  /// Texts that are JSON arrays; see is_json_array().
  std::unordered_set<ValueId> json_arrays;

  /// By the value that each encodes.
  std::unordered_map<ValueId, std::shared_ptr<runtime::Dictionary>> dictionaries;
  /// How many entries have gone into tables by category code that mention few of the codes.
  std::size_t sparse_entries = 0;

  struct Ranking {
    Expr key;
    std::unordered_map<Bits, std::size_t> positions;
  };
  /// By a text and the list that orders it.
  std::map<std::pair<ValueId, std::shared_ptr<const Domain>>, Ranking> rankings;
  /// By target: see Target::listed_labels().
  std::unordered_map<std::string_view, std::optional<Labels>> listed_labels;
  /// Whether any OutputField of the document has this feature, once that has been looked for.
  std::optional<bool> wants_standard_error;

  struct TextSearch {
    std::shared_ptr<runtime::TermCounter> counter;
    Expr text;
    Expr failed;
  };
  /// By the text and the rules for splitting it, so that all terms share one pass over it.
  std::map<std::pair<ValueId, std::string>, TextSearch> text_searches;

 private:
  std::map<std::pair<std::string, std::string>, std::size_t> site_numbers_;
  /// What is_json_array() has found.
  std::unordered_map<ValueId, bool> choices_of_arrays_;
};

/// Holds one level of kMaxNesting.
class Nested {
 public:
  Nested(Context& context, Element element);
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --context_.nesting; }

 private:
  Context& context_;
};

/// Of two error sites, one that is not 0, if there is one.
Expr either_error(Expr a, Expr b);
/// `error` where `condition` holds, and 0 elsewhere.
Expr error_where(Expr condition, Expr error);

/// Indexes children by an attribute. A name that is used twice is reported as an error, and means the first.
NamedElements index_by_name(Element parent, std::string_view child_name, std::string_view attribute = "name");

/// What an attribute of `where` refers to. `kind` names the elements in the message if there is none.
Element referent(const NamedElements& index, Element where, std::string_view attribute,
                 std::string_view kind);

}  // namespace pmmlc::compiler
