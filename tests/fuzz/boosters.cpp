// An XGBoost or LightGBM file that is accepted gives valid PMML, which every engine scores alike.
#include "src/import/boosters.h"

#include "agreement.h"
#include "harness.h"
#include "pmmlc/export.h"

void pmmlc::fuzz::check(std::string_view input) {
  const ImportOptions options{.all_trees = input.size() % 2 == 0, .category_codes = input.size() % 3 == 0};
  const auto pmml = unless_refused([&] {
    std::string bytes(input);
    const auto imported = importer::import_if_booster(bytes, "booster", options);
    return imported ? to_pmml(imported->model, {.strict = input.size() % 5 == 0}) : "";
  });
  if (!pmml || pmml->empty()) return;
  require_valid(*pmml);
  require_engines_agree(*pmml);
}
