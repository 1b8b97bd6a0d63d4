#include <algorithm>
#include <unordered_map>

#include "compiler/passes/passes.h"
#include "compiler/passes/rewriter.h"

namespace pmmlc::compiler {
namespace {

using runtime::Instruction;
using runtime::Table;

/// Folding a large table into each of many users would cost more memory than it saves time.
constexpr std::size_t kMaxEntriesPerSourceEntry = 64;
constexpr std::size_t kFreeEntries = std::size_t{1} << 22U;
/// Texts that are made while folding last as long as the model.
constexpr std::size_t kMostTextBytes = std::size_t{64} << 20U;

/// Operands that are all functions of one index, as a table each.
struct Tabulated {
  Expr index;
  std::vector<std::shared_ptr<const Table>> args;
  std::size_t entries = 1;

  Bits at(std::size_t arg, std::size_t entry) const {
    return args[std::min(arg, args.size() - 1)]->at(entry);
  }
};

class TableFolder {
 public:
  explicit TableFolder(const runtime::Program& program)
      : program_(program), rewriter_(program), builder_(rewriter_.builder()) {
    for (const auto& table : program.tables) budget_ += table->entries.size() * kMaxEntriesPerSourceEntry;
  }

  runtime::Program run() {
    for (ValueId id = 0; id < program_.code.size(); ++id) {
      const auto folded = fold(id);
      rewriter_[id] = folded ? *folded : rewriter_.copy(id);
    }
    return rewriter_.finish();
  }

 private:
  std::optional<Tabulated> tabulate(std::span<const Expr> args) {
    Tabulated result{builder_.code(0)};
    for (const Expr arg : args) {
      const Instruction& source = arg.instruction();
      if (source.op == Op::Constant) {
        result.args.push_back(std::make_shared<const Table>(Table{source.type, {source.immediate}}));
        continue;
      }
      if (source.op != Op::Lookup || (!result.index.constant() && result.index.id != source.args[0]))
        return std::nullopt;
      result.index = {&builder_, source.args[0]};
      result.args.push_back(builder_.program().tables[source.immediate]);
      result.entries = std::max(result.entries, result.args.back()->entries.size());
    }
    if (result.entries > budget_) return std::nullopt;
    budget_ -= result.entries;
    return result;
  }

  /// A choice between two constants is quicker than a lookup, except that a lookup can absorb a kernel.
  Expr as_lookup(Expr value) {
    const Instruction choice = value.instruction();
    if (choice.op != Op::Select) return value;
    const auto yes = Expr{&builder_, choice.args[1]}.constant();
    const auto no = Expr{&builder_, choice.args[2]}.constant();
    return yes && no ? builder_.lookup(Table{choice.type, {*no, *yes}},
                                       convert({&builder_, choice.args[0]}, Type::I32))
                     : value;
  }

  std::optional<Expr> fold(ValueId id) {
    const Instruction& instruction = program_.code[id];
    if (instruction.op == Op::Result) {
      const auto folded = folded_calls_.find(instruction.args[0]);
      return folded == folded_calls_.end() ? std::nullopt
                                           : std::optional(folded->second[instruction.immediate]);
    }
    const std::vector<Expr> args = rewriter_.args_of(id);
    if (instruction.op == Op::Call) {
      if (program_.kernels[instruction.immediate]->is_sequential()) return std::nullopt;
      std::vector<Expr> operands(args.begin() + 1, args.end());
      for (Expr& operand : operands) operand = as_lookup(operand);
      const auto known = args[0].is_true() ? tabulate(operands) : std::nullopt;
      if (auto results = known ? run_kernel(*program_.kernels[instruction.immediate], *known) : std::nullopt)
        folded_calls_[id] = std::move(*results);
      return std::nullopt;
    }
    if (instruction.op != Op::Lookup && !runtime::is_lane_op(instruction.op)) return std::nullopt;
    const auto known = tabulate(args);
    if (!known) return std::nullopt;
    Table table{instruction.type};
    const Type operand_type = program_.operand_type(instruction);
    for (std::size_t entry = 0; entry < known->entries; ++entry) {
      table.entries.push_back(instruction.op == Op::Lookup
                                  ? program_.tables[instruction.immediate]->at(known->at(0, entry))
                                  : runtime::evaluate(instruction.op, operand_type, known->at(0, entry),
                                                      known->at(1, entry), known->at(2, entry)));
    }
    return builder_.lookup(std::move(table), known->index);
  }

  std::optional<std::vector<Expr>> run_kernel(const runtime::Kernel& kernel, const Tabulated& known) {
    std::vector<Table> tables;
    for (const Type type : kernel.result_types()) tables.push_back({type});
    std::vector<Bits> arg_bits(known.args.size());
    std::vector<Bits> result_bits(tables.size());
    std::vector<const void*> args;
    std::vector<void*> results;
    args.reserve(arg_bits.size());
    results.reserve(result_bits.size());
    for (const Bits& bits : arg_bits) args.push_back(&bits);
    for (Bits& bits : result_bits) results.push_back(&bits);

    for (std::size_t entry = 0; entry < known.entries; ++entry) {
      if (text_bytes_ > kMostTextBytes) return std::nullopt;
      for (std::size_t arg = 0; arg < args.size(); ++arg) arg_bits[arg] = known.at(arg, entry);
      workspace_.scratch.reset();
      workspace_.start_block();
      kernel.run({args, results, 1, workspace_});
      for (std::size_t i = 0; i < tables.size(); ++i) {
        Bits bits = result_bits[i];
        if (tables[i].type == Type::Text) {
          const std::string_view text = *runtime::from_bits<runtime::Text>(bits);
          text_bytes_ += text.size();
          bits = builder_.text_bits(text);
        }
        tables[i].entries.push_back(bits);
      }
    }
    std::vector<Expr> lookups;
    lookups.reserve(tables.size());
    for (Table& table : tables) lookups.push_back(builder_.lookup(std::move(table), known.index));
    return lookups;
  }

  const runtime::Program& program_;
  Rewriter rewriter_;
  Builder& builder_;
  std::size_t budget_ = kFreeEntries;
  std::size_t text_bytes_ = 0;
  std::unordered_map<ValueId, std::vector<Expr>> folded_calls_;
  runtime::Workspace workspace_;
};

}  // namespace

runtime::Program fold_tables(const runtime::Program& program) { return TableFolder(program).run(); }

}  // namespace pmmlc::compiler
