#include "src/table/field_cells.h"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>

#include "runtime/text/unicode.h"
#include "src/table/csv_tokenizer.h"

namespace pmmlc::table {
namespace {

/// The one category that is this word in some letter case.
std::optional<std::string_view> category_like(std::string_view word, const Field& field) {
  const auto is_alike = [&](const std::string& category) { return runtime::lowercase(category) == word; };
  if (std::ranges::count_if(field.categories, is_alike) != 1) return std::nullopt;
  return *std::ranges::find_if(field.categories, is_alike);
}

}  // namespace

FieldCells::FieldCells(const Field& field, bool decimal_comma)
    : field_(&field), decimal_comma_(decimal_comma) {
  // Spreadsheets and R write TRUE, and pandas True, whatever they read.
  for (const auto& spellings : {std::array{"true", "True", "TRUE"}, std::array{"false", "False", "FALSE"}}) {
    const auto category = field.type == DataType::String ? category_like(spellings[0], field) : std::nullopt;
    for (const char* spelling : spellings) {
      if (category && spelling != *category && !is_known(spelling, field))
        respelt_.emplace(spelling, *category);
    }
  }
}

std::string_view FieldCells::read_text(std::string_view cell) const {
  const std::string_view trimmed = runtime::trim(cell);
  if (trimmed.size() < cell.size()) {
    if (field_->known_texts.empty() || is_known(cell, *field_)) return cell;
    if (trimmed.empty() || is_known(trimmed, *field_)) return trimmed;
  }
  const auto found = respelt_.find(trimmed);
  return found == respelt_.end() ? cell : found->second;
}

/// A model may treat what is not a number as missing, so a misread mark would change scores silently.
std::string_view FieldCells::read_number(std::string_view cell, std::size_t line,
                                         runtime::Arena& memory) const {
  if (is_numeral_with(decimal_comma_ ? '.' : ',', cell)) {
    const auto* advice =
        decimal_comma_
            ? "a point, but the decimal mark is the comma; save numbers without thousands separators"
            : "a comma; pass --decimal-comma if that is the decimal mark, or save numbers without thousands "
              "separators";
    throw CsvFault{line, "decimal-mark", fmt::format("field '{}': '{}' has {}", field_->name, cell, advice)};
  }
  if (!decimal_comma_ || !is_numeral_with(',', cell)) return cell;
  if (std::ranges::count(cell, ',') > 1)
    throw CsvFault{line, "decimal-mark",
                   fmt::format("field '{}': '{}' has several decimal commas", field_->name, cell)};
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return memory.copy(with_point);
}

}  // namespace pmmlc::table
