#include "src/convert/verification.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <unordered_map>

#include <fmt/format.h>

#include "compiler/lower/lower.h"
#include "pmmlc/model.h"
#include "runtime/data/scalar_text.h"
#include "src/export/xml_writer.h"
#include "src/load/verify.h"
#include "src/table/csv_records.h"
#include "src/table/csv_rows.h"

namespace pmmlc::convert {
namespace {

/// Wide enough for another engine's exp and order of operations.
constexpr Tolerance kForFloats = {1e-5, 1e-6};
constexpr Tolerance kForDoubles = {1e-9, 1e-12};

bool is_real(DataType type) { return type == DataType::Double || type == DataType::Float; }

std::string_view cell_of(const Column& column, std::size_t row) {
  const auto* cells = std::get_if<const std::string_view*>(&column.values);
  return cells == nullptr ? "" : (*cells)[row * column.stride];
}

std::string result_text(const Value& value, DataType type) {
  return std::visit(
      [type]<class T>(const T& held) -> std::string {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return "";
        } else if constexpr (std::is_same_v<T, double>) {
          return type == DataType::Float && std::isfinite(held) ? fmt::to_string(static_cast<float>(held))
                                                                : exporter::number_text(held);
        } else {
          return fmt::to_string(held);
        }
      },
      value);
}

/// In the field's own spelling, so that every engine can read it.
std::string canonical(std::string_view cell, DataType type) {
  const auto bits =
      type == DataType::String || is_real(type) ? std::nullopt : runtime::parse_scalar({type}, cell);
  if (bits) return runtime::format_scalar({type}, *bits);
  return std::string(type == DataType::String ? cell : runtime::trim(cell));
}

class TableBuilder {
 public:
  explicit TableBuilder(const compiler::Document& document)
      : model_(Model::parse(document.text(), {.engine = Engine::Interpreter}, document.name())),
        scorer_(model_),
        fields_(model_.inputs().begin(), model_.inputs().end()),
        tolerance_(document.text().find("mathContext=\"float\"") != std::string_view::npos ? kForFloats
                                                                                           : kForDoubles),
        prefix_(document.prefix()) {
    if (std::ranges::count(fields_, Field::Role::List, &Field::role) > 0)
      throw Error(Error::Kind::Unsupported, "unsupported",
                  "embedding rows for a model that reads lists is not supported", document.name());
    for (Field output : model_.outputs()) {
      output.required = false;
      fields_.push_back(std::move(output));
    }
    layout_.input_columns.resize(fields_.size());
  }

  void add_file(const ConvertOptions& options) {
    table::InputFile file(options.verify_with, options.encoding);
    file_name_ = file.name();
    layout_ = table::read_layout(file, fields_, {});
    layout_.decimal_comma |= options.decimal_comma;
    choose_fields();
    read_rows(file);
    if (summary_.rows == 0) fail("bad-csv", "there are no rows to verify with", layout_.header_lines);
  }

  void add_rows(const std::vector<std::vector<std::string>>& rows) {
    choose_fields();
    std::vector<std::string_view> cells;
    for (const auto& row : rows) cells.insert(cells.end(), row.begin(), row.end());
    std::vector<Column> columns(fields_.size());
    for (std::size_t i = 0; i < first_result(); ++i) columns[i] = Column(&cells.at(i), first_result());
    add_batch(columns, rows.size(), [](std::size_t) { return std::size_t{0}; });
  }

  /// Returns what was embedded.
  Verification embed(compiler::Document& document, SourceEdits& edits) {
    const compiler::Element model = compiler::choose_model(document.root());
    if (const compiler::Element earlier = model.child("ModelVerification")) {
      edits.replace(earlier.node(), build());
      summary_.replaced = true;
    } else {
      edits.append_child(model.node(), build());
    }
    return summary_;
  }

 private:
  void choose_fields() {
    std::unordered_map<std::string_view, std::size_t> uses;
    for (const Field& field : fields_) ++uses[field.name];
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      const bool is_result = i >= first_result();
      // A target that is also an input holds actual values, for a residual.
      if (is_result && uses[fields_[i].name] > 1) continue;
      if (is_result) (is_given(i) ? summary_.checked : summary_.own).push_back(fields_[i].name);
      embedded_.push_back(i);
    }
  }

