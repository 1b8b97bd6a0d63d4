#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

#include <fmt/format.h>

#include "compiler/lower/expressions/expression.h"
#include "compiler/lower/expressions/mappings.h"
#include "compiler/lower/models/families.h"
#include "compiler/lower/numeric.h"
#include "compiler/lower/results/targets.h"

namespace pmmlc::compiler {
namespace {

class Network {
 public:
  explicit Network(ModelSource& model)
      : model_(model),
        inputs_(model.builder()),
        local_fields_(index_by_name(model.element.child("LocalTransformations"), "DerivedField")) {}

  void add_input(Element input) {
    Expr number = model_.builder().number(model_.math, 0);
    parts_.lower([&] {
      const FieldValue value = lower_derived_field(model_.scope, input.child("DerivedField"));
      number = inputs_.use(as_real(model_.context(), value, model_.math, input));
    });
    define(input, number);
  }

  void add_layer(Element layer) {
    const std::vector<Element> neurons = layer.children("Neuron");
    std::vector<WeightedInputs> connections(neurons.size());
    for (std::size_t i = 0; i < neurons.size(); ++i) {
      parts_.lower_each(neurons[i].children("Con"), [&](Element connection) {
        connections[i].add(value_of(connection, "from"), connection.number("weight", model_.math));
      });
    }
    std::vector<Expr> outputs;
    if (setting_holder(layer, "activationFunction").choice("activationFunction") == "radialBasis") {
      for (std::size_t i = 0; i < neurons.size(); ++i)
        outputs.push_back(radial_basis(layer, neurons[i], connections[i]));
    } else {
      outputs = weighted_sums(connections, model_.math, model_.context().guard);
      for (std::size_t i = 0; i < neurons.size(); ++i)
        outputs[i] = activate(layer, outputs[i] + neurons[i].number("bias", model_.math));
    }
    const std::string_view normalization =
        setting_holder(layer, "normalizationMethod").choice("normalizationMethod");
    if (normalization != "none") outputs = normalization == "softmax" ? softmax(outputs) : simplemax(outputs);
    for (std::size_t i = 0; i < neurons.size(); ++i) define(neurons[i], outputs[i]);
  }

  std::vector<Prediction> predictions(const std::vector<Element>& outputs) {
    std::vector<Decoded> decoded;
    decoded.reserve(outputs.size());
    parts_.lower_each(outputs, [&](Element output) { decoded.push_back(decode(output)); });
    parts_.finish();
    if (outputs.empty())
      model_.element.fail("incomplete", "the network has no NeuralOutputs to predict with");
    std::vector<Prediction> result;
    const auto own = by_target(model_.targets, decoded, &Decoded::field);
    for (std::size_t i = 0; i < own.size(); ++i) {
      const Target& target = model_.targets[i];
      std::vector<std::string> classes;
      std::vector<Expr> values;
      std::vector<std::optional<std::string>> neurons;
      for (const Decoded& output : own[i]) {
        if (!values.empty() && (classes.empty() || !output.label)) {
          output.element.fail("duplicate-name",
                              fmt::format("the target '{}' already has a NeuralOutput", output.field));
        }
        if (output.label) classes.push_back(target.predicted_label(*output.label, output.element));
        values.push_back(output.value);
        neurons.emplace_back(output.element.text("outputNeuron"));
      }
      if (values.empty()) continue;
      result.push_back(
          classes.empty()
              ? Prediction::regression(target, values[0], inputs_.missing, inputs_.error)
              : Prediction::classification(target, classes, values, inputs_.missing, inputs_.error));
      const Expr winner = classes.empty() ? model_.builder().code(0) : result.back().winner;
      result.back().entity_id = [neurons, winner, network = model_.element] {
        return table_value({DataType::String}, neurons, winner, network);
      };
    }
    return result;
  }

 private:
  struct Decoded {
    Element element;
    Expr value;
    std::string_view field;
    std::optional<std::string_view> label;
  };

  Element setting_holder(Element layer, std::string_view attribute) const {
    return layer.has(attribute) ? layer : model_.element;
  }

  double setting(Element layer, std::string_view attribute) const {
    return setting_holder(layer, attribute).number(attribute, model_.math);
  }

