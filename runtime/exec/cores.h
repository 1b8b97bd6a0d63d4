#pragma once

#include <algorithm>
#include <cstddef>
#include <future>
#include <system_error>
#include <thread>
#include <vector>

#include <sched.h>

namespace pmmlc::runtime {

/// The cores that this process may use, which in a container can be far fewer than the machine has.
inline unsigned usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0
             ? static_cast<unsigned>(CPU_COUNT(&allowed))
             : std::max(1U, std::thread::hardware_concurrency());
}

/// Runs work(0) here, and work(1), work(2)... on as many more threads as the system will give, up to
/// `threads` in all. Each must go on until nothing is left to do. Returns or throws once all have ended.
void share_work(std::size_t threads, const auto& work) {
  std::vector<std::future<void>> helpers;
  for (std::size_t index = 1; index < threads; ++index) {
    try {
      helpers.push_back(std::async(std::launch::async, [&work, index] { work(index); }));
    } catch (const std::system_error&) {
      break;
    }
  }
  work(0);
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace pmmlc::runtime
