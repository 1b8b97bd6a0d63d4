// train and evaluate.
#include <chrono>
#include <cstdio>
#include <memory>

#include <fmt/format.h>
#include <unistd.h>

#include "src/cli/commands.h"
#include "src/cli/signals.h"

namespace pmmlc::cli {
namespace {

/// A line on a terminal that says what a long fit is doing, and is erased at the end.
class StatusLine {
 public:
  StatusLine() = default;
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() {
    if (enabled_) std::fputs(kEraseLine, stderr);
  }

  void show(std::string_view text) const {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    if (enabled_) fmt::print(stderr, "{}{:.0f} s: {}", kEraseLine, elapsed.count(), text);
  }

 private:
  static constexpr const char* kEraseLine = "\r\x1b[K";

  bool enabled_ = isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// It is opened early, so that a wrong path wastes no fit. Null if --report names none.
std::unique_ptr<io::OutputFile> open_report(const std::string& path, const std::vector<std::string>& inputs) {
  if (path.empty()) return nullptr;
  auto page = std::make_unique<io::OutputFile>(path);
  for (const std::string& input : inputs) page->refuse_to_replace(input);
  return page;
}

/// The summary comes last, so that it never describes files that could not be written, but before they are
/// put in place, so that a command that fails has changed nothing.
void report_on(const auto& result, io::OutputFile* page, bool as_json, bool stdout_is_taken = false) {
  if (page != nullptr) {
    page->write(to_html(result));
    page->finish();
  }
  const std::string summary = as_json ? to_json(result) : to_text(result);
  if (stdout_is_taken || (page != nullptr && page->is_standard_output())) {
    std::fputs(summary.c_str(), stderr);
  } else {
    io::OutputFile("-").write(summary);
  }
}

}  // namespace

void TrainCommand::run() const {
  io::OutputFile file(output);
  file.refuse_to_replace(data.path);
  const auto page = open_report(report, {data.path});
  const PendingFiles pending({&file, page.get()});
  if (page && page->has_same_destination(file))
    throw Error(Error::Kind::Usage, "bad-option", "--report and --output name the same file");
  const Trained trained = [&] {
    const StatusLine status;
    TrainOptions watched = options;
    watched.progress = [&](std::string_view text) { status.show(text); };
    return train(data, watched);
  }();
  file.write(trained.pmml);
  file.finish();
  report_on(trained, page.get(), json, file.is_standard_output());
  pending.commit();
}

void EvaluateCommand::run() const {
  std::vector<std::string> inputs = models;
  inputs.insert(inputs.end(), {data.path, stability});
  const auto page = open_report(report, inputs);
  const PendingFiles pending({page.get()});
  EvaluateOptions settings = options;
  if (!stability.empty())
    settings.stability = {.path = stability, .decimal_comma = data.decimal_comma, .encoding = data.encoding};
  report_on(evaluate({models.begin(), models.end()}, data, settings), page.get(), json);
  pending.commit();
}

}  // namespace pmmlc::cli
