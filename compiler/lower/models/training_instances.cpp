// The records go through the same lowering as inputs do, in a small program that is run while the model
// loads.
#include "compiler/lower/models/training_instances.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "compiler/document/collections.h"
#include "compiler/lower/expressions/expression.h"
#include "compiler/lower/fields/mining_schema.h"
#include "compiler/passes/passes.h"
#include "runtime/exec/interpreter.h"

namespace pmmlc::compiler {
namespace {

/// Calls `use` with each row's number, and its place in the frame.
void run_over_rows(const runtime::Plan& plan, std::size_t rows, const auto& use) {
  runtime::Workspace workspace;
  runtime::Frame frame(plan, plan.block_rows, workspace);
  const auto interpreter = runtime::make_interpreter(plan, workspace.simd);
  for (std::size_t first = 0; first < rows; first += plan.block_rows) {
    const std::size_t count = std::min(plan.block_rows, rows - first);
    auto* numbers = frame.own<std::int64_t>(runtime::kInputData);
    std::iota(numbers, numbers + count, first);
    workspace.start_block();
    interpreter->run(frame, count);
    for (std::size_t i = 0; i < count; ++i) use(first + i, frame, i);
  }
}

}  // namespace

TrainingInstances::TrainingInstances(ModelSource& model)
    : model_(model), element_(model.element.child("TrainingInstances")), rows_(table_rows(element_)) {
  const Element fields = element_.child("InstanceFields");
  index_by_name(fields, "InstanceField", "field");
  std::vector<std::string_view> columns;
  for (const Element field : fields.children("InstanceField")) {
    fields_.push_back(field.text("field"));
    columns.push_back(field.find("column").value_or(fields_.back()));
  }
  if (rows_.empty()) element_.fail("incomplete", "TrainingInstances has no rows");
  model.builder().spend(rows_.size() * columns.size() * sizeof(Element));
  const TableColumns table(columns);
  for (const Element row : rows_) cells_.push_back(table.cells(row));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (std::ranges::none_of(cells_,
                             [i](const std::vector<Element>& row) { return static_cast<bool>(row[i]); }))
      fields.fail("undefined-column", fmt::format("the table has no column named {}", columns[i]),
                  columns[i]);
  }
}

std::vector<Element> TrainingInstances::cells(std::string_view name, Element where) const {
  const auto field = std::ranges::find(fields_, name);
  if (field == fields_.end())
    where.fail("undefined-field", fmt::format("there is no InstanceField for '{}'", name), name);
  std::vector<Element> column;
  for (std::size_t row = 0; row < size(); ++row) {
    if (!column.emplace_back(cells_[row][static_cast<std::size_t>(field - fields_.begin())]))
      rows_[row].fail("incomplete", fmt::format("the row has no value for '{}'", name));
  }
  return column;
}

FieldValue TrainingInstances::column_value(std::size_t column, Expr row) const {
  const FieldValue field = model_.scope.resolve(fields_[column], element_);
  std::vector<std::optional<std::string>> entries;
  entries.reserve(size());
  for (const std::vector<Element>& cells : cells_)
    entries.push_back(cells[column] ? std::optional(cells[column].content()) : std::nullopt);
  return table_value(field.format, entries, row, element_.child("InlineTable"));
}

std::vector<std::vector<Bits>> TrainingInstances::values(std::span<const std::string_view> names) const {
  Context context(model_.context().pmml);
  runtime::Program& program = context.builder.program();
  program.inputs.push_back({.format = {DataType::Integer}});
  const Expr row = convert(context.builder.input(runtime::kInputData, Type::I64), Type::I32);

  Scope inputs(context, lower_derived_field);
  std::vector<Element> owners;
  for (Element owner = model_.element; owner; owner = owner.parent()) owners.insert(owners.begin(), owner);

  Scope& table = inputs.add_model_scope();
  for (const Element field : model_.element.child("MiningSchema").children("MiningField")) {
    if (!context.data_fields.contains(field.text("name"))) continue;
    inputs.defer(field.text("name"), [this, field]() -> FieldValue {
      element_.fail("undefined-field", fmt::format("there is no InstanceField for '{}'", field.text("name")));
    });
  }
  const auto bind_columns = [&](Scope& scope, bool of_inputs) {
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (context.data_fields.contains(fields_[i]) == of_inputs)
        scope.defer(fields_[i], [this, i, row] { return column_value(i, row); });
    }
  };
  bind_columns(inputs, true);
  // So that the treatments are applied as a segment's are.
  context.model_depth = 1;
  if (!element_.flag("isTransformed"))
    apply_nested_schema(table, inputs, model_.element.child("MiningSchema"));
  for (const Element owner : owners) table.add_derived_fields(owner.child("LocalTransformations"));
  bind_columns(table, false);

  Expr error = context.builder.code(0);
  for (const std::string_view name : names) {
    FieldValue value = table.resolve(name, element_);
    if (!value.is_text()) value = as_real(context, value, Type::F64, element_);
    error = either_error(error, value.error);
    program.outputs.push_back(
        {{std::string(name), value.format.type}, value.data.id, (value.missing | value.invalid).id});
  }
  program.refusal = error.id;

  const runtime::Plan plan(remove_dead_code(program));
  std::vector<std::vector<Bits>> columns(names.size());
  run_over_rows(plan, size(), [&](std::size_t number, const runtime::Frame& frame, std::size_t at) {
    if (const auto site = frame.column<std::uint32_t>(plan.program.refusal)[at]; site != 0)
      rows_[number].fail(
          "bad-value", fmt::format("the row can't be transformed: {}", plan.program.sites[site - 1].reason));
    for (std::size_t i = 0; i < names.size(); ++i) {
      const runtime::Output& output = plan.program.outputs[i];
      if (frame.column<runtime::Bool>(output.missing)[at] != 0)
        rows_[number].fail("incomplete", fmt::format("the row has no value for '{}'", names[i]));
      columns[i].push_back(output.field.type == DataType::String
                               ? model_.builder().text_bits(*frame.column<runtime::Text>(output.data)[at])
                               : runtime::to_bits(frame.column<double>(output.data)[at]));
    }
  });
  return columns;
}

double cell_number(Element cell) {
  const std::string text = cell.content();
  const auto number = runtime::parse_double(text);
  if (!number || std::isnan(*number)) cell.fail("bad-value", not_a_number(cell.name(), "a number", text));
  return *number;
}

}  // namespace pmmlc::compiler