  std::string build() const {
    std::string xml = fmt::format("<{0}ModelVerification recordCount=\"{1}\">\n <{0}VerificationFields>\n",
                                  prefix_, summary_.rows);
    for (const std::size_t i : embedded_) {
      xml += fmt::format("  <{}VerificationField field=\"", prefix_);
      exporter::append_escaped(fields_[i].name, xml);
      xml += fmt::format(R"(" column="c{}")", i + 1);
      const Tolerance tolerance = tolerance_for(i);
      if (i >= first_result() && is_real(fields_[i].type))
        xml += fmt::format(R"( precision="{}" zeroThreshold="{}")", tolerance.precision,
                           tolerance.zero_threshold);
      xml += "/>\n";
    }
    return xml +
           fmt::format(
               " </{0}VerificationFields>\n <{0}InlineTable>\n{1} </{0}InlineTable>\n</{0}ModelVerification>",
               prefix_, rows_);
  }

  std::size_t first_result() const { return model_.inputs().size(); }
  bool is_given(std::size_t field) const { return layout_.input_columns[field].has_value(); }
  Tolerance tolerance_for(std::size_t field) const {
    return fields_[field].type == DataType::Float ? kForFloats : tolerance_;
  }

  [[noreturn]] void fail(std::string code, std::string message, std::size_t line) const {
    throw Error(Error::Kind::Invalid, std::move(code), std::move(message), file_name_, line);
  }

  bool agrees(std::size_t field, std::string_view expected, std::string_view actual) const {
    const auto wanted = runtime::parse_double(expected);
    const auto got = runtime::parse_double(actual);
    if (!is_real(fields_[field].type) || !wanted || !got) return expected == actual;
    return tolerance_for(field).accepts(*wanted, *got);
  }

  void add_row(std::span<const Column> columns, const Results& results, std::size_t row, std::size_t line) {
    if (++summary_.rows > kMaxVerificationRows)
      fail("limit", fmt::format("there are more rows than the limit of {} to embed", kMaxVerificationRows),
           line);
    // The schema wants two cells in a row, and a missing value has none.
    rows_ += fmt::format("  <{}row><number>{}</number>", prefix_, summary_.rows);
    std::size_t cells = 0;
    for (const std::size_t i : embedded_) {
      std::string text = canonical(cell_of(columns[i], row), fields_[i].type);
      if (i >= first_result()) {
        const std::string actual = result_text(results.at(row, i - first_result()), fields_[i].type);
        if (is_given(i) && !agrees(i, text, actual)) {
          fail("verification",
               fmt::format("row {}: the data has '{}' for '{}', but the model gives '{}'; leave the column "
                           "out if it is not the model's prediction",
                           summary_.rows, text, fields_[i].name, actual),
               line);
        }
        if (!is_given(i)) text = actual;
      }
      if (text.empty()) continue;
      rows_ += fmt::format("<c{}>", i + 1);
      exporter::append_escaped(text, rows_);
      rows_ += fmt::format("</c{}>", i + 1);
      ++cells;
    }
    rows_ += fmt::format("{}</{}row>\n", cells == 0 ? "<empty/>" : "", prefix_);
  }

  void add_batch(std::span<const Column> columns, std::size_t rows,
                 const std::function<std::size_t(std::size_t)>& line_of) {
    Results results;
    scorer_.score(columns.first(first_result()), std::min(rows, kMaxVerificationRows + 1), results);
    for (const Refusal& refusal : results.refusals()) {
      fail("refused-row", fmt::format("row {}: {}", summary_.rows + refusal.row + 1, refusal.message),
           line_of(refusal.row));
    }
    for (std::size_t row = 0; row < rows; ++row) add_row(columns, results, row, line_of(row));
  }

  void read_rows(table::InputFile& file) {
    table::CsvRows rows(layout_, fields_);
    table::for_each_piece(file, layout_, [&](std::string& piece, std::size_t first_line) {
      if (const auto fault = rows.read(piece)) throw table::CsvFault(*fault);
      add_batch(rows.columns(), rows.size(), [&](std::size_t row) { return first_line + rows.line_of(row); });
      return rows.line_count();
    });
  }

  Model model_;
  /// One for all the rows, which may be a sequence.
  Scorer scorer_;
  /// The inputs, and then the results.
  std::vector<Field> fields_;
  std::vector<std::size_t> embedded_;
  Tolerance tolerance_;
  std::string prefix_;
  std::string file_name_;
  table::CsvLayout layout_;
  std::string rows_;
  Verification summary_;
};

}  // namespace

Verification add_verification(compiler::Document& document, const ConvertOptions& options,
                              SourceEdits& edits) {
  TableBuilder table(document);
  table.add_file(options);
  return table.embed(document, edits);
}

void add_verification(compiler::Document& document, const std::vector<std::vector<std::string>>& rows,
                      SourceEdits& edits) {
  TableBuilder table(document);
  table.add_rows(rows);
  table.embed(document, edits);
}

}  // namespace pmmlc::convert
