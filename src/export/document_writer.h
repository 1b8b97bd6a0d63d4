// The parts of a document that every kind of model shares.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "pmmlc/export.h"
#include "src/export/xml_writer.h"

namespace pmmlc::exporter {

/// How a model element is to be written: as the whole model, or as a segment.
struct Role {
  bool is_top = false;
  bool classifies = false;
  /// The targets that its MiningSchema names.
  std::span<const spec::Target> targets;
  /// Writes the OutputFields, if there are any.
  std::function<void()> outputs;
};

class DocumentWriter {
 public:
  DocumentWriter(const spec::Model& model, const ExportOptions& options, XmlWriter::Sink sink);

  /// Writes the root, the header and the dictionaries. The model element goes next.
  void begin();
  void finish();

  /// The only target.
  const spec::Target& target() const;
  /// The role of the top model element, with the usual outputs.
  Role top_role();

  /// The type of an input or derived field; any other name is an Error.
  DataType type_of(std::string_view field) const;
  void require_number(std::string_view field) const;

  /// Opens a model element and writes its MiningSchema and Output. `fields` are the inputs and derived fields
  /// that it reads, and `results` the outputs of earlier segments. `attributes` adds the element's own.
  [[nodiscard]] XmlWriter::Element model_element(std::string_view name, const Role& role,
                                                 std::span<const std::string_view> fields,
                                                 std::span<const std::string> results = {},
                                                 const std::function<void()>& attributes = {});
  /// Opens a Segment that always takes part.
  [[nodiscard]] XmlWriter::Element segment(std::size_t id);

  /// Writes an OutputField that is a number, leaving it open for an expression.
  [[nodiscard]] XmlWriter::Element number_output(std::string_view name, std::string_view feature);
  void probability_outputs();
  /// An attribute that the model computes with.
  void number(std::string_view attribute, double value);
  void constant(double value);
  /// A SimpleSetPredicate, or for one value a SimplePredicate.
  void set_predicate(std::string_view field, std::span<const std::string> values, bool negated);

  /// `wanted`, with underscores added until no field has that name.
  std::string unused_name(std::string wanted) const;

  const spec::Model& model;
  XmlWriter xml;
  /// Whether the model elements compute in floats.
  bool float_math = false;

 private:
  struct FieldInfo {
    DataType type;
    std::size_t input;  ///< The input that it is, or is derived from.
  };

  bool is_clustering() const { return std::holds_alternative<spec::Clusters>(model.body); }
  const FieldInfo& info(std::string_view field) const;
  void write_data_dictionary();
  void write_schema(const Role& role, std::span<const std::string_view> fields,
                    std::span<const std::string> results);

  std::unordered_map<std::string_view, FieldInfo> fields_;
  std::unordered_set<std::string_view> target_names_;
};

/// Rejects a list or a matrix of the wrong size.
void require_size(std::string_view what, std::size_t size, std::size_t expected);
void require_size(std::string_view what, const spec::Matrix& matrix, std::size_t rows, std::size_t columns);

/// Writes a DerivedField.
void write_derived_field(DocumentWriter& document, const spec::Derived& derived);

/// Each writes the whole model element.
void write_body(DocumentWriter& document, const spec::Linear& linear);
void write_body(DocumentWriter& document, const spec::DecisionTree& tree);
void write_body(DocumentWriter& document, const spec::TreeEnsemble& ensemble);
void write_body(DocumentWriter& document, const spec::Scorecard& card);
void write_body(DocumentWriter& document, const spec::NaiveBayes& bayes);
void write_body(DocumentWriter& document, const spec::NeuralNetwork& network);
void write_body(DocumentWriter& document, const spec::NearestNeighbors& nearest);
void write_body(DocumentWriter& document, const spec::Clusters& clusters);

}  // namespace pmmlc::exporter
