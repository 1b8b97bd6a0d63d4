#include "compiler/document/source.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string_view>
#include <system_error>

#include <fmt/format.h>
#include <zlib.h>

#include "compiler/document/transcoder.h"
#include "pmmlc/error.h"
#include "runtime/data/arena.h"
#include "runtime/text/unicode.h"

namespace pmmlc::compiler {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kPieceBytes = std::size_t{1} << 18U;
constexpr std::size_t kUsualMostRatio = 50;
constexpr std::size_t kMaxRatio = 200;
constexpr std::size_t kBytesAtAnyRatio = std::size_t{1} << 30U;
constexpr std::string_view kGzipMagic = "\x1F\x8B";

[[noreturn]] void fail_reading(std::string code, std::string_view why, const std::string& name) {
  throw Error(Error::Kind::Invalid, std::move(code), fmt::format("can't read the model: {}", why), name);
}

void check_size(std::size_t size, const std::string& name) {
  if (size > kMaxDocumentBytes)
    fail_reading("limit", fmt::format("it is larger than the limit of {} GiB", kMaxDocumentBytes >> 30U),
                 name);
}

/// Returns the size of the pieces together.
std::size_t inflate_pieces(std::string& bytes, const std::string& name, const auto& take) {
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(bytes.data()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> closer(&stream, inflateEnd);
  std::string piece(kPieceBytes, '\0');
  for (std::size_t size = 0;;) {
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = kPieceBytes;
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    const std::string_view inflated(piece.data(), kPieceBytes - stream.avail_out);
    size += inflated.size();
    check_size(size, name);
    if (size > std::max(kBytesAtAnyRatio, kMaxRatio * bytes.size())) {
      fail_reading("limit",
                   fmt::format("its gzip data swells past the limit of {} GiB or {} times its size",
                               kBytesAtAnyRatio >> 30U, kMaxRatio),
                   name);
    }
    take(inflated);
    if (status == Z_OK) continue;
    if (status != Z_STREAM_END) fail_reading("io", "its gzip data is damaged or cut short", name);
    // A gzip file may be several joined together.
    if (!std::string_view(bytes).substr(bytes.size() - stream.avail_in).starts_with(kGzipMagic)) return size;
    inflateReset(&stream);
  }
}

/// XML's own rules: a byte-order mark, else the width of the first character, else the declaration.
std::string encoding_of(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return "utf-16";
  if (bytes.starts_with("<\0"sv)) return "utf-16le";
  if (bytes.starts_with("\0<"sv)) return "utf-16be";
  const std::string_view declaration = bytes.starts_with("<?xml") ? bytes.substr(0, bytes.find("?>")) : "";
  const std::size_t open = declaration.find_first_of("\"'", declaration.find("encoding"));
  if (open == std::string_view::npos) return "utf-8";
  const std::string_view rest = declaration.substr(open + 1);
  return runtime::lowercase(rest.substr(0, rest.find(declaration[open])));
}

[[noreturn]] void fail_encoding(std::string_view encoding, std::string_view good_part,
                                const std::string& name) {
  throw Error(
      Error::Kind::Invalid, "encoding",
      fmt::format("this is not valid {} text; the XML declaration must name the file's encoding", encoding),
      name, static_cast<std::size_t>(std::ranges::count(good_part, '\n')) + 1);
}

std::string convert(std::string_view bytes, const std::string& encoding, const std::string& name) {
  std::optional<Transcoder> transcoder = Transcoder::from(encoding);
  if (!transcoder) {
    throw Error(Error::Kind::Unsupported, "encoding",
                fmt::format("the encoding '{}' is not supported", encoding), name, 1);
  }
  std::string text;
  if (!transcoder->append(bytes, true, text)) fail_encoding(encoding, text, name);
  return text;
}

}  // namespace

std::string read_source(const std::filesystem::path& path) {
  const auto fail_io = [&] { fail_reading("io", std::generic_category().message(errno), path); };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file && errno == ENOMEM) throw std::bad_alloc();
  if (!file) fail_io();
  std::string bytes;
  std::error_code unknown_size;
  if (const auto size = std::filesystem::file_size(path, unknown_size); !unknown_size) {
    check_size(size, path);
    bytes.reserve(size + 2 * kPieceBytes);
    runtime::prefer_huge_pages(bytes.data(), size);
  }
  for (std::string piece(kPieceBytes, '\0'); std::feof(file.get()) == 0;) {
    const std::size_t size = std::fread(piece.data(), 1, piece.size(), file.get());
    if (std::ferror(file.get()) != 0) fail_io();
    check_size(bytes.size() + size, path);
    bytes.append(piece, 0, size);
  }
  return unpack_source(std::move(bytes), path);
}

std::string unpack_source(std::string bytes, const std::string& name) {
  check_size(bytes.size(), name);
  if (!bytes.starts_with(kGzipMagic)) return bytes;
  std::string text;
  const auto keep = [&](std::string_view piece) { text += piece; };
  // What swells as few documents do is only measured at first, so that a bomb is refused in little memory.
  const std::size_t plausible = kUsualMostRatio * bytes.size() + kPieceBytes;
  const std::size_t size = inflate_pieces(bytes, name, [&](std::string_view piece) {
    if (text.size() < plausible) keep(piece);
  });
  if (text.size() == size) return text;
  text.clear();
  text.reserve(size);
  inflate_pieces(bytes, name, keep);
  return text;
}

std::string decode_xml(std::string bytes, const std::string& name) {
  const std::string encoding = encoding_of(bytes);
  if (encoding != "utf-8") return convert(bytes, encoding, name);
  if (const auto bad = runtime::find_invalid_utf8(bytes))
    fail_encoding(encoding, std::string_view(bytes).substr(0, *bad), name);
  return bytes;
}

}  // namespace pmmlc::compiler
