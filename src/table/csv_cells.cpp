#include "src/table/csv_cells.h"

#include <algorithm>

#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"

namespace pmmlc::table {
namespace {

constexpr auto kNowhere = std::string_view::npos;

}  // namespace

bool is_known(std::string_view text, const Field& field) {
  return std::ranges::binary_search(field.known_texts, text, std::less<>());
}

bool is_numeric(DataType type) {
  return type == DataType::Double || type == DataType::Float || type == DataType::Integer;
}

bool is_numeral_with(char mark, std::string_view cell) {
  return cell.find(mark) != kNowhere && cell.find_first_not_of("0123456789.,+-eE ") == kNowhere &&
         cell.find_first_of("0123456789") != kNowhere;
}

bool spells_missing(std::string_view cell, const Field& field) {
  cell = runtime::trim(cell);
  if (cell.empty() || cell.size() > 4 || (cell[0] != 'N' && cell[0] != 'n')) return false;
  if (is_known(cell, field)) return false;
  const std::string lower = runtime::lowercase(cell);
  return lower == "na" || lower == "n/a" || lower == "nan" || lower == "null";
}

}  // namespace pmmlc::table
