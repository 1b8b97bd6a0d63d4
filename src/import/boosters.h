// The readers of boosting libraries' files, and what they share. They throw Malformed.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>

#include "pmmlc/import.h"
#include "src/import/json_value.h"

namespace pmmlc::importer {

/// Far above real use; it keeps a damaged count from exhausting memory.
inline constexpr std::size_t kMaxCount = 10'000'000;

/// What a library's objective makes of the scores.
struct Objective {
  std::string_view name;
  spec::Link link = spec::Link::Identity;
  bool classifies = false;
};

Imported import_xgboost(const JsonValue& root, const ImportOptions& options);
Imported import_lightgbm(std::string_view text, const ImportOptions& options);

/// Nothing unless the bytes start as one of those libraries' files does. Throws Error.
std::optional<Imported> import_if_booster(std::string& bytes, const std::string& name,
                                          const ImportOptions& options);

/// Throws if a file declares more scores than the limits allow, or too many for its features.
void check_declared_size(std::size_t features, std::size_t scores, bool classifies);

/// The names of a model's inputs and derived fields.
class FieldNames {
 public:
  explicit FieldNames(const spec::Model& model);

  /// Takes `wanted`, with underscores added until it is unused.
  std::string add(std::string wanted);

 private:
  std::unordered_set<std::string> names_;
};

/// Names the targets "y", or "y0", "y1"... The classes, which boosters know only by number, are 0, 1, 2...
void add_targets(spec::Model& model, std::size_t scores, bool classifies);

/// Makes an input categorical. Without `names` it takes the library's integer codes.
void make_categorical(spec::Input& input, DataType type, std::vector<std::string> names);

/// Adds the category with this code to `set`, unless the input lists none for it.
void add_category(const spec::Input& input, std::size_t code, std::vector<std::string>& set);

/// A whole number from 0 up to `limit`.
std::size_t checked_index(double number, std::size_t limit, std::string_view what);

}  // namespace pmmlc::importer
