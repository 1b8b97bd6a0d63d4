#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/kernels/kernel.h"

struct pcre2_real_code_8;

namespace pmmlc::runtime {

/// A pattern or format that is malformed, or that uses something we can't reproduce exactly.
struct PatternError : std::runtime_error {
  explicit PatternError(const std::string& message, bool is_unsupported = false)
      : std::runtime_error(message), unsupported(is_unsupported) {}
  bool unsupported;
};

/// A regular expression in Java's dialect, which is what PMML producers write, run by PCRE2.
class Regex {
 public:
  /// Thrown past the limits on backtracking and on the length of a result, or for text that is not UTF-8.
  struct Failure {};

  /// Text with `$1` references to groups.
  struct Replacement {
    struct Piece {
      std::string literal;
      std::optional<std::size_t> group;
    };
    std::vector<Piece> pieces;
  };

  /// Only for assigning to.
  Regex() = default;
  /// Throws PatternError.
  explicit Regex(std::string_view pattern, bool ignore_case = false);
  /// A pattern that matches exactly `text`.
  static std::string quote(std::string_view text);

  const std::string& pattern() const { return pattern_; }
  bool ignores_case() const { return ignores_case_; }

  /// Throws PatternError.
  Replacement parse_replacement(std::string_view text) const;

  bool search(std::string_view text, Workspace& workspace) const;
  /// Appends every match to `matches`, as views into `text`.
  void find_all(std::string_view text, std::vector<std::string_view>& matches, Workspace& workspace) const;
  void replace_all(std::string_view text, const Replacement& replacement, std::string& out,
                   Workspace& workspace) const;

 private:
  Regex(std::string_view pattern, bool ignore_case, bool counts_steps);
  struct Counting;
  /// Slower, and made when it is first needed. If that would be too large, it counts nothing.
  const Regex& counting_copy() const;
  template <class Visitor>
  void for_each_match(std::string_view text, Workspace& workspace, const Visitor& visitor) const;

  std::string pattern_;
  bool ignores_case_ = false;
  std::shared_ptr<pcre2_real_code_8> code_;
  std::shared_ptr<Counting> counting_;
  bool is_native_ = false;
  bool is_anchored_ = false;
  std::size_t groups_ = 0;
};

}  // namespace pmmlc::runtime
