#include "src/validate/probe.h"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "compiler/lower/context.h"

namespace pmmlc {
namespace {

using compiler::Element;

/// There is a row for each input, so the work grows with their square.
constexpr std::size_t kMostInputs = 2000;
constexpr std::size_t kMostResults = 10'000'000;

Cell usual_value(const Field& input, Element data_field) {
  if (!input.categories.empty()) return std::string_view(input.categories[0]);
  switch (input.type) {
    case DataType::String: return input.known_texts.empty() ? "text" : std::string_view(input.known_texts[0]);
    case DataType::Date: return std::string_view("2020-01-01");
    case DataType::Time: return std::string_view("12:00:00");
    case DataType::DateTime: return std::string_view("2020-01-01T12:00:00");
    default: break;
  }
  const auto left = data_field.child("Interval").find_number("leftMargin");
  const auto right = data_field.child("Interval").find_number("rightMargin");
  double number = left ? *left + 1 : right.value_or(2) - 1;
  if (left && right) number = std::midpoint(*left, *right);
  return input.type == DataType::Integer ? std::floor(number) : number;
}

}  // namespace

void probe_missing_inputs(const Model& model, Element element) {
  const std::size_t count = model.inputs().size();
  if (count > kMostInputs || count * model.outputs().size() > kMostResults) return;
  // An empty result is no fault where it comes of the other rows, or of the basket that is tried.
  if (model.is_sequential() || element.is("AssociationModel")) return;
  const auto data_fields = compiler::index_by_name(element.parent().child("DataDictionary"), "DataField");
  const auto mining_fields = compiler::index_by_name(element.child("MiningSchema"), "MiningField");
  // Row 0 is whole, and row 1 + i lacks input i.
  std::vector<std::uint8_t> marks(2 * count + 1);
  marks[count] = 1;
  std::vector<Cell> values;
  std::vector<Column> columns;
  values.reserve(count);
  for (const Field& input : model.inputs()) {
    const auto data_field = data_fields.find(input.name);
    values.push_back(usual_value(input, data_field == data_fields.end() ? Element() : data_field->second));
    columns.emplace_back(&values.back(), 0).missing = &marks[count - values.size()];
  }
  Results results;
  model.score(columns, count + 1, results);

  const std::span missing = results.missing(0);
  std::span refusals = results.refusals();
  for (std::size_t i = 0; missing[0] == 0 && i < count; ++i) {
    const bool is_refused = !refusals.empty() && refusals[0].row == i + 1;
    if (is_refused) refusals = refusals.subspan(1);
    const auto field = mining_fields.find(model.inputs()[i].name);
    if (missing[i + 1] == 0 || model.inputs()[i].role == Field::Role::Horizon ||
        field == mining_fields.end() || field->second.choice("missingValueTreatment") == "returnInvalid")
      continue;
    field->second.warn("no-prediction",
                       fmt::format("a row {} if '{}' is missing",
                                   is_refused ? "is refused" : "gets no prediction", field->first),
                       field->first);
  }
}

}  // namespace pmmlc
