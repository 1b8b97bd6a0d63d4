#include "src/train/problem.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "src/dataset/classes.h"
#include "src/dataset/load.h"
#include "src/train/options.h"
#include "src/train/screening.h"

namespace pmmlc::trainer {
namespace {

using dataset::Table;

constexpr std::size_t kFewestRows = 5;
constexpr std::size_t kMostClasses = 100;

Table load_table(const Data& data, const TrainOptions& options) {
  dataset::LoadOptions reading{.wanted = options.features,
                               .only_wanted = !options.features.empty(),
                               .ignored = options.ignore,
                               .texts = options.categorical,
                               .missing = options.missing,
                               .threads = options.threads};
  for (const std::string& name : {options.target, options.weight, options.offset, options.exposure}) {
    if (!name.empty()) reading.wanted.push_back(name);
  }
  return dataset::load(data, reading);
}

/// For each column; empty for one that --features leaves out.
std::vector<std::string> roles_in(const Table& table, const TrainOptions& options) {
  std::vector<std::string> roles(table.columns.size(), options.features.empty() ? "input" : "");
  for (const std::string& name : options.categorical) table.require(name, "--categorical names");
  for (const std::string& name : options.features) roles[table.require(name, "--features names")] = "input";
  for (const std::string& name : options.ignore) roles[table.require(name, "--ignore names")] = "ignored";
  for (const auto& [name, role] :
       {std::pair(options.target, "target"), std::pair(options.weight, "weight"),
        std::pair(options.offset, "offset"), std::pair(options.exposure, "exposure")}) {
    if (name.empty()) continue;
    std::string& current = roles[table.require(name, fmt::format("--{} names", role))];
    if (current == "ignored" || current == "target")
      wrong_usage(fmt::format("'{}' has two roles, {} and {}", name, current, role));
    current = role;
  }
  return roles;
}

bool predicts_classes(const Table& table, const Series& target, const TrainOptions& options) {
  const std::string& kind = options.kind;
  if (kind == "scorecard" || kind == "logistic" || kind == "naive-bayes") return true;
  if (kind != "linear" && (kind != "glm" || options.family == "binomial"))
    return target.is_text || dataset::has_two_values(target);
  if (target.is_text) {
    table.fail("bad-target", fmt::format("the target '{}' holds text, but this model predicts numbers; "
                                         "try logistic, scorecard or tree",
                                         target.name));
  }
  return false;
}

/// Drops the rows that can teach nothing.
void keep_usable_rows(Problem& problem, const Series* target) {
  const std::vector<double> weights = dataset::case_weights(problem.table, problem.options.weight);
  std::vector<std::size_t> usable;
  for (std::size_t row = 0; row < problem.rows(); ++row) {
    if (weights[row] > 0 && !(target && target->is_missing(row))) usable.push_back(row);
  }
  if (usable.size() == problem.rows()) return;
  problem.note(
      fmt::format("Rows left out for having no target or no weight: {}.", problem.rows() - usable.size()));
  problem.table = problem.table.subset(usable);
}

void read_classes(Problem& problem, Series& target) {
  const Table& table = problem.table;
  const TrainOptions& options = problem.options;
  target = dataset::as_classes(target);
  const std::size_t count = target.levels.size();
  if (count < 2) {
    table.fail("single-class",
               fmt::format("the target '{}' has a single class, '{}', so there is nothing to tell apart",
                           target.name, target.levels[0]));
  }
  const bool needs_two = options.kind == "scorecard" || options.kind == "glm" || !options.positive.empty();
  if (count > (needs_two ? 2 : kMostClasses)) {
    table.fail("bad-target",
               fmt::format("the target '{}' has {} classes, such as '{}'; the most for this model is {}",
                           target.name, count, fmt::join(std::span(target.levels).first(3), "', '"),
                           needs_two ? 2 : kMostClasses));
  }
  if (count == 2 && dataset::positive_class(table, target, options.positive) == 0)
    target.keep_levels(std::vector<std::size_t>{1, 0});
  problem.target.classes = target.levels;
}

void read_outcomes(Problem& problem, const Series& target) {
  problem.outcomes = target.numbers;
  if (target.is_text) problem.outcomes.assign(target.codes.begin(), target.codes.end());
}

void check_outcomes(const Problem& problem, const Series& target) {
  const std::vector<std::size_t> counts = target.level_counts();
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (counts[i] >= 2) continue;
    problem.table.fail("too-few-rows", fmt::format("the class '{}' of '{}' has fewer than 2 rows to train on",
                                                   target.levels[i], target.name));
  }
  if (std::ranges::min(problem.outcomes) == std::ranges::max(problem.outcomes))
    problem.table.fail("single-class", fmt::format("the target '{}' is constant", target.name));
}

/// The rows by outcome, and at random among equals. Every nth of them is thus a stratified sample.
std::vector<std::size_t> stratified_order(Problem& problem) {
  std::vector<std::pair<double, std::size_t>> keyed;
  keyed.reserve(problem.rows());
  for (std::size_t row = 0; row < problem.rows(); ++row) keyed.emplace_back(problem.outcomes[row], row);
  std::ranges::shuffle(keyed, problem.random);
  std::ranges::stable_sort(keyed, {}, &std::pair<double, std::size_t>::first);
  std::vector<std::size_t> order;
  order.reserve(keyed.size());
  for (const auto& entry : keyed) order.push_back(entry.second);
  return order;
}

void hold_out(Problem& problem) {
  const std::vector<std::size_t> order = stratified_order(problem);
  std::vector<std::size_t> kept;
  std::vector<std::size_t> held;
  const double phase = std::uniform_real_distribution<>()(problem.random);
  for (std::size_t i = 0; i < order.size(); ++i) {
    const double due = problem.options.holdout * static_cast<double>(i + 1) + phase;
    (due >= static_cast<double>(held.size() + 1) ? held : kept).push_back(order[i]);
  }
  if (held.size() < kFewestRows || kept.size() < kFewestRows) {
    problem.table.fail("too-few-rows",
                       fmt::format("there are too few rows for --holdout: {} to train on and {} to hold out",
                                   kept.size(), held.size()));
  }
  std::ranges::sort(kept);
  std::ranges::sort(held);
  problem.held_out = problem.table.subset(held);
  problem.table = problem.table.subset(kept);
}

/// As integers, codes match in every engine however they are written.
DataType type_of(const Series& column) {
  if (!column.is_text) return DataType::Double;
  return column.has_whole_levels ? DataType::Integer : DataType::String;
}

void choose_inputs(Problem& problem, const std::vector<std::string>& roles) {
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (roles[i].empty() || roles[i] == "ignored") continue;
    Series& column = problem.table.columns[i];
    Trained::ColumnUse use{column.name, column.is_text ? "category" : "number", roles[i],
                           column.levels.size()};
    use.missing = column.count_missing();
    if (roles[i] == "input" && !screen(problem, column)) use.role = "unused";
    if (use.role == "input") {
      // Trees and scorecards only compare numbers.
      if (problem.options.kind != "tree" && problem.options.kind != "scorecard")
        problem.table.require_moderate(column);
      problem.inputs.push_back(i);
      problem.result.model.inputs.push_back(
          {.name = column.name,
           .type = type_of(column),
           .categories = column.levels,
           .unlisted = column.is_text ? spec::Input::Unlisted::Missing : spec::Input::Unlisted::Refuse,
           .missing_values = problem.options.missing});
    }
    problem.result.columns.push_back(std::move(use));
  }
  if (problem.inputs.empty())
    problem.table.fail("no-inputs", fmt::format("there is no column to learn from. {}",
                                                fmt::join(problem.result.notes, " ")));
}

}  // namespace

