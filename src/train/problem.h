// What every kind of model is fitted to.
#pragma once

#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include "pmmlc/train.h"
#include "runtime/exec/interruption.h"
#include "src/dataset/table.h"

namespace pmmlc::trainer {

using dataset::kNan;
using dataset::Series;

/// A category's code must fit a byte, beside that for missing.
inline constexpr std::size_t kMostCategories = 255;

struct Problem {
  const TrainOptions& options;
  /// The rows to fit. The inputs' rare categories have become missing.
  dataset::Table table;
  dataset::Table held_out;
  /// Indexes of the table's columns.
  std::vector<std::size_t> inputs;
  /// With the event last if there are two classes.
  spec::Target target;
  /// Numbers, or indexes of classes.
  std::vector<double> outcomes;
  std::vector<double> weights;
  /// The fewest rows that a category, or the missing values of a column, must have to be told apart.
  std::size_t min_category = 1;
  std::mt19937_64 random;
  /// A fit adds its notes and statistics, and the model's body and derived fields.
  Trained result;

  std::size_t rows() const { return table.rows(); }
  std::size_t classes() const { return target.classes.size(); }
  const Series& input(std::size_t index) const { return table.columns[inputs[index]]; }
  /// The index among the inputs of a column that `option` names.
  std::size_t input_named(const std::string& name, std::string_view option) const;

  void note(std::string text) { result.notes.push_back(std::move(text)); }
  void report_progress(std::string_view text) const {
    runtime::check_interruption();
    if (options.progress) options.progress(text);
  }
  /// A fold from 0 to `count` - 1 for each row, with the outcomes spread evenly.
  std::vector<std::size_t> folds(std::size_t count);
};

/// Loads the data, splits it, and chooses the inputs. Throws Error if no model could be right.
Problem prepare(const Data& data, const TrainOptions& options);

/// Takes out of the model the inputs that it does not read, so that scoring does not ask for them.
void drop_other_inputs(Problem& problem, const std::vector<std::size_t>& used);

/// Each completes `problem.result`.
void fit_scorecard(Problem& problem);
void fit_regression(Problem& problem);
void fit_tree(Problem& problem);
void fit_naive_bayes(Problem& problem);
void fit_neural(Problem& problem);
void fit_neighbors(Problem& problem);
void fit_clusters(Problem& problem);

}  // namespace pmmlc::trainer
