#include "src/dataset/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "runtime/exec/cores.h"
#include "runtime/exec/interruption.h"

namespace pmmlc::dataset {

void in_parallel(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& task) {
  if (threads == 0) threads = runtime::usable_cores();
  std::atomic<std::size_t> next = 0;
  // Kept by task, so that the fault reported does not depend on timing.
  std::vector<std::exception_ptr> faults(count);
  runtime::share_work(std::min(threads, count), [&](std::size_t) {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        runtime::check_interruption();
        task(index);
      } catch (...) {
        faults[index] = std::current_exception();
        next = count;
      }
    }
  });
  for (const std::exception_ptr& fault : faults) {
    if (fault) std::rethrow_exception(fault);
  }
}

}  // namespace pmmlc::dataset
