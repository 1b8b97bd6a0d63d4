// What is wrong with a document, gathered so that one run reports it all.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/document/codes.h"
#include "pmmlc/error.h"

namespace pmmlc::compiler {

/// Thrown past whatever can't be checked or lowered, once the fault behind that is among the findings.
struct Abandoned {};

class Findings {
 public:
  /// `text` is what offsets count in. Unless `thorough`, only what loading reports is kept.
  Findings(std::string_view text, std::string file, bool thorough)
      : text_(text), file_(std::move(file)), thorough_(thorough) {}

  /// Whether it is worth looking for what only validation reports.
  bool is_thorough() const { return thorough_; }
  bool has_errors() const { return has_errors_; }
  bool has_unsupported() const { return has_unsupported_; }

  /// Throws Error once there are too many errors for more to be of use.
  void add(Code code, bool is_error, std::size_t offset, std::string message);

  /// Whether a hint may be looked for among so many names. That stops once many have been searched.
  bool affords_hint(std::size_t candidates);

  /// In document order. A message is given once, where it first applies, and each code only a few times.
  std::vector<Diagnostic> diagnostics(bool strict = false) const;

  /// While set, what is checked has no part in the score, so its errors count only as departures.
  bool is_aside = false;
  /// While set, what is checked lies in an Extension, of which the standard's grammar says nothing.
  bool is_in_extension = false;

 private:
  struct Finding {
    bool is_error = false;
    std::vector<std::size_t> offsets;
  };
  struct OfCode {
    std::map<std::string, Finding> by_message;
    /// Those that were only counted: tolerated, and errors.
    std::array<std::size_t, 2> unlisted{};
  };

  static std::vector<std::pair<std::size_t, Diagnostic>> list(const CodeInfo& code, const OfCode& found,
                                                              bool strict);

  std::string_view text_;
  std::string file_;
  bool thorough_;
  bool has_errors_ = false;
  bool has_unsupported_ = false;
  std::size_t distinct_errors_ = 0;
  std::size_t searched_for_hints_ = 0;
  std::array<OfCode, kCodes.size()> by_code_;
};

}  // namespace pmmlc::compiler
