#include "compiler/document/findings.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "compiler/document/locator.h"

namespace pmmlc::compiler {
namespace {

constexpr std::size_t kMostErrors = 10'000;
constexpr std::size_t kMostSearchedForHints = 500'000;
constexpr std::size_t kMostKeptPerCode = 500;
constexpr std::size_t kErrorsListedPerCode = 20;
constexpr std::size_t kWarningsListedPerCode = 5;

}  // namespace

void Findings::add(Code code, bool is_error, std::size_t offset, std::string message) {
  const bool is_unsupported = code == Code("unsupported");
  if (is_aside && is_unsupported) return;
  is_error &= !is_aside;
  if (is_in_extension && code->layer == "grammar") {
    if (!is_error && !code->is_shown_on_loading()) return;
    code = "bad-value";
  }
  if (!is_error && !thorough_ && !code->is_shown_on_loading()) return;
  (is_unsupported ? has_unsupported_ : has_errors_) |= is_error;

  OfCode& found = by_code_[code.index];
  const bool is_new = !found.by_message.contains(message);
  // There is always room for a code's first error, which then carries the count of the others.
  const auto lists_an_error = [&] {
    return std::ranges::any_of(found.by_message, [](const auto& entry) { return entry.second.is_error; });
  };
  if (is_new && found.by_message.size() >= kMostKeptPerCode && (!is_error || lists_an_error())) {
    ++found.unlisted[is_error ? 1 : 0];
  } else {
    Finding& finding = found.by_message[std::move(message)];
    finding.is_error |= is_error;
    finding.offsets.push_back(offset);
  }
  if (is_error && is_new && ++distinct_errors_ == kMostErrors) {
    std::vector<Diagnostic> all = diagnostics();
    std::erase_if(all, [](const Diagnostic& one) { return one.severity != Diagnostic::Severity::Error; });
    all.push_back({.code = "limit",
                   .message = fmt::format("checking stopped after {} errors", kMostErrors),
                   .file = file_});
    throw Error(Error::Kind::Invalid, std::move(all));
  }
}

bool Findings::affords_hint(std::size_t candidates) {
  searched_for_hints_ += candidates;
  return searched_for_hints_ <= kMostSearchedForHints;
}

std::vector<std::pair<std::size_t, Diagnostic>> Findings::list(const CodeInfo& code, const OfCode& found,
                                                               bool strict) {
  std::vector<std::pair<std::size_t, Diagnostic>> all;
  // A departure that turns out to matter is reported once, as the error.
  std::set<std::size_t> error_offsets;
  for (const bool errors : {true, false}) {
    const bool is_error = errors || (strict && !code.is_legal());
    std::vector<std::pair<std::size_t, Diagnostic>> listed;
    for (const auto& [message, finding] : found.by_message) {
      if (finding.is_error != errors) continue;
      std::vector<std::size_t> offsets = finding.offsets;
      std::ranges::sort(offsets);
      offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
      if (errors) error_offsets.insert(offsets.begin(), offsets.end());
      if (!errors) std::erase_if(offsets, [&](std::size_t offset) { return error_offsets.contains(offset); });
      if (offsets.empty()) continue;
      listed.emplace_back(offsets[0], Diagnostic{.severity = is_error ? Diagnostic::Severity::Error
                                                                      : Diagnostic::Severity::Warning,
                                                 .code = std::string(code.name),
                                                 .message = message,
                                                 .repeats = offsets.size() - 1});
    }
    if (listed.empty()) continue;
    std::ranges::stable_sort(listed, {}, &std::pair<std::size_t, Diagnostic>::first);
    std::size_t unlisted = found.unlisted[errors ? 1 : 0];
    for (; listed.size() > (is_error ? kErrorsListedPerCode : kWarningsListedPerCode); listed.pop_back())
      unlisted += 1 + listed.back().second.repeats;
    listed.back().second.repeats += unlisted;
    std::ranges::move(listed, std::back_inserter(all));
  }
  return all;
}

std::vector<Diagnostic> Findings::diagnostics(bool strict) const {
  std::vector<std::pair<std::size_t, Diagnostic>> placed;
  for (std::size_t i = 0; i < kCodes.size(); ++i)
    std::ranges::move(list(kCodes[i], by_code_[i], strict), std::back_inserter(placed));
  std::ranges::stable_sort(placed, {}, &std::pair<std::size_t, Diagnostic>::first);
  Locator locator(text_, file_);
  std::vector<Diagnostic> located;
  located.reserve(placed.size());
  for (auto& [offset, diagnostic] : placed) located.push_back(locator.locate(offset, std::move(diagnostic)));
  return located;
}

}  // namespace pmmlc::compiler
