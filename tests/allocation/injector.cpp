#include "injector.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <new>
#include <string_view>

#include <dlfcn.h>
#include <execinfo.h>

namespace pmmlc::test {
namespace {

constexpr std::size_t kCallers = 10;

Trial current;
std::atomic<bool> is_armed;
std::atomic<bool> has_failed;
std::atomic<std::size_t> allocations;
/// By hash, as a set would allocate.
std::array<std::atomic<bool>, std::size_t{1} << 24U> failed_places;

bool is_new_place() {
  std::array<void*, kCallers> callers{};
  backtrace(callers.data(), callers.size());
  const std::size_t hash =
      std::hash<std::string_view>()({reinterpret_cast<char*>(callers.data()), sizeof(callers)});
  return !failed_places[(hash + static_cast<std::size_t>(current.shortage)) % failed_places.size()].exchange(
      true);
}

/// Neither the loader nor the sanitizers, which call the C library, survive its failures.
bool is_in_c_library(const void* caller) {
  Dl_info info{};
  const std::string_view file = dladdr(caller, &info) != 0 ? info.dli_fname : "";
  return file.find("/libc.so") != std::string_view::npos || file.find("/ld-linux") != std::string_view::npos;
}

bool fails_now(const void* caller) {
  if (has_failed) return current.shortage == Shortage::Lasting && !is_in_c_library(caller);
  if (allocations >= current.after && (!current.at_new_place || is_new_place()) && !is_in_c_library(caller))
    return has_failed = true;
  ++allocations;
  return false;
}

template <class... Arguments>
[[gnu::always_inline]] inline void* allocate_or_fail(void*& next, const char* name, Arguments... arguments) {
  if (is_armed && fails_now(__builtin_return_address(0))) {
    errno = ENOMEM;
    return nullptr;
  }
  if (next == nullptr) next = dlsym(RTLD_NEXT, name);
  return reinterpret_cast<void* (*)(Arguments...)>(next)(arguments...);
}

}  // namespace

Outcome run_short_of_memory(const Trial& trial, const std::function<void()>& work) {
  // The first backtrace loads a library.
  is_new_place();
  current = trial;
  allocations = 0;
  has_failed = false;
  bool threw = false;
  try {
    is_armed = true;
    work();
    is_armed = false;
  } catch (const std::bad_alloc&) {
    is_armed = false;
    threw = true;
  } catch (...) {
    is_armed = false;
    throw;
  }
  return {allocations, has_failed, threw};
}

}  // namespace pmmlc::test

using pmmlc::test::allocate_or_fail;

#pragma GCC visibility push(default)
extern "C" void* malloc(std::size_t size) noexcept {
  static void* next;
  return allocate_or_fail(next, "malloc", size);
}
extern "C" void* calloc(std::size_t nmemb, std::size_t size) noexcept {
  static void* next;
  return allocate_or_fail(next, "calloc", nmemb, size);
}
extern "C" void* realloc(void* ptr, std::size_t size) noexcept {
  static void* next;
  return allocate_or_fail(next, "realloc", ptr, size);
}
#pragma GCC visibility pop

#ifdef PMMLC_CHECKED
// AddressSanitizer's own operator new does not call malloc.
void* operator new(std::size_t size) {
  if (void* memory = malloc(size)) return memory;
  throw std::bad_alloc();
}
void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return malloc(size); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return malloc(size); }
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "alloc_dealloc_mismatch=0";
}
// It knows the loader's lasting allocations by their caller, which is now this file.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:ld-linux";
}
#endif
