#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "compiler/lower/expressions/predicate.h"
#include "compiler/lower/models/ensemble.h"
#include "compiler/lower/models/families.h"
#include "compiler/lower/numeric.h"
#include "compiler/lower/results/output.h"

namespace pmmlc::compiler {
namespace {

struct Member {
  std::string id;
  std::shared_ptr<const ModelResult> result;
  Expr ran;
  /// For selectFirst and chains: where this member is a candidate for the result.
  Expr eligible;
  Expr weight;
};

class Segmentation {
 public:
  Segmentation(ModelSource& model, Element element)
      : model_(model),
        context_(model.context()),
        builder_(model.builder()),
        element_(element),
        method_(element.choice("multipleModelMethod")),
        treatment_(element.choice("missingPredictionTreatment")),
        is_chain_(method_.ends_with("odelChain")),
        open_(builder_.boolean(true)),
        abandoned_(builder_.boolean(false)),
        total_weight_(builder_.number(model.math, 0)),
        skipped_weight_(total_weight_) {}

  ModelResult lower() {
    if (is_chain_ && treatment_ == "skipSegment") element_.fail("bad-value", "a chain can't skip a segment");
    lower_each(element_.children("Segment"), [&](Element segment) { add(segment); });
    if (treatment_ == "skipSegment" && method_ == "selectFirst") {
      abandoned_ = skipped_weight_ / total_weight_ > element_.number("missingThreshold", model_.math);
    }

    const bool selects = is_chain_ || method_ == "selectFirst";
    ModelResult result = selects ? selected_result() : combined_result();
    const Failure failure = total_failure();
    for (Prediction& prediction : result.predictions) prediction.failure = failure;
    result.main.failure = failure;
    for (const Member& member : members_) {
      const auto [known, is_new] =
          result.segments.try_emplace(member.id, ModelResult::Segment{member.ran, member.result});
      if (!is_new) known->second.result = nullptr;
    }
    model_.detail = fmt::format("{} of {} segments", method_, members_.size());
    return result;
  }

 private:
  Expr read_weight(Element segment, const Member& member) {
    if (!method_.starts_with("weighted")) return builder_.number(model_.math, 1);
    const Expr weight = builder_.number(model_.math, segment.number("weight", model_.math));
    const Element variable = segment.child("VariableWeight");
    if (!variable) return weight;
    // The weight is usually an output of the segment's own model.
    const FieldValue factor = as_real(context_, member.result->scope->field(variable), model_.math, variable);
    failures_.push_back(Failure::from_error(factor.error).where(member.ran));
    abandoned_ = abandoned_ | (member.ran & factor.missing & !member.result->main.missing);
    return weight * select(factor.missing, 1, factor.data);
  }

  void add(Element segment) {
    Parts parts;
    Truth truth{builder_.boolean(true), builder_.boolean(false), builder_.code(0)};
    parts.lower([&] { truth = lower_predicate(model_.scope, segment.child_in("Predicate")); });
    failures_.push_back(Failure::from_error(truth.error).where(open_));
    Member member{
        .id = segment.has("id") ? std::string(segment.text("id")) : std::to_string(members_.size() + 1),
        .ran = truth.yes & open_};
    if (member.ran.is_zero()) segment.warn("unreachable", "no row can reach this Segment");
    if (segment.is_validated() && segment.has("id") && !ids_.insert(member.id).second)
      segment.warn("duplicate-name", fmt::format("another Segment has the id '{}'", member.id),
                   segment.text("id"));

    parts.lower([&] {
      // A chain seldom stops early, and its forests can share a kernel only if they don't wait to see whether
      // it does.
      const Temporarily guard(context_.guard, context_.guard & (is_chain_ ? truth.yes : member.ran));
      const Target* inherited = model_.targets.size() == 1 ? model_.targets.data() : nullptr;
      member.result = std::make_shared<const ModelResult>(
          model_.lower_nested(model_.scope, segment.child_in("Model"), inherited));
    });
    if (parts.failed() && is_chain_) abandon_outputs(model_.scope, segment);
    parts.finish();

    const Prediction& main = member.result->main;
    for (const Prediction& prediction : member.result->predictions)
      failures_.push_back(prediction.failure.where(member.ran));
    member.weight = read_weight(segment, member);
    // A chain that stops early is abandoned, so it is enough to know that the segment would have run.
    member.eligible = is_chain_ ? truth.yes : member.ran;
    if (method_ == "selectFirst") {
      if (treatment_ == "skipSegment") {
        member.eligible = member.ran & !main.missing;
        total_weight_ = total_weight_ + convert(truth.yes, model_.math);
        skipped_weight_ = skipped_weight_ + convert(member.ran & main.missing, model_.math);
      }
      open_ = open_ & !member.eligible;
    } else if (treatment_ == "returnMissing" && (is_chain_ || method_ == "selectAll")) {
      abandoned_ = abandoned_ | (member.ran & main.missing);
      if (is_chain_) open_ = open_ & !(member.ran & main.missing);
    }
    if (is_chain_) {
      for (const NamedOutput& output : member.result->outputs)
        model_.scope.bind(output.name, merge(member.ran, output.value, model_.scope.own_value(output.name)));
    }
    members_.push_back(std::move(member));
  }

