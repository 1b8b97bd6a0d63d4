#include "src/table/input_file.h"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "pmmlc/error.h"
#include "runtime/exec/interruption.h"
#include "src/table/csv_tokenizer.h"

namespace pmmlc::table {
namespace {

[[noreturn]] void fail_to_read(const std::string& name, const std::string& why) {
  throw Error(Error::Kind::Invalid, "io", "can't read the data: " + why, name);
}

}  // namespace

InputFile::InputFile(const std::string& path, std::string encoding)
    : name_(path == "-" ? "<stdin>" : path),
      file_(nullptr, gzclose),
      encoding_(std::move(encoding)),
      transcoder_(compiler::Transcoder::from(encoding_)) {
  if (!encoding_.empty() && !transcoder_) {
    throw Error(
        Error::Kind::Usage, "encoding",
        fmt::format("the encoding '{}' is not known; name one such as windows-1252, iso-8859-1 or utf-16",
                    encoding_));
  }
  const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status{};
  if (descriptor < 0 || fstat(descriptor, &status) != 0)
    fail_to_read(name_, std::generic_category().message(errno));
  if (S_ISREG(status.st_mode)) size_ = static_cast<std::size_t>(status.st_size);
  file_.reset(gzdopen(descriptor, "rb"));
  if (file_) return;
  close(descriptor);
  throw std::bad_alloc();
}

std::size_t InputFile::bytes_read() const {
  return static_cast<std::size_t>(std::max<z_off_t>(gzoffset(file_.get()), 0));
}

void InputFile::append_bytes(std::string& bytes) {
  const std::size_t size = bytes.size();
  bytes.resize(size + kPieceBytes);
  const int read = gzread(file_.get(), bytes.data() + size, kPieceBytes);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status != Z_OK)
    fail_to_read(name_, status == Z_ERRNO ? std::generic_category().message(errno)
                                          : "its gzip data is damaged or cut short");
  bytes.resize(size + static_cast<std::size_t>(read));
  at_end_ = static_cast<std::size_t>(read) < kPieceBytes;
}

void InputFile::read_more() {
  runtime::check_interruption();
  buffer_.erase(0, std::exchange(taken_, 0));
  if (!transcoder_) {
    append_bytes(buffer_);
    return;
  }
  encoded_.clear();
  append_bytes(encoded_);
  const std::size_t size = buffer_.size();
  const bool is_valid = transcoder_->append(encoded_, at_end_, buffer_);
  lines_transcoded_ +=
      static_cast<std::size_t>(std::ranges::count(std::string_view(buffer_).substr(size), '\n'));
  if (is_valid) return;
  throw Error(Error::Kind::Invalid, "encoding",
              fmt::format("the text is not {}; --encoding must name the file's encoding", encoding_), name_,
              lines_transcoded_ + 1);
}

std::string_view InputFile::peek() {
  while (!at_end_ && pending().size() <= kMaxRecordBytes &&
         pending().find_first_of("\r\n") >= std::max<std::size_t>(pending().size(), 1) - 1)
    read_more();
  return pending();
}

void InputFile::skip_byte_order_mark() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (peek().starts_with(kByteOrderMark)) skip(kByteOrderMark.size());
}

bool InputFile::take(std::string& piece, std::size_t wanted_bytes, std::string_view advice,
                     const auto& whole_length) {
  std::size_t length = 0;
  for (; length == 0; wanted_bytes *= 2) {
    if (wanted_bytes > 2 * kMaxRecordBytes) {
      throw CsvFault{
          0, "limit",
          fmt::format("a row is longer than the limit of {} MiB; {}", kMaxRecordBytes >> 20U, advice)};
    }
    while (!at_end_ && pending().size() < wanted_bytes) read_more();
    if (at_end_ && pending().size() <= wanted_bytes) {
      piece = pending().substr(0, pending().find_last_not_of("\r\n") + 1);
      skip(pending().size());
      return !piece.empty();
    }
    length = whole_length(pending().substr(0, wanted_bytes));
  }
  piece = pending().substr(0, length);
  skip(length);
  return true;
}

bool InputFile::next_piece(char delimiter, std::string& piece, std::size_t wanted_bytes) {
  return take(piece, wanted_bytes, "is a quote left open?",
              [delimiter](std::string_view text) { return whole_records(text, delimiter); });
}

bool InputFile::next_lines(std::string& piece, std::size_t wanted_bytes) {
  return take(piece, wanted_bytes, "is each object on a line of its own?",
              [](std::string_view text) { return text.rfind('\n') + 1; });
}

}  // namespace pmmlc::table
