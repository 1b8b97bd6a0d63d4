#include "src/evaluate/assess.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "src/dataset/classes.h"
#include "src/evaluate/metrics.h"

namespace pmmlc::evaluator {
namespace {

using dataset::kNan;
using dataset::Series;

constexpr std::size_t kMostClasses = 1000;

class Assessor {
 public:
  Assessor(const Subject& subject, const dataset::Table& table, const EvaluateOptions& options)
      : subject_(subject),
        table_(table),
        options_(options),
        outcomes_(find_outcomes()),
        weights_(dataset::case_weights(table, options.weight)),
        predictions_(predict(subject, table)),
        result_{.name = subject.name, .target = outcomes_.name} {}

  Assessment run(const dataset::Table* other) {
    const bool has_classes = subject_.classifies || outcomes_.is_text || dataset::has_two_values(outcomes_);
    if (has_classes) read_classes();
    choose_rows();
    if (!subject_.classifies && !outcomes_.is_text && !(has_classes && subject_.is_scorecard))
      assess_numbers();
    if (has_classes && is_binary() && (event_ || !subject_.classifies)) {
      assess_two_classes();
    } else if (has_classes) {
      assess_labels();
    }
    if (other) assess_stability(*other);
    return std::move(result_);
  }

 private:
  const Series& find_outcomes() const {
    const std::string& name = options_.target.empty() ? subject_.outcome : options_.target;
    if (name.empty())
      throw Error(Error::Kind::Usage, "no-target", "the model names no target; pass --target", subject_.name);
    return table_.columns[table_.require(name, "should hold the outcomes (--target names another)")];
  }

  bool is_binary() const { return classes_.levels.size() == 2; }

  /// The class of that label, which is added if the data has none.
  std::size_t class_of(const std::string& label) {
    std::vector<std::string>& labels = classes_.levels;
    const std::size_t index = dataset::find_label(labels, label);
    if (index < labels.size()) return index;
    if (index >= (subject_.classifies ? kMostClasses : 2)) {
      table_.fail(
          "bad-value",
          fmt::format("{} has the class '{}', which '{}' lacks, and can't be measured against so many",
                      subject_.name, label, outcomes_.name));
    }
    labels.push_back(label);
    return index;
  }

  /// Puts the data's labels and the model's in one list, with the event last if there are two.
  void read_classes() {
    classes_ = dataset::as_classes(outcomes_);
    const std::size_t in_data = classes_.levels.size();
    if (in_data < 2 || in_data > (subject_.classifies ? kMostClasses : 2)) {
      table_.fail(in_data < 2 ? "single-class" : "bad-value",
                  fmt::format("'{}' has {} different value{}, which {} can't be measured against",
                              outcomes_.name, in_data, in_data == 1 ? "" : "s", subject_.name));
    }
    std::vector<std::string> known = predictions_.predicted.levels;
    for (const auto& probability : subject_.probabilities) known.push_back(probability.label);
    const auto is_in_data = [&](const std::string& label) {
      return dataset::find_label(classes_.levels, label) < in_data;
    };
    if (!known.empty() && std::ranges::none_of(known, is_in_data)) {
      table_.fail("bad-value", fmt::format("'{}' holds '{}', but the classes of {} are such as '{}'",
                                           outcomes_.name, classes_.levels[0], subject_.name, known[0]));
    }
    for (const std::string& label : known) class_of(label);
    if (!is_binary()) return;
    const bool names_event = subject_.is_scorecard && !subject_.probabilities.empty();
    const std::string& named =
        names_event && options_.positive.empty() ? subject_.probabilities[0].label : options_.positive;
    if (dataset::positive_class(table_, classes_, named) == 0)
      classes_.keep_levels(std::vector<std::size_t>{1, 0});
    for (std::size_t i = 0; i < subject_.probabilities.size(); ++i) {
      if (std::ranges::all_of(predictions_.probabilities[i], [](double p) { return std::isnan(p); }))
        continue;
      if (!event_ || class_of(subject_.probabilities[i].label) == 1) event_ = i;
    }
    is_complement_ = event_ && class_of(subject_.probabilities[*event_].label) == 0;
  }

  double event_probability(const Predictions& predictions, std::size_t row) const {
    const double probability = predictions.probabilities[*event_][row];
    return is_complement_ ? 1 - probability : probability;
  }

