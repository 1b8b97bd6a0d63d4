#include "compiler/lower/deep_stack.h"

#include <cstddef>
#include <future>
#include <new>

#include <pthread.h>

namespace pmmlc::compiler {
namespace {

/// With room for the larger frames of a sanitized build. Only what is used of it takes memory.
constexpr std::size_t kDeepStackBytes = std::size_t{64} << 20U;

struct StackTooShallow {};

thread_local bool has_deep_stack = false;

}  // namespace

void run_on_stack_of(std::size_t bytes, const std::function<void()>& work) {
  using Task = std::packaged_task<void()>;
  Task task(work);
  const auto start = [](void* given) -> void* {
    (*static_cast<Task*>(given))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
  task.get_future().get();
}

void run_with_enough_stack(const std::function<void()>& work) {
  try {
    work();
  } catch (const StackTooShallow&) {
    run_on_stack_of(kDeepStackBytes, [&] {
      has_deep_stack = true;
      work();
    });
  }
}

void require_deep_stack() {
  if (!has_deep_stack) throw StackTooShallow();
}

}  // namespace pmmlc::compiler
