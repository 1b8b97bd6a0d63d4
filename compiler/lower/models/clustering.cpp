#include <algorithm>

#include <fmt/format.h>

#include "compiler/document/collections.h"
#include "compiler/lower/models/comparison.h"
#include "compiler/lower/results/output.h"
#include "runtime/data/scalar_text.h"

namespace pmmlc::compiler {
namespace {

using Texts = std::vector<std::optional<std::string>>;

std::vector<Comparison::Axis> read_axes(ModelSource& model, const std::vector<Element>& clusters) {
  std::vector<Comparison::Axis> axes;
  lower_each(model.element.children("ClusteringField"), [&](Element field) {
    if (field.flag("isCenterField")) axes.push_back({field, model.scope.field(field)});
  });
  const std::vector<double> weights =
      array_numbers(model.element.child("MissingValueWeights").child("Array"), axes.size());
  for (std::size_t i = 0; i < weights.size(); ++i) axes[i].missing_weight = weights[i];

  lower_each(clusters, [&](Element cluster) {
    const Element centre = cluster.child("Array");
    if (!centre) cluster.unsupported("a Cluster with no Array for its centre");
    const std::vector<std::string> items = array_items(centre);
    if (items.size() != axes.size())
      centre.fail("wrong-size",
                  fmt::format("the Array has {} items, but the model needs {}", items.size(), axes.size()));
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto value = read_literal(
          model.builder(), {axes[i].field.is_text() ? DataType::String : DataType::Double}, items[i]);
      if (!value) centre.fail("bad-array", not_a_number("each item of Array", "a number", items[i]));
      axes[i].values.push_back(*value);
    }
  });
  return axes;
}

}  // namespace

ModelResult lower_clustering(ModelSource& model) {
  if (model.element.choice("modelClass") != "centerBased")
    model.element.unsupported("distribution-based clustering", model.element.text("modelClass"));
  const std::vector<Element> clusters = model.element.children("Cluster");
  const auto comparison = std::make_shared<Comparison>(model, read_axes(model, clusters));

  Prediction prediction{
      .target = model.targets[0],
      .missing = comparison->missing,
      .failure = Failure::from_error(either_error(comparison->error, comparison->overflow(model.context()))),
      .winner = comparison->nearest(1)[0].index,
      .no_probabilities = model.builder().boolean(true)};
  std::vector<std::string> classes;
  Texts ids;
  Texts names;
  Texts positions;
  std::unordered_set<std::string> seen;
  for (const Element cluster : clusters) {
    const std::string position = std::to_string(ids.size() + 1);
    const std::string id(cluster.find("id").value_or(position));
    positions.emplace_back(position);
    if (!seen.insert(id).second)
      cluster.fail("duplicate-name", fmt::format("another Cluster has the id '{}'", id));
    prediction.probabilities.push_back(
        convert(equal(prediction.winner, model.builder().code(ids.size())), model.math));
    classes.push_back(prediction.target.label(id));
    ids.emplace_back(id);
    names.emplace_back(cluster.find("name").value_or(id));
  }
  prediction.classes = std::move(classes);
  // KIE asks for a cluster's position as an integer id.
  if (std::ranges::all_of(ids, [](const auto& id) { return runtime::parse_integer(*id).has_value(); }))
    positions = ids;
  prediction.own_feature = [comparison, ids, names, positions](std::string_view feature,
                                                               Element field) -> std::optional<FieldValue> {
    if (feature == "probability" || feature == "confidence") fail_unavailable(field);
    if (feature == "predictedDisplayValue") return comparison->feature("entityId", field, names);
    if (feature == "entityId" && field.find("dataType") == "integer")
      return comparison->feature(feature, field, positions);
    return comparison->feature(feature == "predictedValue" && read_rank(field) > 1 ? "entityId" : feature,
                               field, ids);
  };
  prediction.number = comparison->nearest(1)[0].affinity;
  model.detail = fmt::format("clusters: {}", clusters.size());
  return ModelResult::of({prediction});
}

}  // namespace pmmlc::compiler
