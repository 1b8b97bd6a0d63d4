#include "compiler/lower/expressions/apply.h"

#include <algorithm>
#include <map>

#include "compiler/document/document.h"
#include "compiler/document/grammar.h"
#include "compiler/lower/expressions/builtins.h"

namespace pmmlc::compiler {
namespace {

const std::map<std::string_view, Builtin>& builtins() {
  static const auto kBuiltins = [] {
    std::map<std::string_view, Builtin> all;
    for (const auto& family : {arithmetic_builtins(), logic_builtins(), text_builtins()}) {
      for (const Builtin& builtin : family) all.emplace(builtin.name, builtin);
    }
    return all;
  }();
  return kBuiltins;
}

const Builtin& find_builtin(const Context& context, Element apply) {
  const std::string_view name = apply.text("function");
  if (const auto found = builtins().find(without_vendor_prefix(name)); found != builtins().end())
    return found->second;
  // A vendor's function, or the name of a Java class.
  if (name.starts_with("x-") || name.find('.') != std::string_view::npos)
    apply.unsupported(fmt::format("the function '{}'", name), name);
  std::vector<std::string> known;
  if (apply.affords_hint(builtins().size() + context.functions.size())) {
    for (const auto& [other, builtin] : builtins()) known.emplace_back(other);
    for (const auto& [other, definition] : context.functions) known.emplace_back(other);
  }
  apply.fail(
      "unknown-function",
      fmt::format("there is no function named '{}'{}", name,
                  name == "log" || name == "log1p" ? fmt::format("; did you mean 'ln{}'?", name.substr(3))
                                                   : suggestion(name, known)),
      name);
}

void check_arity(Element apply, std::size_t count, std::size_t fewest, std::size_t most) {
  if (count >= fewest && count <= most) return;
  std::string expected = fmt::format(fmt::runtime(most == kAnyCount ? "at least {}" : "{}"), fewest);
  if (most != fewest && most != kAnyCount) expected += fmt::format(" or {}", most);
  apply.fail("wrong-arity", fmt::format("the number of arguments to {} must be {}, not {}",
                                        apply.text("function"), expected, count));
}

void check_version(Element apply, std::string_view name) {
  const std::string_view written = apply.text("function");
  const Versions versions = Grammar::lenient().versions_of_function(name);
  const int version = apply.document().version;
  if (written == name && versions.has(version)) return;
  apply.warn("function-version",
             fmt::format("PMML {} has no function '{}'{}", version_name(version), written,
                         versions.is_vendors_only()
                             ? ""
                             : fmt::format("; '{}' is standard from {}", name, version_name(versions.first))),
             written);
}

FieldValue call_builtin(Application& call, const Builtin& builtin) {
  FieldValue result = builtin.lower(call);
  for (const FieldValue& arg : call.args) {
    if (builtin.arguments == Builtin::Arguments::Strict) result.missing = result.missing | arg.missing;
    if (builtin.arguments != Builtin::Arguments::Lazy) result.error = either_error(result.error, arg.error);
  }
  return result;
}

/// Up to the next node of the document.
std::size_t source_bytes(Element element) {
  for (pugi::xml_node node = element.node(); !node.empty(); node = node.parent()) {
    if (const pugi::xml_node next = node.next_sibling())
      return static_cast<std::size_t>(next.offset_debug()) - element.offset();
  }
  return element.document().text().size() - element.offset();
}

void count_expansion(Context& context, Element apply, Element definition) {
  context.expanded_bytes += source_bytes(definition);
  if (++context.function_calls > kMaxFunctionCalls || context.expanded_bytes > kMaxExpandedBytes) {
    apply.fail("limit", fmt::format("the functions expand past the limit of {} calls or {} MiB",
                                    kMaxFunctionCalls, kMaxExpandedBytes >> 20U));
  }
}

FieldValue expand_function(Scope& caller, Application& call, Element definition,
                           FieldValue (*lower)(Scope&, Element)) {
  const std::vector<Element> parameters = definition.children("ParameterField");
  call.context.called_functions.insert(definition.text("name"));
  count_expansion(call.context, call.apply, definition);
  std::vector<pugi::xml_node>& active = call.context.active_functions;
  if (std::ranges::find(active, definition.node()) != active.end()) {
    call.apply.unsupported(fmt::format("the recursive function '{}'", definition.text("name")));
  }
  Scope scope(caller, Scope::Kind::Function);
  scope.add_derived_fields(definition);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    scope.bind(parameters[i].text("name"), cast_as_declared(call.context, call.args[i], parameters[i]));
  std::vector<pugi::xml_node> deeper = active;
  deeper.push_back(definition.node());
  const Temporarily expanding(active, std::move(deeper));
  return cast_as_declared(call.context, lower(scope, definition.child_in("Expression")), definition);
}

/// The branch of an "if" that is not taken does not count.
Expr any_argument_missing(const Application& call) {
  Expr any = call.builder().boolean(false);
  const bool branches = call.apply.text("function") == "if" && !call.context.functions.contains("if");
  for (std::size_t i = 0; i < call.args.size(); ++i) {
    const Expr missing = call.args[i].missing;
    any = any | (!branches || i == 0 ? missing : missing & equal(call.args[0].data, i == 1 ? 1 : 0));
  }
  return any;
}

/// A replacement need not fit the function's type, as with mapMissingTo="-1" on a comparison.
FieldValue replace_result(Application& call, Expr condition, FieldValue result, std::string_view attribute) {
  const auto text = call.apply.find(attribute);
  if (text && !text->empty() && !read_literal(call.builder(), result.format, *text)) {
    result = cast(call.context, result, {runtime::parse_double(*text) ? DataType::Double : DataType::String},
                  call.apply);
  }
  return replace_where(condition, result, call.apply, attribute);
}

}  // namespace

std::optional<std::string_view> Application::constant_text(std::size_t index) {
  const auto bits = arg_as(index, DataType::String).constant();
  return bits ? std::optional(*runtime::from_bits<runtime::Text>(*bits)) : std::nullopt;
}

FieldValue lower_apply(Scope& scope, Element apply, FieldValue (*lower)(Scope&, Element)) {
  Context& context = scope.context();
  const std::string_view function = apply.text("function");
  Application call{context, apply, {}, context.builder.boolean(false)};
  const std::vector<Element> args = apply.children_in("Expression");
  const auto definition = context.functions.find(function);
  const Builtin* builtin = nullptr;
  Parts parts;
  parts.lower([&] {
    if (definition == context.functions.end()) {
      builtin = &find_builtin(context, apply);
      if (apply.is_validated()) check_version(apply, builtin->name);
      check_arity(apply, args.size(), builtin->fewest_args, builtin->most_args);
    } else {
      const std::size_t parameters = definition->second.children("ParameterField").size();
      check_arity(apply, args.size(), parameters, parameters);
    }
  });
  parts.lower_each(args, [&](Element arg) { call.args.push_back(lower(scope, arg)); });
  parts.finish();

  FieldValue result = builtin != nullptr ? call_builtin(call, *builtin)
                                         : expand_function(scope, call, definition->second, lower);
  result.untyped_text.reset();

  const Expr mapped = apply.has("mapMissingTo") ? any_argument_missing(call) : context.builder.boolean(false);
  const Expr undefined = call.undefined & !result.missing & !mapped;
  const std::string_view treatment = apply.choice("invalidValueTreatment");
  if (treatment == "asMissing" || treatment == "asValue") {
    result.missing = result.missing | undefined;
  } else if (treatment == "asIs" && runtime::is_real(result.data.type())) {
    result.invalid = result.invalid | undefined;
  } else {
    // An argument's own error comes first, as it is the cause.
    const Expr own =
        context.error_if(undefined, fmt::format("the function {} has no valid result", function));
    result.error = result.error.is_zero() ? own : select(equal(result.error, 0), own, result.error);
  }
  if (!mapped.is_zero() && definition != context.functions.end()) {
    // The function is not called there, so only its arguments can fail.
    Expr of_arguments = context.builder.code(0);
    for (const FieldValue& arg : call.args) of_arguments = either_error(of_arguments, arg.error);
    result.error = select(mapped, of_arguments, result.error);
  }
  result = replace_result(call, result.missing, result, "defaultValue");
  return replace_result(call, mapped, result, "mapMissingTo");
}

}  // namespace pmmlc::compiler
