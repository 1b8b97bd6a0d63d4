// Tells cereal the members of each struct that an image holds.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/tuple.hpp>
#include <cereal/types/vector.hpp>

#include "runtime/forest/forest.h"
#include "runtime/kernels/basket_rules.h"
#include "runtime/kernels/dense.h"
#include "runtime/kernels/points.h"
#include "runtime/kernels/strings.h"
#include "runtime/kernels/term_counter.h"

/// A structured binding must name every member, so one that is added later can't be forgotten here.
#define PMMLC_MEMBERS(Struct, ...)                                                           \
  template <class Archive>                                                                   \
  void serialize(Archive& archive, Struct& value) { /* NOLINT(bugprone-macro-parentheses) */ \
    auto& [__VA_ARGS__] = value;                                                             \
    archive(__VA_ARGS__);                                                                    \
  }

namespace pmmlc {
PMMLC_MEMBERS(Field, name, type, required, categories, known_texts, role, replaces_invalid)
}  // namespace pmmlc

namespace pmmlc::runtime {

PMMLC_MEMBERS(Format, type, epoch)
PMMLC_MEMBERS(Instruction, op, type, immediate, args)
PMMLC_MEMBERS(Table, type, entries)
PMMLC_MEMBERS(Input, field, format, missing_texts)
PMMLC_MEMBERS(Output, field, data, missing)
PMMLC_MEMBERS(Site, field, reason, input)

PMMLC_MEMBERS(Tree::Split, threshold, feature, set, left, right, missing)
PMMLC_MEMBERS(Tree, splits, sets, root, outcomes, failure_outcome)
PMMLC_MEMBERS(ForestSpec::Feature, type, may_be_missing, may_fail)
PMMLC_MEMBERS(ForestSpec::Term, result, values)
PMMLC_MEMBERS(ForestSpec::Member, tree, features, terms, outcome_result)
PMMLC_MEMBERS(ForestSpec, features, members, results)
PMMLC_MEMBERS(Weights, inputs, values)
PMMLC_MEMBERS(BasketRules::Item, arg, text)
PMMLC_MEMBERS(BasketRules::Rule, number, antecedent, consequent)
PMMLC_MEMBERS(BasketRules, items, rules, consequent, limit)
PMMLC_MEMBERS(Points::Axis, compare, weight, scale, table)
PMMLC_MEMBERS(Points, axes, coordinates, combine, power, divisor_axes)
PMMLC_MEMBERS(Expansion::Term, sum, weight)
PMMLC_MEMBERS(Expansion, function, scale, shift, degree, sums, terms)

PMMLC_MEMBERS(Regex::Replacement::Piece, literal, group)
PMMLC_MEMBERS(Regex::Replacement, pieces)
PMMLC_MEMBERS(Rewrite, pattern, replacement)
PMMLC_MEMBERS(TermRules, pattern, pattern_matches_words, ignore_case, max_distance, best_hits_only)

inline void save(cereal::BinaryOutputArchive& archive, const Regex& regex) {
  archive(regex.pattern(), regex.ignores_case());
}

inline void load(cereal::BinaryInputArchive& archive, Regex& regex) {
  std::string pattern;
  bool ignore_case = false;
  archive(pattern, ignore_case);
  regex = Regex(pattern, ignore_case);
}

}  // namespace pmmlc::runtime
