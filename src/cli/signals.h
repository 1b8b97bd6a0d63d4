// What becomes of the files that a command is writing when a signal ends the program.
#pragma once

#include <csignal>
#include <string>
#include <vector>

#include "src/io/output_file.h"

namespace pmmlc::cli {

/// Files that are put in place together or not at all. Until then, a signal that ends the program first
/// removes any trace of them.
class PendingFiles {
 public:
  /// Null pointers are skipped.
  explicit PendingFiles(std::vector<io::OutputFile*> files);
  PendingFiles(const PendingFiles&) = delete;
  PendingFiles& operator=(const PendingFiles&) = delete;
  ~PendingFiles();

  /// The work is then done, so the program ignores those signals for the rest of its run.
  void commit() const;

 private:
  std::vector<io::OutputFile*> files_;
  std::vector<std::string> temporary_paths_;
};

/// While it lasts, the signals that end the program wait.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();

 private:
  sigset_t before_{};
};

}  // namespace pmmlc::cli
