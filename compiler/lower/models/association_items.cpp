#include "compiler/lower/models/association_items.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/lower/fields/lists.h"
#include "compiler/lower/fields/matching.h"

namespace pmmlc::compiler {

BasketItems::BasketItems(ModelSource& model) : error(model.builder().code(0)), scope_(model.scope) {
  std::vector<Element> active;
  bool is_grouped = false;
  for (const Element field : model.element.child("MiningSchema").children("MiningField")) {
    const std::string_view usage = field.choice("usageType");
    if (usage == "group") group_by(model.context(), field, "name");
    is_grouped |= usage == "group";
    if (usage != "active") continue;
    active.push_back(field);
    active_.insert(field.text("name"));
  }
  // Some documents leave the group field out.
  is_grouped |= active.size() == 1 && std::ranges::none_of(model.element.children("Item"), [&](Element item) {
                  return named_by(item).has_value();
                });
  if (!is_grouped) return;
  lower_each(active, [&](Element field) {
    lists_.emplace(field.text("name"), read_list(scope_, field.text("name"), field));
  });
}

std::optional<BasketItems::Meaning> BasketItems::named_by(Element item) const {
  const std::string_view value = item.text("value");
  const auto after = [&](std::string_view field) -> std::optional<Meaning> {
    if (value == field) return Meaning{field};
    if (!value.starts_with(field) || value[field.size()] != '=') return std::nullopt;
    return Meaning{field, value.substr(field.size() + 1)};
  };
  if (const auto field = item.find("field")) {
    if (item.has("category")) return Meaning{*field, item.text("category")};
    return after(*field).value_or(Meaning{*field, value});
  }
  // Of "Day" and "Day=Weekday", the longer name is meant.
  for (std::string_view field = value;; field = field.substr(0, field.rfind('='))) {
    if (active_.contains(field)) return after(field);
    if (field.find('=') == std::string_view::npos) return std::nullopt;
  }
}

Expr BasketItems::is_present(const Meaning& meaning, Element item) {
  Context& context = scope_.context();
  const FieldValue value = scope_.resolve(meaning.field, item);
  error = either_error(error, value.error);
  std::vector<Bits> literals;
  if (meaning.category) {
    if (const auto bits = category(value, *meaning.category, item)) literals.push_back(*bits);
  } else {
    for (const std::string_view spelling : {"T", "true", "True", "TRUE", "1"}) {
      if (const auto bits = read_literal(context.builder, value.format, spelling)) literals.push_back(*bits);
    }
    if (value.domain && !value.domain->values.empty() &&
        std::ranges::find_first_of(literals, value.domain->values) == literals.end()) {
      item.unsupported(
          fmt::format("an Item for the field '{}', which has no value that spells true,", meaning.field));
    }
  }
  return is_in(context, value.data, literals) & !value.missing;
}

std::uint32_t BasketItems::add(Expr source, const std::string& value) {
  const auto [arg, is_new_arg] = arg_indices_.try_emplace(source.id, args.size());
  if (is_new_arg) args.push_back(source);
  const auto [item, is_new] = item_indices_.try_emplace({source.id, value}, items.size());
  if (is_new) items.push_back({arg->second, value});
  return item->second;
}

std::uint32_t BasketItems::index_of(Element item, bool is_antecedent) {
  Builder& builder = scope_.builder();
  const bool is_plain = lists_.size() == 1 && !item.has("field");
  const auto meaning =
      is_plain ? Meaning{lists_.begin()->first, item.find("category").value_or(item.text("value"))}
               : named_by(item);
  if (!meaning) {
    if (is_antecedent) item.unsupported("an Item that names none of the model's fields", item.text("value"));
    return add(builder.boolean(false), "");
  }
  const auto found = lists_.find(meaning->field);
  if (found == lists_.end()) return add(is_present(*meaning, item), "");

  const Context::List& list = found->second;
  const std::string_view text = meaning->category.value_or(item.text("value"));
  const auto bits = comparand(FieldValue::always_missing(builder, list.item_format), text, item);
  if (!bits || text.empty()) return add(builder.boolean(false), "");
  if (list.item_format.type == DataType::String)
    builder.program().inputs[list.input].field.known_texts.emplace_back(text);
  return add(list.items, runtime::format_scalar(list.item_format, *bits));
}

}  // namespace pmmlc::compiler
