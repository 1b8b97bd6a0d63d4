#include "src/load/verify.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "compiler/document/collections.h"
#include "compiler/document/document.h"
#include "compiler/lower/parts.h"
#include "runtime/data/cell_reader.h"

namespace pmmlc {
namespace {

using compiler::Element;

/// A column of the table, and the output that it states.
struct Expectation {
  std::size_t column;
  std::size_t output;
  Tolerance tolerance;
};

std::unordered_map<std::string_view, std::size_t> positions_of(std::span<const Field> fields) {
  std::unordered_map<std::string_view, std::size_t> positions;
  for (const Field& field : fields) positions.emplace(field.name, positions.size());
  return positions;
}

/// The standard has no spelling for a list, so brackets and quotes don't count.
std::vector<std::string> items_in(std::string list) {
  std::erase_if(list, [](char c) { return std::string_view("[]{}\"").find(c) != std::string_view::npos; });
  std::vector<std::string> items;
  for (std::string_view rest = runtime::trim(list); !rest.empty();)
    items.emplace_back(runtime::trim(runtime::take_until(rest, ',')));
  return items;
}

bool lists_agree(const std::string& expected, const std::string& actual, Tolerance tolerance) {
  return std::ranges::equal(items_in(expected), items_in(actual),
                            [&](const std::string& a, const std::string& b) {
                              const auto wanted = runtime::parse_double(a);
                              const auto got = runtime::parse_double(b);
                              return a == b || (wanted && got && tolerance.accepts(*wanted, *got));
                            });
}

/// The field whose value the rows of one basket share; empty if there is none.
std::string_view group_field(const Model& model, Element element) {
  if (std::ranges::count(model.inputs(), Field::Role::List, &Field::role) == 0) return {};
  std::string_view name;
  for (const Element part : {element, element.parent().child("TransformationDictionary")}) {
    part.node().find_node([&](pugi::xml_node node) {
      const Element inner(&element.document(), node);
      if (name.empty() && inner.is("Aggregate")) name = inner.find("groupField").value_or("");
      if (inner.is("MiningField") && inner.find("usageType") == "group") name = inner.text("name");
      return !name.empty();
    });
  }
  return name;
}

bool agrees(const std::string& expected, const Cell& actual, const Field& field, Tolerance tolerance) {
  const DataType type = field.type;
  if (field.role == Field::Role::List) return lists_agree(expected, runtime::cell_text(actual), tolerance);
  if (std::holds_alternative<std::monostate>(actual))
    return runtime::trim(expected).empty() ||
           (type != DataType::String && (expected == "NA" || expected == "NaN"));
  const std::string text = runtime::cell_text(actual);
  if (text == expected || text == runtime::trim(expected)) return true;
  if (type == DataType::Boolean) return runtime::parse_boolean(expected) == std::get<bool>(actual);
  const auto wanted = runtime::parse_double(expected);
  const auto got = type == DataType::Float ? std::get<float>(actual) : runtime::parse_double(text);
  if (!wanted || !got) return false;
  if (type == DataType::Float && runtime::parse_float(expected) == std::get<float>(actual)) return true;
  return type == DataType::String ? wanted == got : tolerance.accepts(*wanted, *got);
}

class Verifier {
 public:
  Verifier(const Model& model, Element element)
      : model_(model), scorer_(model), input_columns_(model.inputs().size()) {
    const std::string_view key = group_field(model, element);
    const auto inputs = positions_of(model.inputs());
    const auto outputs = positions_of(model.outputs());
    std::unordered_set<std::string_view> targets;
    for (const Element field : element.child("MiningSchema").children("MiningField"))
      targets.insert(field.text("name"));
    for (const Element field : element.child("Output").children("OutputField"))
      targets.erase(field.text("name"));

    for (const Element field :
         element.child("ModelVerification").child("VerificationFields").children("VerificationField")) {
      const std::string_view name = field.text("field");
      const std::size_t column = names_.size();
      names_.push_back(field.find("column").value_or(name));
      if (name == key) key_column_ = column;
      if (inputs.contains(name)) {
        input_columns_[inputs.at(name)] = column;
      } else if (outputs.contains(name)) {
        expectations_.push_back(
            {column, outputs.at(name), {field.number("precision"), field.number("zeroThreshold")}});
      } else if (!targets.contains(name) && name != key) {
        field.warn("undefined-field", fmt::format("the model has no input or result named '{}'", name), name);
      }
    }
    // Beside OutputFields, a target's column holds the values that the model was trained on.
    const auto is_target = [&](const Expectation& one) {
      return targets.contains(model.outputs()[one.output].name);
    };
    if (!std::ranges::all_of(expectations_, is_target)) std::erase_if(expectations_, is_target);
  }

