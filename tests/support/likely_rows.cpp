#include "likely_rows.h"

#include <charconv>

#include <fmt/format.h>

namespace pmmlc::test {
namespace {

struct Words {
  std::vector<std::string> texts = {"The quick brown fox", "été"};
  std::vector<std::string> numbers = {"0", "1", "2", "-1"};
};

Words words_in(std::string_view pmml) {
  Words words;
  for (std::size_t end = 0; !pmml.empty(); pmml.remove_prefix(std::min(end + 1, pmml.size()))) {
    end = std::min(pmml.find_first_of("\"'<> \n"), pmml.size());
    const std::string_view word = pmml.substr(0, end);
    if (word.empty() || word.ends_with('=')) continue;
    double number = 0;
    const auto read = std::from_chars(word.begin(), word.end(), number);
    (read.ptr == word.end() ? words.numbers : words.texts).emplace_back(word);
  }
  return words;
}

std::string any_of(const std::vector<std::string>& choices, Random& random) {
  return choices[random.below(choices.size())];
}

std::string usual(const Field& field, const Words& words, Random& random) {
  if (field.role == Field::Role::Horizon) return std::to_string(1 + random.below(20));
  if (!field.categories.empty()) return any_of(field.categories, random);
  if (!field.known_texts.empty() && !random.one_in(4)) return any_of(field.known_texts, random);
  switch (field.type) {
    case DataType::String:
      return any_of(words.texts, random) + (random.one_in(2) ? "" : " " + any_of(words.texts, random));
    case DataType::Boolean: return random.pick({"true", "false"});
    case DataType::Integer: return std::to_string(random.below(12));
    case DataType::Date: return random.pick({"0001-01-01", "1960-02-29", "2024-12-31", "9999-12-31"});
    case DataType::Time: return random.pick({"00:00:00", "12:30:15.5", "23:59:59"});
    case DataType::DateTime: return random.pick({"0001-01-01T00:00:00", "2024-02-29T23:59:59"});
    default: return random.one_in(2) ? any_of(words.numbers, random) : fmt::to_string(random.quarter());
  }
}

std::string awkward(const Field& field, const Words& words, Random& random) {
  switch (random.below(8)) {
    case 0: return "";
    case 1: return any_of(words.numbers, random);
    case 2:
      return random.pick({"-0", "1e308", "-1e308", "5e-324", "inf", "-inf", "nan", "9223372036854775807",
                          "-9223372036854775808", "2147483648", "0.5", " ", "\xFF"});
    default: return usual(field, words, random);
  }
}

}  // namespace

Cells likely_rows(const Model& model, std::string_view pmml, std::size_t rows) {
  const Words words = words_in(pmml);
  Random random(static_cast<unsigned>(words.numbers.size()));
  Cells cells;
  for (const Field& field : model.inputs()) {
    std::vector<std::string>& column = cells.emplace_back();
    for (std::size_t row = 0; row < rows; ++row) {
      const auto draw = row < rows / 2 ? usual : awkward;
      column.push_back(draw(field, words, random));
      while (field.role == Field::Role::List && !random.one_in(3))
        column.back() += kItemSeparator + draw(field, words, random);
    }
  }
  return cells;
}

}  // namespace pmmlc::test
