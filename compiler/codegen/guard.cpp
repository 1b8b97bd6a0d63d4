#include "compiler/codegen/guard.h"

#include <atomic>
#include <new>
#include <stdexcept>

#include <llvm/Support/ErrorHandling.h>

namespace pmmlc::compiler {
namespace {

std::atomic<bool> was_abandoned;

[[gnu::constructor]] void install_handlers() {
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  llvm::install_fatal_error_handler(
      [](void*, const char* reason, bool) { throw std::runtime_error(reason); });
}

}  // namespace

bool guarded(llvm::function_ref<bool()> work, std::string& why_not) {
  if (was_abandoned) {
    why_not = "LLVM can't be used again in a process where it has failed or run out of memory";
    return false;
  }
  try {
    return work();
  } catch (const std::runtime_error& error) {
    was_abandoned = true;
    why_not = error.what();
    return false;
  } catch (...) {
    was_abandoned = true;
    throw;
  }
}

void guarded_release(llvm::function_ref<void()> release) noexcept {
  try {
    if (!was_abandoned) release();
  } catch (...) {
    was_abandoned = true;
  }
}

}  // namespace pmmlc::compiler
