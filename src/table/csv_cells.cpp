#include "src/table/csv_cells.h"

#include <algorithm>

#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"

namespace pmmlc::table {
namespace {

constexpr auto kNowhere = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";

/// As in 1.234.567, but not in a version or a date.
bool has_points_between_thousands(std::string_view cell) {
  for (; cell.size() > 4 && cell.rfind('.') == cell.size() - 4; cell.remove_suffix(4)) {
  }
  return cell.size() <= 3 && cell.find('.') == kNowhere;
}

}  // namespace

bool is_known(std::string_view text, const Field& field) {
  return std::ranges::binary_search(field.known_texts, text, std::less<>());
}

bool is_numeric(DataType type) {
  return type == DataType::Double || type == DataType::Float || type == DataType::Integer;
}

bool is_numeral_with(char mark, std::string_view cell) {
  return cell.find(mark) != kNowhere && cell.find_first_not_of("0123456789.,+-eE ") == kNowhere &&
         cell.find_first_of(kDigits) != kNowhere;
}

bool is_dressed_number(std::string_view cell) {
  for (const std::string_view mark : {"(", ")", "+", "-", "\u2212", "$", "€", "£", "¥", "₹", "%", " ", "-"}) {
    if (cell.starts_with(mark)) cell.remove_prefix(mark.size());
    if (cell.ends_with(mark)) cell.remove_suffix(mark.size());
  }
  return cell.find_first_of(kDigits) != kNowhere &&
         cell.find_first_not_of("0123456789., '\u00A0\u202F") == kNowhere &&
         (std::ranges::count(cell, '.') < 2 || cell.find(',') != kNowhere ||
          has_points_between_thousands(cell));
}

bool looks_like_date(std::string_view cell) {
  // Codes such as 0000-00-00 and 99999 stand for no date.
  if (cell.find_first_of("12345678") == kNowhere) return false;
  const std::size_t first_gap = cell.find_first_not_of(kDigits, cell.find_first_of(kDigits));
  return cell.find_first_of(kDigits, first_gap) != kNowhere ||
         (cell.size() >= 5 && cell.find_first_not_of(kDigits) == kNowhere);
}

bool spells_missing(std::string_view cell, const Field& field) {
  cell = runtime::trim(cell);
  if (cell.empty() || cell.size() > 4 || (cell[0] != 'N' && cell[0] != 'n')) return false;
  if (is_known(cell, field)) return false;
  const std::string lower = runtime::lowercase(cell);
  return lower == "na" || lower == "n/a" || lower == "nan" || lower == "null";
}

}  // namespace pmmlc::table
