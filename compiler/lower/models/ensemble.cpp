#include "compiler/lower/models/ensemble.h"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/lower/numeric.h"

namespace pmmlc::compiler {
namespace {

/// Every total is a sum over the members in order, of a term that depends on that member alone. For trees the
/// terms then fold into their leaves, and the sums into the forest kernel.
class Ensemble {
 public:
  Ensemble(Element segmentation, const Target& target, std::span<const EnsembleMember> members, Type type)
      : segmentation_(segmentation),
        method_(segmentation.choice("multipleModelMethod")),
        treatment_(segmentation.choice("missingPredictionTreatment")),
        target_(target),
        members_(members),
        type_(type),
        builder_(*members[0].weight.builder),
        total_weight_(
            total([](const EnsembleMember& member) { return select(member.takes_part, member.weight, 0); })),
        missing_weight_(total([](const EnsembleMember& member) {
          return select(lacks_prediction(member), member.weight, 0);
        })) {}

  Prediction combine() {
    const bool classifies = members_[0].prediction->is_classification();
    const bool votes = method_ == "majorityVote" || method_ == "weightedMajorityVote";
    const bool applies = classifies ? method_ != "sum" && method_ != "weightedSum" : !votes;
    const auto is_alike = [&](const EnsembleMember& member) {
      return member.prediction->is_classification() == classifies && member.prediction->list.empty();
    };
    if (!applies || !std::ranges::all_of(members_, is_alike)) {
      segmentation_.fail("bad-value", fmt::format("{} can't combine what these segments predict", method_));
    }
    drops_missing_ = treatment_ == "skipSegment" || (votes && treatment_ == "continue");
    if (!classifies)
      return Prediction::regression(target_, combine_numbers(), is_missing(), builder_.code(0));

    std::vector<const Prediction*> predictions;
    for (const EnsembleMember& member : members_) predictions.push_back(member.prediction);
    classes_ = all_classes(target_, predictions);
    for (const Prediction* prediction : predictions) aligned_.push_back(prediction->over_classes(classes_));
    if (votes) return vote();
    return method_.ends_with("verage") ? average_probabilities() : extreme_probabilities();
  }

 private:
  static Expr lacks_prediction(const EnsembleMember& member) {
    return member.takes_part & member.prediction->missing;
  }

  template <class Term>
  Expr total(const Term& term) const {
    std::vector<Expr> terms;
    terms.reserve(members_.size());
    for (const EnsembleMember& member : members_) terms.push_back(term(member));
    return sum(builder_, type_, terms);
  }

  /// Unless missing predictions are dropped, one makes the whole result missing, whatever its terms are.
  Expr counts(const EnsembleMember& member) const {
    return drops_missing_ ? member.takes_part & !member.prediction->missing : member.takes_part;
  }
  Expr counted_weight() const { return drops_missing_ ? total_weight_ - missing_weight_ : total_weight_; }
  std::size_t position_of(const EnsembleMember& member) const {
    return static_cast<std::size_t>(&member - members_.data());
  }
  const Prediction& aligned(const EnsembleMember& member) const { return aligned_[position_of(member)]; }

  template <class Value>
  Expr weighted_total(const Value& value_of) const {
    return total([&](const EnsembleMember& member) {
      return select(counts(member), convert(value_of(member), type_) * member.weight, 0);
    });
  }

  template <class Value>
  Expr median_of(const Value& value_of, bool weighted) const {
    std::vector<Expr> values;
    std::vector<Expr> weights;
    for (const EnsembleMember& member : members_) {
      values.push_back(convert(value_of(member), type_));
      weights.push_back(select(counts(member), member.weight, 0));
    }
    return median(values, weights, weighted);
  }

  template <class Value>
  Expr highest_of(const Value& value_of) const {
    Expr highest = builder_.number(type_, -std::numeric_limits<double>::infinity());
    for (const EnsembleMember& member : members_)
      highest = select(counts(member), max(highest, convert(value_of(member), type_)), highest);
    return highest;
  }

  Expr is_missing() const {
    const Expr taking_part = total([](const EnsembleMember& member) { return member.takes_part; });
    const Expr lacking = total(lacks_prediction);
    if (!drops_missing_) return equal(taking_part, 0) | (lacking > 0);
    return equal(taking_part, lacking) |
           (missing_weight_ / total_weight_ > segmentation_.number("missingThreshold", type_));
  }

