#include "pmmlc/model.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "runtime/text/unicode.h"
#include "src/api/compiled_model.h"
#include "src/api/worker.h"

namespace pmmlc {
namespace {

std::size_t index_of(std::span<const Field> fields, std::string_view kind, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  if (found != fields.end()) return static_cast<std::size_t>(found - fields.begin());
  std::vector<std::string> names;
  for (const Field& field : fields) names.push_back(field.name);
  const auto other = runtime::nearest(name, names);
  throw Error(Error::Kind::Usage, "no-field",
              fmt::format("the model has no {} '{}'{}", kind, name,
                          other ? fmt::format("; the nearest is '{}'", *other) : ""));
}

void check_width(const CompiledModel& model, std::size_t given, std::string_view things) {
  if (given == model.inputs.size()) return;
  throw Error(
      Error::Kind::Usage, "column-count",
      fmt::format("the model has {} inputs, but {} {} were given", model.inputs.size(), given, things));
}

template <class T>
void score_matrix(const Model& model, std::span<const T> matrix, Results& results) {
  const std::size_t width = model.inputs().size();
  if (width == 0 || matrix.size() % width != 0) {
    throw Error(
        Error::Kind::Usage, "column-count",
        fmt::format("the model has {} inputs, so {} values are not whole rows", width, matrix.size()));
  }
  std::vector<Column> columns(width);
  for (std::size_t i = 0; i < width && !matrix.empty(); ++i) columns[i] = Column(&matrix[i], width);
  model.score(columns, matrix.size() / width, results);
}

Value value_of(const Cell& cell) {
  return std::visit(
      []<class T>(const T& value) -> Value {
        if constexpr (std::is_constructible_v<Value, T>) {
          return value;
        } else {
          return runtime::cell_text(value);
        }
      },
      cell);
}

}  // namespace

std::span<const Field> Model::inputs() const { return compiled_->inputs; }
std::span<const Field> Model::outputs() const { return compiled_->outputs; }
std::size_t Model::input_index(std::string_view name) const { return index_of(inputs(), "input", name); }
std::size_t Model::output_index(std::string_view name) const { return index_of(outputs(), "output", name); }
std::span<const Diagnostic> Model::warnings() const { return compiled_->warnings; }
bool Model::is_sequential() const { return compiled_->is_sequential; }
Engine Model::engine() const { return compiled_->engine; }
Simd Model::simd() const { return compiled_->simd; }
unsigned Model::threads() const { return compiled_->threads; }
std::string_view Model::pmml_version() const { return compiled_->pmml_version; }
std::span<const ModelPart> Model::structure() const { return compiled_->structure; }

std::vector<KernelInfo> Model::kernels() const {
  std::vector<KernelInfo> kernels;
  kernels.reserve(compiled_->plan.calls.size());
  for (const runtime::PlannedCall& call : compiled_->plan.calls)
    kernels.push_back({std::string(call.kernel->name()), call.kernel->detail()});
  return kernels;
}

void Model::score(std::span<const Column> columns, std::size_t rows, Results& results) const {
  check_width(*compiled_, columns.size(), "columns");
  ResultStore& store = Access::store(results);
  store.fill(compiled_->plan.program, rows, [&] { compiled_->pool.score(columns, rows, store); });
}

void Model::score(std::span<const double> matrix, Results& results) const {
  score_matrix(*this, matrix, results);
}
void Model::score(std::span<const float> matrix, Results& results) const {
  score_matrix(*this, matrix, results);
}

Record Model::score(const Record& row) const {
  std::vector<Cell> cells;
  cells.reserve(inputs().size());
  for (const Field& input : inputs()) {
    const auto found = row.find(input.name);
    if (found == row.end() && input.required)
      throw Error(Error::Kind::Invalid, "missing-column",
                  fmt::format("the row has no field '{}'", input.name));
    cells.push_back(found == row.end()
                        ? Cell()
                        : std::visit([](const auto& value) { return Cell(value); }, found->second));
  }
  const WorkerPool::Loan worker(compiled_->pool);
  const ScoredRow scored = worker->score(cells);
  if (scored.refusal != nullptr) throw Error(Error::Kind::Invalid, "refused-row", scored.refusal->message);
  Record record;
  for (std::size_t i = 0; i < outputs().size(); ++i)
    record.emplace(outputs()[i].name, value_of(scored.outputs[i]));
  return record;
}

Scorer::Scorer(const Model& model)
    : model_(model), worker_(std::make_unique<Worker>(Access::compiled(model))) {}
Scorer::Scorer(Scorer&&) noexcept = default;
Scorer& Scorer::operator=(Scorer&&) noexcept = default;
Scorer::~Scorer() = default;

void Scorer::reset() { worker_->reset(); }

ScoredRow Scorer::score(std::span<const Cell> row) {
  check_width(Access::compiled(model_), row.size(), "values");
  return worker_->score(row);
}

void Scorer::score(std::span<const Column> columns, std::size_t rows, Results& results) {
  const CompiledModel& model = Access::compiled(model_);
  check_width(model, columns.size(), "columns");
  ResultStore& store = Access::store(results);
  store.fill(model.plan.program, rows, [&] { worker_->score(columns, 0, rows, store, store.shards[0]); });
}

}  // namespace pmmlc