  /// A number, or the probability of the event, or else the index of the class. NaN if there is none.
  double score(const Predictions& predictions, std::size_t row) {
    const Series& predicted = predictions.predicted;
    if (!subject_.classifies) return predicted.numbers[row];
    if (event_) return event_probability(predictions, row);
    if (predicted.is_missing(row)) return kNan;
    const auto [found, is_new] = class_by_label_.try_emplace(predicted.levels[predicted.codes[row]]);
    if (is_new) found->second = class_of(found->first);
    return static_cast<double>(found->second);
  }

  void choose_rows() {
    const Series& outcomes = classes_.is_text ? classes_ : outcomes_;
    std::size_t unlabelled = 0;
    std::size_t unscored = 0;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      if (outcomes.is_missing(row)) {
        ++unlabelled;
      } else if (std::isnan(score(predictions_, row))) {
        ++unscored;
      } else if (weights_[row] > 0) {
        rows_.push_back(row);
      }
    }
    if (rows_.empty())
      table_.fail("too-few-rows", fmt::format("no row has an outcome and a prediction of {}", subject_.name));
    result_.rows = rows_.size();
    if (auto note = dataset::note_on_empty_rows(table_)) result_.notes.push_back(std::move(*note));
    if (unlabelled > 0)
      result_.notes.push_back(fmt::format("Rows left out for having no outcome: {}.", unlabelled));
    if (unscored > 0)
      result_.notes.push_back(fmt::format("Rows left out for having no prediction: {}.", unscored));
  }

  void assess_numbers() {
    std::vector<Case> cases;
    std::vector<Point> scores;
    std::vector<Point> residuals;
    table_.require_moderate(outcomes_);
    for (const std::size_t row : rows_) {
      const double predicted = score(predictions_, row);
      cases.push_back({predicted, outcomes_.numbers[row], weights_[row], predicted, predicted});
      scores.push_back({predicted, weights_[row]});
      residuals.push_back({outcomes_.numbers[row] - predicted, weights_[row]});
    }
    result_.metrics = regression_metrics(cases, options_.power);
    if (std::isnan(result_.metrics.back().value))
      result_.notes.push_back(
          fmt::format("Some values are too low for a deviance of power {}.", options_.power));
    sort_by_rank(cases);
    result_.deciles = deciles(cases);
    result_.scores = histogram(scores);
    result_.residuals = histogram(residuals);
  }

  void assess_two_classes() {
    const bool scores_are_probabilities =
        !subject_.is_scorecard && std::ranges::all_of(rows_, [&](std::size_t row) {
          return score(predictions_, row) >= 0 && score(predictions_, row) <= 1;
        });
    const double direction = subject_.is_scorecard && !is_complement_ ? -1 : 1;
    std::vector<Case> cases;
    std::array<std::vector<Point>, 2> scores;
    for (const std::size_t row : rows_) {
      const double value = score(predictions_, row);
      double probability = scores_are_probabilities ? value : kNan;
      if (event_) probability = event_probability(predictions_, row);
      cases.push_back(
          {direction * value, static_cast<double>(classes_.codes[row]), weights_[row], probability, value});
      scores[classes_.codes[row]].push_back({value, weights_[row]});
    }
    if (scores[0].empty() || scores[1].empty())
      table_.fail("single-class", fmt::format("the rows that {} scores are all of one class", subject_.name));
    sort_by_rank(cases);
    Discrimination found = discrimination(cases);
    result_.metrics.insert(result_.metrics.end(), {{"auc", found.auc},
                                                   {"gini", 2 * found.auc - 1},
                                                   {"ks", found.kolmogorov_smirnov},
                                                   {"divergence", divergence(cases)}});
    if (found.auc < 0.5) result_.notes.emplace_back("The scores rank the wrong way round; check --positive.");
    result_.positive = classes_.levels[1];
    result_.roc = std::move(found.roc);
    result_.deciles = deciles(cases);
    result_.scores = histogram(scores[0]);
    result_.positive_scores = histogram(scores[1]);
    apply_cutoff(cases, direction);
  }

