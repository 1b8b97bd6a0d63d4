// A column read as class labels.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "src/dataset/table.h"

namespace pmmlc::dataset {

/// The same for labels that mean the same, such as "1", "1.0" and "TRUE".
std::string label_key(std::string_view label);

/// The index of that label, or else of one with its key; the number of labels if there is none.
std::size_t find_label(std::span<const std::string> labels, const std::string& label);

/// Whether a column of numbers has exactly two different ones.
bool has_two_values(const Series& series);

/// The column as text, with only the levels that occur. NA and its like are missing.
Series as_classes(const Series& series);

/// Which of two classes is the event: the one `named`; else 1, true, yes, bad or default; else the rarer.
std::size_t positive_class(const Table& table, const Series& classes, const std::string& named);

}  // namespace pmmlc::dataset