  Expr combine_numbers() const {
    const auto number = [](const EnsembleMember& member) { return member.prediction->number; };
    if (method_ == "max") return highest_of(number);
    if (method_.ends_with("edian")) return median_of(number, method_ == "weightedMedian");
    return method_.ends_with("verage") ? weighted_total(number) / counted_weight() : weighted_total(number);
  }

  Prediction from_probabilities(std::vector<Expr> probabilities) const {
    return Prediction::classification(target_, classes_, std::move(probabilities), is_missing(),
                                      builder_.code(0));
  }

  Prediction vote() const {
    std::vector<Expr> votes;
    std::vector<Expr> shares;
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      votes.push_back(weighted_total(
          [&](const EnsembleMember& member) { return equal(aligned(member).winner, builder_.code(i)); }));
      shares.push_back(votes.back() / counted_weight());
    }
    Prediction prediction = from_probabilities(shares);
    // Under "continue", no prediction is itself a candidate.
    if (treatment_ == "continue" && !missing_weight_.is_zero())
      prediction.missing = prediction.missing | (missing_weight_ > pick(votes, prediction.winner));
    return prediction;
  }

  Prediction average_probabilities() const {
    std::vector<Expr> means;
    means.reserve(classes_.size());
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      means.push_back(
          weighted_total([&](const EnsembleMember& member) { return aligned(member).probabilities[i]; }) /
          counted_weight());
    }
    return from_probabilities(means);
  }

  /// The mean probabilities of the members that give `winner` exactly the probability `level`.
  std::vector<Expr> probabilities_at(Expr winner, Expr level) const {
    std::vector<Expr> at_level;
    at_level.reserve(members_.size());
    for (const EnsembleMember& member : members_)
      at_level.push_back(counts(member) &
                         equal(convert(pick(aligned(member).probabilities, winner), type_), level));
    const auto gives_level = [&](const EnsembleMember& member) { return at_level[position_of(member)]; };
    const Expr givers = total(gives_level);
    std::vector<Expr> means;
    means.reserve(classes_.size());
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      means.push_back(total([&](const EnsembleMember& member) {
                        return select(gives_level(member), aligned(member).probabilities[i], 0);
                      }) /
                      givers);
    }
    return means;
  }

  /// The class with the highest maximum or median wins; the members that gave it supply the probabilities.
  Prediction extreme_probabilities() const {
    std::vector<Expr> scores;
    for (std::size_t i = 0; i < classes_.size(); ++i) {
      const auto probability = [&](const EnsembleMember& member) {
        return convert(aligned(member).probabilities[i], type_);
      };

      scores.push_back(method_ == "max" ? highest_of(probability)
                                        : median_of(probability, method_ == "weightedMedian"));
    }
    const Expr winner = position_of_largest(scores);
    std::vector<Expr> probabilities = probabilities_at(winner, pick(scores, winner));
    if (method_ == "median") {
      // With equal weights, the weighted median is the lower of the middle pair.
      const auto of_winner = [&](const EnsembleMember& member) {
        return pick(aligned(member).probabilities, winner);
      };
      const std::vector<Expr> upper = probabilities_at(
          winner, -median_of([&](const EnsembleMember& member) { return -of_winner(member); }, true));
      probabilities = probabilities_at(winner, median_of(of_winner, true));
      for (std::size_t i = 0; i < upper.size(); ++i) probabilities[i] = (probabilities[i] + upper[i]) / 2;
    }
    Prediction prediction = from_probabilities(probabilities);
    prediction.winner = winner;
    return prediction;
  }

  Element segmentation_;
  std::string_view method_;
  std::string_view treatment_;
  const Target& target_;
  std::span<const EnsembleMember> members_;
  Type type_;
  Builder& builder_;
  Expr total_weight_;
  Expr missing_weight_;
  bool drops_missing_ = false;
  Labels classes_;
  std::vector<Prediction> aligned_;
};

}  // namespace

Prediction combine_members(Element segmentation, const Target& target,
                           std::span<const EnsembleMember> members, Type type) {
  return Ensemble(segmentation, target, members, type).combine();
}

}  // namespace pmmlc::compiler
