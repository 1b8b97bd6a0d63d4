#include <array>
#include <unordered_set>
#include <utility>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "runtime/data/scalar_text.h"
#include "src/table/csv_escaping.h"
#include "src/table/result_writer.h"

namespace pmmlc::table {
namespace {

using Labels = std::unordered_set<std::string_view>;

void append_value(const OutputColumn& column, std::size_t row, bool defuse, const Labels& exempt,
                  std::string& out) {
  std::visit(
      [&]<class T>(const T* values) {
        if constexpr (std::is_same_v<T, std::string_view>) {
          append_cell(values[row], defuse && (exempt.empty() || !exempt.contains(values[row])), out);
        } else if constexpr (std::is_same_v<T, std::uint8_t>) {
          out += values[row] != 0 ? "true" : "false";
        } else {
          std::array<char, 32> digits{};
          out.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), values[row]));
        }
      },
      column.values);
}

/// Turns the comma after the last cell into a line break. An empty line would be skipped by most readers.
void end_line(std::size_t line_start, std::string& out) {
  out.pop_back();
  out += out.size() == line_start ? "\"\"\n" : "\n";
}

class CsvWriter final : public ResultWriter {
 public:
  CsvWriter(ResultColumns columns, bool defuse) : columns_(std::move(columns)), defuse_(defuse) {
    for (const Field& output : columns_.outputs) {
      for (const std::string& label : output.categories) {
        if (is_signed_label(label) && !runtime::parse_double(label)) signed_labels_.insert(label);
      }
    }
  }

  std::string header() const override {
    std::string line;
    for (const std::string_view name : columns_.names()) {
      append_cell(name, defuse_, line);
      line += ',';
    }
    end_line(0, line);
    return line;
  }

  void append_rows(const ScoredRows& scored, std::string& out) const override {
    const std::vector<OutputColumn> outputs = output_columns(scored.results, columns_.outputs);
    std::span<const Refusal> refusals = scored.results.refusals();
    for (std::size_t row = 0; row < scored.count; ++row) {
      const std::size_t line_start = out.size();
      if (!columns_.step_name.empty()) out += fmt::format("{},", scored.first_step + row);
      for (const KeptCell& cell : scored.rows.kept(row)) {
        append_cell(cell.text, defuse_, out);
        out += ',';
      }
      for (const OutputColumn& column : outputs) {
        if (column.missing[row] == 0) append_value(column, row, defuse_, signed_labels_, out);
        out += ',';
      }
      if (!refusals.empty() && refusals[0].row == row) {
        append_cell(refusals[0].message, defuse_, out);
        refusals = refusals.subspan(1);
      }
      if (columns_.error_column) out += ',';
      end_line(line_start, out);
    }
  }

 private:
  ResultColumns columns_;
  bool defuse_;
  /// These stay as they are, to match what the model's user compares them with.
  Labels signed_labels_;
};

}  // namespace

std::unique_ptr<ResultWriter> csv_writer(const ResultColumns& columns, bool defuse) {
  return std::make_unique<CsvWriter>(columns, defuse);
}

}  // namespace pmmlc::table
