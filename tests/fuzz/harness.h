// What the fuzzers share. A fuzzer lets any exception but pmmlc::Error escape, which libFuzzer reports.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "pmmlc/error.h"

namespace pmmlc::fuzz {

/// Each fuzzer defines this.
void check(std::string_view input);

/// Aborts unless the property holds.
void require(bool holds, std::string_view property, std::string_view evidence = {});

/// Nothing if pmmlc refuses the input.
auto unless_refused(const auto& action) -> std::optional<decltype(action())> {
  try {
    return action();
  } catch (const Error& error) {
    require(!error.diagnostic().code.empty() && !error.diagnostic().message.empty(), "a refusal says why");
    return std::nullopt;
  }
}

/// Writes a file in a folder that lasts as long as the process.
std::filesystem::path scratch_file(std::string_view name, std::string_view contents = {});
std::string contents_of(const std::filesystem::path& path);

}  // namespace pmmlc::fuzz