  /// `value` where `condition` holds; elsewhere `earlier`, or missing.
  FieldValue merge(Expr condition, const FieldValue& value, const FieldValue* earlier) {
    if (condition.is_true()) return value;
    std::array both = {value,
                       earlier != nullptr ? *earlier : FieldValue::always_missing(builder_, value.format)};
    unify(context_, both, element_);
    return select(condition, both[0], both[1]);
  }

  /// A sum rather than a chain of "or", so that the failures of trees are counted inside their kernel.
  Failure total_failure() const {
    Failure total;
    std::vector<Expr> flags;
    for (const Failure& failure : failures_) {
      flags.push_back(failure.happened);
      total.sites.insert(total.sites.end(), failure.sites.begin(), failure.sites.end());
    }
    total.happened = sum(builder_, Type::F32, flags) > 0;
    std::ranges::sort(total.sites, {}, &Expr::id);
    total.sites.erase(std::ranges::unique(total.sites).begin(), total.sites.end());
    return total;
  }

  /// With one target, every member speaks for it, whatever name it uses.
  static const Prediction* prediction_for(const Member& member, const Target& target,
                                          std::size_t target_count) {
    const Prediction* named = member.result->find(target.name);
    return named == nullptr && target_count == 1 ? &member.result->main : named;
  }

  std::vector<Target> targets() const {
    if (!model_.targets[0].name.empty() || (method_ != "multiModelChain" && method_ != "modelChain"))
      return model_.targets;
    // A chain that names no target has those of its segments.
    std::vector<Target> found;
    for (const Member& member : method_ == "modelChain" ? std::span(members_).last(1) : std::span(members_)) {
      for (const Prediction& prediction : member.result->predictions) {
        Target target = prediction.target;
        target.settings = model_.targets[0].settings;
        if (!target.name.empty() && std::ranges::find(found, target.name, &Target::name) == found.end())
          found.push_back(target);
      }
    }
    return found.empty() ? model_.targets : found;
  }

  /// Where each of `candidates` supplies the result: the last to run in a chain, else the only eligible one.
  std::vector<Expr> chosen(const std::vector<const Member*>& candidates) const {
    std::vector<Expr> conditions(candidates.size());
    Expr untaken = !abandoned_;
    for (std::size_t i = candidates.size(); i-- > 0;) {
      conditions[i] = candidates[i]->eligible & untaken;
      if (is_chain_) untaken = untaken & !candidates[i]->eligible;
    }
    return conditions;
  }

  std::optional<Prediction> selected(const Target& target, std::size_t target_count) const {
    std::vector<const Member*> candidates;
    for (const Member& member : members_) {
      if (prediction_for(member, target, target_count) != nullptr) candidates.push_back(&member);
    }
    if (candidates.empty()) return std::nullopt;
    const std::vector<Expr> conditions = chosen(candidates);
    std::vector<std::pair<Expr, Prediction>> options;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      Prediction& option =
          options.emplace_back(conditions[i], *prediction_for(*candidates[i], target, target_count)).second;
      option.entity_id = [id = builder_.text(candidates[i]->id)] { return FieldValue::of(id); };
      if (!is_chain_ && option.own_feature) {
        // The entity is the segment, even if its model has clusters or neighbours.
        option.own_feature = [own = option.own_feature](std::string_view feature, Element field) {
          return feature == "entityId" ? std::nullopt : own(feature, field);
        };
      }
    }
    // A chain mixes kinds of model. If one of the declared kind can come last, the others give no result.
    const bool classifies = model_.element.choice("functionName") == "classification";
    const auto is_declared_kind = [&](const auto& option) {
      return option.second.is_classification() == classifies && !option.first.is_zero();
    };
    if (std::ranges::any_of(options, is_declared_kind)) std::erase_if(options, std::not_fn(is_declared_kind));
    Prediction prediction = choose(context_, target, options, element_);
    // The member has applied its own settings already.
    prediction.target.settings = target.settings;
    return prediction;
  }

  NamedOutputs selected_outputs() {
    std::vector<const Member*> all;
    all.reserve(members_.size());
    for (const Member& member : members_) all.push_back(&member);
    const std::vector<Expr> conditions = chosen(all);
    NamedOutputs outputs;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      const bool gives_results = method_ == "multiModelChain" || !conditions[i].is_zero();
      for (const NamedOutput& output : members_[i].result->outputs) {
        if (!gives_results && (output.is_final || !is_chain_)) continue;
        const Expr condition = is_chain_ ? members_[i].ran & !abandoned_ : conditions[i];
        const NamedOutput* earlier = outputs.find(output.name);
        outputs.set({output.name,
                     merge(condition, output.value, earlier == nullptr ? nullptr : &earlier->value),
                     output.is_final});
      }
    }
    if (!is_chain_) {
      for (const NamedOutput& output : outputs) model_.scope.bind(output.name, output.value);
    }
    return outputs;
  }

