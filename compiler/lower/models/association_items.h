// What an AssociationModel's Items mean in a row.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/lower/models/families.h"
#include "runtime/kernels/basket_rules.h"

namespace pmmlc::compiler {

/// In a transactional schema an item is a value in a list. In a categorical one it is a field's category, or
/// a field that is true.
class BasketItems {
 public:
  explicit BasketItems(ModelSource& model);

  /// The Item's index in `items`. One that is only ever a consequent need not name any field.
  std::uint32_t index_of(Element item, bool is_antecedent);

  std::vector<runtime::BasketRules::Item> items;
  std::vector<Expr> args;
  Expr error;

 private:
  /// With no category, the field is true.
  struct Meaning {
    std::string_view field;
    std::optional<std::string_view> category;
  };

  std::optional<Meaning> named_by(Element item) const;
  Expr is_present(const Meaning& meaning, Element item);
  std::uint32_t add(Expr source, const std::string& value);

  Scope& scope_;
  std::unordered_set<std::string_view> active_;
  std::map<std::string_view, Context::List> lists_;
  std::map<ValueId, std::size_t> arg_indices_;
  std::map<std::pair<ValueId, std::string>, std::uint32_t> item_indices_;
};

}  // namespace pmmlc::compiler
