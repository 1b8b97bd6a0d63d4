#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <memory>
#include <tuple>

#include <fmt/format.h>

#include "compiler/lower/fields/lists.h"
#include "compiler/lower/models/association_items.h"
#include "compiler/lower/models/families.h"
#include "runtime/data/json_text.h"

namespace pmmlc::compiler {
namespace {

using runtime::BasketRules;

constexpr std::size_t kAllRules = std::numeric_limits<std::size_t>::max();

/// Which rules an output is about. The defaults are the standard's.
struct Selection {
  std::string_view algorithm = "exclusiveRecommendation";
  std::string_view basis = "confidence";
  bool ascending = false;
  /// How many of them are looked for.
  std::size_t limit = 1;

  auto operator<=>(const Selection&) const = default;
};

bool is_multi_valued(Element field) {
  const std::string_view text = field.text("isMultiValued");
  const auto flag = runtime::parse_boolean(text);
  if (!flag) field.fail("unknown-value", "isMultiValued must be 0 or 1", text);
  return *flag;
}

std::size_t rank_of(Element field) {
  const std::int64_t rank = field.integer("rank");
  if (rank == 0 && is_multi_valued(field)) return kAllRules;
  if (rank < 1)
    field.fail("out-of-range", "rank starts at 1; only a multi-valued output may have 0", field.text("rank"));
  return static_cast<std::size_t>(rank);
}

Selection selection_of(Element field) {
  return {field.choice("algorithm"), field.choice("rankBasis"), field.choice("rankOrder") == "ascending"};
}

/// Nothing for a feature that no rule has.
std::optional<std::string_view> rule_feature(std::string_view feature, Element field) {
  if (feature == "ruleValue") return field.choice("ruleFeature");
  if (feature == "predictedValue") return "consequent";
  if (feature == "entityId") return "ruleId";
  if (feature == "entityAffinity") return "affinity";
  for (const std::string_view own : {"predictedDisplayValue", "antecedent", "consequent", "rule", "ruleId",
                                     "support", "confidence", "lift", "leverage", "affinity"}) {
    if (feature == own) return own;
  }
  return std::nullopt;
}

bool is_itemset(std::string_view feature) {
  return feature == "antecedent" || feature == "consequent" || feature == "predictedDisplayValue";
}

bool is_measure(std::string_view feature) {
  return !is_itemset(feature) && feature != "rule" && feature != "ruleId";
}

class Rules {
 public:
  explicit Rules(ModelSource& model)
      : context_(model.context()), output_(model.element.child("Output")), basket_(model) {
    const NamedElements items = index_by_name(model.element, "Item", "id");
    const NamedElements itemsets = index_by_name(model.element, "Itemset", "id");
    lower_each(model.element.children("Itemset"), [&](Element itemset) {
      std::vector<Element>& own = itemsets_[itemset.text("id")];
      lower_each(itemset.children("ItemRef"),
                 [&](Element ref) { own.push_back(referent(items, ref, "itemRef", "Item")); });
    });
    std::map<std::pair<std::string_view, bool>, std::uint32_t> indices;
    const auto read_side = [&](Element rule, std::string_view side) {
      std::vector<std::uint32_t> found;
      for (const Element item : itemsets_.at(referent(itemsets, rule, side, "Itemset").text("id"))) {
        const std::pair key(item.text("id"), side == "antecedent");
        if (!indices.contains(key)) indices.emplace(key, basket_.index_of(item, key.second));
        found.push_back(indices.at(key));
      }
      context_.builder.spend(found.size() * sizeof(found[0]));
      return found;
    };
    elements_ = model.element.children("AssociationRule");
    lower_each(elements_, [&](Element rule) {
      rules_.push_back({static_cast<std::uint32_t>(rules_.size() + 1), read_side(rule, "antecedent"),
                        read_side(rule, "consequent")});
    });
    model.detail = fmt::format("{} rules", rules_.size());
  }

  Expr error() const { return basket_.error; }

  FieldValue output(std::string_view wanted, Element field) {
    const auto feature = rule_feature(wanted, field);
    if (!feature) {
      field.fail("bad-feature",
                 fmt::format("an association rule has no {} to give to '{}'", wanted, field.text("name")),
                 field.text("feature"));
    }
    // Outputs that differ only in rank share one search.
    Selection selection = selection_of(field);
    selection.limit = rank_of(field);
    const auto [largest, is_new] = largest_ranks_.try_emplace(selection_of(field));
    for (const Element other : is_new ? output_.children("OutputField") : std::vector<Element>()) {
      if (selection_of(other) == largest->first) largest->second = std::max(largest->second, rank_of(other));
    }
    selection.limit = std::max(selection.limit, largest->second);
    return is_multi_valued(field) ? listed(*feature, selection, rank_of(field))
                                  : ranked(*feature, selection, rank_of(field), field);
  }

