// The core library's side of the JIT: finds the module, loads it on first use, and runs what it compiles.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "compiler/codegen/jit_interface.h"

namespace pmmlc::compiler {

/// These throw Error if the module is not installed. `plan` must outlive the executable.
std::unique_ptr<runtime::Executable> jit_compile(const runtime::Plan& plan, Simd simd);
std::string jit_listing(const runtime::Plan& plan, Simd simd);
std::string emit_object(const ObjectRequest& request);
/// Where the module was found.
std::filesystem::path jit_folder();

}  // namespace pmmlc::compiler
