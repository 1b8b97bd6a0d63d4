#include "src/export/xml_writer.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "pmmlc/error.h"
#include "runtime/text/unicode.h"

namespace pmmlc::exporter {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 20U;

using Digits = std::array<char, 32>;

template <class Number>
std::string_view spell(Number value, Digits& digits) {
  if (std::isnan(value)) reject("it has a number that is NaN");
  if (std::isinf(value)) return value > 0 ? "INF" : "-INF";
  return {digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value)};
}

bool is_plain(std::string_view text) {
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> plain{};
    for (unsigned char c = ' '; c <= '~'; ++c) plain[c] = c != '<' && c != '>' && c != '&' && c != '"';
    return plain;
  }();
  return std::ranges::all_of(text, [](unsigned char c) { return kIsPlain[c]; });
}

}  // namespace

void reject(std::string message) {
  throw Error(Error::Kind::Invalid, "bad-model", "can't write the model: " + std::move(message));
}

std::string number_text(double value) {
  Digits digits;
  return std::string(spell(value, digits));
}

void append_escaped(std::string_view text, std::string& out) {
  if (is_plain(text)) {
    out += text;
    return;
  }
  const bool has_control = std::ranges::any_of(
      text, [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n' && c != '\r'; });
  const bool has_non_character =
      text.find("\uFFFE") != std::string_view::npos || text.find("\uFFFF") != std::string_view::npos;
  if (has_control || has_non_character || runtime::find_invalid_utf8(text))
    reject(fmt::format("XML can't hold the text '{}'", text));
  for (const char c : text) {
    switch (c) {
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '&': out += "&amp;"; break;
      case '"': out += "&quot;"; break;
      case '\t':
      case '\n':
      case '\r': out += fmt::format("&#{};", static_cast<int>(c)); break;
      default: out += c;
    }
  }
}

template <class... Parts>
[[gnu::always_inline]] inline void XmlWriter::put(const Parts&... parts) {
  const std::size_t end = used_ + (std::string_view(parts).size() + ...);
  if (end > buffer_.size()) buffer_.resize(std::max(end, 2 * buffer_.size()));
  char* out = buffer_.data() + used_;
  ((out = std::ranges::copy(std::string_view(parts), out).out), ...);
  used_ = end;
}

void XmlWriter::flush() {
  if (failure_) std::rethrow_exception(failure_);
  buffer_.resize(std::exchange(used_, 0));
  sink_(buffer_);
}

void XmlWriter::declaration() { put("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"); }

void XmlWriter::indent() {
  if (!is_dense()) put(std::string(open_.size(), ' '));
}

void XmlWriter::end_start_tag() {
  if (state_ == State::InTag) put(">");
  if (state_ == State::InTag && !is_dense()) put("\n");
  state_ = State::BetweenLines;
}

void XmlWriter::start_dense_line() {
  end_start_tag();
  if (is_dense()) put("\n");
  dense_depth_ = std::min(dense_depth_, open_.size());
}

void XmlWriter::start(std::string_view name) {
  if (used_ >= kBufferBytes) flush();
  end_start_tag();
  indent();
  put("<", name);
  open_.push_back(name);
  state_ = State::InTag;
}

void XmlWriter::close() noexcept {
  try {
    end();
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void XmlWriter::end() {
  if (open_.size() == dense_depth_) {
    dense_depth_ = std::numeric_limits<std::size_t>::max();
    put("\n");
  }
  const std::string_view name = open_.back();
  open_.pop_back();
  if (state_ == State::InTag) {
    put("/>");
  } else {
    if (state_ == State::BetweenLines) indent();
    put("</", name, ">");
  }
  if (!is_dense()) put("\n");
  state_ = State::BetweenLines;
}

[[gnu::always_inline]] inline void XmlWriter::plain_attribute(std::string_view name, std::string_view value) {
  put(" ", name, "=\"", value, "\"");
}

void XmlWriter::attribute(std::string_view name, std::string_view value) {
  if (is_plain(value)) {
    plain_attribute(name, value);
    return;
  }
  std::string escaped;
  append_escaped(value, escaped);
  plain_attribute(name, escaped);
}

void XmlWriter::attribute(std::string_view name, double value) {
  Digits digits;
  plain_attribute(name, spell(value, digits));
}

void XmlWriter::attribute(std::string_view name, float value) {
  Digits digits;
  plain_attribute(name, spell(value, digits));
}

void XmlWriter::attribute(std::string_view name, std::size_t value) {
  Digits digits;
  plain_attribute(name, spell(value, digits));
}

void XmlWriter::text(std::string_view content) {
  std::string escaped;
  append_escaped(content, escaped);
  put(">", escaped);
  state_ = State::AfterText;
}

}  // namespace pmmlc::exporter
