// Lets a host end a long call, as Python must when Ctrl-C is pressed.
#pragma once

namespace pmmlc::runtime {

/// Throws to end the call that this thread is in.
using InterruptionCheck = void (*)();
inline thread_local InterruptionCheck interruption_check = nullptr;

/// Long loops call this between steps.
inline void check_interruption() {
  if (interruption_check != nullptr) interruption_check();
}

}  // namespace pmmlc::runtime
