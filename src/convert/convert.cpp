#include "src/convert/convert.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "compiler/document/source.h"
#include "compiler/lower/parts.h"
#include "src/convert/verification.h"
#include "src/convert/versions.h"
#include "src/export/export.h"
#include "src/import/boosters.h"

namespace pmmlc::convert {
namespace {

constexpr std::array<std::string_view, 7> kWritableVersions = {"4.0", "4.1", "4.2",  "4.2.1",
                                                               "4.3", "4.4", "4.4.1"};

/// Runs `add_edits` on the document, and returns its new text.
std::string edited(std::string text, const std::string& name, const auto& add_edits) {
  compiler::Document document(std::move(text), name);
  document.require_well_formed();
  SourceEdits edits(document);
  if (!compiler::Parts().lower([&] { add_edits(document, edits); })) document.require_sound();
  return edits.apply();
}

void describe(const Verification& verification, bool imported, std::vector<std::string>& notes) {
  notes.push_back(fmt::format("{} rows are embedded as ModelVerification{}.", verification.rows,
                              verification.replaced ? ", in place of the earlier ones" : ""));
  if (!verification.checked.empty())
    notes.push_back(fmt::format("The data's values of {} were checked, and agree.",
                                fmt::join(verification.checked, ", ")));
  if (verification.own.empty()) return;
  notes.push_back(fmt::format(
      "The results for {} are pmmlc's own{}. To have them checked, give the data columns of those names.",
      fmt::join(verification.own, ", "),
      imported ? ", so they do not show that the PMML scores as the library does" : ""));
}

}  // namespace

std::vector<std::string> convert_text(std::string text, const std::string& input, io::OutputFile& file,
                                      const ConvertOptions& options) {
  const std::string& version = options.pmml_version;
  const std::string& verify_with = options.verify_with;
  if (!version.empty() && std::ranges::find(kWritableVersions, version) == kWritableVersions.end()) {
    throw Error(Error::Kind::Usage, "bad-version",
                fmt::format("the PMML version must be one of {}", fmt::join(kWritableVersions, ", ")));
  }
  if (verify_with.empty() && (!options.encoding.empty() || options.decimal_comma))
    throw Error(Error::Kind::Usage, "bad-option",
                "--encoding and --decimal-comma are for the data of --verify-with");
  std::vector<std::string> notes;
  const bool needs_edits = !version.empty() || !verify_with.empty();
  const auto imported = importer::import_if_booster(text, input, options.import_options);
  if (imported) {
    if (needs_edits) text = to_pmml(imported->model, options.export_options);
    notes = imported->notes;
  } else if (options.export_options.strict || options.import_options.all_trees ||
             options.import_options.category_codes || !options.import_options.labels.empty()) {
    throw Error(Error::Kind::Usage, "not-a-booster",
                "--strict, --all-trees, --category-codes and --labels are for XGBoost and LightGBM models");
  } else {
    text = edited(std::move(text), input, [](compiler::Document&, SourceEdits&) {});
  }
  if (imported) file.refuse_to_replace(input);
  file.refuse_to_replace(verify_with);
  const std::string name = imported ? input + " (as PMML)" : input;

  if (!version.empty()) {
    text = edited(std::move(text), name, [&](compiler::Document& document, SourceEdits& edits) {
      std::vector<Diagnostic> errors = change_version(document, version, edits);
      if (!errors.empty()) throw Error(Error::Kind::Unsupported, std::move(errors));
    });
  }
  if (!verify_with.empty()) {
    text = edited(std::move(text), name, [&](compiler::Document& document, SourceEdits& edits) {
      describe(add_verification(document, options, edits), imported.has_value(), notes);
    });
  }

  if (imported && !needs_edits) {
    exporter::write_file(imported->model, options.export_options, file);
  } else {
    file.write_whole(text);
  }
  return notes;
}

}  // namespace pmmlc::convert

std::vector<std::string> pmmlc::convert_model(const std::filesystem::path& input,
                                              const std::filesystem::path& output,
                                              const ConvertOptions& options) {
  std::string text = compiler::read_source(input);
  io::OutputFile file(output);
  return convert::convert_text(std::move(text), input, file, options);
}