  void check(const std::vector<Element>& elements) {
    // A row may leave out any number of cells.
    if (elements.size() * names_.size() * (sizeof(Element) + sizeof(std::string)) >
        elements[0].document().memory_allowance())
      compiler::Document::fail_allowance(elements[0].parent());
    const compiler::TableColumns columns(names_);
    std::vector<std::vector<Row>> groups;
    std::unordered_map<std::string, std::size_t> group_of_key;
    for (std::size_t i = 0; i < elements.size(); ++i) {
      Row row{i + 1, columns.cells(elements[i])};
      for (const Element cell : row.cells) row.texts.push_back(cell.content());
      const std::size_t group =
          key_column_ ? group_of_key.try_emplace(row.texts[*key_column_], groups.size()).first->second : i;
      groups.resize(std::max(groups.size(), group + 1));
      groups[group].push_back(std::move(row));
    }
    for (const std::vector<Row>& group : groups) check_group(group);
  }

 private:
  struct Row {
    std::size_t number;
    std::vector<Element> cells;
    std::vector<std::string> texts;
  };

  /// The rows are one case. Any of them may state its results.
  void check_group(const std::vector<Row>& group) {
    std::vector<std::string> texts(input_columns_.size());
    for (std::size_t i = 0; i < texts.size(); ++i) {
      const std::optional<std::size_t>& column = input_columns_[i];
      if (!column) continue;
      texts[i] = group[0].texts[*column];
      if (model_.inputs()[i].role != Field::Role::List) continue;
      for (const Row& row : std::span(group).subspan(1)) texts[i] += kItemSeparator + row.texts[*column];
    }
    const std::vector<Cell> inputs(texts.begin(), texts.end());
    const ScoredRow scored = scorer_.score(inputs);
    const auto states_results = [&](const Row& row) {
      return std::ranges::any_of(expectations_,
                                 [&](const Expectation& one) { return !row.texts[one.column].empty(); });
    };
    if (std::ranges::none_of(group, states_results)) check_row(group[0], scored);
    for (const Row& row : group) {
      if (states_results(row)) check_row(row, scored);
    }
  }

  void check_row(const Row& stated, const ScoredRow& scored) const {
    const auto& [number, cells, texts] = stated;
    for (const auto& [column, output, tolerance] : expectations_) {
      const Field& field = model_.outputs()[output];
      // An empty cell expects no value; a row without the cell expects nothing.
      if (!cells[column] || agrees(texts[column], scored.outputs[output], field, tolerance)) continue;
      const auto shown = [](const std::string& text) { return text.empty() ? "no value" : text; };
      const std::string actual = scored.refusal != nullptr
                                     ? "refuses the row: " + scored.refusal->message
                                     : "gives " + shown(runtime::cell_text(scored.outputs[output]));
      cells[column].report("verification", true,
                           fmt::format("row {} expects {} for '{}', but the model {}", number,
                                       shown(texts[column]), field.name, actual));
      // The row's other results are likely to be wrong for the same reason.
      return;
    }
  }

  const Model& model_;
  Scorer scorer_;
  std::vector<std::string_view> names_;
  std::vector<std::optional<std::size_t>> input_columns_;
  std::optional<std::size_t> key_column_;
  std::vector<Expectation> expectations_;
};

}  // namespace

bool Tolerance::accepts(double expected, double actual) const {
  return expected == actual || std::max(std::abs(expected), std::abs(actual)) <= zero_threshold ||
         (std::isfinite(expected) && std::abs(actual - expected) <= precision * std::abs(expected));
}

std::size_t verify(const Model& model, Element element) {
  std::vector<Element> rows;
  const bool is_checked = compiler::Parts().lower([&] {
    rows = compiler::table_rows(element.child("ModelVerification"));
    if (!rows.empty()) Verifier(model, element).check(rows);
  });
  return is_checked ? rows.size() : 0;
}

}  // namespace pmmlc
