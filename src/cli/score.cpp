#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <unistd.h>

#include "runtime/text/unicode.h"
#include "src/cli/commands.h"
#include "src/cli/progress.h"
#include "src/cli/signals.h"
#include "src/table/pipeline.h"

namespace pmmlc::cli {
namespace {

/// From the length of the first lines. A pipe is taken to be short, as its time goes to reading it anyway.
std::size_t estimate_rows(table::InputFile& input) {
  if (!input.size()) return 0;
  const auto lines = static_cast<double>(std::ranges::count(input.peek(), '\n'));
  return static_cast<std::size_t>(lines * static_cast<double>(input.size().value_or(0)) /
                                  static_cast<double>(input.bytes_read() + 1));
}

bool is_jsonl(const std::string& format, const std::string& file, bool otherwise) {
  if (format != "auto") return format == "jsonl";
  const std::filesystem::path name = runtime::lowercase(file);
  const std::filesystem::path extension = (name.extension() == ".gz" ? name.stem() : name).extension();
  return extension == ".jsonl" || extension == ".ndjson" || extension == ".json" ||
         (extension != ".csv" && otherwise);
}

void check_options(const Model& model, const table::TableOptions& options, bool has_data) {
  const auto has = [&](Field::Role role) {
    return std::ranges::count(model.inputs(), role, &Field::role) > 0;
  };
  if (!options.group_by.empty() && !has(Field::Role::List))
    throw Error(Error::Kind::Usage, "no-grouping",
                "--group-by is for models that score baskets of rows, and this one scores each row alone");
  if (options.horizon > 0 && !has(Field::Role::Horizon))
    throw Error(Error::Kind::Usage, "no-horizon",
                "--horizon is for models that forecast a time series, and this is not one");
  if (has_data) return;
  if (!options.keep.empty() || !options.group_by.empty())
    throw Error(Error::Kind::Usage, "no-data",
                "--keep and --group-by name columns of DATA, and there is none");
  for (const Field& input : model.inputs()) {
    if (!input.required || input.role == Field::Role::Horizon) continue;
    throw Error(Error::Kind::Usage, "no-data",
                fmt::format("the model needs '{}' for each step; name a DATA file that has it", input.name));
  }
}

}  // namespace

void ScoreCommand::run() const {
  std::optional<table::InputFile> input;
  if (table.horizon == 0 || !data.empty()) input.emplace(data.empty() ? "-" : data, encoding);
  Options tuned = options;
  tuned.expected_rows = input ? estimate_rows(*input) : table.horizon;
  const Model loaded = load_model(model, tuned);
  table::TableOptions settings = table;
  settings.reads_jsonl = is_jsonl(input_format, data, false);
  settings.writes_jsonl = is_jsonl(output_format, output, settings.reads_jsonl);
  check_options(loaded, settings, input.has_value());

  io::OutputFile results(output);
  results.refuse_to_replace(model);
  if (input) results.refuse_to_replace(data.empty() ? "-" : data);
  const PendingFiles pending({&results});
  table::TableTotals totals;
  {
    // Rows that scroll past on the terminal show progress well enough.
    ProgressBar bar(isatty(STDERR_FILENO) != 0 && !results.is_terminal(),
                    input ? input->size() : std::nullopt);
    totals = table::score_table(loaded, input ? &*input : nullptr, results, settings,
                                [&](const table::TableTotals& so_far) { bar.update(so_far); });
  }
  pending.commit();
  if (totals.empty > 0)
    tell(fmt::format("{} of {} rows hold only delimiters; each was scored with every value missing",
                     totals.empty, totals.rows));
  if (totals.refused > 0)
    tell(fmt::format("{} of {} rows were refused; the _error column says why", totals.refused, totals.rows));
}

}  // namespace pmmlc::cli
