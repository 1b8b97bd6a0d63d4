#include "src/table/csv_layout.h"

#include <algorithm>
#include <unordered_set>

#include <fmt/format.h>

#include "pmmlc/error.h"
#include "runtime/data/column_names.h"
#include "runtime/data/scalar_text.h"
#include "runtime/text/unicode.h"
#include "src/table/csv_cells.h"
#include "src/table/csv_tokenizer.h"
#include "src/table/wanted_columns.h"

namespace pmmlc::table {
namespace {

constexpr std::size_t kMostTitleLines = 20;

struct Candidate {
  char delimiter = ',';
  std::vector<std::string> header;
  std::size_t lines = 0;
  std::size_t bytes = 0;
  std::size_t matches = 0;
};

/// The records at the start of the text, up to any that does not parse.
template <class Visitor>
void for_each_record(std::string_view start, char delimiter, const Visitor& visitor) {
  std::string text(start);
  CsvTokenizer tokenizer(text, delimiter);
  try {
    for (std::vector<std::string_view> cells; !tokenizer.done(); cells.clear()) {
      tokenizer.read_record(cells);
      if (!visitor(cells, tokenizer)) return;
    }
  } catch (const CsvFault&) {
    return;
  }
}

/// Text in the first cell alone.
bool could_be_title(const Candidate& line) {
  return std::all_of(line.header.begin() + 1, line.header.end(),
                     [](const std::string& cell) { return runtime::trim(cell).empty(); });
}

bool could_be_names(const Candidate& line) {
  return !could_be_title(line) && std::ranges::none_of(line.header, [](const std::string& cell) {
    return runtime::parse_double(cell).has_value();
  });
}

Candidate find_header(std::string_view start, char delimiter, std::span<const std::string> wanted) {
  Candidate best;
  for_each_record(
      start, delimiter, [&](const std::vector<std::string_view>& cells, const CsvTokenizer& tokenizer) {
        if (is_empty(cells)) return true;
        Candidate candidate{delimiter, {cells.begin(), cells.end()}, tokenizer.line(), tokenizer.offset()};
        for (const auto& column : runtime::match_columns(wanted, candidate.header))
          candidate.matches += column ? 1 : 0;
        if (best.header.empty() || candidate.matches > best.matches ||
            (best.matches == 0 && could_be_title(best) && could_be_names(candidate)))
          best = std::move(candidate);
        return tokenizer.line() < kMostTitleLines &&
               (wanted.empty() ? could_be_title(best) : best.matches < wanted.size());
      });
  return best;
}

bool is_likelier(const Candidate& a, const Candidate& b) {
  if (a.header.empty() || b.header.empty()) return !a.header.empty();
  if (a.matches > 0 || b.matches > 0) return a.matches > b.matches;
  // With nothing to go by, the delimiter that splits a line first, and most, is the likeliest.
  if ((a.header.size() > 1) != (b.header.size() > 1)) return a.header.size() > 1;
  return a.lines == b.lines ? a.header.size() > b.header.size() : a.lines < b.lines;
}

Candidate find_header(std::string_view start, std::span<const std::string> wanted) {
  Candidate best;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    if (Candidate candidate = find_header(start, delimiter, wanted); is_likelier(candidate, best))
      best = std::move(candidate);
    if (!wanted.empty() && best.matches == wanted.size()) break;
  }
  return best;
}

/// Where the comma is the decimal mark, spreadsheets separate cells with semicolons.
bool has_decimal_commas(std::string_view rows, const CsvLayout& layout, std::span<const Field> inputs) {
  bool found = false;
  for_each_record(
      rows, layout.delimiter, [&](const std::vector<std::string_view>& cells, const CsvTokenizer&) {
        for (std::size_t i = 0; i < inputs.size(); ++i) {
          const std::size_t column = layout.input_columns[i].value_or(cells.size());
          found |= column < cells.size() && is_numeric(inputs[i].type) && is_numeral_with(',', cells[column]);
        }
        return !found;
      });
  return found;
}

}  // namespace

CsvLayout read_layout(InputFile& file, std::span<const Field> inputs, std::span<const std::string> keep,
                      const std::string& group_by) {
  file.skip_byte_order_mark();
  const WantedColumns wanted{inputs, keep, group_by};
  Candidate found = find_header(file.peek(), wanted.names());
  const auto fail = [&](std::string code, std::string message) {
    throw Error(Error::Kind::Invalid, std::move(code), std::move(message), file.name(),
                std::max<std::size_t>(found.lines, 1));
  };
  // UTF-16 without its mark passes for UTF-8 with a null beside each letter.
  const std::string_view start = file.peek().substr(0, found.bytes);
  if (runtime::find_invalid_utf8(start) || start.find('\0') != std::string_view::npos)
    fail("encoding", kNotUtf8);
  if (found.header.empty()) fail("bad-csv", "there is no header row naming the columns");
  std::unordered_set<std::string_view> seen;
  for (const std::string& name : found.header) {
    if (!name.empty() && !seen.insert(name).second)
      fail("bad-csv", fmt::format("the header has two columns named '{}'", name));
  }

  CsvLayout layout{.delimiter = found.delimiter, .header = found.header, .header_lines = found.lines};
  for (const auto& column : wanted.find(layout.header, "column", "header", file.name(), found.lines)) {
    if (layout.input_columns.size() < inputs.size()) {
      layout.input_columns.push_back(column);
    } else if (column) {
      layout.kept_columns.push_back(*column);
    }
  }
  file.skip(found.bytes);
  layout.decimal_comma = layout.delimiter == ';' && has_decimal_commas(file.peek(), layout, inputs);
  return layout;
}

void check_row(const CsvLayout& layout, std::span<const std::string_view> cells, std::size_t line) {
  const std::span header(layout.header);
  if (cells.size() != header.size()) {
    throw CsvFault{line, "bad-csv",
                   fmt::format("the row has {} cells, but the header has {}", cells.size(), header.size())};
  }
  // A byte-order mark may come first. In a file of one column, the name could be a value.
  if (cells.size() > 1 && (cells[0] == header[0] || cells[0] == "\uFEFF" + header[0]) &&
      std::ranges::equal(cells.subspan(1), header.subspan(1)))
    throw CsvFault{line, "bad-csv", "the header is repeated"};
}

}  // namespace pmmlc::table
