#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "compiler/document/transcoder.h"

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace pmmlc::table {

inline constexpr const char* kNotUtf8 =
    "the text is not UTF-8; name its encoding, as in --encoding windows-1252 or --encoding utf-16";

/// A file or standard input, plain or gzipped, read as UTF-8 in pieces that end where a record does.
class InputFile {
 public:
  static constexpr std::size_t kPieceBytes = std::size_t{1} << 20U;
  static constexpr std::size_t kMaxRecordBytes = std::size_t{64} << 20U;

  /// "-" is standard input. With no encoding, the bytes are taken as they are. Throws Error.
  explicit InputFile(const std::string& path, std::string encoding = {});

  const std::string& name() const { return name_; }
  /// The size on disk, if the input is a regular file, and how much of that has been read.
  std::optional<std::size_t> size() const { return size_; }
  std::size_t bytes_read() const;

  /// The start of what is yet to be taken: at least one whole line, unless the input is at its end.
  std::string_view peek();
  void skip(std::size_t bytes) { taken_ += bytes; }
  void skip_byte_order_mark();
  /// Whether peek() shows all that is left.
  bool is_at_end() const { return at_end_; }

  /// Replaces `piece` with about `wanted_bytes` of whole records; false at the end. Throws Error, or CsvFault
  /// for a record past the limit.
  bool next_piece(char delimiter, std::string& piece, std::size_t wanted_bytes = kPieceBytes);
  /// The same where every line is a record.
  bool next_lines(std::string& piece, std::size_t wanted_bytes);

 private:
  /// `whole_length` gives the length of the whole records at the start of a text.
  bool take(std::string& piece, std::size_t wanted_bytes, std::string_view advice, const auto& whole_length);
  std::string_view pending() const { return std::string_view(buffer_).substr(taken_); }
  void read_more();
  void append_bytes(std::string& bytes);

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::optional<std::size_t> size_;
  std::string encoding_;
  std::optional<compiler::Transcoder> transcoder_;
  std::string encoded_;
  std::size_t lines_transcoded_ = 0;
  std::string buffer_;
  std::size_t taken_ = 0;
  bool at_end_ = false;
};

}  // namespace pmmlc::table
