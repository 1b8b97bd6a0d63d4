#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pmmlc/convert.h"
#include "src/convert/source_edits.h"

namespace pmmlc::convert {

inline constexpr std::size_t kMaxVerificationRows = 10'000;

struct Verification {
  std::size_t rows = 0;
  /// The results that the data gave, and that were checked; the others are pmmlc's own.
  std::vector<std::string> checked;
  std::vector<std::string> own;
  bool replaced = false;
};

/// Scores `options.verify_with`, and adds the edit that embeds its rows and their results as
/// ModelVerification. A column named like a result holds that result's expected values. Throws Error if one
/// differs, or a row is refused.
Verification add_verification(compiler::Document& document, const ConvertOptions& options,
                              SourceEdits& edits);
/// The same for rows in memory: the cells of each, in the order of the model's inputs.
void add_verification(compiler::Document& document, const std::vector<std::vector<std::string>>& rows,
                      SourceEdits& edits);

}  // namespace pmmlc::convert
