#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "src/dataset/table.h"

namespace pmmlc::dataset {

/// Verbatim is text with its blanks.
enum class Use : std::uint8_t { Skip, Infer, Text, Verbatim, Numbers };

/// How a source spells its values.
struct Spelling {
  std::string file;
  bool decimal_comma = false;
  std::vector<std::string> missing;
  /// In memory, unlike in a file, the blanks round a category count when it is scored.
  bool keeps_blanks = false;
};

/// Infers a column's type from its cells. It holds them as text until the end, or until there are so many
/// different ones that the type is plain.
class SeriesBuilder {
 public:
  SeriesBuilder(std::string name, Use use, const Spelling& spelling);

  void add(std::string_view given, std::size_t line);
  /// For a whole column that needs no inference.
  void set_numbers(std::vector<double> numbers);
  Series finish();

 private:
  struct Level {
    std::string text;
    std::size_t first_line;
  };

  bool is_listed_as_missing(double number) const;
  /// NaN for a missing value, and nothing for text.
  std::optional<double> parse(std::string_view cell) const;
  double require_number(std::string_view cell, std::size_t line) const;
  void add_number_or_word(std::string_view cell);
  void decide();
  void respell_whole_numbers();

  const Spelling& spelling_;
  std::vector<double> missing_numbers_;
  Series series_;
  bool keeps_words_;
  bool is_verbatim_;
  bool is_decided_;
  std::deque<Level> levels_;
  std::unordered_map<std::string_view, std::int32_t> codes_;
};

}  // namespace pmmlc::dataset
