// Each command is a thin shell over the library. They throw Error.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pmmlc/convert.h"
#include "pmmlc/model.h"
#include "pmmlc/train.h"
#include "pmmlc/validate.h"
#include "src/table/pipeline.h"

namespace pmmlc::cli {

enum ExitStatus : std::uint8_t { kDone, kFault, kWrongUsage, kUnsupported };

struct ValidateCommand {
  enum class Format : std::uint8_t { Text, Json, Sarif };

  std::vector<std::string> files;
  ValidateOptions options;
  Format format = Format::Text;
  std::optional<bool> color;

  ExitStatus run() const;
};

struct ScoreCommand {
  std::string model;
  /// Empty if none is given.
  std::string data;
  std::string encoding;
  std::string output = "-";
  /// "csv", "jsonl", or "auto" to go by the name of the file.
  std::string input_format = "auto";
  std::string output_format = "auto";
  Options options;
  table::TableOptions table;

  void run() const;
};

struct InspectCommand {
  std::string model;
  Options options;
  bool json = false;
  bool ir = false;
  bool llvm = false;

  void run() const;
};

struct ConvertCommand {
  std::string input;
  std::string output;
  ConvertOptions options;

  void run() const;
};

struct CompileCommand {
  std::string model;
  std::string output;
  std::string header;
  std::string name;
  std::string cpu = "portable";
  Options options;

  void run() const;
};

struct TrainCommand {
  Data data;
  std::string output;
  std::string report;
  bool json = false;
  TrainOptions options;

  void run() const;
};

struct EvaluateCommand {
  std::vector<std::string> models;
  Data data;
  std::string stability;
  std::string report;
  bool json = false;
  EvaluateOptions options;

  void run() const;
};

/// Writes a line to standard error. A failure to do so is no reason to fail the command.
void tell(const std::string& message);

/// Loads a model and shows its warnings on standard error.
Model load_model(const std::string& path, const Options& options);

}  // namespace pmmlc::cli
