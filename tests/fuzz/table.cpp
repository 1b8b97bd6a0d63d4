#include "table.h"

#include <array>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "harness.h"
#include "src/table/pipeline.h"
#include "support.h"

namespace pmmlc::fuzz {
namespace {

/// A field of each type, named after it, and an output that copies it or, as a list, collects it.
Model echo_model(bool takes_lists) {
  std::string fields;
  std::string schema;
  std::string outputs;
  const auto add = [&](std::string_view type, std::string_view expression) {
    fields += fmt::format("<DataField name='{0}' optype='categorical' dataType='{0}'/>", type);
    schema += fmt::format("<MiningField name='{}'/>", type);
    outputs +=
        fmt::format("<OutputField name='the {0}' feature='transformedValue'><{1} field='{0}'/></OutputField>",
                    type, expression);
  };
  add("string", takes_lists ? "Aggregate function='multiset'" : "FieldRef");
  add("double", takes_lists ? "Aggregate function='sum'" : "FieldRef");
  if (!takes_lists) {
    for (const char* type : {"integer", "float", "boolean", "date", "time", "dateTime"})
      add(type, "FieldRef");
  }
  return Model::parse(
      test::document(
          fields,
          fmt::format("<RegressionModel functionName='regression'><MiningSchema>{}"
                      "</MiningSchema><Output>{}</Output><RegressionTable intercept='0'/></RegressionModel>",
                      schema, outputs)),
      {.engine = Engine::Interpreter, .threads = 1});
}

/// Counts records as RFC 4180 does, apart from the code under test.
std::size_t count_csv_rows(std::string_view text) {
  std::vector<std::size_t> widths = {0};
  bool is_quoted = false;
  bool starts_cell = true;
  for (const char c : text) {
    require(!starts_cell || (c != '=' && c != '@'), "no cell is a formula", text);
    if (c == '"') {
      is_quoted = !is_quoted;
      continue;
    }
    starts_cell = !is_quoted && (c == ',' || c == '\n');
    if (!starts_cell) continue;
    ++widths.back();
    if (c == '\n') {
      require(widths.back() == widths[0], "each row is as wide as the header", text);
      widths.push_back(0);
    }
  }
  return widths.size() - 2;
}

std::size_t count_json_rows(const std::string& text) {
  std::istringstream lines(text);
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line); ++count)
    require(nlohmann::json::accept(line), "each line is JSON", line);
  return count;
}

}  // namespace

void check_table(std::string_view input, bool is_jsonl) {
  static const std::array kModels = {echo_model(false), echo_model(true)};
  if (input.empty()) return;
  const auto chose = [&](unsigned bit) { return (static_cast<unsigned char>(input[0]) >> bit & 1U) != 0; };
  table::TableOptions options;
  options.reads_jsonl = is_jsonl;
  options.report_errors = chose(1);
  options.decimal_comma = chose(2);
  if (chose(3)) options.keep = {"id"};
  if (chose(0) && chose(4)) options.group_by = "id";

  const auto data = scratch_file("data", input.substr(1));
  const auto results = scratch_file("results");
  for (const bool writes_jsonl : {false, true}) {
    options.writes_jsonl = writes_jsonl;
    const auto rows = unless_refused([&] {
      table::InputFile file(data);
      io::OutputFile output(results);
      const auto totals =
          table::score_table(kModels[chose(0) ? 1 : 0], &file, output, options, [](const auto&) {});
      output.commit();
      return totals.rows;
    });
    if (!rows) return;
    const std::string text = contents_of(results);
    require(*rows == (writes_jsonl ? count_json_rows(text) : count_csv_rows(text)), "every row is written",
            text);
  }
}

}  // namespace pmmlc::fuzz
