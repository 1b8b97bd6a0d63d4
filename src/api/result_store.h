#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "pmmlc/results.h"
#include "runtime/data/arena.h"
#include "runtime/ir/program.h"

namespace pmmlc {

/// The memory behind Results.
struct ResultStore {
  struct Output {
    runtime::Type type = runtime::Type::F64;
    void* values = nullptr;  ///< Text is held as std::string_view.
    runtime::Bool* missing = nullptr;
  };

  /// What one thread adds as it goes.
  struct Shard {
    runtime::Arena texts;
    std::vector<Refusal> refusals;
  };

  /// Makes room for a batch and runs `score`. If that throws, no rows are left, as some would be unwritten.
  void fill(const runtime::Program& program, std::size_t row_count, const auto& score) {
    try {
      prepare(program, row_count);
      score();
    } catch (...) {
      rows = 0;
      shards[0].refusals.clear();
      throw;
    }
  }
  /// Gathers the refusals of all shards into the first, in order.
  void merge_refusals();

  std::size_t rows = 0;
  std::vector<Output> outputs;
  std::vector<Shard> shards = std::vector<Shard>(1);

 private:
  /// Keeps what memory it can.
  void prepare(const runtime::Program& program, std::size_t row_count);

  /// Labels are not copied, so their pool must live as long as the results. It also identifies the model.
  std::shared_ptr<const runtime::TextPool> labels_;
  std::size_t capacity_ = 0;
  runtime::Arena columns_;
};

}  // namespace pmmlc
