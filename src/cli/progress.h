#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

#include "src/table/pipeline.h"

namespace pmmlc::cli {

/// A line on standard error that is redrawn as rows are scored, and erased at the end.
class ProgressBar {
 public:
  /// Without `total_bytes`, as for a pipe, it shows only the count and the rate.
  ProgressBar(bool enabled, std::optional<std::size_t> total_bytes)
      : enabled_(enabled), total_bytes_(total_bytes) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(const table::TableTotals& totals);

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  std::optional<std::size_t> total_bytes_;
  Clock::time_point start_ = Clock::now();
  std::optional<Clock::time_point> last_drawn_;
};

}  // namespace pmmlc::cli
