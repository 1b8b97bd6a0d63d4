#include <cmath>

#include "compiler/passes/passes.h"
#include "compiler/passes/rewriter.h"

namespace pmmlc::compiler {
namespace {

using runtime::Tree;

/// Past these, compiling takes too long, and the kernel soon catches up.
constexpr std::size_t kMostTrees = 2;
constexpr std::size_t kMostSplits = 40;

Expr goes_left(const Tree& tree, const Tree::Split& split, Expr value) {
  Builder& builder = *value.builder;
  // As in the kernel, NaN is at most infinity and above all else.
  if (runtime::is_real(value.type()))
    return split.threshold == INFINITY ? builder.boolean(true) : value <= split.threshold;
  const std::vector<std::int32_t>& set = tree.sets[split.set];
  if (set.size() == 1) return !equal(value, set[0]);
  runtime::Table outside{Type::Bool,
                         std::vector<Bits>(set.empty() ? 1 : static_cast<std::size_t>(set.back()) + 2, 1)};
  for (const std::int32_t code : set) outside.entries[static_cast<std::size_t>(code)] = 0;
  return builder.lookup(std::move(outside), value);
}

Expr outcome_of(const Tree& tree, const std::vector<Expr>& args) {
  Builder& builder = *args[0].builder;
  std::vector<Expr> outcomes;
  const auto follow = [&](Tree::Link link) {
    return Tree::is_outcome(link) ? builder.code(static_cast<std::size_t>(Tree::outcome_of(link)))
                                  : outcomes[static_cast<std::size_t>(link)];
  };
  const Expr failure = follow(Tree::link_to(tree.failure_outcome.value_or(0)));
  for (const Tree::Split& split : tree.splits) {
    const Expr* feature = &args[1 + split.feature * Tree::kOperandsPerFeature];
    const Expr present = select(goes_left(tree, split, feature[0]), follow(split.left), follow(split.right));
    outcomes.push_back(select(feature[2], failure, select(feature[1], follow(split.missing), present)));
  }
  return select(args[0], follow(tree.root), builder.code(0));
}

}  // namespace

runtime::Program inline_trees(runtime::Program program) {
  std::size_t splits = 0;
  for (const auto& tree : program.trees) splits += tree->splits.size();
  if (program.trees.empty() || program.trees.size() > kMostTrees || splits > kMostSplits) return program;
  Rewriter rewriter(program);
  for (ValueId id = 0; id < program.code.size(); ++id) {
    const runtime::Instruction& instruction = program.code[id];
    rewriter[id] = instruction.op == Op::Tree
                       ? outcome_of(*program.trees[instruction.immediate], rewriter.args_of(id))
                       : rewriter.copy(id);
  }
  return remove_dead_code(rewriter.finish());
}

}  // namespace pmmlc::compiler
