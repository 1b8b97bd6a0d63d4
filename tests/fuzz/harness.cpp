#include "harness.h"

#include <cstdlib>
#include <fstream>
#include <iterator>

#include <fmt/format.h>
#include <unistd.h>

namespace pmmlc::fuzz {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() { fs::create_directory(path); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path = fs::temp_directory_path() / fmt::format("pmmlc-fuzz-{}", getpid());
};

}  // namespace

void require(bool holds, std::string_view property, std::string_view evidence) {
  if (holds) return;
  fmt::print(stderr, "This does not hold: {}\n{}\n", property, evidence);
  std::abort();
}

fs::path scratch_file(std::string_view name, std::string_view contents) {
  static const ScratchFolder kFolder;
  fs::path path = kFolder.path / name;
  fs::remove(path);
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

std::string contents_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator(file), {}};
}

}  // namespace pmmlc::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  pmmlc::fuzz::check({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
