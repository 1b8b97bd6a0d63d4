#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/ir/expr.h"
#include "compiler/ir/hash_index.h"
#include "runtime/ir/program.h"
#include "runtime/kernels/row_kernel.h"

namespace pmmlc::compiler {

/// A kernel call, whose results are made on demand.
struct Call {
  Expr call;

  Expr result(std::size_t index = 0) const;
};

/// Adds instructions to a program. It folds constants, applies identities that keep every bit, and reuses an
/// equal instruction, so callers can see when a flag is known and leave out the work that depends on it.
class Builder {
 public:
  Builder() = default;
  /// Starts with everything of `original` but its code.
  explicit Builder(const runtime::Program& original);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() = default;

  runtime::Program& program() { return program_; }

  /// Thrown once the program has taken more memory than it was allowed.
  struct TooLarge {};
  void allow(std::size_t bytes) { allowance_ = bytes; }
  /// Counts memory that is about to be taken. The builder counts its own instructions and tables.
  void spend(std::size_t bytes);

  Expr input(std::size_t column, Type type);
  Expr constant(Type type, Bits bits);
  Expr number(Type type, double value) { return constant(type, number_bits(type, value)); }
  Expr boolean(bool value) { return constant(Type::Bool, value ? 1 : 0); }
  Expr text(std::string_view value) { return constant(Type::Text, text_bits(value)); }
  Expr code(std::size_t value) { return constant(Type::I32, value); }
  /// Zero, false or the empty text.
  Expr blank(Type type) { return type == Type::Text ? text("") : constant(type, 0); }

  static Bits number_bits(Type type, double value);
  Bits text_bits(std::string_view value) { return runtime::to_bits(program_.texts->intern(value)); }

  Expr lane_op(Op op, std::span<const Expr> args);

  Expr lookup(runtime::Table table, Expr index);
  Expr lookup(const std::shared_ptr<const runtime::Table>& table, Expr index);
  Expr lookup(Type type, std::span<const double> numbers, Expr index);

  Call call(const runtime::KernelPtr& kernel, std::span<const Expr> args, std::optional<Expr> guard = {});
  /// For a kernel with no state, which its name identifies, so that equal calls are shared.
  Call call_function(const runtime::KernelPtr& kernel, const std::vector<Expr>& args);

  Expr tree(std::shared_ptr<const runtime::Tree> tree, Expr guard, std::span<const Expr> operands);

 private:
  friend struct Call;

  Expr emit(runtime::Instruction instruction);
  Expr emit_guarded(Op op, std::size_t immediate, Expr guard, std::span<const Expr> args);

  runtime::Program program_;
  std::size_t allowance_ = std::numeric_limits<std::size_t>::max();
  HashIndex instructions_;
  HashIndex tables_;
  std::unordered_map<const runtime::Kernel*, std::size_t> kernel_indices_;
  std::unordered_map<std::string_view, runtime::KernelPtr> functions_;
};

}  // namespace pmmlc::compiler
