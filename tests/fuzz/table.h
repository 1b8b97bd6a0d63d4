#pragma once

#include <string_view>

namespace pmmlc::fuzz {

/// Scores a data file into both formats, which must be well formed and equally long. A first byte picks the
/// model and the options.
void check_table(std::string_view input, bool is_jsonl);

}  // namespace pmmlc::fuzz
