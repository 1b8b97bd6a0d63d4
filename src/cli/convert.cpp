#include "src/convert/convert.h"

#include "compiler/document/source.h"
#include "runtime/text/unicode.h"
#include "src/cli/commands.h"
#include "src/cli/signals.h"

namespace pmmlc::cli {

void ConvertCommand::run() const {
  std::string text = compiler::read_source(input);
  io::OutputFile file(output);
  const PendingFiles pending({&file});
  const std::vector<std::string> notes = convert::convert_text(std::move(text), input, file, options);
  pending.commit();
  for (const std::string& note : notes) tell("note: " + runtime::printable(note));
}

}  // namespace pmmlc::cli
