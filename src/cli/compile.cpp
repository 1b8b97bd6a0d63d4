#include <filesystem>

#include <fmt/format.h>

#include "compiler/document/source.h"
#include "compiler/jit.h"
#include "runtime/image/image.h"
#include "src/aot/c_header.h"
#include "src/aot/link.h"
#include "src/cli/commands.h"
#include "src/cli/signals.h"
#include "src/load/load.h"

namespace pmmlc::cli {
namespace {

namespace fs = std::filesystem;

std::string prefix_for(const std::string& name, const fs::path& output) {
  std::string stem = output.stem();
  if (stem.starts_with("lib") && stem.size() > 3 && output.extension() == ".so") stem.erase(0, 3);
  std::string prefix = aot::c_name(name.empty() ? stem : name);
  if (prefix.empty() || prefix[0] <= '9' || prefix == "pmmlc")
    prefix.insert(0, prefix.empty() ? "model" : "model_");
  if (!name.empty() && prefix != name)
    throw Error(Error::Kind::Usage, "bad-name", fmt::format("--name must suit C; '{}' would do", prefix));
  return prefix;
}

}  // namespace

void CompileCommand::run() const {
  const fs::path path = output;
  if (path.extension() != ".so" && path.extension() != ".o")
    throw Error(Error::Kind::Usage, "bad-name", "the name must end in .so or .o", output);
  const std::string prefix = prefix_for(name, path);
  const std::string header_path = header.empty() ? fs::path(path).replace_extension(".h").string() : header;
  if (std::error_code unknown; header.empty() && fs::is_regular_file(header_path, unknown) &&
                               !compiler::read_source(header_path).starts_with(aot::kHeaderStart)) {
    throw Error(Error::Kind::Usage, "same-file",
                "this file is not one of pmmlc's, and the model's header would replace it; choose a path "
                "with --header",
                header_path);
  }
  io::OutputFile object_file(output);
  io::OutputFile header_file(header_path);
  const PendingFiles pending({&object_file, &header_file});
  if (header_file.has_same_destination(object_file))
    throw Error(Error::Kind::Usage, "same-file", "the header would replace the code", header_path);
  object_file.refuse_to_replace(model);
  header_file.refuse_to_replace(model);

  const auto planned = plan_model(compiler::read_source(model), model, options, true);
  for (const Diagnostic& warning : planned->warnings) tell(to_string(warning));
  compiler::ObjectRequest request{.symbol = prefix + "_image", .cpu = cpu};
  std::vector<const runtime::Program*> programs;
  for (const Variant& variant : planned->variants) {
    request.plans.push_back(&variant.plan);
    programs.push_back(&variant.plan.program);
  }
  request.programs = runtime::save_programs(programs);
  const std::string code = compiler::emit_object(request);
  {
    // The linker's folder must be removed first.
    const DeferredSignals deferred;
    object_file.write(aot::link(code, prefix, path.extension() == ".so" ? path.filename() : ""));
  }
  header_file.write(aot::c_header(prefix, planned->inputs, planned->outputs));
  pending.commit();
}

}  // namespace pmmlc::cli
