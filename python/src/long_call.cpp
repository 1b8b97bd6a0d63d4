#include "python/src/long_call.h"

#include <chrono>
#include <ctime>
#include <utility>

#include <unistd.h>

namespace pmmlc::python {
namespace {

/// Taking the GIL may mean waiting 5 ms for another thread.
constexpr std::chrono::milliseconds kCheckInterval(100);

thread_local std::chrono::nanoseconds last_check;

/// Several times quicker than steady_clock.
std::chrono::nanoseconds coarse_time() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

void run_signal_handlers() {
  if (coarse_time() - last_check < kCheckInterval) return;
  last_check = coarse_time();
  // Only the main thread runs them.
  if (gettid() != getpid()) return;
  const nanobind::gil_scoped_acquire locked;
  if (PyErr_CheckSignals() != 0) throw nanobind::python_error();
}

}  // namespace

LongCall::LongCall() : outer_(std::exchange(runtime::interruption_check, run_signal_handlers)) {}

LongCall::~LongCall() { runtime::interruption_check = outer_; }

}  // namespace pmmlc::python
