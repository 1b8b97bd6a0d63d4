#include "src/table/pipeline.h"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <numeric>

#include <fmt/format.h>

#include "runtime/exec/cores.h"
#include "src/table/grouper.h"
#include "src/table/list_cells.h"
#include "src/table/result_writer.h"
#include "src/table/source.h"

namespace pmmlc::table {
namespace {

constexpr std::size_t kResultCellsPerPiece = 250'000;

/// Lets the pieces through one at a time, in order. Each must take its turn.
class Turns {
 public:
  /// `step` must not throw.
  void take(std::size_t number, const auto& step) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return next_ == number; });
    step();
    ++next_;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t next_ = 0;
};

/// Runs `step` unless there is a failure already, and keeps what it throws.
void attempt(std::exception_ptr& failure, const auto& step) {
  try {
    if (!failure) step();
  } catch (...) {
    failure = std::current_exception();
  }
}

/// The model's inputs as a row of the file holds them.
std::vector<Field> fields_in_file(const Model& model, const TableOptions& options) {
  std::vector<Field> fields(model.inputs().begin(), model.inputs().end());
  for (Field& field : fields) {
    if (field.role == Field::Role::List && !options.group_by.empty()) field.role = Field::Role::Value;
    if (field.role == Field::Role::Horizon && options.horizon > 0) field.required = false;
  }
  return fields;
}

class Pipeline {
 public:
  Pipeline(const Model& model, InputFile* input, io::OutputFile& output, const TableOptions& options,
           const std::function<void(const TableTotals&)>& progress)
      : model_(model),
        output_(output),
        options_(options),
        progress_(progress),
        fields_(fields_in_file(model, options)) {
    const WantedColumns wanted{fields_, options.keep, options.group_by};
    if (input == nullptr) {
      source_ = blank_source(options.horizon, fields_.size());
    } else {
      source_ = options.reads_jsonl ? jsonl_source(*input, wanted)
                                    : csv_source(*input, wanted, options.decimal_comma);
      file_name_ = input->name();
    }
    lines_ = source_->header_lines;
    ResultColumns columns{"", options.keep, model.outputs(), options.report_errors};
    if (options.horizon > 0) {
      step_input_ = static_cast<std::size_t>(std::ranges::find(fields_, Field::Role::Horizon, &Field::role) -
                                             fields_.begin());
      columns.step_name = fields_.at(step_input_).name;
    }
    writer_ = options.writes_jsonl ? jsonl_writer(columns) : csv_writer(columns, !options.raw_text);
    if (!options.group_by.empty()) grouper_.emplace(model.inputs(), options.group_by);
    if (model.is_sequential()) sequence_.emplace(model);
  }

  TableTotals run() {
    // A narrow file can give wide results, so a piece is sized by the cells that it will produce.
    const std::string_view start = source_->file == nullptr ? "" : source_->file->peek();
    const std::size_t row_bytes =
        start.size() / (static_cast<std::size_t>(std::ranges::count(start, '\n')) + 1);
    piece_bytes_ = std::clamp<std::size_t>(
        kResultCellsPerPiece / model_.outputs().size() * std::max<std::size_t>(row_bytes, 1), 1,
        InputFile::kPieceBytes);
    output_.write(writer_->header());
    runtime::share_work(start.size() > piece_bytes_ / 2 ? model_.threads() : 1,
                        [this](std::size_t) { work(); });
    if (failure_) std::rethrow_exception(failure_);
    if (totals_.rows < options_.horizon) {
      throw Error(Error::Kind::Invalid, "too-few-rows",
                  fmt::format("--horizon {} needs a row for each step, but there are {}", options_.horizon,
                              totals_.rows),
                  file_name_);
    }
    return totals_;
  }

 private:
  /// One thread's memory, reused from piece to piece.
  struct Tools {
    Scorer scorer;
    std::unique_ptr<RowReader> reader;
    ListCells lists;
    Groups groups;
    Results results;
    std::vector<std::int64_t> steps;
    std::string piece;
    std::string text;
  };

  /// A piece on its way. A fault waits for its turn, so that the first in the file is the one reported.
  struct Job {
    std::size_t number = 0;
    std::size_t bytes_read = 0;
    /// False past the end of the input.
    bool has_piece = false;
    Rows* rows = nullptr;
    /// How many come before the piece.
    std::size_t first_line = 0;
    std::size_t first_row = 0;
    /// The rows before a fault are scored, whereas a failure leaves none.
    std::optional<CsvFault> fault;
    std::exception_ptr failure;
  };

