// Makes allocations fail. It replaces malloc, so it reaches the C libraries too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace pmmlc::test {

enum class Shortage : std::uint8_t {
  /// One allocation fails, as a large one would.
  Passing,
  /// It and all later ones fail.
  Lasting,
};

struct Trial {
  /// How many allocations succeed first.
  std::size_t after = 0;
  Shortage shortage = Shortage::Passing;
  /// Also passes over each place, known by its last few callers, that has failed in this way before.
  bool at_new_place = true;
};

struct Outcome {
  /// How many allocations succeeded before the failure, or in all.
  std::size_t allocations = 0;
  bool was_injected = false;
  bool threw_bad_alloc = false;
};

/// Other exceptions pass through.
Outcome run_short_of_memory(const Trial& trial, const std::function<void()>& work);

}  // namespace pmmlc::test
