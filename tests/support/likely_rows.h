#pragma once

#include <string_view>

#include "support.h"

namespace pmmlc::test {

/// Rows for any model, made of the values that its document mentions. Those in the first half have no gaps,
/// and those in the second are awkward. The same document gives the same rows.
Cells likely_rows(const Model& model, std::string_view pmml, std::size_t rows);

}  // namespace pmmlc::test
