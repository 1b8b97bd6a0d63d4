// Lowering recurses, and the caller's stack may be small. Few documents are deep, so only they pay for a
// thread.
#pragma once

#include <functional>

namespace pmmlc::compiler {

/// Runs `work`. If that calls require_deep_stack(), it is unwound, and run again on a thread of its own.
void run_with_enough_stack(const std::function<void()>& work);

/// Returns only on a stack that has room for kMaxNesting levels.
void require_deep_stack();

}  // namespace pmmlc::compiler
