#include "src/load/load.h"

#include <utility>

#include <malloc.h>

#include "compiler/document/check.h"
#include "compiler/document/source.h"
#include "compiler/jit.h"
#include "compiler/lower/lower.h"
#include "compiler/passes/passes.h"
#include "runtime/exec/interpreter.h"
#include "src/load/verify.h"

namespace pmmlc {
namespace {

constexpr std::size_t kLargeDocument = std::size_t{16} << 20U;

// What the JIT costs and saves, in seconds.
constexpr double kJitStartUp = 0.015;
constexpr double kJitPerOp = 1.7e-4;
constexpr double kSavedPerOpAndRow = 1e-10;
/// Without a hint of how many rows will come, loading may take this much longer.
constexpr double kJitPatience = 1;

bool jit_pays(const CompiledModel& model, const Options& options) {
  double ops = 0;
  for (const Variant& variant : model.variants) ops += static_cast<double>(variant.plan.op_count());
  const double cost = kJitStartUp + ops * kJitPerOp;
  if (!options.expected_rows) return cost < kJitPatience;
  return cost < static_cast<double>(*options.expected_rows) * ops * kSavedPerOpAndRow / model.threads;
}

void run_with(Engine engine, CompiledModel& model) {
  model.engine = engine;
  for (auto& [plan, executable] : model.variants)
    executable = engine == Engine::Jit ? compiler::jit_compile(plan, model.simd)
                                       : runtime::make_interpreter(plan, model.simd);
}

/// False if the JIT is not installed, or is denied the memory that it needs.
bool try_jit(CompiledModel& model) {
  try {
    run_with(Engine::Jit, model);
    return true;
  } catch (const Error&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

std::optional<compiler::Lowered> lower_chosen(compiler::Document& document, const Options& options) {
  try {
    compiler::check_document(document);
    const compiler::Element model = compiler::choose_model(document.root(), options.model_name);
    if (options.verify && model.child("ModelVerification")) {
      // The rows may state outputs that are not final.
      if (auto whole = compiler::lower(model, {.all_outputs = true}))
        verify(interpreted(std::move(*whole)), model);
    }
    return compiler::lower(model, options);
  } catch (const compiler::Abandoned&) {
    return std::nullopt;
  }
}

}  // namespace

Model interpreted(compiler::Lowered lowered) {
  const auto model =
      std::make_shared<CompiledModel>(compiler::run_passes(std::move(lowered.program), {}), Options());
  run_with(Engine::Interpreter, *model);
  return Access::model(model);
}

std::shared_ptr<CompiledModel> plan_model(std::string pmml, std::string name, const Options& options,
                                          bool for_saving) {
  compiler::Lowered lowered;
  std::vector<Diagnostic> warnings;
  std::string version;
  {
    compiler::Document document(std::move(pmml), std::move(name));
    std::optional<compiler::Lowered> chosen = lower_chosen(document, options);
    document.require_sound();
    lowered = std::move(chosen).value();
    warnings = document.findings().diagnostics();
    version = document.root().find("version").value_or("");
  }
  auto model = std::make_shared<CompiledModel>(
      compiler::run_passes(std::move(lowered.program), {options.optimize, for_saving}), options);
  model->structure = std::move(lowered.outline);
  model->warnings = std::move(warnings);
  model->pmml_version = std::move(version);
  return model;
}

Model load_model(std::string pmml, std::string name, const Options& options) {
  const bool is_large = pmml.size() > kLargeDocument;
  const auto model = plan_model(std::move(pmml), std::move(name), options);
  // Otherwise the allocator keeps the document's memory, which is many times the model's.
  if (is_large) malloc_trim(0);
  if (options.engine == Engine::Jit) {
    run_with(Engine::Jit, *model);
  } else if (options.engine == Engine::Interpreter || !jit_pays(*model, options) || !try_jit(*model)) {
    run_with(Engine::Interpreter, *model);
  }
  return Access::model(model);
}

Model Model::load(const std::filesystem::path& path, const Options& options) {
  return load_model(compiler::read_source(path), path.string(), options);
}

Model Model::parse(std::string_view pmml, const Options& options, std::string name) {
  std::string text = compiler::unpack_source(std::string(pmml), name);
  return load_model(std::move(text), std::move(name), options);
}

std::string Model::ir() const { return runtime::print(compiled_->plan.program); }
std::string Model::llvm_ir() const { return compiler::jit_listing(compiled_->plan, compiled_->simd); }

}  // namespace pmmlc
