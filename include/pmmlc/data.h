#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "pmmlc/column.h"

namespace pmmlc {

/// Rows to train or evaluate on: a CSV file or, if there is no path, views of columns in memory.
struct Data {
  struct Named {
    std::string name;
    Column values;
  };

  /// Plain or gzipped; "-" is standard input.
  std::filesystem::path path;
  /// Reads 1,5 as one and a half.
  bool decimal_comma = false;

  std::vector<Named> columns;
  std::size_t rows = 0;

  /// Of the file, as iconv names it, such as "windows-1252" or "utf-16". The default is UTF-8.
  std::string encoding;
};

}  // namespace pmmlc
