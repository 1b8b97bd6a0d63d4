#include "compiler/ir/builder.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace pmmlc::compiler {
namespace {

using runtime::Instruction;
using runtime::Table;

/// With its place in the index, and the room that its vectors leave for growing.
constexpr std::size_t kBytesPerInstruction = 128;

template <class T>
std::size_t hash_items(const std::vector<T>& items) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)});
}

bool is_negation_of(Expr a, Expr b) {
  return a.instruction().op == Op::Not && a.instruction().args[0] == b.id;
}

Expr first_arg(Expr a) { return {a.builder, a.instruction().args[0]}; }

/// `decisive` is the operand that settles the result: false for And, true for Or.
std::optional<Expr> simplify_logic(Expr a, Expr b, bool decisive) {
  if (a == b) return a;
  if (is_negation_of(a, b) || is_negation_of(b, a)) return a.builder->boolean(decisive);
  if (a.constant()) return a.is_true() == decisive ? a : b;
  if (b.constant()) return b.is_true() == decisive ? b : a;
  return std::nullopt;
}

std::optional<Expr> simplify_select(Expr condition, Expr yes, Expr no) {
  if (condition.constant()) return condition.is_true() ? yes : no;
  if (yes == no) return yes;
  if (condition.instruction().op == Op::Not) return select(first_arg(condition), no, yes);
  if (yes.type() != Type::Bool) return std::nullopt;
  if (yes.constant()) return yes.is_true() ? (condition | no) : (no & !condition);
  if (no.constant()) return no.is_true() ? (yes | !condition) : (condition & yes);
  return std::nullopt;
}

std::optional<Expr> simplify(Op op, std::span<const Expr> args) {
  const Expr a = args[0];
  const auto is_one = [](Expr x) { return x.constant() == Builder::number_bits(x.type(), 1); };
  switch (op) {
    case Op::And: return simplify_logic(a, args[1], false);
    case Op::Or: return simplify_logic(a, args[1], true);
    case Op::Select: return simplify_select(a, args[1], args[2]);
    case Op::Not:
      if (a.instruction().op == Op::Not) return first_arg(a);
      break;
    case Op::Mul:
      if (is_one(a)) return args[1];
      [[fallthrough]];
    case Op::Div:
      if (is_one(args[1])) return a;
      break;
    case Op::Sub:
      if (args[1].is_zero()) return a;
      break;
    case Op::Min:
    case Op::Max:
      if (a == args[1]) return a;
      break;
    case Op::ToF64:
      // Vectors convert 32-bit integers in one instruction, and 64-bit ones lane by lane.
      if (a.instruction().op == Op::ToI64 && first_arg(a).type() == Type::I32)
        return convert(first_arg(a), Type::F64);
      break;
    case Op::ToF32:
      if (a.instruction().op == Op::ToF64 && first_arg(a).type() == Type::F32) return first_arg(a);
      break;
    default: break;
  }
  return std::nullopt;
}

}  // namespace

Expr Call::result(std::size_t index) const {
  Builder& builder = *call.builder;
  const Type type = builder.program_.kernels[call.instruction().immediate]->result_types().at(index);
  return builder.emit({Op::Result, type, index, {call.id}});
}

Builder::Builder(const runtime::Program& original) {
  program_.inputs = original.inputs;
  program_.outputs = original.outputs;
  program_.sites = original.sites;
  program_.texts = original.texts;
}

void Builder::spend(std::size_t bytes) {
  if (bytes > allowance_) throw TooLarge();
  allowance_ -= bytes;
}

Expr Builder::emit(Instruction instruction) {
  const std::size_t hash = hash_items(instruction.args) ^ (instruction.immediate * 0x9E3779B97F4A7C15U +
                                                           static_cast<std::size_t>(instruction.op));
  const auto next = static_cast<ValueId>(program_.code.size());
  const ValueId id = instructions_.find_or_add(
      hash, next, [&](ValueId known) { return program_.code[known] == instruction; });
  if (id != next) return {this, id};
  spend(kBytesPerInstruction + instruction.args.size() * sizeof(ValueId));
  program_.code.push_back(std::move(instruction));
  return {this, id};
}

