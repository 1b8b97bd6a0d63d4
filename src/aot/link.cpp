#include "src/aot/link.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <sstream>
#include <system_error>
#include <vector>

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compiler/document/source.h"
#include "compiler/jit.h"
#include "pmmlc/error.h"
#include "runtime/data/scalar_text.h"
#include "src/aot/c_header.h"
#include "src/io/output_file.h"

namespace pmmlc::aot {
namespace {

namespace fs = std::filesystem;

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::error_code unknown;
    std::string pattern = fs::temp_directory_path(unknown) / "pmmlc-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
      throw Error(Error::Kind::Invalid, "io",
                  "can't make a folder: " + std::generic_category().message(errno), pattern);
    path_ = fs::absolute(pattern);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  std::string operator/(std::string_view name) const { return path_ / name; }

 private:
  fs::path path_;
};

/// The command starts with the words of the environment variable, if it is set.
void run_tool(const char* variable, const char* usual, std::vector<std::string> words) {
  const char* chosen = secure_getenv(variable);
  std::istringstream command(chosen != nullptr && !runtime::trim(chosen).empty() ? chosen : usual);
  words.insert(words.begin(), std::istream_iterator<std::string>(command), {});
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  // Ctrl-C must end the tool, even while it is held back from us.
  posix_spawnattr_t attributes{};
  sigset_t none{};
  sigemptyset(&none);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error = posix_spawnp(&child, arguments[0], nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw Error(Error::Kind::Usage, "no-linker",
                fmt::format("can't run '{}': {}; install a C compiler and binutils, or set {}", words[0],
                            std::generic_category().message(error), variable));
  }
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 || status != 0)
    throw Error(Error::Kind::Invalid, "link", fmt::format("'{}' failed to link the model", words[0]));
}

}  // namespace

std::string link(std::string_view code, const std::string& prefix, const std::string& soname) {
  const TemporaryFolder folder;
  io::OutputFile(folder / "code.o").write_whole(code);

  std::vector<std::string> renaming = {compiler::jit_folder() / "pmmlc_runtime.o", folder / "runtime.o"};
  std::vector<std::string> names = function_names();
  names.emplace_back("image");
  for (const std::string& name : names)
    renaming.push_back(fmt::format("--redefine-sym=pmmlc_{0}={1}_{0}", name, prefix));
  run_tool("OBJCOPY", "objcopy", renaming);

  std::vector<std::string> linking = {folder / "code.o", folder / "runtime.o", "-o", folder / "linked"};
  if (soname.empty()) {
    linking.insert(linking.end(), {"-r", "-nostdlib"});
  } else {
    linking.insert(linking.end(), {"-shared", "-s", "-Wl,--gc-sections,--no-undefined", "-Xlinker",
                                   "-soname=" + soname, "-pthread", "-lm"});
  }
  run_tool("CC", "cc", linking);
  return compiler::read_source(folder / "linked");
}

}  // namespace pmmlc::aot
