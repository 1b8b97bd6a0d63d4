#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "runtime/text/unicode.h"
#include "src/cli/commands.h"

namespace pmmlc::cli {
namespace {

using Json = nlohmann::ordered_json;
using runtime::printable;

constexpr std::size_t kCategoriesShown = 6;

std::string describe_fields(std::string_view title, std::span<const Field> fields) {
  std::size_t width = 0;
  for (const Field& field : fields) width = std::max(width, runtime::count_characters(field.name));
  std::string text = fmt::format("\n{}\n", title);
  for (const Field& field : fields) {
    const std::size_t shown = std::min(field.categories.size(), kCategoriesShown);
    std::string notes = fmt::to_string(fmt::join(std::span(field.categories).first(shown), ", "));
    if (shown < field.categories.size()) notes += fmt::format(", ... ({} in all)", field.categories.size());
    if (field.role != Field::Role::Value)
      notes += fmt::format("{}({})", notes.empty() ? "" : " ", to_string(field.role));
    if (!field.required) notes += notes.empty() ? "(optional)" : " (optional)";
    std::string line = fmt::format("  {:{}}  {:8}  {}", field.name, width, to_string(field.type), notes);
    line.erase(line.find_last_not_of(' ') + 1);
    text += printable(line) + '\n';
  }
  return text;
}

/// Each different kernel, with how often it is called.
std::vector<std::pair<KernelInfo, std::size_t>> count_kernels(const Model& model) {
  std::vector<std::pair<KernelInfo, std::size_t>> counted;
  for (const KernelInfo& kernel : model.kernels()) {
    auto same = std::ranges::find_if(counted, [&](const auto& entry) {
      return entry.first.name == kernel.name && entry.first.detail == kernel.detail;
    });
    ++(same == counted.end() ? counted.emplace_back(kernel, 0) : *same).second;
  }
  return counted;
}

std::string times(std::size_t count) { return count == 1 ? "" : fmt::format("{} x ", count); }

std::string as_text(const Model& model, const InspectCommand& command) {
  std::string text =
      fmt::format("Model (PMML {})\n",
                  model.pmml_version().empty() ? "of no stated version" : printable(model.pmml_version()));
  for (const ModelPart& part : model.structure())
    text += fmt::format("{:{}}{}{}: {}\n", "", 2 * part.depth + 2, times(part.count), part.kind,
                        printable(part.detail));
  text += describe_fields("Inputs", model.inputs()) + describe_fields("Outputs", model.outputs());
  text += fmt::format("\nEngine\n  {}, {}\n\nKernels\n", to_string(model.engine()), to_string(model.simd()));
  const auto kernels = count_kernels(model);
  for (const auto& [kernel, count] : kernels)
    text += fmt::format("  {}{}{}{}\n", times(count), kernel.name, kernel.detail.empty() ? "" : ": ",
                        printable(kernel.detail));
  if (kernels.empty()) text += "  none\n";
  if (command.ir) text += "\nIR\n" + model.ir();
  if (command.llvm) text += "\nLLVM IR\n" + model.llvm_ir();
  return text;
}

Json fields_as_json(std::span<const Field> fields) {
  Json list = Json::array();
  for (const Field& field : fields) {
    list.push_back({{"name", field.name},
                    {"type", to_string(field.type)},
                    {"role", to_string(field.role)},
                    {"required", field.required},
                    {"categories", field.categories}});
  }
  return list;
}

std::string as_json(const Model& model, const InspectCommand& command) {
  Json json = {{"pmml_version", model.pmml_version()},
               {"structure", Json::array()},
               {"inputs", fields_as_json(model.inputs())},
               {"outputs", fields_as_json(model.outputs())},
               {"engine", to_string(model.engine())},
               {"simd", to_string(model.simd())},
               {"kernels", Json::array()}};
  for (const ModelPart& part : model.structure()) {
    json["structure"].push_back(
        {{"depth", part.depth}, {"kind", part.kind}, {"detail", part.detail}, {"count", part.count}});
  }
  for (const auto& [kernel, count] : count_kernels(model))
    json["kernels"].push_back({{"name", kernel.name}, {"detail", kernel.detail}, {"count", count}});
  if (command.ir) json["ir"] = model.ir();
  if (command.llvm) json["llvm"] = model.llvm_ir();
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace

void InspectCommand::run() const {
  const Model loaded = load_model(model, options);
  io::OutputFile("-").write(json ? as_json(loaded, *this) : as_text(loaded, *this));
}

}  // namespace pmmlc::cli