Expr Builder::emit_guarded(Op op, std::size_t immediate, Expr guard, std::span<const Expr> args) {
  Instruction instruction{op, Type::I32, immediate, {guard.id}};
  for (const Expr arg : args) instruction.args.push_back(arg.id);
  return emit(std::move(instruction));
}

Expr Builder::input(std::size_t column, Type type) { return emit({Op::Input, type, column}); }

Expr Builder::constant(Type type, Bits bits) { return emit({Op::Constant, type, bits}); }

Bits Builder::number_bits(Type type, double value) {
  return runtime::visit_type(type, [value]<class T>(T) -> Bits {
    if constexpr (std::is_arithmetic_v<T>) {
      return runtime::to_bits(static_cast<T>(value));
    } else {
      throw std::logic_error("a number was used as text");
    }
  });
}

Expr Builder::lane_op(Op op, std::span<const Expr> args) {
  const Type operand_type = args.back().type();
  const Type type = runtime::result_type(op, operand_type);
  if (std::ranges::all_of(args, [](Expr arg) { return arg.constant().has_value(); })) {
    const auto bits = [&](std::size_t i) {
      return args[std::min(i, args.size() - 1)].instruction().immediate;
    };
    return constant(type, runtime::evaluate(op, operand_type, bits(0), bits(1), bits(2)));
  }
  if (const auto simpler = simplify(op, args)) return *simpler;
  Instruction instruction{op, type};
  for (const Expr arg : args) instruction.args.push_back(arg.id);
  return emit(std::move(instruction));
}

Expr Builder::lookup(Table table, Expr index) {
  return lookup(std::make_shared<const Table>(std::move(table)), index);
}

Expr Builder::lookup(const std::shared_ptr<const Table>& table, Expr index) {
  if (const auto known = index.constant()) return constant(table->type, table->at(*known));
  // A tree's real values stay in a table even if they are all alike, so that its ensemble can be fused.
  const bool uniform =
      std::ranges::adjacent_find(table->entries, std::not_equal_to()) == table->entries.end();
  if (uniform && !runtime::is_real(table->type)) return constant(table->type, table->entries[0]);

  const auto next = static_cast<std::uint32_t>(program_.tables.size());
  const std::uint32_t position =
      tables_.find_or_add(hash_items(table->entries), next, [&](std::uint32_t known) {
        const Table& other = *program_.tables[known];
        return other.type == table->type && other.entries == table->entries;
      });
  if (position == next) {
    spend(table->entries.size() * sizeof(Bits));
    program_.tables.push_back(table);
  }
  return emit({Op::Lookup, table->type, position, {index.id}});
}

Expr Builder::lookup(Type type, std::span<const double> numbers, Expr index) {
  Table table{type};
  table.entries.reserve(numbers.size());
  for (const double value : numbers) table.entries.push_back(number_bits(type, value));
  return lookup(std::move(table), index);
}

Call Builder::call(const runtime::KernelPtr& kernel, std::span<const Expr> args, std::optional<Expr> guard) {
  const auto [known, is_new] = kernel_indices_.try_emplace(kernel.get(), program_.kernels.size());
  if (is_new) program_.kernels.push_back(kernel);
  return {emit_guarded(Op::Call, known->second, guard ? *guard : boolean(true), args)};
}

Call Builder::call_function(const runtime::KernelPtr& kernel, const std::vector<Expr>& args) {
  return call(functions_.try_emplace(kernel->name(), kernel).first->second, args);
}

Expr Builder::tree(std::shared_ptr<const runtime::Tree> tree, Expr guard, std::span<const Expr> operands) {
  program_.trees.push_back(std::move(tree));
  return emit_guarded(Op::Tree, program_.trees.size() - 1, guard, operands);
}

}  // namespace pmmlc::compiler
