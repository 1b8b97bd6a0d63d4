#include "src/api/worker.h"

#include <algorithm>
#include <cstring>

#include <fmt/format.h>

#include "runtime/exec/interruption.h"
#include "runtime/kernels/history.h"
#include "runtime/text/unicode.h"

namespace pmmlc {
namespace {

using runtime::Bool;
using runtime::Frame;
using runtime::Program;

constexpr std::size_t kCharactersQuoted = 80;

struct Block {
  std::size_t first;
  std::size_t rows;
};

template <class T>
void copy_rows(const T* from, Block block, void* column) {
  T* to = static_cast<T*>(column) + block.first;
  // A call to memcpy would take longer than the rest of scoring a small model's row.
  if (block.rows == 1) {
    *to = *from;
  } else {
    std::copy_n(from, block.rows, to);
  }
}

void copy_texts(const runtime::Text* from, bool are_labels, Block block, void* column,
                runtime::Arena& texts) {
  std::string_view* to = static_cast<std::string_view*>(column) + block.first;
  for (std::size_t row = 0; row < block.rows; ++row)
    to[row] = are_labels ? *from[row] : texts.copy(*from[row]);
}

/// Labels live as long as the model, so they need no copy.
bool is_label(const Program& program, const runtime::Output& output) {
  return program.code[output.data].op == runtime::Op::Lookup;
}

void copy_outputs(const Program& program, const Frame& frame, Block block, ResultStore& store,
                  ResultStore::Shard& shard) {
  for (std::size_t i = 0; i < program.outputs.size(); ++i) {
    const runtime::Output& output = program.outputs[i];
    const ResultStore::Output& column = store.outputs[i];
    copy_rows(frame.column<Bool>(output.missing), block, column.missing);
    runtime::visit_type(column.type, [&]<class T>(T) {
      if constexpr (std::is_pointer_v<T>) {
        copy_texts(frame.column<T>(output.data), is_label(program, output), block, column.values,
                   shard.texts);
      } else {
        copy_rows(frame.column<T>(output.data), block, column.values);
      }
    });
  }
}

/// `input_cell` gives the row's value for an input.
Refusal explain(const runtime::Site& site, std::size_t row, const auto& input_cell) {
  Refusal refusal{.row = row, .field = site.field};
  if (!site.input) {
    refusal.message =
        site.field.empty() ? site.reason : fmt::format("field '{}': {}", site.field, site.reason);
    return refusal;
  }
  refusal.value = runtime::cell_text(input_cell(*site.input));
  std::ranges::replace(refusal.value, kItemSeparator, ',');
  std::string_view quoted = refusal.value;
  const std::string_view cut = runtime::drop_characters(quoted, kCharactersQuoted);
  quoted.remove_suffix(cut.size());
  refusal.message =
      fmt::format("field '{}': '{}{}' {}", site.field, quoted, cut.empty() ? "" : "...", site.reason);
  return refusal;
}

void record_refusals(const Program& program, Frame& frame, std::span<const Column> columns, Block block,
                     ResultStore& store, ResultStore::Shard& shard) {
  const auto* sites = frame.column<std::uint32_t>(program.refusal);
  std::uint32_t any = 0;
  for (std::size_t row = 0; row < block.rows; ++row) any |= sites[row];
  for (std::size_t row = 0; any != 0 && row < block.rows; ++row) {
    if (sites[row] == 0) continue;
    shard.refusals.push_back(
        explain(program.sites[sites[row] - 1], block.first + row, [&](std::size_t input) {
          return runtime::cell_at(columns[input], block.first + row, frame.workspace().texts);
        }));
    for (const ResultStore::Output& column : store.outputs) column.missing[block.first + row] = 1;
  }
}

}  // namespace

Worker::Frames::Frames(const Variant& source, runtime::Workspace& workspace, const Frames* general)
    : variant(source), row(source.plan, 1, workspace) {
  if (general != nullptr) row.borrow_inputs(general->row);
  row.fix_calls();
  const Program& program = source.plan.program;
  row_site = row.column<std::uint32_t>(program.refusal);
  for (const runtime::Output& output : program.outputs) {
    row_outputs.push_back({row.column<void>(output.data), row.column<Bool>(output.missing),
                           program.code[output.data].type, is_label(program, output)});
  }
}

Frame& Worker::Frames::for_rows(std::size_t rows) {
  if (rows == 1) return row;
  return block ? *block : block.emplace(variant.plan, variant.plan.block_rows, row.workspace());
}

Worker::Worker(const CompiledModel& model)
    : model_(model), general_(model.variants[0], workspace_, nullptr), cells_(model.outputs.size()) {
  workspace_.simd = model.simd;
  // A destructor resets the worker, and only the first time allocates.
  if (model.is_sequential) reset();
  if (model.variants.size() > 1) complete_.emplace(model.variants[1], workspace_, &general_);
}

void Worker::reset() { runtime::forget_history(workspace_); }

ScoredRow Worker::score(std::span<const Cell> row) {
  workspace_.start_block();
  Frames& frames = frames_for(model_.reader.read_row(row, general_.row));
  frames.variant.executable->run(frames.row, 1);
  if (const std::uint32_t site = *frames.row_site; site != 0) [[unlikely]] {
    refusal_ = explain(model_.plan.program.sites[site - 1], 0, [&](std::size_t input) { return row[input]; });
    std::ranges::fill(cells_, Cell());
    return {cells_, &refusal_};
  }
  Cell* cell = cells_.data();
  for (const RowOutput& output : frames.row_outputs) {
    runtime::visit_type(output.type, [&]<class T>(T) {
      const T value = *static_cast<const T*>(output.data);
      if (*output.missing != 0) {
        *cell = {};
      } else if constexpr (std::is_pointer_v<T>) {
        *cell = output.is_label ? *value : workspace_.texts.copy(*value);
      } else if constexpr (std::is_same_v<T, Bool>) {
        *cell = value != 0;
      } else {
        *cell = value;
      }
    });
    ++cell;
  }
  return {cells_};
}

void Worker::score(std::span<const Column> columns, std::size_t first, std::size_t end, ResultStore& store,
                   ResultStore::Shard& shard) {
  while (first < end) {
    const Block block{first, std::min(end - first, model_.block_rows)};
    workspace_.start_block();
    Frame& inputs = general_.for_rows(block.rows);
    Frames& frames =
        frames_for(block.rows == 1 ? model_.reader.read_row(columns, first, inputs)
                                   : model_.reader.read_block(columns, first, block.rows, inputs));
    Frame& frame = frames.for_rows(block.rows);
    if (block.rows > 1 && &frame != &inputs) frame.borrow_inputs(inputs);
    frames.variant.executable->run(frame, block.rows);
    copy_outputs(frames.variant.plan.program, frame, block, store, shard);
    record_refusals(frames.variant.plan.program, frame, columns, block, store, shard);
    first += block.rows;
    if (block.rows == model_.block_rows) runtime::check_interruption();
  }
}

}  // namespace pmmlc
