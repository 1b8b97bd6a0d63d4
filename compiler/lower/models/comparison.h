// A ComparisonMeasure between a row and stored records, for clusters and nearest neighbours.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>

#include "compiler/lower/models/families.h"
#include "runtime/kernels/points.h"

namespace pmmlc::compiler {

class Comparison {
 public:
  /// A ClusteringField or KNNInput, and the records' values of it. They are F64 unless the field is text.
  struct Axis {
    Element settings;
    FieldValue field;
    std::vector<Bits> values;
    /// What the axis counts for when others are missing.
    double missing_weight = 1;
  };

  Comparison(const ModelSource& model, std::span<const Axis> axes);

  /// Where every input is missing.
  Expr missing;
  Expr error;

  bool is_similarity() const { return is_similarity_; }
  std::size_t count() const { return points_.count(); }

  struct Neighbour {
    Expr index;
    Expr affinity;
  };
  /// Nearest first; there must be that many records.
  std::span<const Neighbour> nearest(std::size_t ranks);
  Expr affinity_to(std::size_t index);
  /// The features that name or measure the record of an OutputField's rank, or of the id in its `value`.
  std::optional<FieldValue> feature(std::string_view name, Element field,
                                    const std::vector<std::optional<std::string>>& ids);
  /// An error where the row is too far from every record for a distance to be had.
  Expr overflow(Context& context);

 private:
  void read_measure(Element measure);
  std::vector<double> add_axis(const ModelSource& model, const Axis& axis, Element comparison);
  Expr to_affinity(Expr measure) const;

  runtime::Points points_;
  bool is_similarity_ = false;
  /// The root that turns a measure into a distance.
  double root_ = 1;
  /// For a binary similarity: the weight of each pair of bits, above and below the line.
  std::vector<double> binary_weights_;
  std::vector<Expr> coordinates_;
  Expr adjustment_;
  Expr guard_;
  std::vector<Neighbour> nearest_;
  std::optional<Call> all_measures_;
  /// By id, once an output names one.
  std::unordered_map<std::optional<std::string>, std::size_t> positions_;
};

}  // namespace pmmlc::compiler
