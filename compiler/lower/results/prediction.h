// What a model computes, before its Output picks features from it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/lower/fields/field_value.h"

namespace pmmlc::compiler {

/// A field that a model predicts.
struct Target {
  std::string_view name;  ///< Empty if the document gives none.
  Element data_field;     ///< These two may be absent.
  Element settings;       ///< The Target element.
  std::optional<Format> format;
  bool ordinal = false;
  /// Where listed_labels() keeps its result, for all the models that predict this field.
  std::optional<Labels>* known_labels = nullptr;

  /// The one spelling that all of a class's spellings share, such as "1" for "1.0" in a numeric target.
  std::string label(std::string_view text) const;
  /// The same for a class that the model predicts, with a warning if the DataField lists others only.
  std::string predicted_label(std::string_view text, Element where) const;
  /// The labels that the DataField lists, in order.
  Labels listed_labels() const;
};

/// Where a prediction refuses the row. Keeping `happened` apart from the sites lets an ensemble count its
/// members' failures inside the forest kernel.
struct Failure {
  Expr happened;
  /// Where it happened, one of these is not 0.
  std::vector<Expr> sites;

  static Failure from_error(Expr error);
  void add(const Failure& other);
  Failure where(Expr condition) const { return {happened & condition, sites}; }
  Expr error() const;
};

struct Prediction {
  Target target;
  Expr missing;
  Failure failure;

  /// Regression: a real, or an integer after castInteger. Clustering: the distance to the winner.
  Expr number;

  /// Classification: `classes` is not empty, and `winner` is an index into it.
  Labels classes;
  Expr winner;
  /// One for each class. Where `no_probabilities`, they are 1 for the winner and 0 for the others.
  std::vector<Expr> probabilities;
  Expr no_probabilities;

  /// Features that are costly and seldom asked for; empty if the model has none.
  std::function<std::vector<Expr>()> confidences;
  std::function<FieldValue()> entity_id;
  std::function<FieldValue(std::size_t rank)> reason_code;

  /// The value of an OutputField, if the family has a meaning of its own for `feature`.
  std::function<std::optional<FieldValue>(std::string_view feature, Element field)> own_feature;
  /// False for a model that predicts no field, and has only its OutputFields.
  bool has_column = true;

  /// For selectAll: each member, and whether it took part.
  struct Member;
  std::vector<Member> list;

  static Prediction regression(Target target, Expr number, Expr missing, Expr error);
  /// The most probable class wins.
  static Prediction classification(Target target, Labels classes, std::vector<Expr> probabilities,
                                   Expr missing, Expr error);

  bool is_classification() const { return !classes.empty(); }
  std::optional<std::size_t> position_of(std::string_view label) const;
  /// The number, or the winner's label, in the target's type where it fits.
  FieldValue value() const;
  /// The same prediction over other classes, which must include its own.
  Prediction over_classes(const Labels& all) const;
};

struct Prediction::Member {
  Expr included;
  Prediction prediction;
};

/// The classes of all the predictions: those that the target lists in its order, then the others.
Labels all_classes(const Target& target, std::span<const Prediction* const> predictions);

/// The prediction whose condition holds; at most one does. It is missing where none does, or where that one
/// is not of the last option's kind. The options' failures are left to the caller.
Prediction choose(Context& context, const Target& target,
                  std::span<const std::pair<Expr, Prediction>> options, Element where);

struct NamedOutput {
  std::string_view name;
  FieldValue value;
  bool is_final = true;
};

/// In the order in which they were added.
class NamedOutputs {
 public:
  auto begin() const { return outputs_.begin(); }
  auto end() const { return outputs_.end(); }
  std::size_t size() const { return outputs_.size(); }
  bool empty() const { return outputs_.empty(); }

  /// The first of that name, or null.
  const NamedOutput* find(std::string_view name) const;
  void append(NamedOutput output);
  /// Appends it, or replaces the one that has its name.
  void set(NamedOutput output);

 private:
  std::vector<NamedOutput> outputs_;
  std::unordered_map<std::string_view, std::size_t> positions_;
};

class Scope;

struct ModelResult {
  /// One for each target. OutputFields that name no target read `main`.
  std::vector<Prediction> predictions;
  Prediction main;
  NamedOutputs outputs;

  struct Segment {
    Expr ran;
    /// Null if several segments have the id.
    std::shared_ptr<const ModelResult> result;
  };
  std::map<std::string, Segment, std::less<>> segments;
  /// The model's fields and outputs.
  Scope* scope = nullptr;

  static ModelResult of(std::vector<Prediction> predictions);
  const Prediction* find(std::string_view target_name) const;
};

}  // namespace pmmlc::compiler