  ModelResult selected_result() {
    const std::vector<Target> all = targets();
    std::vector<Prediction> predictions;
    for (const Target& target : all) {
      if (auto prediction = selected(target, all.size())) predictions.push_back(std::move(*prediction));
    }
    if (predictions.empty()) fail_without_target();
    ModelResult result = ModelResult::of(std::move(predictions));
    if (all.size() > 1) result.main = selected({}, 1).value_or(result.main);
    result.outputs = selected_outputs();
    return result;
  }

  Prediction listed(const Target& target, const std::vector<EnsembleMember>& members) const {
    Prediction prediction = Prediction::regression(target, builder_.number(model_.math, 0),
                                                   builder_.boolean(true), builder_.code(0));
    for (const EnsembleMember& member : members) {
      const Expr included =
          treatment_ == "skipSegment" ? member.takes_part & !member.prediction->missing : member.takes_part;
      prediction.list.push_back({included, *member.prediction});
      prediction.missing = prediction.missing & !included;
    }
    return prediction;
  }

  /// XGBoost starts its float sum from the base score that it estimates, which exporters can write only as a
  /// rescaleConstant. Adding that last would round differently from the library that trained the model. The
  /// fixed base score of releases that did add it last is left where it is.
  std::optional<double> xgboost_base_score(Element settings) const {
    constexpr double kFixedBaseScore = 0.5;
    bool from_xgboost = false;
    for (pugi::xml_node node = model_.element.node(); node; node = node.parent()) {
      from_xgboost |= std::string_view(node.attribute("algorithmName").value()).starts_with("XGBoost");
    }
    const bool is_plain_sum =
        method_ == "sum" && treatment_ != "skipSegment" &&
        std::ranges::all_of(members_, [](const Member& member) { return member.ran.is_true(); });
    const bool only_shifts = settings.has("rescaleConstant") && settings.number("rescaleFactor") == 1 &&
                             !settings.has("min") && !settings.has("max") && !settings.has("castInteger") &&
                             !settings.child("TargetValue");
    if (!from_xgboost || model_.math != Type::F32 || !is_plain_sum || !only_shifts) return std::nullopt;
    const double base = settings.number("rescaleConstant", Type::F32);
    return base == kFixedBaseScore ? std::nullopt : std::optional(base);
  }

  ModelResult combined_result() const {
    std::vector<Prediction> predictions;
    for (Target target : model_.targets) {
      std::vector<EnsembleMember> members;
      for (const Member& member : members_) {
        if (const Prediction* prediction = prediction_for(member, target, model_.targets.size()))
          members.push_back({prediction, member.ran, member.weight});
      }
      if (members.empty()) continue;
      Prediction first_term;
      if (const auto base = xgboost_base_score(target.settings)) {
        first_term = Prediction::regression(target, builder_.number(Type::F32, *base),
                                            builder_.boolean(false), builder_.code(0));
        members.insert(members.begin(), {&first_term, members[0].takes_part, members[0].weight});
        target.settings = {};
      }
      predictions.push_back(method_ == "selectAll" ? listed(target, members)
                                                   : combine_members(element_, target, members, model_.math));
      predictions.back().missing = predictions.back().missing | abandoned_;
    }
    if (predictions.empty()) fail_without_target();
    return ModelResult::of(std::move(predictions));
  }

  [[noreturn]] void fail_without_target() const {
    element_.fail("undefined-field", "the model has several targets, and no segment names one of them");
  }

  ModelSource& model_;
  Context& context_;
  Builder& builder_;
  Element element_;
  std::string_view method_;
  std::string_view treatment_;
  bool is_chain_;
  std::vector<Member> members_;
  std::unordered_set<std::string> ids_;
  std::vector<Failure> failures_;
  /// The rows that go on to the next segment.
  Expr open_;
  /// The rows whose result is missing whatever the segments say.
  Expr abandoned_;
  Expr total_weight_;
  Expr skipped_weight_;
};

}  // namespace

ModelResult lower_mining_model(ModelSource& model) {
  // Before Segmentation, a MiningModel was a sequence of embedded models, each seeing the results before it.
  std::optional<ModelResult> last;
  Failure failure = Failure::from_error(model.builder().code(0));
  lower_each(model.element.children_in("Embedded"), [&](Element embedded) {
    abandon_outputs(model.scope, embedded);
    last = model.lower_nested(model.scope, embedded, model.targets.data());
    for (const NamedOutput& output : last->outputs) model.scope.bind(output.name, output.value);
    failure.add(last->main.failure);
  });
  const Element segmentation = model.element.child("Segmentation");
  if (last && segmentation) segmentation.unsupported("a Segmentation beside embedded models");
  if (last) {
    last->main.target = model.targets[0];
    last->main.failure = failure;
    ModelResult result = ModelResult::of({last->main});
    result.outputs = last->outputs;
    return result;
  }
  if (!segmentation) model.element.fail("incomplete", "MiningModel has no Segmentation");
  model.scope.add_derived_fields(segmentation.child("LocalTransformations"));
  return Segmentation(model, segmentation).lower();
}

}  // namespace pmmlc::compiler
