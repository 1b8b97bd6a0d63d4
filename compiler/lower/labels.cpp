#include "compiler/lower/labels.h"

#include <algorithm>
#include <utility>

namespace pmmlc::compiler {
namespace {

constexpr std::size_t kMostUnindexed = 16;

}  // namespace

void Labels::List::append(std::string label) {
  labels.push_back(std::move(label));
  if (labels.size() <= kMostUnindexed) return;
  for (std::size_t i = positions.empty() ? 0 : labels.size() - 1; i < labels.size(); ++i)
    positions.try_emplace(labels[i], i);
}

Labels::Labels(std::vector<std::string> labels) : list_(std::make_shared<List>()) {
  for (std::string& label : labels) list_->append(std::move(label));
}

const std::vector<std::string>& Labels::all() const {
  static const std::vector<std::string> kNone;
  return list_ ? list_->labels : kNone;
}

std::optional<std::size_t> Labels::find(const std::string& label) const {
  if (size() > kMostUnindexed) {
    const auto found = list_->positions.find(label);
    return found == list_->positions.end() ? std::nullopt : std::optional(found->second);
  }
  const auto found = std::ranges::find(all(), label);
  return found == end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - begin()));
}

std::size_t Labels::add(const std::string& label) {
  if (const auto position = find(label)) return *position;
  if (list_.use_count() != 1) list_ = std::make_shared<List>(list_ ? *list_ : List());
  list_->append(label);
  return size() - 1;
}

}  // namespace pmmlc::compiler
