#include "compiler/jit.h"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/mman.h>

#include "pmmlc/error.h"

namespace pmmlc::compiler {
namespace {

namespace fs = std::filesystem;

struct LoadedModule {
  const JitModule* module = nullptr;
  std::string why_not;
};

/// The folder of the program or shared library that holds `address`.
fs::path folder_of(const void* address) {
  Dl_info info{};
  link_map* object = nullptr;
  dladdr1(address, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  std::error_code unknown;
  return fs::canonical(object != nullptr && object->l_name[0] != '\0' ? object->l_name : "/proc/self/exe",
                       unknown)
      .parent_path();
}

/// Beside this code, or in the library folder of its installation; else wherever the system looks.
fs::path module_path() {
  if (const char* chosen = secure_getenv("PMMLC_JIT_MODULE")) return fs::absolute(chosen);
  const char* name = "libpmmlc_jit.so";
  const fs::path own = folder_of(reinterpret_cast<void*>(&module_path));
  for (const fs::path& folder : {own, own / PMMLC_BIN_TO_LIB}) {
    if (std::error_code unknown; own.is_absolute() && fs::exists(folder / name, unknown))
      return folder / name;
  }
  return name;
}

/// LLVM's static constructors allocate, and nothing can catch their failure inside dlopen.
void require_room_for_module() {
  constexpr std::size_t kAmpleBytes = std::size_t{64} << 20U;
  void* room = mmap(nullptr, kAmpleBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  munmap(room, kAmpleBytes);
}

LoadedModule load_module() {
  require_room_for_module();
  const fs::path path = module_path();
  // Never closed: compiled models may be destroyed at any time up to exit.
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  const auto* module = handle == nullptr ? nullptr : static_cast<const JitModule*>(dlsym(handle, kJitSymbol));
  if (module == nullptr)
    return {.why_not = dlerror()};  // NOLINT(concurrency-mt-unsafe): glibc keeps it per thread.
  if (std::string_view(module->version) != PMMLC_VERSION) {
    return {.why_not =
                fmt::format("{} is version {}, not {}", path.string(), module->version, PMMLC_VERSION)};
  }
  return {module};
}

const LoadedModule& loaded_module() {
  static const LoadedModule kLoaded = load_module();
  return kLoaded;
}

const JitModule& required_module() {
  const auto& [module, why_not] = loaded_module();
  if (module == nullptr) throw Error(Error::Kind::Usage, "no-jit", "the JIT is not available: " + why_not);
  return *module;
}

}  // namespace

std::unique_ptr<runtime::Executable> jit_compile(const runtime::Plan& plan, Simd simd) {
  runtime::NativeCode code;
  std::string message;
  if (!required_module().compile(plan, simd, code, message))
    throw Error(Error::Kind::Usage, "no-jit", "the JIT failed: " + message);
  return runtime::make_native(std::move(code));
}

std::string jit_listing(const runtime::Plan& plan, Simd simd) {
  std::string text;
  if (!required_module().print(plan, simd, text)) throw std::logic_error("the JIT failed: " + text);
  return text;
}

std::string emit_object(const ObjectRequest& request) {
  std::string text;
  if (!required_module().emit_object(request, text)) throw Error(Error::Kind::Usage, "no-target", text);
  return text;
}

fs::path jit_folder() { return folder_of(&required_module()); }

}  // namespace pmmlc::compiler
