// The entry points of the JIT module, over LLVM's ORC.
#include <tuple>
#include <utility>

#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/Verifier.h>

#include "compiler/codegen/emit.h"
#include "compiler/codegen/guard.h"
#include "compiler/codegen/jit_interface.h"
#include "compiler/codegen/object_file.h"
#include "compiler/codegen/target.h"

namespace pmmlc::compiler {
namespace {

namespace orc = llvm::orc;
using runtime::NativeCode;

struct Emitted {
  orc::ThreadSafeModule module;
  std::string batch;
  std::string row;
};

llvm::Expected<Emitted> build_module(const runtime::Plan& plan, Simd simd) {
  auto context = std::make_unique<llvm::LLVMContext>();
  auto module = std::make_unique<llvm::Module>("model", *context);
  std::string batch(emit_batch_function(plan, simd, *module)->getName());
  std::string row(emit_row_function(plan, simd, *module)->getName());
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(*module, &stream)) return llvm::createStringError(faults);
  return Emitted{{std::move(module), std::move(context)}, std::move(batch), std::move(row)};
}

llvm::Error load(const runtime::Plan& plan, Simd simd, NativeCode& code) {
  auto jit = orc::LLJITBuilder()
                 .setJITTargetMachineBuilder(baseline_machine())
                 .setPlatformSetUp(orc::setUpInactivePlatform)
                 .create();
  if (!jit) return jit.takeError();
  auto emitted = build_module(plan, simd);
  if (!emitted) return emitted.takeError();
  if (auto error = (*jit)->addIRModule(std::move(emitted->module))) return error;
  for (const auto& [name, function] :
       {std::pair(emitted->batch, &code.batch), std::pair(emitted->row, &code.row)}) {
    auto address = (*jit)->lookup(name);
    if (!address) return address.takeError();
    *function = address->toPtr<runtime::NativeFunction>();
  }
  code.owner.reset(jit->release(), [](orc::LLJIT* owned) { guarded_release([&] { delete owned; }); });
  return llvm::Error::success();
}

bool compile(const runtime::Plan& plan, Simd simd, NativeCode& code, std::string& text) {
  text = llvm::toString(load(plan, simd, code));
  return code.owner != nullptr;
}

bool print(const runtime::Plan& plan, Simd simd, std::string& text) {
  auto emitted = build_module(plan, simd);
  if (!emitted) {
    text = llvm::toString(emitted.takeError());
    return false;
  }
  llvm::raw_string_ostream stream(text);
  emitted->module.getModuleUnlocked()->print(stream, nullptr);
  return true;
}

bool emit_object(const ObjectRequest& request, std::string& text) {
  auto object = object_file(request);
  const bool succeeded(object);
  text = succeeded ? std::move(*object) : llvm::toString(object.takeError());
  return succeeded;
}

/// `function`, under guard. Its last parameter is the text.
template <auto Function, class... Arguments>
bool entry(Arguments... arguments) {
  return guarded([&] { return Function(arguments...); },
                 std::get<sizeof...(Arguments) - 1>(std::tie(arguments...)));
}

constexpr JitModule kModule = {PMMLC_VERSION, entry<compile>, entry<print>, entry<emit_object>};

}  // namespace
}  // namespace pmmlc::compiler

// NOLINTNEXTLINE(readability-identifier-naming): the name is kJitSymbol.
extern "C" [[gnu::visibility("default")]] const pmmlc::compiler::JitModule pmmlc_jit_module =
    pmmlc::compiler::kModule;
