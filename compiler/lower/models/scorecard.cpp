#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "compiler/lower/advice/bins.h"
#include "compiler/lower/expressions/expression.h"
#include "compiler/lower/expressions/predicate.h"
#include "compiler/lower/models/families.h"
#include "compiler/lower/numeric.h"
#include "runtime/kernels/ranking.h"

namespace pmmlc::compiler {
namespace {

struct Scored {
  Element characteristic;
  std::vector<Element> attributes;
  Expr position;  ///< Of the first true attribute; their number if none is.
  Expr points;
  Expr error;
};

Scored score_characteristic(ModelSource& model, Element characteristic) {
  Context& context = model.context();
  Builder& builder = model.builder();
  Scored scored{characteristic, characteristic.children("Attribute")};
  const std::size_t count = scored.attributes.size();
  const std::string_view name = characteristic.find("name").value_or("");

  scored.position = builder.code(count);
  scored.error = builder.code(0);
  std::vector<double> points(count + 1);
  lower_each(std::views::iota(std::size_t{0}, count) | std::views::reverse, [&](std::size_t i) {
    const Element attribute = scored.attributes[i];
    const Truth truth = lower_predicate(model.scope, attribute.child_in("Predicate"));
    scored.position = select(truth.yes, builder.code(i), scored.position);
    scored.error = either_error(truth.error, error_where(!truth.yes, scored.error));
    if (!attribute.child("ComplexPartialScore")) points[i] = attribute.number("partialScore", model.math);
    if (truth.yes.is_true() && i + 1 < count)
      scored.attributes[i + 1].warn("unreachable", kShadowedAttribute);
  });
  if (characteristic.is_validated()) check_bins(model.scope, characteristic);
  const Expr unmatched = equal(scored.position, builder.code(count));
  scored.error = either_error(
      scored.error,
      context.error_if(unmatched, fmt::format("no Attribute of the Characteristic '{}' matches", name)));

  scored.points = builder.lookup(model.math, points, scored.position);
  for (std::size_t i = 0; i < count; ++i) {
    const Element complex = scored.attributes[i].child("ComplexPartialScore");
    if (!complex) continue;
    const FieldValue value =
        as_real(context, lower_expression(model.scope, complex.child_in("Expression")), model.math, complex);
    const Expr chosen = equal(scored.position, builder.code(i));
    const Expr no_score = context.error_if(
        value.missing, fmt::format("the partial score of the Characteristic '{}' is missing", name));
    scored.points = select(chosen, value.data, scored.points);
    scored.error = either_error(scored.error, error_where(chosen, either_error(value.error, no_score)));
  }
  return scored;
}

/// Whether the first true attribute is at one of these positions.
Expr is_among(const Scored& scored, const std::vector<std::size_t>& positions) {
  // Many attributes, each with a reason of its own, must not each take a table of them all.
  constexpr std::size_t kMostEntriesPerPosition = 256;
  Builder& builder = *scored.position.builder;
  if (scored.attributes.size() > kMostEntriesPerPosition * positions.size()) {
    Expr any = builder.boolean(false);
    for (const std::size_t position : positions) any = any | equal(scored.position, builder.code(position));
    return any;
  }
  runtime::Table table{Type::Bool, std::vector<Bits>(scored.attributes.size())};
  for (const std::size_t position : positions) table.entries[position] = 1;
  return builder.lookup(std::move(table), scored.position);
}

/// The points lost under each reason code, in document order.
class Reasons {
 public:
  void add(const ModelSource& model, const Scored& scored) {
    const Element card = model.element;
    const Element holder = scored.characteristic.has("baselineScore") ? scored.characteristic : card;
    if (!holder.has("baselineScore")) {
      scored.characteristic.fail(
          "incomplete", "reason codes need a baselineScore, on the Characteristic or on the Scorecard");
    }
    const double baseline = holder.number("baselineScore", model.math);
    const Expr lost = card.choice("reasonCodeAlgorithm") == "pointsBelow" ? baseline - scored.points
                                                                          : scored.points - baseline;

    std::map<std::size_t, std::vector<std::size_t>> attributes_of_code;
    for (std::size_t i = 0; i < scored.attributes.size(); ++i) {
      const auto code =
          (scored.attributes[i].has("reasonCode") ? scored.attributes[i] : scored.characteristic)
              .find("reasonCode");
      if (!code) {
        scored.attributes[i].warn("incomplete", "reason codes are in use, but this Attribute has none");
        continue;
      }
      attributes_of_code[index_of(*code, lost)].push_back(i);
    }
    for (const auto& [index, own] : attributes_of_code) {
      const Expr applies = is_among(scored, own);
      totals_[index] = totals_[index] + select(applies, lost, 0);
      met_[index] = met_[index] | applies;
    }
  }

  FieldValue at_rank(std::size_t rank, Element card) {
    Builder& builder = *totals_.at(0).builder;
    if (rank > codes_.size()) return FieldValue::always_missing(builder, {DataType::String});
    if (rank > ranks_) {
      // Outputs ask for rank 1, 2, 3... in turn, so one call serves the first few.
      constexpr std::size_t kUsualRanks = 4;
      ranks_ = std::min(codes_.size(), std::max(2 * rank - 2, kUsualRanks));
      std::vector<Expr> candidates;
      candidates.reserve(codes_.size());
      for (std::size_t i = 0; i < codes_.size(); ++i)
        candidates.push_back(select(met_[i], convert(totals_[i], Type::F64), -1));
      ranking_ = builder.call(runtime::ranking_kernel(ranks_), candidates);
    }
    std::vector<std::optional<std::string>> entries(codes_.begin(), codes_.end());
    entries.emplace_back();
    return table_value({DataType::String}, entries, ranking_.result(rank - 1), card);
  }

  bool empty() const { return codes_.empty(); }

 private:
  std::size_t index_of(std::string_view code, Expr points) {
    const std::size_t index = codes_.add(std::string(code));
    if (index == totals_.size()) {
      totals_.push_back(points.like(0));
      met_.push_back(points.builder->boolean(false));
    }
    return index;
  }

  Labels codes_;
  std::vector<Expr> totals_;
  std::vector<Expr> met_;
  std::size_t ranks_ = 0;
  Call ranking_;
};

}  // namespace

ModelResult lower_scorecard(ModelSource& model) {
  const Element card = model.element;
  Builder& builder = model.builder();
  if (model.classifies()) card.unsupported("a Scorecard for classification");
  Expr total = builder.number(model.math, card.number("initialScore", model.math));
  Expr error = builder.code(0);
  const auto reasons = std::make_shared<Reasons>();
  const std::vector<Element> characteristics = card.child("Characteristics").children("Characteristic");
  lower_each(characteristics, [&](Element characteristic) {
    const Scored scored = score_characteristic(model, characteristic);
    total = total + scored.points;
    error = either_error(error, scored.error);
    if (card.flag("useReasonCodes")) reasons->add(model, scored);
  });

  Prediction prediction = Prediction::regression(model.targets[0], total, builder.boolean(false), error);
  prediction.reason_code = [&builder, reasons, card](std::size_t rank) {
    return reasons->empty() ? FieldValue::always_missing(builder, {DataType::String})
                            : reasons->at_rank(rank, card);
  };
  model.detail = fmt::format("characteristics: {}", characteristics.size());
  return ModelResult::of({prediction});
}

}  // namespace pmmlc::compiler
