#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace pmmlc::compiler {

/// Turns a stream of bytes in a named encoding into UTF-8.
class Transcoder {
 public:
  /// Nothing if iconv does not know the name.
  static std::optional<Transcoder> from(const std::string& encoding);

  /// Appends the next bytes to `text`. False, after appending what comes before them, if some are not valid.
  /// A character may be split between two calls.
  bool append(std::string_view bytes, bool are_last, std::string& text);

 private:
  explicit Transcoder(void* handle);

  std::unique_ptr<void, int (*)(void*)> handle_;
  /// The start of a character whose end is yet to come.
  std::string unfinished_;
};

}  // namespace pmmlc::compiler
