#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sys/types.h>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace pmmlc::io {

/// Standard output, or a file that appears whole or not at all. Until finish() the file has no name, so it
/// vanishes however the process ends; where the file system can't do that, it has a temporary one. Devices
/// and pipes are written directly. A name that ends in ".gz" gets gzip.
class OutputFile {
 public:
  /// "-" is standard output. Everything here throws Error.
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Throws if writing would change this file, which is standard input if it is "-".
  void refuse_to_replace(const std::string& input) const;
  bool has_same_destination(const OutputFile& other) const;

  /// A terminal is shown control characters spelled out, unless this is called.
  void allow_escape_sequences() { spells_out_controls_ = false; }

  void write(std::string_view text);
  /// Puts the text on the disk, which is the last step that a full one can fail.
  void finish();
  /// Finishes, and gives the file its name.
  void commit();
  /// Writes and commits.
  void write_whole(std::string_view text);

  bool is_terminal() const;
  bool is_standard_output() const { return is_standard_output_; }
  /// Empty unless the text can be taken back. A file there is to be removed if the process is interrupted.
  const std::string& temporary_path() const { return temporary_; }

 private:
  void create_temporary(mode_t mode);
  void write_bytes(std::string_view bytes);
  [[noreturn]] void fail() const;

  std::string name_;
  std::filesystem::path destination_;
  /// The device and inode of the regular file that is replaced or written to.
  std::optional<std::pair<dev_t, ino_t>> existing_;
  std::string temporary_;
  bool temporary_exists_ = false;
  int descriptor_ = -1;
  gzFile_s* compressed_ = nullptr;
  bool spells_out_controls_ = false;
  bool is_standard_output_ = false;
};

}  // namespace pmmlc::io
