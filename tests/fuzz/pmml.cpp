// A document is validated, loaded, scored in every way, and written as another version.
#include <array>

#include "agreement.h"
#include "harness.h"
#include "pmmlc/pmmlc.h"

void pmmlc::fuzz::check(std::string_view input) {
  const std::string pmml(input);
  const Validation validation = validate_text(pmml);
  const auto model = unless_refused(
      [&] { return Model::parse(pmml, {.engine = Engine::Interpreter, .all_outputs = true}); });
  require(model || validation.verdict != Validation::Verdict::Valid, "a valid document loads");
  if (model) require_engines_agree(pmml);

  constexpr std::array kVersions = {"4.0", "4.1", "4.2", "4.3", "4.4"};
  const std::size_t turn = pmml.size() % (4 * kVersions.size());
  if (turn >= kVersions.size()) return;
  const auto output = scratch_file("converted.pmml");
  const auto converted = unless_refused([&] {
    return convert_model(scratch_file("model.pmml", pmml), output, {.pmml_version = kVersions[turn]});
  });
  if (model && converted) require_same_scores(pmml, contents_of(output));
}
