#include "src/cli/signals.h"

#include <array>
#include <atomic>
#include <utility>

#include <unistd.h>

namespace pmmlc::cli {
namespace {

constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};

/// A signal handler can reach only a global.
std::atomic<const std::vector<std::string>*> unfinished_files = nullptr;

extern "C" void remove_unfinished_files(int signal) {
  if (const auto* paths = unfinished_files.load()) {
    for (const std::string& path : *paths) unlink(path.c_str());
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

PendingFiles::PendingFiles(std::vector<io::OutputFile*> files) : files_(std::move(files)) {
  std::erase(files_, nullptr);
  for (const io::OutputFile* file : files_) temporary_paths_.push_back(file->temporary_path());
  unfinished_files = &temporary_paths_;
  for (const int signal : kEndingSignals) {
    if (std::signal(signal, remove_unfinished_files) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

PendingFiles::~PendingFiles() { unfinished_files = nullptr; }

void PendingFiles::commit() const {
  for (io::OutputFile* file : files_) file->finish();
  for (const int signal : kEndingSignals) std::signal(signal, SIG_IGN);
  for (io::OutputFile* file : files_) file->commit();
}

DeferredSignals::DeferredSignals() {
  sigset_t ending{};
  sigemptyset(&ending);
  for (const int signal : kEndingSignals) sigaddset(&ending, signal);
  pthread_sigmask(SIG_BLOCK, &ending, &before_);
}

DeferredSignals::~DeferredSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace pmmlc::cli
