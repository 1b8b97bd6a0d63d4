// A model under evaluation: what its outputs mean, and their values for a table.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pmmlc/model.h"
#include "src/dataset/table.h"

namespace pmmlc::evaluator {

struct Subject {
  struct Probability {
    std::string label;
    std::size_t output;
  };

  /// Its first output is its prediction.
  Model model;
  std::string name;
  /// The column of outcomes that it names, if any.
  std::string outcome;
  bool classifies = false;
  /// Its score falls as the chance of the event rises.
  bool is_scorecard = false;
  std::vector<Probability> probabilities;
};

/// Gives a classifier an output for each class's probability, where it has none. Throws Error.
Subject open_subject(const std::string& pmml, const std::string& name, std::size_t threads = 0);

struct Predictions {
  /// A classifier's are text.
  dataset::Series predicted;
  /// For each of Subject::probabilities.
  std::vector<std::vector<double>> probabilities;
};

/// Throws Error at a row that the model refuses.
Predictions predict(const Subject& subject, const dataset::Table& table);

}  // namespace pmmlc::evaluator
