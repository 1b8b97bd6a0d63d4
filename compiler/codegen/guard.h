// LLVM ends the process when it runs out of memory, and can't clean up after a failure. So its work is
// abandoned instead: an exception passes through code that runs no destructors, which is this whole module
// but guard.cpp. What LLVM held is leaked, and since that may be a lock, it is never called again.
#pragma once

#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pmmlc::compiler {

/// What `work` returns, or else false with the reason in `why_not`. Throws std::bad_alloc.
bool guarded(llvm::function_ref<bool()> work, std::string& why_not);

/// For a destructor: what `release` can't free is leaked.
void guarded_release(llvm::function_ref<void()> release) noexcept;

}  // namespace pmmlc::compiler
