#include "src/cli/commands.h"

#include <cstdio>

namespace pmmlc::cli {

void tell(const std::string& message) { std::fputs((message + '\n').c_str(), stderr); }

Model load_model(const std::string& path, const Options& options) {
  Model model = Model::load(path, options);
  for (const Diagnostic& warning : model.warnings()) tell(to_string(warning));
  return model;
}

}  // namespace pmmlc::cli
