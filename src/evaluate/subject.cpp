#include "src/evaluate/subject.h"

#include <algorithm>
#include <deque>

#include <fmt/format.h>

#include "compiler/lower/lower.h"
#include "runtime/data/cell_reader.h"
#include "runtime/data/scalar_text.h"
#include "src/convert/source_edits.h"
#include "src/dataset/series_builder.h"
#include "src/export/xml_writer.h"
#include "src/table/csv_tokenizer.h"
#include "src/table/field_cells.h"

namespace pmmlc::evaluator {
namespace {

using compiler::Element;

constexpr std::string_view kProbabilityPrefix = "probability(";

/// Those of the model, and then those of the last segment of each chain, which are its outputs too.
std::vector<Element> output_fields(Element model) {
  std::vector<Element> fields;
  while (model) {
    for (const Element field : model.child("Output").children("OutputField")) fields.push_back(field);
    const Element segmentation = model.child("Segmentation");
    if (segmentation.find("multipleModelMethod") != "modelChain") break;
    const std::vector<Element> segments = segmentation.children("Segment");
    model = segments.empty() ? Element() : segments.back().first_child();
    while (model && !model.has("functionName")) model = model.next_sibling();
  }
  return fields;
}

void read_output(Element field, Subject& subject) {
  const std::string_view name = field.text("name");
  const auto outputs = subject.model.outputs();
  const auto output = std::ranges::find(outputs, name, &Field::name);
  if (output == outputs.end() || field.find("targetField").value_or(outputs[0].name) != outputs[0].name)
    return;
  std::string label;
  if (field.find("feature") == "probability") {
    label = field.find("value").value_or("");
  } else if (name.starts_with(kProbabilityPrefix) && name.ends_with(')')) {
    label = name.substr(kProbabilityPrefix.size(), name.size() - kProbabilityPrefix.size() - 1);
  }
  if (label.empty() || std::ranges::count(subject.probabilities, label, &Subject::Probability::label) > 0)
    return;
  subject.probabilities.push_back({label, static_cast<std::size_t>(output - outputs.begin())});
  for (const pugi::xml_node child : field.node().children("Extension")) {
    if (child.attribute("name").value() == std::string_view("outcome"))
      subject.outcome = child.attribute("value").value();
  }
}

/// `pmml` is what the document was read from, which may be in another encoding than its text.
Subject describe(std::string_view pmml, compiler::Document& document, std::size_t threads) {
  const Options options{.engine = Engine::Interpreter, .threads = static_cast<unsigned>(threads)};
  Subject subject{Model::parse(pmml, options, document.name()), document.name()};
  const Element model = compiler::choose_model(document.root());
  const std::string_view function = model.text("functionName");
  if ((function != "classification" && function != "regression" && function != "mixed") ||
      subject.model.outputs().empty()) {
    throw Error(Error::Kind::Usage, "no-target",
                fmt::format("only classification and regression can be evaluated, and this is {}", function),
                subject.name);
  }
  const Field& prediction = subject.model.outputs()[0];
  if (prediction.name != "_target") subject.outcome = prediction.name;
  subject.classifies = function == "classification" || prediction.type == DataType::String;
  subject.is_scorecard = model.is("Scorecard");
  for (const Element field : output_fields(model)) read_output(field, subject);
  return subject;
}

std::string with_probabilities(compiler::Document& document, const std::vector<std::string>& labels) {
  std::string fields;
  for (std::size_t i = 0; i < labels.size(); ++i) {
    fields += fmt::format(R"(<{}OutputField name="pmmlc probability {}" dataType="double" )"
                          R"(feature="probability" value=")",
                          document.prefix(), i);
    exporter::append_escaped(labels[i], fields);
    fields += "\"/>";
  }
  const Element model = compiler::choose_model(document.root());
  convert::SourceEdits edits(document);
  if (const Element output = model.child("Output"); output.first_child()) {
    edits.append_child(output.node(), fields);
  } else {
    edits.append_child(model.node(), fmt::format("<{0}Output>{1}</{0}Output>", document.prefix(), fields));
  }
  return edits.apply();
}

std::vector<double> numbers_of(const Results& results, std::size_t output) {
  std::vector<double> numbers(results.rows());
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    numbers[row] = std::visit(
        []<class T>(const T& value) {
          if constexpr (std::is_arithmetic_v<T>) {
            return std::isfinite(static_cast<double>(value)) ? static_cast<double>(value) : dataset::kNan;
          } else {
            return dataset::kNan;
          }
        },
        results.at(row, output));
  }
  return numbers;
}

dataset::Series labels_of(const Results& results) {
  const dataset::Spelling spelling;
  dataset::SeriesBuilder builder("", dataset::Use::Verbatim, spelling);
  for (std::size_t row = 0; row < results.rows(); ++row) {
    const Value value = results.at(row, 0);
    builder.add(runtime::cell_text(std::visit([](const auto& held) { return Cell(held); }, value)), row);
  }
  return builder.finish();
}

/// With its text read as `score` reads it.
std::vector<Cell> cells_of(const dataset::Table& table, const dataset::Series& series, const Field& input,
                           runtime::Arena& memory) {
  const table::FieldCells reader(input, table.decimal_comma);
  std::vector<Cell> cells(table.rows());
  std::ranges::copy(series.numbers, cells.begin());
  try {
    for (const auto& [row, word] : series.words) cells[row] = reader.read(word, true, row, memory);
    for (std::size_t row = 0; row < series.codes.size(); ++row) {
      if (!series.is_missing(row))
        cells[row] = reader.read(series.levels[series.codes[row]], true, row, memory);
    }
  } catch (const table::CsvFault& fault) {
    table.fail(fault.code, fault.message, fault.line);
  }
  return cells;
}

}  // namespace

Subject open_subject(const std::string& pmml, const std::string& name, std::size_t threads) {
  compiler::Document document(pmml, name);
  Subject subject = describe(pmml, document, threads);
  const std::vector<std::string>& labels = subject.model.outputs()[0].categories;
  if (!subject.classifies || !subject.probabilities.empty() || labels.empty()) return subject;
  try {
    compiler::Document extended(with_probabilities(document, labels), name);
    return describe(extended.text(), extended, threads);
  } catch (const Error&) {
    // Some classifiers only vote.
    return subject;
  }
}

Predictions predict(const Subject& subject, const dataset::Table& table) {
  std::deque<std::vector<Cell>> held;
  std::vector<Column> columns;
  runtime::Arena memory;
  for (const Field& input : subject.model.inputs()) {
    if (!input.required && !table.find(input.name)) {
      columns.emplace_back();
      continue;
    }
    const std::size_t index = table.require(input.name, subject.name + " needs");
    const dataset::Series& series = table.columns[index];
    if (!table.views.empty()) {
      columns.push_back(table.views[index]);
    } else if (!series.is_text && series.words.empty()) {
      columns.emplace_back(series.numbers.data());
    } else {
      columns.emplace_back(held.emplace_back(cells_of(table, series, input, memory)).data());
    }
  }
  Results results;
  subject.model.score(columns, table.rows(), results);
  for (const Refusal& refusal : results.refusals())
    table.fail("refused-row", fmt::format("{}: {}", subject.name, refusal.message), refusal.row);

  Predictions predictions;
  predictions.predicted =
      subject.classifies ? labels_of(results) : dataset::Series{.numbers = numbers_of(results, 0)};
  for (const Subject::Probability& probability : subject.probabilities)
    predictions.probabilities.push_back(numbers_of(results, probability.output));
  return predictions;
}

}  // namespace pmmlc::evaluator
