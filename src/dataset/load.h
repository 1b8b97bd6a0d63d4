#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "pmmlc/data.h"
#include "src/dataset/table.h"

namespace pmmlc::dataset {

/// Each list is of column names, but for `missing`.
struct LoadOptions {
  /// Those that the caller knows of. They tell the header from a title above it.
  std::vector<std::string> wanted;
  /// Whether the other columns are left unread.
  bool only_wanted = false;
  std::vector<std::string> ignored;
  /// Read as text whatever they hold.
  std::vector<std::string> texts;
  /// Read as numbers, with any words set aside for a model to judge.
  std::vector<std::string> numbers;
  /// Values that mean missing.
  std::vector<std::string> missing;
  std::size_t threads = 0;
  /// Keeps what a model needs to read the rows just as it would in scoring: the blanks round `texts`, and
  /// Table::views.
  bool for_scoring = false;
};

/// A column that is left unread keeps its name, and has no values. Throws Error.
Table load(const Data& data, const LoadOptions& options);

}  // namespace pmmlc::dataset
