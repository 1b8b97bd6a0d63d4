#include "pmmlc/train.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "pmmlc/export.h"
#include "src/convert/verification.h"
#include "src/evaluate/assess.h"
#include "src/train/options.h"
#include "src/train/terms.h"

namespace pmmlc::trainer {
namespace {

constexpr std::size_t kVerificationRows = 20;

/// Values drawn for each row with no regard to any real one, or to the other columns.
std::vector<std::string> made_up_cells(Problem& problem, const Series& column) {
  std::vector<std::string> cells(kVerificationRows);
  if (column.is_text) {
    for (std::string& cell : cells) cell = column.levels[problem.random() % column.levels.size()];
    return cells;
  }
  std::vector<double> sample;
  for (std::size_t row = 0; row < problem.rows() && sample.size() < 10'000; ++row) {
    if (!column.is_missing(row)) sample.push_back(column.numbers[row]);
  }
  std::ranges::sort(sample);
  const double low = sample[sample.size() / 10];
  const double high = sample[sample.size() - 1 - sample.size() / 10];
  for (std::string& cell : cells)
    cell = fmt::format("{:.6g}", std::lerp(low, high, std::uniform_real_distribution<>()(problem.random)));
  return cells;
}

std::string verified_pmml(Problem& problem) {
  const std::vector<spec::Input>& inputs = problem.result.model.inputs;
  const bool real = problem.options.embed_rows;
  std::vector<std::vector<std::string>> rows(real ? std::min(kVerificationRows, problem.rows())
                                                  : kVerificationRows);
  for (const spec::Input& input : inputs) {
    const Series& column = *std::ranges::find(problem.table.columns, input.name, &Series::name);
    const std::vector<std::string> cells = made_up_cells(problem, column);
    for (std::size_t i = 0; i < rows.size(); ++i)
      rows[i].push_back(real ? column.text(i * problem.rows() / rows.size()) : cells[i]);
    const bool may_be_missing =
        std::ranges::find(problem.result.columns, input.name, &Trained::ColumnUse::name)->role == "input";
    if (!real && may_be_missing) rows[rows.size() / 2 + problem.random() % (rows.size() / 2)].back().clear();
  }
  compiler::Document document(to_pmml(problem.result.model), "<trained model>");
  convert::SourceEdits edits(document);
  convert::add_verification(document, rows, edits);
  document.require_well_formed();
  return edits.apply();
}

double deviance_power(const TrainOptions& options) {
  const std::map<std::string, double> powers = {{"poisson", 1},
                                                {"negative-binomial", 1},
                                                {"gamma", 2},
                                                {"inverse-gaussian", 3},
                                                {"tweedie", options.power.value_or(1.5)}};
  return powers.contains(options.family) ? powers.at(options.family) : 0;
}

/// Scores the document itself, so that the figures are those of what will be deployed.
void measure(Problem& problem) {
  const TrainOptions& options = problem.options;
  // Each training row would be its own nearest neighbour.
  const bool on_training = !options.no_metrics && options.kind != "knn";
  if (options.target.empty() || (!on_training && options.holdout == 0)) return;
  problem.report_progress("measuring");
  evaluator::Subject subject = evaluator::open_subject(problem.result.pmml, "training", options.threads);
  const EvaluateOptions settings{.target = problem.target.name,
                                 .positive = problem.classes() == 2 ? problem.target.classes[1] : "",
                                 .weight = options.weight,
                                 .power = deviance_power(options)};
  std::vector<Assessment>& assessments = problem.result.evaluation.models;
  if (on_training) assessments.push_back(assess(subject, problem.table, settings));
  subject.name = "holdout";
  if (options.holdout > 0) assessments.push_back(assess(subject, problem.held_out, settings));
}

}  // namespace
}  // namespace pmmlc::trainer

pmmlc::Trained pmmlc::train(const Data& data, const TrainOptions& options) {
  using namespace trainer;
  const std::map<std::string, void (*)(Problem&)> fits = {
      {"scorecard", fit_scorecard}, {"linear", fit_regression}, {"logistic", fit_regression},
      {"glm", fit_regression},      {"tree", fit_tree},         {"naive-bayes", fit_naive_bayes},
      {"neural", fit_neural},       {"knn", fit_neighbors},     {"kmeans", fit_clusters}};
  check_options(options);
  Problem problem = prepare(data, options);
  fits.at(options.kind)(problem);
  Trained& result = problem.result;
  result.statistics.insert(result.statistics.begin(), {"training_rows", static_cast<double>(problem.rows())});
  result.model.description = "pmmlc train " + options.kind;
  result.pmml = verified_pmml(problem);
  result.evaluation.data = problem.table.name;
  measure(problem);
  return std::move(result);
}
