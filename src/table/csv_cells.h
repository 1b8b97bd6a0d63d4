// What cells mean, beyond the syntax of CSV.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "pmmlc/field.h"
#include "runtime/data/scalar_text.h"

namespace pmmlc::table {

/// Whether a record holds nothing but blanks.
inline bool is_empty(std::span<const std::string_view> cells) {
  return std::ranges::all_of(cells, [](std::string_view cell) { return runtime::trim(cell).empty(); });
}

bool is_numeric(DataType type);
/// Whether a cell is written like a number and has `mark` in it.
bool is_numeral_with(char mark, std::string_view cell);
/// Whether a cell is a number, perhaps with a unit or thousands separators, as "$1200", "12%" and "1 200"
/// are.
bool is_dressed_number(std::string_view cell);
/// Whether a cell could be a date in some style, or a spreadsheet's number for one.
bool looks_like_date(std::string_view cell);
/// Whether the model compares the field with this text.
bool is_known(std::string_view text, const Field& field);
/// NA, N/A, NaN or NULL, in any letter case, unless the field lists it as invalid.
bool spells_missing(std::string_view cell, const Field& field);

}  // namespace pmmlc::table