  void define(Element neuron, Expr value) {
    if (!values_.emplace(neuron.text("id"), value).second)
      neuron.fail("duplicate-name",
                  fmt::format("there is already a neuron with the id '{}'", neuron.text("id")),
                  neuron.text("id"));
  }

  Expr value_of(Element element, std::string_view attribute) const {
    const auto found = values_.find(element.text(attribute));
    if (found == values_.end())
      element.fail("undefined-id",
                   fmt::format("no earlier neuron or input has the id '{}'", element.text(attribute)),
                   element.text(attribute));
    return found->second;
  }

  Expr activate(Element layer, Expr z) const {
    const std::string_view function =
        setting_holder(layer, "activationFunction").choice("activationFunction");
    if (function == "rectifier")
      return setting(layer, "leakage") == 0 ? max(z, 0) : select(z < 0, z * setting(layer, "leakage"), z);
    if (function == "logistic") return inverse_link("logit", z);
    if (function == "tanh") return tanh(z);
    if (function == "threshold") return convert(z > setting(layer, "threshold"), z.type());
    if (function == "exponential") return exp(z);
    if (function == "reciprocal") return 1.0 / z;
    if (function == "square") return z * z;
    if (function == "Gauss") return exp(-(z * z));
    if (function == "sine") return math(MathFunction::Sin, {z});
    if (function == "cosine") return math(MathFunction::Cos, {z});
    if (function == "Elliott") return z / (1.0 + abs(z));
    if (function == "arctan") return 2.0 * math(MathFunction::Atan, {z}) / std::numbers::pi;
    return z;
  }

  Expr radial_basis(Element layer, Element neuron, const WeightedInputs& centre) const {
    const double width = setting(neuron.has("width") ? neuron : layer, "width");
    const double altitude = setting(neuron.has("altitude") ? neuron : layer, "altitude");
    std::vector<Expr> squares;
    squares.reserve(centre.inputs.size());
    for (std::size_t i = 0; i < centre.inputs.size(); ++i)
      squares.push_back(power(centre.inputs[i] - centre.weights[i], 2));
    return exp(static_cast<double>(squares.size()) * std::log(altitude) -
               sum(model_.builder(), model_.math, squares) / (2 * width * width));
  }

  Element derived_field_named(std::string_view name) const {
    if (const auto local = local_fields_.find(name); local != local_fields_.end()) return local->second;
    const NamedElements& shared = model_.context().dictionary_fields;
    return shared.contains(name) ? shared.at(name) : Element();
  }

  /// Reads an output's expression backwards, through any derived fields, to the target that it encodes.
  Decoded decode(Element output) const {
    Decoded decoded{output, value_of(output, "outputNeuron")};
    std::size_t steps = 0;
    for (Element field = output.child("DerivedField"); field; field = derived_field_named(decoded.field)) {
      if (++steps > kMaxNesting)
        field.fail("cyclic-field", fmt::format("the field '{}' depends on itself", decoded.field));
      const Element expression = field.child_in("Expression");
      if (expression.is("NormDiscrete") && !decoded.label) {
        decoded.label = expression.text("value");
      } else if (expression.is("NormContinuous") && !decoded.label) {
        decoded.value = denormalize(decoded.value, expression);
      } else if (!expression.is("FieldRef")) {
        expression.unsupported(fmt::format("{} in a NeuralOutput", expression.name()));
      }
      decoded.field = expression.text("field");
    }
    return decoded;
  }

  ModelSource& model_;
  RequiredInputs inputs_;
  NamedElements local_fields_;
  Parts parts_;
  std::unordered_map<std::string_view, Expr> values_;
};

}  // namespace

ModelResult lower_neural_network(ModelSource& model) {
  Network network(model);
  const std::vector<Element> inputs = model.element.child("NeuralInputs").children("NeuralInput");
  for (const Element input : inputs) network.add_input(input);
  model.detail = fmt::format("neurons: {}", inputs.size());
  for (const Element layer : model.element.children("NeuralLayer")) {
    network.add_layer(layer);
    model.detail += fmt::format("-{}", layer.children("Neuron").size());
  }
  return ModelResult::of(network.predictions(model.element.child("NeuralOutputs").children("NeuralOutput")));
}

}  // namespace pmmlc::compiler
