#include "src/import/boosters.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "compiler/document/source.h"
#include "runtime/data/scalar_text.h"

namespace pmmlc {
namespace importer {

void check_declared_size(std::size_t features, std::size_t scores, bool classifies) {
  constexpr std::size_t kMaxClasses = 100'000;
  constexpr std::size_t kMaxTargets = 10'000;
  // The model of each score lists every feature.
  constexpr std::size_t kMaxListedFeatures = 100'000'000;
  const auto check = [](std::size_t count, std::size_t limit, std::string_view what) {
    if (count > limit)
      throw Malformed{
          .message = fmt::format("the model's {} are {}, past the limit of {}", what, count, limit),
          .is_past_limit = true};
  };
  check(scores, classifies ? kMaxClasses : kMaxTargets, classifies ? "classes" : "targets");
  check(features * scores, kMaxListedFeatures, "features times scores");
}

FieldNames::FieldNames(const spec::Model& model) {
  for (const spec::Input& input : model.inputs) names_.insert(input.name);
  for (const spec::Derived& derived : model.derived) names_.insert(derived.name);
}

std::string FieldNames::add(std::string wanted) {
  while (!names_.insert(wanted).second) wanted += '_';
  return wanted;
}

void add_targets(spec::Model& model, std::size_t scores, bool classifies) {
  const std::size_t count = classifies ? 1 : scores;
  model.targets.clear();
  FieldNames names(model);
  for (std::size_t i = 0; i < count; ++i) {
    model.targets.push_back(
        {.name = names.add(count == 1 ? "y" : fmt::format("y{}", i)), .class_type = DataType::Integer});
  }
  for (std::size_t i = 0; classifies && i < std::max<std::size_t>(scores, 2); ++i)
    model.targets[0].classes.push_back(std::to_string(i));
}

void make_categorical(spec::Input& input, DataType type, std::vector<std::string> names) {
  input.categorical = true;
  input.type = names.empty() ? DataType::Integer : type;
  input.categories = std::move(names);
  // Both libraries send a category that they have not seen the way of one that is not in a split's set.
  if (!input.categories.empty()) input.unlisted = spec::Input::Unlisted::Keep;
  if (std::ranges::find(input.categories, "") != input.categories.end()) {
    throw Malformed{fmt::format("'{}' has an empty text as a category, which PMML reads as missing; pass "
                                "--category-codes to use codes",
                                input.name),
                    0, true};
  }
}

void add_category(const spec::Input& input, std::size_t code, std::vector<std::string>& set) {
  if (input.categories.empty()) set.push_back(std::to_string(code));
  if (code < input.categories.size()) set.push_back(input.categories[code]);
}

std::size_t checked_index(double number, std::size_t limit, std::string_view what) {
  const std::int64_t whole = runtime::exact_integer(number).value_or(-1);
  if (whole < 0 || std::cmp_greater_equal(whole, limit))
    throw Malformed{fmt::format("{} is {}, which is out of range", what, number)};
  return static_cast<std::size_t>(whole);
}

namespace {

Imported with_labels(Imported imported, const std::vector<std::string>& labels) {
  if (labels.empty()) return imported;
  spec::Target& target = imported.model.targets.at(0);
  if (target.classes.size() != labels.size()) {
    throw Error(Error::Kind::Usage, "bad-labels",
                fmt::format("the model has {} classes, but {} labels were given", target.classes.size(),
                            labels.size()));
  }
  target.classes = labels;
  const auto all_read_back = [&](DataType type) {
    return std::ranges::all_of(labels, [&](const std::string& label) {
      const auto bits = runtime::parse_scalar({type}, label);
      return bits && runtime::format_scalar({type}, *bits) == label;
    });
  };
  target.class_type = DataType::String;
  for (const DataType type : {DataType::Double, DataType::Integer, DataType::Boolean}) {
    if (all_read_back(type)) target.class_type = type;
  }
  return imported;
}

}  // namespace

std::optional<Imported> import_if_booster(std::string& bytes, const std::string& name,
                                          const ImportOptions& options) {
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  const std::string_view start = runtime::trim(std::string_view(bytes).substr(0, 1000));
  const bool is_lightgbm = start.starts_with("tree") || start.starts_with("gbdt");
  try {
    if (is_lightgbm) return with_labels(import_lightgbm(bytes, options), options.labels);
    if (start.starts_with("binf") || start.starts_with('\x80')) {
      throw Malformed{
          "a pickle or an old binary model can't be read; load it in its library and call "
          "save_model(\"model.json\")",
          0, true};
    }
    if (!start.starts_with('{')) return std::nullopt;
    const bool is_binary =
        start.size() > 1 && std::string_view("iUIlL").find(start[1]) != std::string_view::npos;
    return with_labels(import_xgboost(is_binary ? read_ubjson(bytes) : read_json(bytes), options),
                       options.labels);
  } catch (const Malformed& fault) {
    if (fault.is_past_limit) throw Error(Error::Kind::Invalid, "limit", fault.message, name);
    if (fault.unsupported)
      throw Error(Error::Kind::Unsupported, "unsupported", fault.message, name, fault.line);
    throw Error(Error::Kind::Invalid, "bad-model",
                fmt::format("this is not a model that {} saved: {}", is_lightgbm ? "LightGBM" : "XGBoost",
                            fault.message),
                name, fault.line);
  }
}

}  // namespace importer

Imported import_model(const std::filesystem::path& path, const ImportOptions& options) {
  std::string bytes = compiler::read_source(path);
  auto imported = importer::import_if_booster(bytes, path.string(), options);
  if (!imported)
    throw Error(Error::Kind::Invalid, "bad-model", "this is not a model that XGBoost or LightGBM saved",
                path.string());
  return std::move(*imported);
}

}  // namespace pmmlc
