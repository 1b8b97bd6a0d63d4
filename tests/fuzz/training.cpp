// A CSV file that is accepted for training gives valid PMML, whose embedded rows hold. A first byte picks the
// kind of model and its options.
#include <array>

#include <nlohmann/json.hpp>

#include "agreement.h"
#include "harness.h"
#include "pmmlc/train.h"

void pmmlc::fuzz::check(std::string_view input) {
  if (input.empty()) return;
  constexpr std::array kKinds = {"scorecard",   "linear", "logistic", "glm",   "tree",
                                 "naive-bayes", "neural", "knn",      "kmeans"};
  const auto choice = static_cast<unsigned char>(input[0]);
  TrainOptions options{.kind = kKinds[choice % 16U % kKinds.size()],
                       .holdout = (choice & 16U) != 0 ? 0.3 : 0,
                       .threads = 1,
                       .embed_rows = true};
  if (options.kind != "kmeans") options.target = "y";
  if (options.kind == "glm") options.family = (choice & 32U) != 0 ? "poisson" : "gamma";
  if (options.kind == "neural") options.hidden = {2};
  if ((choice & 64U) != 0) options.weight = "w";
  const auto trained =
      unless_refused([&] { return train({.path = scratch_file("data.csv", input.substr(1))}, options); });
  if (!trained) return;
  require_valid(trained->pmml);
  require(nlohmann::json::accept(to_json(*trained)), "the summary is JSON", to_json(*trained));
  require(to_html(*trained).find("<script") == std::string::npos, "names stay text in the report");
}
