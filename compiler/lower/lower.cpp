#include "compiler/lower/lower.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "compiler/document/document.h"
#include "compiler/lower/advice/unread.h"
#include "compiler/lower/deep_stack.h"
#include "compiler/lower/expressions/expression.h"
#include "compiler/lower/fields/mining_schema.h"
#include "compiler/lower/model.h"
#include "compiler/lower/results/output.h"

#include <fmt/format.h>

namespace pmmlc::compiler {
namespace {

/// Overflow, or a division by a zero sum, leaves NaN. That must refuse the row rather than pass for a score.
Expr is_undefined(const Prediction& prediction) {
  Expr undefined = prediction.missing.builder->boolean(false);
  if (!prediction.is_classification()) undefined = is_nan(prediction.number);
  for (const Expr probability : prediction.probabilities)
    undefined = undefined | is_nan(probability - probability);
  for (const auto& [included, member] : prediction.list)
    undefined = undefined | (included & is_undefined(member));
  return undefined & !prediction.missing;
}

runtime::Output make_output(Context& context, const NamedOutput& output, Element model) {
  const FieldValue& value = output.value;
  Field field{std::string(output.name), value.format.public_type()};
  if (value.domain && value.domain->closed) {
    for (const Bits bits : value.domain->values)
      field.categories.push_back(runtime::format_scalar(value.format, bits));
  }
  if (context.is_json_array(value.data)) field.role = Field::Role::List;
  const bool leaves_as_text = runtime::result_storage(field.type) == Type::Text;
  Expr data = leaves_as_text ? cast(context, value, {DataType::String}, model).data : value.data;
  // The sign of a computed NaN depends on the order of operands, which engines are free to choose.
  if (runtime::is_real(data.type())) data = select(value.invalid & is_nan(data), std::nan(""), data);
  return {std::move(field), data.id, value.missing.id};
}

Lowered finish(Context& context, Inputs& inputs, const ModelResult& result, Element model, bool all_outputs) {
  Expr error = context.builder.code(0);
  NamedOutputs columns;
  for (const Prediction& prediction : result.predictions) {
    const Expr failure = prediction.failure.error();
    const Expr undefined = context.error_if(is_undefined(prediction), "the prediction is not a number");
    error = either_error(error, select(equal(failure, 0), undefined, failure));
    if (!prediction.has_column) continue;
    columns.append({prediction.target.name.empty() ? "_target" : prediction.target.name,
                    predicted_value(context, prediction, model)});
  }
  for (const NamedOutput& output : result.outputs) {
    // Whether a row is refused does not depend on which outputs are shown.
    error = either_error(error, output.value.error);
    if (output.is_final || all_outputs) columns.set(output);
  }

  if (columns.empty()) model.fail("incomplete", "the model has no target and no final OutputField");
  std::vector<runtime::Output> outputs;
  outputs.reserve(columns.size());
  for (const NamedOutput& column : columns) outputs.push_back(make_output(context, column, model));
  const Expr bad_input = inputs.refusal();
  const Expr refusal = error.is_zero() ? bad_input : select(equal(bad_input, 0), error, bad_input);
  inputs.finish();

  runtime::Program& program = context.builder.program();
  program.outputs = std::move(outputs);
  program.refusal = refusal.id;
  return {std::move(program), std::move(context.outline)};
}

/// Gives nothing if it finds more lists than `list_names` has, and adds them to it.
std::optional<Lowered> lower_with_lists(Element model, const Options& options,
                                        std::set<std::string_view>& list_names) {
  Context context(model.document().root());
  context.list_names = list_names;
  check_supported(model);
  Scope root(context, lower_derived_field);
  Inputs inputs(root, model.child("MiningSchema"));
  ModelResult result;
  Parts parts;
  parts.lower([&] { result = lower_model(root, model, nullptr); });
  if (std::exchange(list_names, context.list_names) != context.list_names) return std::nullopt;
  // Lists are read without the scope, which would take them for unused.
  for (const std::string_view name : list_names) root.bind_broken(name);
  if (model.is_validated()) Parts().lower([&] { check_unread(root, model); });
  parts.finish();
  return finish(context, inputs, result, model, options.all_outputs);
}

}  // namespace

bool is_scorable(Element model) { return model.flag("isScorable"); }

Element choose_model(Element pmml, std::string_view name) {
  const std::vector<Element> models = pmml.children_in("Model");
  if (models.empty()) pmml.unsupported("a document with no model");
  if (name.empty()) {
    const auto scorable = std::ranges::find_if(models, is_scorable);
    return scorable == models.end() ? models.front() : *scorable;
  }
  Element chosen;
  std::vector<std::string> names;
  for (const Element model : models) {
    const auto own = model.find("modelName");
    if (own) names.push_back(fmt::format("'{}'", *own));
    if (own != name) continue;
    if (chosen) model.fail("duplicate-name", fmt::format("another model has the name '{}'", name), *own);
    chosen = model;
  }
  if (chosen) return chosen;
  throw Error(Error::Kind::Usage, "no-model",
              fmt::format("there is no model named '{}'; {}", name,
                          names.empty() ? "none has a name"
                                        : fmt::format("the document has {}", fmt::join(names, ", "))),
              pmml.document().name());
}

std::optional<Lowered> lower(Element model, const Options& options) {
  std::optional<Lowered> lowered;
  std::set<std::string_view> list_names;
  for (std::optional<std::size_t> known; known != list_names.size();) {
    known = list_names.size();
    Parts().lower([&] {
      try {
        run_with_enough_stack([&] { lowered = lower_with_lists(model, options, list_names); });
      } catch (const Builder::TooLarge&) {
        Document::fail_allowance(model);
      }
    });
  }
  return model.document().findings().has_errors() ? std::nullopt : std::move(lowered);
}

}  // namespace pmmlc::compiler