  void apply_cutoff(const std::vector<Case>& cases, double direction) {
    const double cutoff = options_.cutoff;
    const bool has_probability = !std::isnan(cases[0].expected);
    const bool on_probability = cutoff >= 0 && cutoff <= 1;
    double loss = 0;
    double weight = 0;
    std::vector confusion(2, std::vector(2, 0.0));
    for (const Case& one : cases) {
      loss += one.weight * surprise(one.actual > 0 ? one.expected : 1 - one.expected);
      weight += one.weight;
      // A score at the cutoff passes, whichever way it runs.
      const bool flagged = on_probability ? one.expected >= cutoff : (one.score >= cutoff) == (direction > 0);
      confusion[one.actual > 0 ? 1 : 0][flagged ? 1 : 0] += one.weight;
    }
    if (has_probability) result_.metrics.push_back({"log_loss", loss / weight});
    if (on_probability ? !has_probability : subject_.classifies) {
      result_.notes.push_back(fmt::format("There is no confusion table, as the cutoff {} is not a {}.",
                                          cutoff, on_probability ? "score" : "probability"));
      return;
    }
    const double hits = confusion[1][1];
    result_.metrics.insert(result_.metrics.end(), {{"cutoff", cutoff},
                                                   {"accuracy", (confusion[0][0] + hits) / weight},
                                                   {"precision", hits / (hits + confusion[0][1])},
                                                   {"recall", hits / (hits + confusion[1][0])}});
    result_.classes = classes_.levels;
    result_.confusion = std::move(confusion);
  }

  void assess_labels() {
    const std::size_t count = classes_.levels.size();
    std::vector<const std::vector<double>*> probabilities(count);
    for (std::size_t i = 0; i < subject_.probabilities.size(); ++i)
      probabilities[class_of(subject_.probabilities[i].label)] = &predictions_.probabilities[i];
    result_.classes = classes_.levels;
    result_.confusion.assign(count, std::vector(count, 0.0));
    double weight = 0;
    double right = 0;
    double loss = 0;
    for (const std::size_t row : rows_) {
      const auto actual = static_cast<std::size_t>(classes_.codes[row]);
      const auto predicted = static_cast<std::size_t>(score(predictions_, row));
      result_.confusion[actual][predicted] += weights_[row];
      weight += weights_[row];
      right += actual == predicted ? weights_[row] : 0;
      loss += weights_[row] * surprise(probabilities[actual] ? (*probabilities[actual])[row] : kNan);
    }
    result_.metrics.push_back({"accuracy", right / weight});
    if (!std::isnan(loss)) result_.metrics.push_back({"log_loss", loss / weight});
    for (std::size_t i = 0; i < count && !subject_.probabilities.empty(); ++i) {
      if (!probabilities[i])
        result_.notes.push_back(fmt::format("The model gives no probability for '{}'.", classes_.levels[i]));
    }
  }

  std::vector<Point> weighted_scores(const Predictions& predictions, const std::vector<double>& weights) {
    std::vector<Point> scores;
    for (std::size_t row = 0; row < weights.size(); ++row) {
      if (const double value = score(predictions, row); !std::isnan(value))
        scores.push_back({value, weights[row]});
    }
    return scores;
  }

  void assess_stability(const dataset::Table& other) {
    const std::vector<Point> after =
        weighted_scores(predict(subject_, other),
                        dataset::case_weights(other, other.find(options_.weight) ? options_.weight : ""));
    std::vector<double> edges(result_.deciles.empty() ? classes_.levels.size() : 0);
    std::iota(edges.begin(), edges.end(), 0);
    for (const Assessment::Decile& decile : result_.deciles) edges.push_back(decile.lowest_score);
    std::ranges::sort(edges);
    result_.metrics.push_back({"psi", population_stability(weighted_scores(predictions_, weights_), after,
                                                           std::span(edges).subspan(1))});
  }

  const Subject& subject_;
  const dataset::Table& table_;
  const EvaluateOptions& options_;
  const Series& outcomes_;
  std::vector<double> weights_;
  Predictions predictions_;
  Assessment result_;

  Series classes_;
  std::map<std::string, std::size_t> class_by_label_;
  /// Which of the probabilities is the event's, or its complement.
  std::optional<std::size_t> event_;
  bool is_complement_ = false;
  std::vector<std::size_t> rows_;
};

}  // namespace

Assessment assess(const Subject& subject, const dataset::Table& table, const EvaluateOptions& options,
                  const dataset::Table* other) {
  return Assessor(subject, table, options).run(other);
}

}  // namespace pmmlc::evaluator
