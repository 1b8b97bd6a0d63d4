#include "agreement.h"

#include <unordered_set>

#include <fmt/format.h>

#include "compiler/document/source.h"
#include "harness.h"
#include "likely_rows.h"
#include "runtime/exec/interpreter.h"
#include "runtime/image/image.h"
#include "src/load/load.h"

namespace pmmlc::fuzz {
namespace {

/// Half of them make a batch without gaps, which is enough for a sweep.
constexpr std::size_t kRows = 68;

/// A version may spell a function otherwise, and so word its refusal otherwise.
std::string outcome(test::RowOutcome row) {
  if (const std::size_t prefix = row.refusal.find("function x-"); prefix != std::string::npos)
    row.refusal.erase(row.refusal.find("x-", prefix), 2);
  return spell(row);
}

/// The plainest way of running a document, which the others must agree with.
class Reference {
 public:
  explicit Reference(const std::string& pmml)
      : model_(Model::parse(
            pmml,
            {.engine = Engine::Interpreter, .simd = Simd::Portable, .all_outputs = true, .optimize = false})),
        cells_(test::likely_rows(model_, pmml, kRows)),
        expected_(test::score_in_batches(model_, cells_, kRows)) {}

  void require_same(const Model& model, std::size_t batch_rows, std::string_view what) const {
    const auto scored = test::score_in_batches(
        model, cells_, model.is_sequential() || model_.is_sequential() ? kRows : batch_rows);
    for (std::size_t row = 0; row < expected_.size(); ++row) {
      if (outcome(scored[row]) == outcome(expected_[row])) continue;
      std::string evidence = fmt::format("{}\n{}\nfor ", spell(expected_[row]), spell(scored[row]));
      for (const auto& column : cells_) evidence += column[row] + '|';
      require(false, fmt::format("{} changes no result", what), evidence);
    }
  }

 private:
  Model model_;
  test::Cells cells_;
  std::vector<test::RowOutcome> expected_;
};

/// By way of the bytes that a compiled model holds.
Model reopened(const CompiledModel& planned, Simd simd) {
  std::vector<const runtime::Program*> programs;
  programs.reserve(planned.variants.size());
  for (const Variant& variant : planned.variants) programs.push_back(&variant.plan.program);
  const auto model = std::make_shared<CompiledModel>(runtime::load_programs(runtime::save_programs(programs)),
                                                     Options{.simd = simd});
  for (auto& [plan, executable] : model->variants) executable = runtime::make_interpreter(plan, simd);
  return Access::model(model);
}

}  // namespace

void require_engines_agree(const std::string& pmml) {
  const Reference reference(pmml);
  const std::vector<Simd> targets = test::simd_targets();
  const Options options{
      .engine = Engine::Jit, .simd = targets[pmml.size() % targets.size()], .all_outputs = true};
  const Model optimised =
      reopened(*plan_model(compiler::unpack_source(pmml, ""), "", options, true), options.simd);
  reference.require_same(optimised, kRows / 2, "optimising and saving");

  // Compiling takes longer than all the rest, so it is kept for programs not met before.
  static std::unordered_set<std::size_t> compiled;
  if (!compiled.insert(std::hash<std::string>()(optimised.ir())).second) return;
  const Model native = Model::parse(pmml, options);
  reference.require_same(native, kRows / 2, "the JIT");
  reference.require_same(native, 1, "scoring a row at a time");
}

void require_same_scores(const std::string& pmml, const std::string& other) {
  Reference(pmml).require_same(Model::parse(other, {.engine = Engine::Interpreter, .all_outputs = true}),
                               kRows, "rewriting");
}

void require_valid(const std::string& pmml) {
  for (const Diagnostic& diagnostic : validate_text(pmml).diagnostics)
    require(diagnostic.severity != Diagnostic::Severity::Error, "what is written is valid",
            to_string(diagnostic));
}

}  // namespace pmmlc::fuzz
