#include "pmmlc/evaluate.h"

#include "compiler/document/source.h"
#include "src/dataset/load.h"
#include "src/evaluate/assess.h"
#include "src/table/csv_cells.h"

namespace pmmlc {

Evaluation evaluate(const std::vector<std::filesystem::path>& models, const Data& data,
                    const EvaluateOptions& options) {
  if (models.empty()) throw Error(Error::Kind::Usage, "bad-option", "there is no model to evaluate");
  if (!std::isfinite(options.power) || (options.power != 0 && options.power < 1))
    throw Error(Error::Kind::Usage, "bad-option", "the power of the deviance must be 0, or at least 1");
  if (!std::isfinite(options.cutoff))
    throw Error(Error::Kind::Usage, "bad-option", "the cutoff must be a finite number");
  std::vector<evaluator::Subject> subjects;
  dataset::LoadOptions reading{.only_wanted = true, .for_scoring = true};
  const auto want = [&](const std::string& column) {
    if (!column.empty()) reading.wanted.push_back(column);
  };
  want(options.weight);
  for (const std::filesystem::path& path : models) {
    const evaluator::Subject& subject =
        subjects.emplace_back(evaluator::open_subject(compiler::read_source(path), path.string()));
    want(options.target.empty() ? subject.outcome : options.target);
    for (const Field& input : subject.model.inputs()) {
      want(input.name);
      (table::is_numeric(input.type) ? reading.numbers : reading.texts).push_back(input.name);
    }
  }
  const dataset::Table table = dataset::load(data, reading);
  const auto other =
      options.stability ? std::optional(dataset::load(*options.stability, reading)) : std::nullopt;
  Evaluation evaluation{.data = table.name};
  for (const evaluator::Subject& subject : subjects)
    evaluation.models.push_back(evaluator::assess(subject, table, options, other ? &*other : nullptr));
  return evaluation;
}

}  // namespace pmmlc
