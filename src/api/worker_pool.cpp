#include "src/api/worker_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <utility>

#include "runtime/exec/cores.h"
#include "src/api/worker.h"

namespace pmmlc {
namespace {

using Clock = std::chrono::steady_clock;

/// Starting a thread takes tens of microseconds, so each must have more work than that.
constexpr std::chrono::microseconds kLeastWorkPerThread(200);
constexpr std::size_t kTurnsPerThread = 16;
/// When one thread fails or is interrupted, the others first finish their turns.
constexpr std::chrono::milliseconds kLongestTurn(50);
/// Workers kept for the caller's own threads.
constexpr std::size_t kSpareWorkers = 64;

}  // namespace

WorkerPool::Loan::Loan(WorkerPool& pool) : pool_(pool) {
  for (std::atomic<Worker*>& place : pool.idle_) {
    if (place.load(std::memory_order_relaxed) != nullptr) worker_ = place.exchange(nullptr);
    if (worker_ != nullptr) return;
  }
  worker_ = new Worker(pool.model_);
}

WorkerPool::Loan::~Loan() {
  if (pool_.model_.is_sequential) worker_->reset();
  for (std::atomic<Worker*>& place : pool_.idle_) {
    if (Worker* none = nullptr; place.compare_exchange_strong(none, worker_)) return;
  }
  delete worker_;
}

WorkerPool::WorkerPool(const CompiledModel& model, unsigned threads)
    : model_(model), idle_(threads + kSpareWorkers) {}

WorkerPool::~WorkerPool() {
  for (const std::atomic<Worker*>& place : idle_) delete place.load();
}

void WorkerPool::score(std::span<const Column> columns, std::size_t rows, ResultStore& store) {
  const std::size_t block = model_.block_rows;
  if (model_.threads == 1 || model_.is_sequential || rows < 3 * block) {
    Loan(*this)->score(columns, 0, rows, store, store.shards[0]);
    return;
  }
  // The time for one block tells how many threads the rest can keep busy.
  const Clock::time_point start = Clock::now();
  Loan(*this)->score(columns, 0, block, store, store.shards[0]);
  const std::size_t blocks_left = rows / block - 1;
  const Clock::duration block_time = std::max(Clock::now() - start, Clock::duration(1));
  const auto worthwhile = static_cast<std::size_t>(block_time * blocks_left / kLeastWorkPerThread);
  const auto threads = std::clamp<std::size_t>(std::min(worthwhile, blocks_left), 1, model_.threads);
  const std::size_t blocks_per_turn =
      std::min(rows / block / threads / kTurnsPerThread, static_cast<std::size_t>(kLongestTurn / block_time));
  score_in_parallel(columns, block, block * std::max<std::size_t>(1, blocks_per_turn), threads, store);
}

void WorkerPool::score_in_parallel(std::span<const Column> columns, std::size_t first, std::size_t turn,
                                   std::size_t threads, ResultStore& store) {
  store.shards.resize(std::max(store.shards.size(), threads));
  std::atomic<std::size_t> next = first;
  runtime::share_work(threads, [&](std::size_t shard) {
    try {
      const Loan worker(*this);
      for (std::size_t row = next.fetch_add(turn); row < store.rows; row = next.fetch_add(turn))
        worker->score(columns, row, std::min(row + turn, store.rows), store, store.shards[shard]);
    } catch (...) {
      next = store.rows;
      throw;
    }
  });
  store.merge_refusals();
}

}  // namespace pmmlc
