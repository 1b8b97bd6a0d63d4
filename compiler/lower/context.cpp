#include "compiler/lower/context.h"

#include <utility>

#include <fmt/format.h>

#include "compiler/document/document.h"
#include "compiler/lower/deep_stack.h"

namespace pmmlc::compiler {
namespace {

/// A level takes a few kilobytes.
constexpr std::size_t kMostNestingOnAnyStack = 24;

}  // namespace

NamedElements index_by_name(Element parent, std::string_view child_name, std::string_view attribute) {
  NamedElements index;
  lower_each(parent.children(child_name), [&](Element child) {
    if (const std::string_view name = child.text(attribute); !index.emplace(name, child).second) {
      child.report("duplicate-name", true,
                   fmt::format("another {} has the {} '{}'", child_name, attribute, name), name);
    }
  });
  return index;
}

Element referent(const NamedElements& index, Element where, std::string_view attribute,
                 std::string_view kind) {
  const std::string_view name = where.text(attribute);
  const auto found = index.find(name);
  if (found == index.end()) where.fail("undefined-id", fmt::format("there is no {} '{}'", kind, name), name);
  return found->second;
}

Context::Context(Element root) : Context(root, index_by_name(root.child("DataDictionary"), "DataField")) {
  dictionary_fields = index_by_name(pmml.child("TransformationDictionary"), "DerivedField");
  functions = index_by_name(pmml.child("TransformationDictionary"), "DefineFunction");
}

Context::Context(Element root, NamedElements fields)
    : pmml(root), data_fields(std::move(fields)), guard(builder.boolean(true)) {
  builder.allow(root.document().memory_allowance());
}

Expr Context::site(std::string_view field, std::string reason, std::optional<std::size_t> input) {
  auto& sites = builder.program().sites;
  const auto [known, is_new] = site_numbers_.try_emplace({std::string(field), reason}, sites.size() + 1);
  if (is_new) sites.push_back({std::string(field), std::move(reason), input});
  return builder.code(known->second);
}

Expr Context::error_if(Expr condition, std::string reason) {
  return condition.is_zero() ? builder.code(0) : error_where(condition, site(field_name, std::move(reason)));
}

bool Context::is_json_array(Expr text) {
  const runtime::Program& program = builder.program();
  // Nothing for a choice that is still to be looked into.
  const auto known = [&](ValueId id) -> std::optional<bool> {
    if (json_arrays.contains(id)) return true;
    const runtime::Instruction& source = program.code[id];
    if (source.op == Op::Result)
      return program.kernels[program.code[source.args[0]].immediate]->name() == "json-array";
    if (source.op != Op::Select || source.type != Type::Text) return false;
    const auto found = choices_of_arrays_.find(id);
    return found == choices_of_arrays_.end() ? std::nullopt : std::optional(found->second);
  };
  if (const auto answer = known(text.id)) return *answer;
  // Choices can be chained far deeper than anything is nested.
  for (std::vector<ValueId> pending = {text.id}; !pending.empty();) {
    const std::vector<ValueId>& args = program.code[pending.back()].args;
    const ValueId deciding = known(args[1]) == true ? args[2] : args[1];
    if (const auto answer = known(deciding)) {
      choices_of_arrays_[pending.back()] = *answer;
      pending.pop_back();
    } else {
      pending.push_back(deciding);
    }
  }
  return choices_of_arrays_.at(text.id);
}

Nested::Nested(Context& context, Element element) : context_(context) {
  if (context.nesting == kMaxNesting) {
    element.fail(
        "limit",
        fmt::format("expressions, fields, predicates and segments are nested past the limit of {} levels",
                    kMaxNesting));
  }
  if (context.nesting == kMostNestingOnAnyStack) require_deep_stack();
  ++context.nesting;
}

Expr either_error(Expr a, Expr b) {
  if (a.is_zero()) return b;
  return b.is_zero() ? a : max(a, b);
}

Expr error_where(Expr condition, Expr error) { return select(condition, error, 0); }

}  // namespace pmmlc::compiler
