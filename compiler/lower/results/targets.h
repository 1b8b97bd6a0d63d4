#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "compiler/lower/results/prediction.h"

namespace pmmlc::compiler {

/// The fields that a model predicts; at least one. A segment that names none takes the type of `inherited`.
std::vector<Target> read_targets(Context& context, Element model, const Target* inherited);

/// The target with this name, or else the first.
const Target& target_named(const std::vector<Target>& targets, std::optional<std::string_view> name);

/// By target, those of `items` for which `name_of` gives its name. The first target takes the rest.
template <class Item>
std::vector<std::vector<Item>> by_target(const std::vector<Target>& targets, const std::vector<Item>& items,
                                         const auto& name_of) {
  std::unordered_map<std::optional<std::string_view>, std::size_t> positions;
  for (std::size_t i = 0; i < targets.size(); ++i) positions.emplace(targets[i].name, i);
  std::vector<std::vector<Item>> groups(targets.size());
  for (const Item& item : items) groups[positions[std::invoke(name_of, item)]].push_back(item);
  return groups;
}

/// Rescales a number, and fills a missing prediction from the defaults or priors of the Target element.
void apply_target_settings(Context& context, Prediction& prediction);

}  // namespace pmmlc::compiler
