#include "compiler/document/transcoder.h"

#include <array>
#include <cerrno>
#include <cstdint>

#include <iconv.h>

namespace pmmlc::compiler {

Transcoder::Transcoder(void* handle) : handle_(handle, iconv_close) {}

std::optional<Transcoder> Transcoder::from(const std::string& encoding) {
  // To iconv, no name means the locale's encoding.
  if (encoding.empty() || encoding.starts_with('/')) return std::nullopt;
  iconv_t handle = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(handle) != -1) return Transcoder(handle);
  if (errno == ENOMEM) throw std::bad_alloc();
  return std::nullopt;
}

bool Transcoder::append(std::string_view bytes, bool are_last, std::string& text) {
  const auto convert = [&](char** in, std::size_t* in_left) {
    std::array<char, 16384> piece{};
    int error = E2BIG;
    while (error == E2BIG) {
      char* out = piece.data();
      std::size_t room = piece.size();
      error = iconv(handle_.get(), in, in_left, &out, &room) == static_cast<std::size_t>(-1) ? errno : 0;
      text.append(piece.data(), out);
    }
    return error;
  };
  if (!unfinished_.empty()) bytes = unfinished_ += bytes;
  char* in = const_cast<char*>(bytes.data());
  std::size_t in_left = bytes.size();
  const int error = bytes.empty() ? 0 : convert(&in, &in_left);
  if (error != 0 && (error != EINVAL || are_last)) return false;
  unfinished_ = std::string(in, in_left);
  // Some encodings hold a letter back, in case an accent follows.
  return !are_last || convert(nullptr, nullptr) == 0;
}

}  // namespace pmmlc::compiler
