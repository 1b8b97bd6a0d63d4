#include "support.h"

#include <algorithm>

#include <fmt/format.h>

namespace pmmlc::test {

std::string document(std::string_view data_fields, std::string_view rest) {
  return fmt::format("<PMML version='4.4'><Header/><DataDictionary>{}</DataDictionary>\n{}</PMML>",
                     data_fields, rest);
}

std::string doubling_document() {
  return document("<DataField name='x' optype='continuous' dataType='double'/>", R"(
    <RegressionModel functionName='regression'><MiningSchema><MiningField name='x'/></MiningSchema>
      <RegressionTable intercept='0'><NumericPredictor name='x' coefficient='2'/></RegressionTable>
    </RegressionModel>)");
}

std::vector<Engine> engines() {
  return PMMLC_HAS_JIT ? std::vector{Engine::Interpreter, Engine::Jit} : std::vector{Engine::Interpreter};
}

std::vector<Simd> simd_targets() {
  std::vector targets = {Simd::Portable, Simd::Avx2, Simd::Avx512};
  std::erase_if(targets, [](Simd simd) { return !is_available(simd); });
  return targets;
}

std::vector<RowOutcome> score_in_batches(const Model& model, const Cells& cells, std::size_t batch_rows) {
  std::vector<std::vector<std::string_view>> views;
  views.reserve(cells.size());
  for (const auto& column : cells) views.emplace_back(column.begin(), column.end());
  std::vector<RowOutcome> scored(cells.empty() ? 1 : cells[0].size());
  Results results;
  for (std::size_t first = 0; first < scored.size(); first += batch_rows) {
    std::vector<Column> columns;
    columns.reserve(views.size());
    for (const auto& column : views) columns.emplace_back(&column[first]);
    model.score(columns, std::min(batch_rows, scored.size() - first), results);
    for (std::size_t row = 0; row < results.rows(); ++row) {
      for (std::size_t output = 0; output < model.outputs().size(); ++output)
        scored[first + row].values.push_back(results.at(row, output));
    }
    for (const Refusal& refusal : results.refusals()) scored[first + refusal.row].refusal = refusal.message;
  }
  return scored;
}

std::string spell(const RowOutcome& row) {
  std::string text = row.refusal;
  for (const Value& value : row.values) {
    std::visit(
        [&]<class T>(const T& held) {
          if constexpr (!std::is_same_v<T, std::monostate>) text += fmt::to_string(held);
        },
        value);
    text += '|';
  }
  return text;
}

}  // namespace pmmlc::test
