#include "src/dataset/series_builder.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "runtime/data/scalar_text.h"
#include "src/table/csv_cells.h"

namespace pmmlc::dataset {
namespace {

constexpr std::size_t kLevelsToDecide = 1000;
/// With more different numbers than this, a little text among them is a fault, not one more category.
constexpr std::size_t kMostCodes = 10;

constexpr double kLargestExactInteger = 0x1p53;

/// Whether it gives the same integer or float as its text would. Halfway between two floats, it may not.
bool stands_for_its_text(double number) {
  constexpr std::uint64_t kHalfway = std::uint64_t{1} << 28U;
  return std::abs(number) < kLargestExactInteger &&
         std::bit_cast<std::uint64_t>(number) % (2 * kHalfway) != kHalfway;
}

}  // namespace

SeriesBuilder::SeriesBuilder(std::string name, Use use, const Spelling& spelling)
    : spelling_(spelling),
      series_{.name = std::move(name), .is_text = use != Use::Numbers},
      keeps_words_(use == Use::Numbers),
      is_verbatim_(use == Use::Verbatim),
      is_decided_(use != Use::Infer) {
  for (const std::string& text : spelling.missing) {
    if (const auto number = runtime::parse_double(text)) missing_numbers_.push_back(*number);
  }
}

bool SeriesBuilder::is_listed_as_missing(double number) const {
  return std::ranges::find(missing_numbers_, number) != missing_numbers_.end();
}

std::optional<double> SeriesBuilder::parse(std::string_view cell) const {
  std::string with_point;
  if (spelling_.decimal_comma) {
    if (cell.find('.') != std::string_view::npos) return std::nullopt;
    with_point = cell;
    std::ranges::replace(with_point, ',', '.');
    cell = with_point;
  }
  if (const auto number = runtime::parse_double(cell)) return is_listed_as_missing(*number) ? kNan : *number;
  return table::spells_missing(cell, {}) ? std::optional(kNan) : std::nullopt;
}

double SeriesBuilder::require_number(std::string_view cell, std::size_t line) const {
  const std::optional<double> number = parse(cell);
  if (number && !std::isinf(*number)) return *number;
  const char* advice = "correct it, or pass it to --missing, or pass the column to --categorical or --ignore";
  if (table::is_dressed_number(cell))
    advice = "save numbers without units or thousands separators, or train with it as --categorical";
  if (!spelling_.decimal_comma && table::is_numeral_with(',', cell))
    advice = "pass --decimal-comma if that is the decimal mark, or save numbers without thousands separators";
  fail_at(spelling_.file, line, "bad-value",
          fmt::format("column '{}' holds numbers, but '{}' is not a {}number; {}", series_.name, cell,
                      number ? "finite " : "", advice));
}

void SeriesBuilder::add_number_or_word(std::string_view cell) {
  const std::optional<double> number = parse(cell);
  if (!number || !stands_for_its_text(*number)) series_.words.emplace(series_.numbers.size(), cell);
  series_.numbers.push_back(number && !std::isinf(*number) ? *number : kNan);
}

void SeriesBuilder::add(std::string_view given, std::size_t line) {
  const std::string_view trimmed = runtime::trim(given);
  const std::string_view cell = is_verbatim_ || spelling_.keeps_blanks ? given : trimmed;
  const bool is_missing = (is_verbatim_ ? given : trimmed).empty() ||
                          std::ranges::find(spelling_.missing, trimmed) != spelling_.missing.end();
  if (keeps_words_ && !is_missing) {
    add_number_or_word(trimmed);
  } else if (!series_.is_text) {
    series_.numbers.push_back(is_missing ? kNan : require_number(cell, line));
  } else if (is_missing) {
    series_.codes.push_back(-1);
  } else if (const auto found = codes_.find(cell); found != codes_.end()) {
    series_.codes.push_back(found->second);
  } else {
    series_.codes.push_back(static_cast<std::int32_t>(levels_.size()));
    codes_.emplace(levels_.emplace_back(Level{std::string(cell), line}).text, series_.codes.back());
    if (!is_decided_ && levels_.size() == kLevelsToDecide) decide();
  }
}

void SeriesBuilder::set_numbers(std::vector<double> numbers) {
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    if (std::isinf(numbers[row]) && keeps_words_) numbers[row] = kNan;
    if (std::isinf(numbers[row])) require_number(fmt::to_string(numbers[row]), row + 1);
    if (!missing_numbers_.empty() && is_listed_as_missing(numbers[row])) numbers[row] = kNan;
  }
  series_.numbers = std::move(numbers);
  series_.is_text = false;
  is_decided_ = true;
}

void SeriesBuilder::decide() {
  is_decided_ = true;
  const auto numerals = static_cast<std::size_t>(std::ranges::count_if(levels_, [&](const Level& level) {
    return parse(level.text) || table::is_dressed_number(level.text);
  }));
  const std::size_t words = levels_.size() - numerals;
  if (words > 0 && (numerals <= kMostCodes || numerals < 4 * words)) return;
  std::vector<double> values;
  values.reserve(levels_.size());
  for (const Level& level : levels_) values.push_back(require_number(level.text, level.first_line));
  for (const std::int32_t code : series_.codes) series_.numbers.push_back(code < 0 ? kNan : values[code]);
  series_.is_text = false;
  series_.codes = {};
}

/// pandas writes 1.0 for 1 in a column that has a missing value. A code such as 007 stays text.
void SeriesBuilder::respell_whole_numbers() {
  std::map<std::string, std::int32_t> whole_codes;
  std::vector<std::int32_t> new_codes;
  std::deque<Level> wholes;
  for (const Level& level : levels_) {
    const std::optional<double> number = parse(level.text);
    if (number && std::isnan(*number)) {
      new_codes.push_back(-1);
      continue;
    }
    const auto whole =
        number && std::abs(*number) < kLargestExactInteger ? runtime::exact_integer(*number) : std::nullopt;
    const std::string text = whole ? fmt::to_string(*whole) : "";
    if (!whole || (level.text != text && level.text != text + ".0" && level.text != text + ",0")) return;
    const auto [found, is_new] = whole_codes.try_emplace(text, wholes.size());
    if (is_new) wholes.push_back({text, level.first_line});
    new_codes.push_back(found->second);
  }
  for (std::int32_t& code : series_.codes) code = code < 0 ? -1 : new_codes[code];
  levels_ = std::move(wholes);
  series_.has_whole_levels = true;
}

Series SeriesBuilder::finish() {
  if (!is_decided_) decide();
  if (series_.is_text && !is_verbatim_) respell_whole_numbers();
  if (series_.is_text) {
    for (Level& level : levels_) series_.levels.push_back(std::move(level.text));
    std::vector<std::size_t> order(levels_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order,
                      [&](std::size_t a, std::size_t b) { return series_.levels[a] < series_.levels[b]; });
    series_.keep_levels(order);
  }
  return std::move(series_);
}

}  // namespace pmmlc::dataset
