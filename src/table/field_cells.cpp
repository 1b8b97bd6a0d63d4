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

/// A value in the right style that can't be read, such as 2023-02-29, really is invalid.
bool has_iso_shape(std::string_view cell, DataType type) {
  const std::string_view shape = type == DataType::Date ? "0000-00-00" : "0000-00-00T00:00:00";
  return std::ranges::equal(cell, shape, [](char c, char wanted) {
    return c == wanted || (wanted == '0' && c > '0' && c <= '9') || (wanted == 'T' && c == ' ');
  });
}

bool holds_dates(const Field& field) {
  if (field.type != DataType::String) return field.type == DataType::Date || field.type == DataType::DateTime;
  return !field.categories.empty() && std::ranges::all_of(field.categories, [](const std::string& category) {
    return runtime::parse_scalar({DataType::Date}, category).has_value();
  });
}

}  // namespace

FieldCells::FieldCells(const Field& field, bool decimal_comma)
    : field_(&field), decimal_comma_(decimal_comma) {
  const bool needs_guard = field.replaces_invalid && field.role != Field::Role::List;
  if (needs_guard && is_numeric(field.type)) guard_ = Guard::Numbers;
  if (needs_guard && holds_dates(field)) guard_ = Guard::Dates;
  // Spreadsheets and R write TRUE, and pandas True, whatever they read.
  for (const auto& spellings : {std::array{"true", "True", "TRUE"}, std::array{"false", "False", "FALSE"}}) {
    const auto category = field.type == DataType::String ? category_like(spellings[0], field) : std::nullopt;
    for (const char* spelling : spellings) {
      if (category && spelling != *category && !is_known(spelling, field))
        respelt_.emplace(spelling, *category);
    }
  }
  for (const std::string& known : field.known_texts) {
    for (const auto accents : {runtime::Accents::Joined, runtime::Accents::Apart}) {
      if (std::string spelling = runtime::normal_form(known, accents);
          spelling != known && !is_known(spelling, field))
        respelt_.emplace(std::move(spelling), known);
    }
  }
}

void FieldCells::refuse_other_styles(std::string_view cell, std::size_t line) const {
  cell = runtime::trim(cell);
  const bool is_date = guard_ == Guard::Dates;
  const DataType type = field_->type == DataType::String ? DataType::Date : field_->type;
  if (runtime::parse_scalar({is_date ? type : DataType::Double}, cell) || is_known(cell, *field_)) return;
  if (!(is_date ? looks_like_date(cell) && !has_iso_shape(cell, type) : is_dressed_number(cell))) return;
  const auto* advice =
      type == DataType::Date ? "save dates as 2024-12-31" : "save times as 2024-12-31 23:59:59, with no zone";
  throw CsvFault{
      line, "bad-value",
      fmt::format("field '{}': the model would take '{}' for invalid, and score the row without it; {}",
                  field_->name, cell,
                  is_date ? advice : "save numbers without units or thousands separators")};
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
