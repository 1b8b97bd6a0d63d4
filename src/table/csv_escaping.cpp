#include "src/table/csv_escaping.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "runtime/data/scalar_text.h"

namespace pmmlc::table {
namespace {

constexpr auto kNowhere = std::string_view::npos;

constexpr unsigned kNeedsQuotes = 1;
constexpr unsigned kMayStartFormula = 2;
/// A spreadsheet that expects another delimiter starts a new cell here, whatever our quotes say.
constexpr unsigned kSplits = 4;
constexpr auto kTraits = [] {
  std::array<std::uint8_t, 256> traits{};
  for (const unsigned char c : std::string_view(",\"\r\n")) traits[c] = kNeedsQuotes;
  for (const unsigned char c : std::string_view("=@+-")) traits[c] = kMayStartFormula;
  for (const unsigned char c : std::string_view(";\t\r\n")) traits[c] |= kSplits;
  return traits;
}();

bool is_signed_number(std::string_view text) {
  if (text.ends_with('%')) text.remove_suffix(1);
  if (text.find_first_not_of("0123456789.,", 1) == kNowhere || runtime::parse_double(text)) return true;
  std::string with_point(text);
  std::ranges::replace(with_point, ',', '.');
  return runtime::parse_double(with_point).has_value();
}

bool is_formula(std::string_view text) {
  while (!text.empty() && (text[0] == '"' || static_cast<unsigned char>(text[0]) <= ' '))
    text.remove_prefix(1);
  text = runtime::trim(text);
  if (text.size() < 2) return false;
  if (text[0] == '=' || text[0] == '@') return true;
  return (text[0] == '+' || text[0] == '-') && text.find_first_not_of("+-") != kNowhere &&
         !is_signed_number(text);
}

void append_doubling_quotes(std::string_view text, std::string& out) {
  for (std::size_t quote = text.find('"'); quote != kNowhere; quote = text.find('"')) {
    out.append(text.substr(0, quote + 1)) += '"';
    text.remove_prefix(quote + 1);
  }
  out += text;
}

void append_defused(std::string_view cell, std::string& out) {
  if (is_formula(cell)) out += '\'';
  const std::string_view trimmed = runtime::trim(cell);
  const char* written = cell.begin();
  for (const char* at = trimmed.begin(); at != trimmed.end();) {
    const char* end =
        std::find_if(at, trimmed.end(), [](unsigned char c) { return (kTraits[c] & kSplits) != 0; });
    if (at != trimmed.begin() && is_formula({at, end})) {
      append_doubling_quotes({std::exchange(written, at), at}, out);
      out += '\'';
    }
    at = end == trimmed.end() ? end : end + 1;
  }
  append_doubling_quotes({written, cell.end()}, out);
}

}  // namespace

void append_cell(std::string_view cell, bool defuse, std::string& out) {
  unsigned traits = 0;
  for (const unsigned char c : cell) traits |= kTraits[c];
  // A date or an ID has its signs inside.
  const bool is_plain = traits == 0 || (traits == kMayStartFormula && !is_formula(cell));
  if (is_plain) {
    out += cell;
    return;
  }
  if ((traits & kNeedsQuotes) != 0) out += '"';
  if (defuse && (traits & kMayStartFormula) != 0) {
    append_defused(cell, out);
  } else {
    append_doubling_quotes(cell, out);
  }
  if ((traits & kNeedsQuotes) != 0) out += '"';
}

bool is_signed_label(std::string_view label) {
  return (label.starts_with('+') || label.starts_with('-')) && label.find_first_of("(|![=@") == kNowhere;
}

}  // namespace pmmlc::table
