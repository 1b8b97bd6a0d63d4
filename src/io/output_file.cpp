#include "src/io/output_file.h"

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "pmmlc/error.h"
#include "runtime/data/scalar_text.h"
#include "runtime/exec/interruption.h"
#include "runtime/text/unicode.h"

namespace pmmlc::io {
namespace {

namespace fs = std::filesystem;

/// The open file that a name such as /dev/fd/1 stands for.
std::optional<int> descriptor_named(const fs::path& path) {
  std::error_code unknown;
  if (!fs::equivalent(path.parent_path(), "/proc/self/fd", unknown)) return std::nullopt;
  return runtime::parse_integer(path.filename().native());
}

/// A link keeps pointing at the result, even if what it points at does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, ignored) && !descriptor_named(path); ++links)
    path = path.parent_path() / fs::read_symlink(path, ignored);
  return path;
}

std::optional<std::pair<dev_t, ino_t>> identity_of(const std::string& path, int descriptor_for_dash) {
  struct stat status{};
  const int result = path == "-" ? fstat(descriptor_for_dash, &status) : stat(path.c_str(), &status);
  if (result != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

std::string path_of(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

std::string with_controls_spelled_out(std::string_view text) {
  std::string shown;
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    shown += runtime::printable(text.substr(0, end)) + '\n';
    text.remove_prefix(end + 1);
  }
  return shown + runtime::printable(text);
}

}  // namespace

OutputFile::OutputFile(const std::string& path)
    : name_(path == "-" ? "<stdout>" : path), existing_(identity_of(path, STDOUT_FILENO)) {
  struct stat existing{};
  const bool exists = stat(path.c_str(), &existing) == 0;
  // To replace the file behind /dev/stdout would lose what the shell has put there.
  if (const auto given = path == "-" ? STDOUT_FILENO : descriptor_named(follow_links(path))) {
    is_standard_output_ = *given == STDOUT_FILENO;
    descriptor_ = fcntl(*given, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(existing.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (exists ? access(path.c_str(), W_OK) == 0 : errno == ENOENT && !path.empty()) {
    destination_ = fs::absolute(follow_links(path));
    // The results are never open to more people than the file that they replace.
    const mode_t mode = exists ? existing.st_mode & ACCESSPERMS : DEFFILEMODE;
    create_temporary(mode);
    if (descriptor_ >= 0 && exists) {
      const bool same_group = fchown(descriptor_, existing.st_uid, existing.st_gid) == 0 ||
                              fchown(descriptor_, getuid(), existing.st_gid) == 0;
      fchmod(descriptor_, same_group ? mode : mode & ~static_cast<mode_t>(S_IRWXG));
    }
  }
  if (descriptor_ < 0) fail();
  spells_out_controls_ = is_terminal();
}

OutputFile::~OutputFile() {
  if (compressed_ != nullptr) gzclose(compressed_);
  if (descriptor_ >= 0) close(descriptor_);
  if (temporary_exists_) unlink(temporary_.c_str());
}

void OutputFile::create_temporary(mode_t mode) {
  const fs::path folder = destination_.parent_path();
  temporary_ = folder / fmt::format(".pmmlc-{:08x}.tmp", std::random_device()());
  // A file without a name can be given one only through /proc.
  if (access("/proc/self/fd", X_OK) == 0)
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
  if (descriptor_ >= 0) return;
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  temporary_exists_ = descriptor_ >= 0;
}

void OutputFile::fail() const {
  throw Error(Error::Kind::Invalid, "io", "can't write the file: " + std::generic_category().message(errno),
              name_);
}

void OutputFile::refuse_to_replace(const std::string& input) const {
  if (existing_ && existing_ == identity_of(input, STDIN_FILENO))
    throw Error(Error::Kind::Usage, "same-file", "the result would replace an input; choose another name",
                name_);
}

bool OutputFile::has_same_destination(const OutputFile& other) const {
  if (destination_.empty() || other.destination_.empty()) return name_ == other.name_ && name_ != "/dev/null";
  std::error_code unknown;
  return destination_.filename() == other.destination_.filename() &&
         fs::equivalent(destination_.parent_path(), other.destination_.parent_path(), unknown);
}

void OutputFile::write_bytes(std::string_view bytes) {
  if (name_.ends_with(".gz")) {
    if (compressed_ == nullptr) compressed_ = gzdopen(dup(descriptor_), "wb");
    if (compressed_ == nullptr || gzfwrite(bytes.data(), 1, bytes.size(), compressed_) != bytes.size())
      fail();
    return;
  }
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    runtime::check_interruption();
  }
}

void OutputFile::write(std::string_view text) {
  write_bytes(spells_out_controls_ ? with_controls_spelled_out(text) : text);
  // Starts the disk on it now, so that finish() has little left to wait for.
  if (!temporary_.empty()) sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
}

void OutputFile::finish() {
  if (descriptor_ < 0) return;
  // Even no text needs gzip's header.
  write_bytes("");
  if (compressed_ != nullptr && gzclose(std::exchange(compressed_, nullptr)) != Z_OK) fail();
  if (!temporary_.empty()) {
    if (fsync(descriptor_) != 0) fail();
    runtime::check_interruption();
    if (!temporary_exists_ &&
        linkat(AT_FDCWD, path_of(descriptor_).c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0)
      fail();
    temporary_exists_ = true;
  }
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
}

void OutputFile::commit() {
  finish();
  if (temporary_exists_ && rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  temporary_exists_ = false;
}

void OutputFile::write_whole(std::string_view text) {
  write(text);
  commit();
}

bool OutputFile::is_terminal() const { return isatty(descriptor_) != 0; }

}  // namespace pmmlc::io