std::size_t Problem::input_named(const std::string& name, std::string_view option) const {
  const auto found = std::ranges::find(inputs, table.require(name, fmt::format("{} names", option)));
  if (found == inputs.end()) wrong_usage(fmt::format("{} names '{}', which is not an input", option, name));
  return static_cast<std::size_t>(found - inputs.begin());
}

std::vector<std::size_t> Problem::folds(std::size_t count) {
  const std::vector<std::size_t> order = stratified_order(*this);
  std::vector<std::size_t> fold(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) fold[order[i]] = i % count;
  return fold;
}

void drop_other_inputs(Problem& problem, const std::vector<std::size_t>& used) {
  for (std::size_t input = 0; input < problem.inputs.size(); ++input) {
    if (std::ranges::count(used, input) > 0) continue;
    const std::string& name = problem.input(input).name;
    std::erase_if(problem.result.model.inputs, [&](const spec::Input& one) { return one.name == name; });
    std::ranges::find(problem.result.columns, name, &Trained::ColumnUse::name)->role = "unused";
  }
}

Problem prepare(const Data& data, const TrainOptions& options) {
  Problem problem{.options = options, .random = std::mt19937_64(options.seed)};
  problem.report_progress("reading");
  problem.table = load_table(data, options);
  if (auto note = dataset::note_on_empty_rows(problem.table)) problem.note(std::move(*note));
  problem.table.empty_rows = 0;
  const std::vector<std::string> roles = roles_in(problem.table, options);
  const std::optional<std::size_t> index =
      options.target.empty() ? std::nullopt : problem.table.find(options.target);
  const auto target = [&] { return index ? &problem.table.columns[*index] : nullptr; };
  if (index && predicts_classes(problem.table, *target(), options))
    *target() = dataset::as_classes(*target());
  keep_usable_rows(problem, target());
  if (problem.rows() < kFewestRows)
    problem.table.fail("too-few-rows", fmt::format("there are too few rows to train on: {}", problem.rows()));
  if (index) {
    problem.target.name = target()->name;
    if (target()->is_text) read_classes(problem, *target());
    problem.table.require_moderate(*target());
    read_outcomes(problem, *target());
    if (options.holdout > 0) {
      hold_out(problem);
      read_outcomes(problem, *target());
    }
    check_outcomes(problem, *target());
  }
  problem.weights = dataset::case_weights(problem.table, options.weight);
  problem.min_category = options.min_category.value_or(std::clamp<std::size_t>(problem.rows() / 100, 2, 10));
  choose_inputs(problem, roles);
  problem.result.kind = options.kind;
  problem.result.model.targets = {problem.target};
  return problem;
}

}  // namespace pmmlc::trainer
