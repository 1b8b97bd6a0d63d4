#include "runtime/text/unicode.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#include <fmt/format.h>
#include <utf8proc.h>

namespace pmmlc::runtime {
namespace {

constexpr unsigned char kFirstNonAscii = 0x80;

struct Character {
  std::int32_t code;  ///< Negative for a stray byte.
  std::string_view bytes;
};

/// Removes the first character of a non-empty text.
Character take(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  std::int32_t code = lead;
  std::size_t size = 1;
  if (lead >= kFirstNonAscii) {
    const auto read =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    if (read > 0) {
      size = static_cast<std::size_t>(read);
    } else {
      code = -lead;
    }
  }
  const Character character{code, text.substr(0, size)};
  text.remove_prefix(size);
  return character;
}

void append_code(std::int32_t code, std::string& out) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
}

std::vector<std::int32_t> codes_of(std::string_view text) {
  std::vector<std::int32_t> codes;
  while (!text.empty()) codes.push_back(take(text).code);
  return codes;
}

bool is_punctuation(std::int32_t code) {
  if (code >= 'a' && code <= 'z') return false;
  const auto category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

bool is_letter(std::int32_t code) {
  const auto category = utf8proc_category(code);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LT;
}

}  // namespace

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    std::array<std::uint64_t, 4> words{};
    const std::size_t size = std::min(rest.size(), sizeof(words));
    // A constant size is a few loads, not a call.
    size == sizeof(words) ? std::memcpy(words.data(), rest.data(), sizeof(words))
                          : std::memcpy(words.data(), rest.data(), size);
    if (((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U) == 0) {
      rest.remove_prefix(size);
      continue;
    }
    for (const std::size_t left = rest.size() - size; rest.size() > left;) {
      if (take(rest).code < 0) return text.size() - rest.size() - 1;
    }
  }
  return std::nullopt;
}

std::size_t count_characters(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) take(text);
  return count;
}

std::string_view drop_characters(std::string_view text, std::size_t count) {
  for (; count > 0 && !text.empty(); --count) take(text);
  return text;
}

void append_lowercase(std::string_view text, std::string& out) {
  unsigned char all_bits = 0;
  for (const char c : text) all_bits |= static_cast<unsigned char>(c);
  if (all_bits < kFirstNonAscii) {
    for (char& c : std::span(out += text).last(text.size()))
      c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | ' ') : c;
    return;
  }
  std::int32_t previous = 0;
  while (!text.empty()) {
    const auto [code, bytes] = take(text);
    if (code < kFirstNonAscii) {
      out += code >= 'A' && code <= 'Z' ? static_cast<char>(code - 'A' + 'a') : bytes[0];
    } else if (code == U'\u0130') {
      out += "i\u0307";
    } else if (std::string_view rest = text;
               code == U'Σ' && is_letter(previous) && (rest.empty() || !is_letter(take(rest).code))) {
      out += "ς";
    } else {
      append_code(utf8proc_tolower(code), out);
    }
    previous = code;
  }
}

void append_uppercase(std::string_view text, std::string& out) {
  while (!text.empty()) {
    const auto [code, bytes] = take(text);
    if (code < kFirstNonAscii) {
      out += code >= 'a' && code <= 'z' ? static_cast<char>(code - 'a' + 'A') : bytes[0];
    } else if (code == U'ß') {
      out += "SS";
    } else {
      append_code(utf8proc_toupper(code), out);
    }
  }
}

std::string lowercase(std::string_view text) {
  std::string lower;
  append_lowercase(text, lower);
  return lower;
}

std::string normal_form(std::string_view text, Accents accents) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < kFirstNonAscii; })) return std::string(text);
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                                 &bytes, accents == Accents::Joined ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  return size < 0 ? std::string(text) : std::string(bytes, bytes + size);
}

std::string_view trim_punctuation(std::string_view text) {
  const char* first = nullptr;
  const char* end = nullptr;
  while (!text.empty()) {
    const auto [code, bytes] = take(text);
    if (is_punctuation(code)) continue;
    if (first == nullptr) first = bytes.data();
    end = text.data();
  }
  return {first, end};
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += static_cast<std::size_t>(utf8proc_charwidth(std::abs(take(text).code)));
  return width;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::vector<std::int32_t> others = codes_of(b);
  std::vector<std::size_t> costs(others.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  while (!a.empty()) {
    const std::int32_t code = take(a).code;
    std::size_t diagonal = costs[0]++;
    for (std::size_t i = 0; i < others.size(); ++i) {
      const std::size_t replaced = diagonal + (code == others[i] ? 0 : 1);
      diagonal = costs[i + 1];
      costs[i + 1] = std::min({replaced, costs[i] + 1, costs[i + 1] + 1});
    }
  }
  return costs.back();
}

std::optional<std::string> nearest(std::string_view name, std::span<const std::string> candidates) {
  // Only the start of a long text is compared, which bounds the work.
  constexpr std::size_t kBytesCompared = 200;
  const std::string wanted = lowercase(name.substr(0, kBytesCompared));
  const auto best = std::ranges::min_element(candidates, {}, [&](std::string_view candidate) {
    return edit_distance(wanted, lowercase(candidate.substr(0, kBytesCompared)));
  });
  return best == candidates.end() ? std::nullopt : std::optional(*best);
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, bytes] = take(text);
    if (code == '\t' || (code >= 0 && utf8proc_category(code) != UTF8PROC_CATEGORY_CC)) {
      shown += bytes;
    } else {
      shown += fmt::format("\\x{:02x}", std::abs(code));
    }
  }
  return shown;
}

}  // namespace pmmlc::runtime