  FieldValue ranked(std::string_view feature, const Selection& selection, std::size_t rank, Element where) {
    const Expr found = matches(selection);
    const auto [number, is_new] = numbers_.try_emplace({found.id, rank});
    if (is_new)
      number->second = context_.builder.call(runtime::ranked_rule_kernel(rank), {&found, 1}).result();
    std::vector<std::optional<std::string>> entries(1);
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) entries.push_back(text_of(feature, rule));
    const FieldValue value = table_value({is_measure(feature) ? DataType::Double : DataType::String}, entries,
                                         number->second, where);
    return is_itemset(feature) ? json_array_value(context_, value) : value;
  }

 private:
  FieldValue listed(std::string_view feature, const Selection& selection, std::size_t count) {
    std::vector<std::string> entries(rules_.size());
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      const auto text = text_of(feature, rule);
      if (!text || is_itemset(feature)) {
        entries[rule] = text.value_or("null");
      } else {
        (is_measure(feature) ? runtime::append_json_number : runtime::append_json_string)(*text,
                                                                                          entries[rule]);
      }
    }
    const Expr found = matches(selection);
    const Call call = context_.builder.call(runtime::list_rules_kernel(count, entries), {&found, 1});
    return json_array_value(context_, FieldValue::of(call.result()));
  }

  std::vector<std::string_view> values_of(Element rule, std::string_view side,
                                          std::string_view attribute = "value") const {
    std::vector<std::string_view> values;
    for (const Element item : itemsets_.at(rule.text(side)))
      values.push_back(item.find(attribute).value_or(item.text("value")));
    return values;
  }

  std::optional<std::string> text_of(std::string_view feature, std::size_t index) const {
    const Element rule = elements_[index];
    if (feature == "ruleId") return rule.has("id") ? std::string(rule.text("id")) : std::to_string(index + 1);
    if (feature == "rule") {
      return fmt::format("{{{}}}->{{{}}}", fmt::join(values_of(rule, "antecedent"), ","),
                         fmt::join(values_of(rule, "consequent"), ","));
    }
    if (is_measure(feature))
      return rule.has(feature) ? std::optional(fmt::to_string(rule.number(feature))) : std::nullopt;
    std::string json;
    runtime::append_json_array(
        feature == "predictedDisplayValue" ? values_of(rule, "consequent", "mappedValue")
                                           : values_of(rule, feature),
        json, [&](std::string_view value) { runtime::append_json_string(value, json); });
    return json;
  }

  Expr matches(const Selection& selection) {
    if (const auto known = matches_.find(selection); known != matches_.end()) return known->second;
    std::vector<double> keys;
    for (const Element rule : elements_) {
      if (!rule.has(selection.basis))
        rule.fail("incomplete",
                  fmt::format("an output ranks the rules by {}, which this one lacks", selection.basis));
      const double measure = rule.number(selection.basis);
      if (std::isnan(measure))
        rule.fail("out-of-range", "rules can't be ranked by NaN", rule.text(selection.basis));
      keys.push_back(selection.ascending ? measure : -measure);
    }
    BasketRules spec{.items = basket_.items, .rules = rules_, .limit = selection.limit};
    std::ranges::stable_sort(spec.rules, {},
                             [&](const BasketRules::Rule& rule) { return keys[rule.number - 1]; });
    if (selection.algorithm == "exclusiveRecommendation") spec.consequent = BasketRules::Consequent::Lacking;
    if (selection.algorithm == "ruleAssociation") spec.consequent = BasketRules::Consequent::Held;
    return matches_[selection] =
               context_.builder.call(runtime::match_rules_kernel(spec), basket_.args).result();
  }

  Context& context_;
  Element output_;
  BasketItems basket_;
  std::unordered_map<std::string_view, std::vector<Element>> itemsets_;
  std::vector<Element> elements_;
  std::vector<BasketRules::Rule> rules_;
  std::map<Selection, std::size_t> largest_ranks_;
  std::map<Selection, Expr> matches_;
  /// By matches and rank.
  std::map<std::pair<ValueId, std::size_t>, Expr> numbers_;
};

}  // namespace

ModelResult lower_association(ModelSource& model) {
  const Element element = model.element;
  if (const Element owner = element.parent().parent();
      owner.is("Segmentation") && owner.choice("multipleModelMethod") != "modelChain")
    element.unsupported("an AssociationModel in an ensemble that is not a modelChain");
  const auto rules = std::make_shared<Rules>(model);
  Prediction prediction = Prediction::regression(model.targets[0], model.builder().number(Type::F64, 0),
                                                 model.builder().boolean(false), rules->error());
  prediction.has_column = false;
  prediction.own_feature = [rules](std::string_view feature, Element field) {
    return std::optional(rules->output(feature, field));
  };
  ModelResult result = ModelResult::of({prediction});
  // R's arules writes no Output, which would leave no result at all.
  if (!element.child("Output").child("OutputField")) {
    for (const std::string_view feature : {"consequent", "ruleId", "support", "confidence", "lift"})
      result.outputs.append({feature, rules->ranked(feature, {}, 1, element)});
  }
  return result;
}

}  // namespace pmmlc::compiler