  void work() {
    Tools tools{Scorer(model_), source_->make_reader(), ListCells(fields_), Groups(options_.keep.size())};
    for (bool more = true; more;) {
      Job job;
      tools.text.clear();
      attempt(job.failure, [&] { parse(job, tools); });
      ordering_.take(job.number, [&] { attempt(job.failure, [&] { put_in_order(job, tools); }); });
      if (job.rows != nullptr) attempt(job.failure, [&] { score(job, tools); });
      writing_.take(job.number, [&] {
        attempt(failure_, [&] { write(job, tools); });
        more = job.has_piece && !failure_;
      });
    }
  }

  void parse(Job& job, Tools& tools) {
    try {
      const std::scoped_lock lock(input_mutex_);
      job.number = pieces_taken_++;
      job.has_piece = source_->next_piece(tools.piece, piece_bytes_);
      job.bytes_read = source_->file == nullptr ? 0 : source_->file->bytes_read();
    } catch (const CsvFault& fault) {
      job.fault = fault;
    }
    if (!job.has_piece) return;
    job.rows = tools.reader.get();
    job.fault = tools.reader->read(tools.piece);
    if (auto earlier = tools.lists.read(*job.rows)) job.fault = std::move(earlier);
  }

  /// Does what depends on the pieces before this one.
  void put_in_order(Job& job, Tools& tools) {
    job.first_line = lines_;
    if (job.rows != nullptr) lines_ += job.rows->line_count();
    if (grouper_ && (job.has_piece || !job.fault)) {
      if (auto earlier = grouper_->add(job.rows, job.first_line, tools.groups))
        job.fault = std::move(earlier);
      job.rows = &tools.groups;
    }
    if (job.rows == nullptr) return;
    job.first_row = rows_;
    if (options_.horizon > 0) {
      job.rows->truncate(options_.horizon - rows_);
      tools.steps.resize(job.rows->size());
      std::iota(tools.steps.begin(), tools.steps.end(), rows_ + 1);
      job.rows->replace_column(step_input_, Column(tools.steps.data()));
    }
    rows_ += job.rows->size();
    if (sequence_) sequence_->score(job.rows->columns(), job.rows->size(), tools.results);
  }

  void score(const Job& job, Tools& tools) const {
    if (!sequence_) tools.scorer.score(job.rows->columns(), job.rows->size(), tools.results);
    const Refusal* stop = stopping_row(tools.results);
    writer_->append_rows(
        {*job.rows, tools.results, stop != nullptr ? stop->row : job.rows->size(), job.first_row + 1},
        tools.text);
  }

  const Refusal* stopping_row(const Results& results) const {
    return options_.report_errors || results.refusals().empty() ? nullptr : results.refusals().data();
  }

  void write(const Job& job, const Tools& tools) {
    if (job.failure) std::rethrow_exception(job.failure);
    output_.write(tools.text);
    if (const Refusal* stop = job.rows == nullptr ? nullptr : stopping_row(tools.results)) {
      const std::size_t line = (grouper_ ? 0 : job.first_line) + job.rows->line_of(stop->row) + 1;
      throw Error(
          Error::Kind::Invalid, "refused-row",
          fmt::format("{} {}: {}", grouper_ ? "group" : "row", job.first_row + stop->row + 1, stop->message),
          file_name_, file_name_.empty() ? 0 : line);
    }
    if (job.fault)
      throw Error(Error::Kind::Invalid, job.fault->code, job.fault->message, file_name_,
                  job.first_line + job.fault->line + 1);
    if (job.rows == nullptr) return;
    totals_ = {totals_.rows + job.rows->size(), totals_.refused + tools.results.refusals().size(),
               job.bytes_read, totals_.empty + (options_.horizon > 0 ? 0 : job.rows->empty_count())};
    progress_(totals_);
  }

  const Model& model_;
  io::OutputFile& output_;
  const TableOptions& options_;
  const std::function<void(const TableTotals&)>& progress_;
  std::vector<Field> fields_;
  std::string file_name_;
  std::unique_ptr<const ResultWriter> writer_;
  std::size_t step_input_ = 0;
  std::size_t piece_bytes_ = 0;

  std::mutex input_mutex_;
  std::unique_ptr<Source> source_;
  std::size_t pieces_taken_ = 0;

  Turns ordering_;
  std::size_t lines_ = 0;
  std::size_t rows_ = 0;
  std::optional<Grouper> grouper_;
  std::optional<Scorer> sequence_;

  Turns writing_;
  TableTotals totals_;
  std::exception_ptr failure_;
};

}  // namespace

TableTotals score_table(const Model& model, InputFile* input, io::OutputFile& output,
                        const TableOptions& options,
                        const std::function<void(const TableTotals&)>& progress) {
  return Pipeline(model, input, output, options, progress).run();
}

}  // namespace pmmlc::table
