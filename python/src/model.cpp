#include "python/src/model.h"

#include <zstd.h>

#include "compiler/document/source.h"
#include "pmmlc/arrow.h"
#include "python/src/long_call.h"
#include "src/api/worker.h"
#include "src/load/load.h"

namespace pmmlc::python {
namespace {

std::vector<nb::object> names_of(std::span<const Field> fields) {
  std::vector<nb::object> names;
  for (const Field& field : fields)
    names.push_back(nb::module_::import_("sys").attr("intern")(to_python(field.name)));
  return names;
}

std::string compress(std::string_view text) {
  const std::size_t room = ZSTD_compressBound(text.size());
  const auto packed = std::make_unique_for_overwrite<char[]>(room);
  const std::size_t size = ZSTD_compress(packed.get(), room, text.data(), text.size(), 1);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return {packed.get(), size};
}

std::string decompress(std::string_view packed) {
  const std::size_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  std::string text(size > compiler::kMaxDocumentBytes ? 0 : size, '\0');
  if (text.empty() || ZSTD_decompress(text.data(), size, packed.data(), packed.size()) != size)
    throw Error(Error::Kind::Invalid, "io", "the pickled model is damaged");
  return text;
}

}  // namespace

HeldModel::HeldModel(Model model, nb::bytes packed)
    : model_(std::move(model)),
      packed_(std::move(packed)),
      input_names_(names_of(model_.inputs())),
      output_names_(names_of(model_.outputs())) {}

HeldModel HeldModel::from_source(const auto& read, const std::string& name, const Options& options) {
  std::string packed;
  Model model = [&] {
    const LongCall unlocked;
    std::string pmml = read();
    packed = compress(pmml);
    return load_model(std::move(pmml), name, options);
  }();
  return {std::move(model), nb::bytes(packed.data(), packed.size())};
}

HeldModel HeldModel::load(const std::filesystem::path& path, const Options& options) {
  return from_source([&] { return compiler::read_source(path); }, path, options);
}

HeldModel HeldModel::parse(const nb::bytes& pmml, const std::string& name, const Options& options) {
  const std::string_view bytes(pmml.c_str(), pmml.size());
  return from_source([&] { return compiler::unpack_source(std::string(bytes), name); }, name, options);
}

HeldModel HeldModel::unpack(const nb::bytes& packed, const std::string& name, const Options& options) {
  const std::string_view bytes(packed.c_str(), packed.size());
  return from_source([&] { return decompress(bytes); }, name, options);
}

HeldModel HeldModel::new_sequence() const {
  HeldModel copy = *this;
  copy.sequence_ = std::make_shared<Scorer>(model_);
  return copy;
}

nb::object HeldModel::score_row(const nb::dict& row, bool report) const {
  const CompiledModel& model = Access::compiled(model_);
  std::vector<nb::object> values(model.inputs.size());
  std::vector<Cell> cells(values.size());
  std::size_t found = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (model.inputs[i].role == Field::Role::List) return nb::none();
    values[i] = nb::borrow(PyDict_GetItem(row.ptr(), input_names_[i].ptr()));
    found += values[i].is_valid() ? 1 : 0;
    if (values[i].is_valid() ? !read_cell(values[i], model.inputs[i].name, cells[i])
                             : model.inputs[i].required)
      return nb::none();
  }
  // Another key may be an optional input, spelled loosely.
  if (found < cells.size() && found < row.size()) return nb::none();

  const WorkerPool::Loan worker(model.pool);
  const ScoredRow scored = sequence_ ? sequence_->score(cells) : worker->score(cells);
  if (scored.refusal != nullptr && !report) {
    const Refusal& why = *scored.refusal;
    const nb::object error =
        nb::module_::import_("pmmlc._errors")
            .attr("RefusedRowError")(0, to_python(why.field), to_python(why.value), to_python(why.message));
    PyErr_SetObject(error.type().ptr(), error.ptr());
    throw nb::python_error();
  }
  nb::dict result;
  for (std::size_t i = 0; i < output_names_.size(); ++i)
    result[output_names_[i]] = to_python(scored.outputs[i], model.outputs[i].type);
  if (report) result["_error"] = scored.refusal == nullptr ? nb::none() : to_python(scored.refusal->message);
  return result;
}

Scores HeldModel::score(std::span<const Column> columns, std::size_t rows, bool report) const {
  const LongCall unlocked;
  Results results;
  sequence_ ? sequence_->score(columns, rows, results) : model_.score(columns, rows, results);
  return {model_, std::move(results), report};
}

Scores HeldModel::score_columns(const std::vector<const HeldColumn*>& columns, std::size_t rows) const {
  std::vector<Column> views;
  for (const HeldColumn* held : columns) {
    if (held != nullptr && held->rows != rows) throw nb::value_error("the columns are not all of one length");
    views.push_back(held == nullptr ? Column() : held->column);
  }
  return score(views, rows, false);
}

Scores HeldModel::score_matrix(const Matrix& matrix) const {
  return score(columns_of(matrix), matrix.shape(0), false);
}

Scores HeldModel::score_nothing(bool report) const {
  return score(std::vector<Column>(input_names_.size()), 0, report);
}

std::optional<Scores> HeldModel::score_next(ArrowStream& stream, bool report) const {
  ArrowCapsules batch;
  if (!stream.next(batch)) return std::nullopt;
  const LongCall unlocked;
  Results results;
  sequence_ ? score_arrow(model_, *sequence_, *batch.schema, *batch.array, results)
            : score_arrow(model_, *batch.schema, *batch.array, results);
  return Scores(model_, std::move(results), report);
}

}  // namespace pmmlc::python
