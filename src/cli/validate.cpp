#include "pmmlc/validate.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "compiler/document/codes.h"
#include "runtime/text/unicode.h"
#include "src/cli/commands.h"

namespace pmmlc::cli {
namespace {

using Json = nlohmann::ordered_json;

const char* severity_of(const Diagnostic& diagnostic) {
  return diagnostic.severity == Diagnostic::Severity::Error ? "error" : "warning";
}

std::size_t index_of(const Diagnostic& diagnostic) {
  return static_cast<std::size_t>(
      std::ranges::find(compiler::kCodes, diagnostic.code, &compiler::CodeInfo::name) -
      compiler::kCodes.begin());
}

std::string as_text(const Validation& validation, bool in_color) {
  std::string text;
  std::size_t errors = 0;
  std::size_t warnings = 0;
  for (const Diagnostic& diagnostic : validation.diagnostics) {
    text += to_string(diagnostic, in_color) + '\n';
    (diagnostic.severity == Diagnostic::Severity::Error ? errors : warnings) += 1 + diagnostic.repeats;
  }
  const auto counted = [](std::size_t count, std::string_view thing) {
    return count == 0 ? "" : fmt::format(", {} {}{}", count, thing, count == 1 ? "" : "s");
  };
  const bool is_unsupported = validation.verdict == Validation::Verdict::Unsupported;
  return text +
         fmt::format("{}: {}{}{}{}\n", runtime::printable(validation.file),
                     is_unsupported ? "valid, but pmmlc can't score it" : to_string(validation.verdict),
                     counted(is_unsupported ? 0 : errors, "error"), counted(warnings, "warning"),
                     counted(validation.verified_rows, "verification row"));
}

Json as_json(const std::vector<Validation>& validations) {
  Json files = Json::array();
  for (const Validation& validation : validations) {
    Json diagnostics = Json::array();
    for (const Diagnostic& diagnostic : validation.diagnostics) {
      diagnostics.push_back({{"severity", severity_of(diagnostic)},
                             {"code", diagnostic.code},
                             {"layer", compiler::kCodes.at(index_of(diagnostic)).layer},
                             {"message", diagnostic.message},
                             {"line", diagnostic.line},
                             {"column", diagnostic.column},
                             {"length", diagnostic.length},
                             {"excerpt", diagnostic.excerpt},
                             {"repeats", diagnostic.repeats}});
    }
    files.push_back({{"file", validation.file},
                     {"verdict", to_string(validation.verdict)},
                     {"verified_rows", validation.verified_rows},
                     {"diagnostics", diagnostics}});
  }
  return {{"files", files}};
}

std::string as_uri(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = (byte < 0x80 && std::isalnum(byte) != 0) ||
                          std::string_view("/-._~").find(c) != std::string_view::npos;
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

Json sarif_result(const Validation& validation, const Diagnostic& diagnostic) {
  Json place = {{"artifactLocation", {{"uri", as_uri(validation.file)}}}};
  if (diagnostic.line != 0) place["region"] = {{"startLine", diagnostic.line}};
  if (diagnostic.column != 0) {
    place["region"]["startColumn"] = diagnostic.column;
    place["region"]["endColumn"] = diagnostic.column + diagnostic.length;
  }
  // Square brackets would make a link, and braces a placeholder.
  std::string message;
  for (const char c : diagnostic.message) {
    if (c == '[' || c == ']') message += '\\';
    message.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"ruleId", diagnostic.code},
          {"ruleIndex", index_of(diagnostic)},
          {"level", severity_of(diagnostic)},
          {"message", {{"text", message}}},
          {"locations", Json::array({{{"physicalLocation", place}}})},
          {"occurrenceCount", diagnostic.repeats + 1}};
}

Json as_sarif(const std::vector<Validation>& validations) {
  Json rules = Json::array();
  for (const compiler::CodeInfo& code : compiler::kCodes)
    rules.push_back({{"id", code.name}, {"shortDescription", {{"text", code.summary}}}});
  Json results = Json::array();
  for (const Validation& validation : validations) {
    for (const Diagnostic& diagnostic : validation.diagnostics)
      results.push_back(sarif_result(validation, diagnostic));
  }
  const Json run = {{"tool", {{"driver", {{"name", "pmmlc"}, {"version", PMMLC_VERSION}, {"rules", rules}}}}},
                    {"columnKind", "unicodeCodePoints"},
                    {"results", results}};
  return {{"version", "2.1.0"}, {"runs", Json::array({run})}};
}

bool terminal_takes_color() {
  // NOLINTBEGIN(concurrency-mt-unsafe): nothing in the program sets a variable.
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  // NOLINTEND(concurrency-mt-unsafe)
  return (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || terminal != std::string_view("dumb"));
}

}  // namespace

ExitStatus ValidateCommand::run() const {
  io::OutputFile out("-");
  const bool in_color = color.value_or(out.is_terminal() && terminal_takes_color());
  out.allow_escape_sequences();
  std::vector<Validation> validations;
  ExitStatus status = kDone;
  for (const std::string& file : files) {
    const Validation& validation = validations.emplace_back(validate(file, options));
    if (format == Format::Text) out.write(as_text(validation, in_color));
    if (validation.verdict == Validation::Verdict::Invalid) status = kFault;
    if (validation.verdict == Validation::Verdict::Unsupported && status == kDone) status = kUnsupported;
  }
  if (format != Format::Text) {
    const Json report = format == Format::Json ? as_json(validations) : as_sarif(validations);
    out.write(report.dump(2, ' ', true, Json::error_handler_t::replace) + '\n');
  }
  return status;
}

}  // namespace pmmlc::cli
