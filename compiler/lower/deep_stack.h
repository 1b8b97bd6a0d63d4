// Lowering recurses, and the caller's stack may be small. Few documents are deep, so only they pay for a
// thread.
#pragma once

#include <cstddef>
#include <functional>

namespace pmmlc::compiler {

/// Runs `work`. If that calls require_deep_stack(), it is unwound, and run again on a thread of its own.
void run_with_enough_stack(const std::function<void()>& work);

/// Returns only on a stack that has room for kMaxNesting levels.
void require_deep_stack();

/// Runs `work` on a new thread and waits for it. A std::thread's stack can't be chosen.
void run_on_stack_of(std::size_t bytes, const std::function<void()>& work);

}  // namespace pmmlc::compiler
