#pragma once

#include <nanobind/nanobind.h>

#include "runtime/exec/interruption.h"

namespace pmmlc::python {

/// While it lasts the GIL is released, and Python's signal handlers still run, so Ctrl-C ends the call.
class LongCall {
 public:
  LongCall();
  LongCall(const LongCall&) = delete;
  LongCall& operator=(const LongCall&) = delete;
  ~LongCall();

 private:
  nanobind::gil_scoped_release unlocked_;
  runtime::InterruptionCheck outer_;
};

}  // namespace pmmlc::python
