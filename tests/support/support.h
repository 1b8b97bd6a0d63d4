#pragma once

#include <cstddef>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "pmmlc/pmmlc.h"

namespace pmmlc::test {

/// Draws straight from the engine, as the standard's distributions differ between libraries.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  /// A multiple of a quarter, so that inputs often fall exactly on thresholds.
  double quarter() { return (static_cast<double>(below(25)) - 12) / 4; }
  double real() { return (static_cast<double>(below(2'000'001)) - 1'000'000) / 333'333; }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

std::string document(std::string_view data_fields, std::string_view rest);

/// `_target` is twice `x`.
std::string doubling_document();

std::vector<Engine> engines();
std::vector<Simd> simd_targets();

/// Rows of text, by column.
using Cells = std::vector<std::vector<std::string>>;

struct RowOutcome {
  std::vector<Value> values;
  std::string refusal;
};

std::vector<RowOutcome> score_in_batches(const Model& model, const Cells& cells, std::size_t batch_rows);

/// Shows every bit of each value.
std::string spell(const RowOutcome& row);

}  // namespace pmmlc::test
