#include "src/cli/progress.h"

#include <algorithm>
#include <cstdio>
#include <string>

#include <fmt/format.h>

namespace pmmlc::cli {
namespace {

constexpr std::size_t kBarWidth = 30;
constexpr std::chrono::milliseconds kRedrawInterval(100);
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressBar::~ProgressBar() {
  if (last_drawn_) std::fputs(kEraseLine, stderr);
}

void ProgressBar::update(const table::TableTotals& totals) {
  const Clock::time_point now = Clock::now();
  if (!enabled_ || (last_drawn_ && now - *last_drawn_ < kRedrawInterval)) return;
  last_drawn_ = now;
  std::string bar;
  if (total_bytes_ && *total_bytes_ > 0) {
    const std::size_t percent = std::min<std::size_t>(100, totals.bytes_read * 100 / *total_bytes_);
    bar = fmt::format("[{:-<{}}] {:3}%  ", std::string(percent * kBarWidth / 100, '#'), kBarWidth, percent);
  }
  const double seconds = std::chrono::duration<double>(now - start_).count();
  fmt::print(stderr, "{}{}{} rows, {:.0f} rows/s", kEraseLine, bar, totals.rows,
             static_cast<double>(totals.rows) / seconds);
}

}  // namespace pmmlc::cli
