#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pmmlc/api.h"
#include "pmmlc/export.h"
#include "pmmlc/import.h"

namespace pmmlc {

struct ConvertOptions {
  /// The version of PMML to write, from "4.0" to "4.4.1". By default a document keeps its own.
  std::string pmml_version;
  /// A CSV file whose rows are embedded, with their results, as ModelVerification.
  std::string verify_with;
  ImportOptions import_options;
  ExportOptions export_options;
  /// How `verify_with` is read, as in Data.
  std::string encoding;
  bool decimal_comma = false;
};

/// Writes an XGBoost, LightGBM or PMML file as PMML, whole or not at all, and gzipped if `output` ends in
/// ".gz". Returns what a user should know of the result, a sentence each. Throws Error.
PMMLC_API std::vector<std::string> convert_model(const std::filesystem::path& input,
                                                 const std::filesystem::path& output,
                                                 const ConvertOptions& options = {});

}  // namespace pmmlc
