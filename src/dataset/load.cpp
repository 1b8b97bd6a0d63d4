#include "src/dataset/load.h"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "runtime/data/cell_reader.h"
#include "runtime/data/column_decoder.h"
#include "runtime/data/column_names.h"
#include "runtime/data/scalar_text.h"
#include "src/dataset/parallel.h"
#include "src/dataset/series_builder.h"
#include "src/table/csv_records.h"

namespace pmmlc::dataset {
namespace {

bool is_numeric(Use use) { return use == Use::Infer || use == Use::Numbers; }

std::vector<Use> uses_of(const std::vector<std::string>& header, const LoadOptions& options) {
  std::vector<Use> uses(header.size(), options.only_wanted ? Use::Skip : Use::Infer);
  const auto mark = [&](const std::vector<std::string>& names, Use use) {
    for (const std::string& name : names) {
      if (const auto column = runtime::match_columns({&name, 1}, header)[0]) uses[*column] = use;
    }
  };
  mark(options.wanted, Use::Infer);
  mark(options.numbers, Use::Numbers);
  mark(options.texts, options.for_scoring ? Use::Verbatim : Use::Text);
  mark(options.ignored, Use::Skip);
  return uses;
}

class CsvLoader {
 public:
  CsvLoader(const Data& data, const LoadOptions& options)
      : options_(options),
        file_(data.path.string(), data.encoding),
        spelling_{file_.name(), data.decimal_comma, options.missing} {
    std::vector<Field> wanted;
    for (const std::string& name : std::set(options.wanted.begin(), options.wanted.end()))
      wanted.push_back({.name = name, .type = DataType::String, .required = false});
    layout_ = table::read_layout(file_, wanted, {});
    uses_ = uses_of(layout_.header, options);
    std::multiset<std::string_view> trimmed;
    for (const std::string& name : layout_.header) trimmed.insert(runtime::trim(name));
    for (std::size_t i = 0; i < uses_.size(); ++i) {
      // Blanks stay where they alone tell two columns apart.
      const std::string_view name = runtime::trim(layout_.header[i]);
      builders_.emplace_back(name.empty() || trimmed.count(name) == 1 ? std::string(name) : layout_.header[i],
                             uses_[i], spelling_);
    }
  }

  Table load() {
    table::for_each_piece(file_, layout_, [this](std::string& piece, std::size_t first_line) {
      return read_piece(piece, first_line);
    });
    Table table{.name = file_.name(),
                .lines = std::move(lines_),
                .empty_rows = empty_rows_,
                .decimal_comma = spelling_.decimal_comma};
    for (SeriesBuilder& builder : builders_) table.columns.push_back(builder.finish());
    return table;
  }

 private:
  /// Returns the number of lines.
  std::size_t read_piece(std::string& piece, std::size_t first_line) {
    const std::size_t width = uses_.size();
    const std::size_t first_row = lines_.size();
    cells_.clear();
    const std::size_t line_count = table::for_each_row(
        piece, layout_, cells_, [&](std::span<const std::string_view> row, std::size_t line) {
          if (table::is_empty(row)) {
            cells_.resize(cells_.size() - width);
            ++empty_rows_;
          } else {
            lines_.push_back(first_line + line);
          }
        });
    if (first_row == 0 && layout_.delimiter == ';') find_decimal_commas();
    in_parallel(width, options_.threads, [&](std::size_t column) {
      if (uses_[column] == Use::Skip) return;
      for (std::size_t row = first_row; row < lines_.size(); ++row)
        builders_[column].add(cells_[(row - first_row) * width + column], lines_[row]);
    });
    return line_count;
  }

  void find_decimal_commas() {
    for (std::size_t i = 0; i < cells_.size(); ++i)
      spelling_.decimal_comma |=
          is_numeric(uses_[i % uses_.size()]) && table::is_numeral_with(',', cells_[i]);
  }

  const LoadOptions& options_;
  table::InputFile file_;
  Spelling spelling_;
  table::CsvLayout layout_;
  std::vector<Use> uses_;
  std::deque<SeriesBuilder> builders_;
  std::vector<std::string_view> cells_;
  std::vector<std::size_t> lines_;
  std::size_t empty_rows_ = 0;
};

void read_column(const Column& source, std::size_t rows, Use use, SeriesBuilder& builder) {
  runtime::Arena memory;
  const Column column = runtime::slice(source, 0, rows, memory);
  const auto is_masked = [&](std::size_t row) { return column.missing && column.missing[row] != 0; };
  if (std::holds_alternative<std::monostate>(column.values)) builder.set_numbers(std::vector(rows, kNan));
  runtime::visit_values(column, [&]<class T>(const T* values) {
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      if (is_numeric(use)) {
        std::vector<double> numbers(rows);
        for (std::size_t row = 0; row < rows; ++row)
          numbers[row] = is_masked(row) ? kNan : static_cast<double>(values[row * column.stride]);
        builder.set_numbers(std::move(numbers));
        return;
      }
    }
    for (std::size_t row = 0; row < rows; ++row) {
      const Cell cell = is_masked(row) ? Cell() : runtime::to_cell(values[row * column.stride], memory);
      const bool is_nan = (std::holds_alternative<double>(cell) && std::isnan(std::get<double>(cell))) ||
                          (std::holds_alternative<float>(cell) && std::isnan(std::get<float>(cell)));
      builder.add(is_nan ? "" : runtime::cell_text(cell), row + 1);
    }
  });
}

Table load_columns(const Data& data, const LoadOptions& options) {
  std::vector<std::string> header;
  for (const Data::Named& column : data.columns) {
    if (std::ranges::find(header, column.name) != header.end())
      fail_at("", 0, "bad-data", fmt::format("there are two columns named '{}'", column.name));
    header.push_back(column.name);
  }
  const std::vector<Use> uses = uses_of(header, options);
  const Spelling spelling{.missing = options.missing, .keeps_blanks = true};
  Table table{"", std::vector<Series>(header.size()), std::vector<std::size_t>(data.rows)};
  if (options.for_scoring) {
    for (const Data::Named& column : data.columns) table.views.push_back(column.values);
  }
  std::iota(table.lines.begin(), table.lines.end(), 1);
  in_parallel(header.size(), options.threads, [&](std::size_t i) {
    SeriesBuilder builder(header[i], uses[i], spelling);
    if (uses[i] != Use::Skip) read_column(data.columns[i].values, data.rows, uses[i], builder);
    table.columns[i] = builder.finish();
  });
  return table;
}

}  // namespace

Table load(const Data& data, const LoadOptions& options) {
  Table table = data.path.empty() ? load_columns(data, options) : CsvLoader(data, options).load();
  if (table.rows() == 0) table.fail("too-few-rows", "there are no rows");
  return table;
}

}  // namespace pmmlc::dataset
