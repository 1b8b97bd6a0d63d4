#include "bench/rows.h"

#include <cmath>

#include "runtime/data/scalar_text.h"
#include "src/table/csv_cells.h"
#include "src/table/csv_rows.h"

namespace pmmlc::bench {
namespace {

/// Single rows come from this many, so that they stay in the cache as a request's would.
constexpr std::size_t kSingleRows = 1000;
constexpr std::size_t kFewestRows = 4096;

double number_in(std::string_view text) {
  const auto bits = runtime::parse_scalar({DataType::Double}, text);
  return bits ? runtime::from_bits<double>(*bits) : NAN;
}

}  // namespace

Rows::Rows(const std::string& path, std::span<const Field> inputs, bool floats)
    : width_(inputs.size()), floats_(floats), inputs_(width_), columns_(width_) {
  table::InputFile file(path);
  const table::CsvLayout layout = table::read_layout(file, inputs, {});
  table::CsvRows rows(layout, inputs);
  for (std::string piece; file.next_piece(layout.delimiter, piece); file_rows_ += rows.size()) {
    if (const auto fault = rows.read(piece)) throw std::runtime_error(fault->message);
    for (std::size_t i = 0; i < width_; ++i) {
      const Column& column = rows.columns()[i];
      const auto* texts = std::get_if<const std::string_view*>(&column.values);
      for (std::size_t row = 0; row < rows.size(); ++row)
        inputs_[i].texts.emplace_back(texts == nullptr ? "" : (*texts)[row * column.stride]);
    }
  }
  if (file_rows_ == 0) throw std::runtime_error("the data has no rows");
  for (std::size_t i = 0; i < width_; ++i) {
    inputs_[i].name = inputs[i].name;
    inputs_[i].is_number = table::is_numeric(inputs[i].type);
    child_schemas_.push_back(&inputs_[i].schema);
    child_arrays_.push_back(&inputs_[i].array);
  }
  for (std::size_t row = 0; row < kSingleRows; ++row) {
    for (const Input& input : inputs_) {
      const std::string& text = input.texts[row % file_rows_];
      cells_.push_back(input.is_number ? Cell(number_in(text)) : Cell(text));
      values_.push_back(input.is_number ? pmmlc_real(number_in(text)) : pmmlc_text(text.c_str()));
    }
  }
  const auto count = static_cast<std::int64_t>(width_);
  schema_ = {
      .format = "+s", .n_children = count, .children = child_schemas_.data(), .release = [](ArrowSchema*) {}};
  batch_ = {.n_children = count, .children = child_arrays_.data(), .release = [](ArrowArray*) {}};
}

template <class T>
void Rows::fill(std::vector<T>& matrix, std::size_t rows) {
  matrix.resize(rows * width_);
  for (std::size_t i = 0; i < width_; ++i) {
    Input& input = inputs_[i];
    input.views.clear();
    input.arrow_values.clear();
    input.arrow_offsets = {0};
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t source = row % input.texts.size();
      const std::string& text = input.texts[source];
      if (input.is_number) {
        T& number = matrix[row * width_ + i];
        number = row == source ? static_cast<T>(number_in(text)) : matrix[source * width_ + i];
        input.arrow_values.append(reinterpret_cast<const char*>(&number), sizeof(T));
      } else {
        input.views.emplace_back(text);
        input.arrow_offsets.push_back(static_cast<std::int32_t>((input.arrow_values += text).size()));
      }
    }
    input.buffers = {nullptr, input.arrow_offsets.data(), input.arrow_values.data()};
    if (input.is_number) input.buffers[1] = input.buffers[2];
    const char* real = floats_ ? "f" : "g";
    input.schema = {.format = input.is_number ? real : "u", .name = input.name.c_str()};
    input.array = {.length = static_cast<std::int64_t>(rows), .buffers = input.buffers.data()};
  }
}

std::size_t Rows::prepare(std::size_t batch_rows) {
  if (batch_rows == 1) return kSingleRows;
  const std::size_t rows = std::max({batch_rows, file_rows_, kFewestRows});
  if (rows > filled_rows_) {
    floats_ ? fill(float_matrix_, rows) : fill(double_matrix_, rows);
    filled_rows_ = rows;
  }
  return rows / batch_rows;
}

std::span<const Column> Rows::columns(std::size_t first) {
  for (std::size_t i = 0; i < width_; ++i) {
    const std::size_t cell = first * width_ + i;
    if (inputs_[i].is_number) {
      columns_[i] = floats_ ? Column(&float_matrix_[cell], width_) : Column(&double_matrix_[cell], width_);
    } else {
      columns_[i] = Column(&inputs_[i].views[first]);
    }
  }
  return columns_;
}

const ArrowArray& Rows::batch(std::size_t first, std::size_t rows) {
  batch_.offset = static_cast<std::int64_t>(first);
  batch_.length = static_cast<std::int64_t>(rows);
  return batch_;
}

}  // namespace pmmlc::bench
