#pragma once

#include <string>
#include <string_view>

namespace pmmlc::table {

/// Appends a cell, quoted if need be. With `defuse`, text that a spreadsheet would run gets an apostrophe
/// first.
void append_cell(std::string_view cell, bool defuse, std::string& out);

/// Whether a class label such as "-ve" or "-1 to 5" only looks like a formula: it can call and link to
/// nothing.
bool is_signed_label(std::string_view label);

}  // namespace pmmlc::table
