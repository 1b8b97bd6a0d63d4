#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "pmmlc/model.h"

namespace pmmlc {

inline constexpr unsigned kMostThreads = 1024;

/// Scores batches for any number of callers at once, lending each thread a worker. Threads last for one
/// batch and nothing is locked, so a model survives a fork at any moment.
class WorkerPool {
 public:
  /// A worker for as long as this lasts, which is one sequence.
  class Loan {
   public:
    explicit Loan(WorkerPool& pool);
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan();

    Worker* operator->() const { return worker_; }

   private:
    WorkerPool& pool_;
    Worker* worker_ = nullptr;
  };

  WorkerPool(const CompiledModel& model, unsigned threads);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  ~WorkerPool();

  void score(std::span<const Column> columns, std::size_t rows, ResultStore& store);

 private:
  void score_in_parallel(std::span<const Column> columns, std::size_t first, std::size_t turn,
                         std::size_t threads, ResultStore& store);

  const CompiledModel& model_;
  /// Each is null or owns a worker.
  std::vector<std::atomic<Worker*>> idle_;
};

}  // namespace pmmlc
