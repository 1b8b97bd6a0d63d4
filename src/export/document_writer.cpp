#include "src/export/document_writer.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include <fmt/format.h>

#include "runtime/data/scalar_text.h"

namespace pmmlc::exporter {
namespace {

using Unlisted = spec::Input::Unlisted;

bool is_real(DataType type) { return type == DataType::Double || type == DataType::Float; }
bool is_number(DataType type) { return is_real(type) || type == DataType::Integer; }

bool is_categorical(const spec::Input& input) {
  return input.categorical || !input.categories.empty() || input.type == DataType::String ||
         input.type == DataType::Boolean;
}

bool is_single_precision(const spec::Model& model) {
  return std::visit(
      [](const auto& body) {
        if constexpr (requires { body.single_precision; }) {
          return body.single_precision;
        } else {
          return false;
        }
      },
      model.body);
}

void require_value(std::string_view field, DataType type, std::string_view text) {
  if (type != DataType::String && !runtime::parse_scalar({type}, text))
    reject(fmt::format("'{}' is not a {}, as values of '{}' must be", text, to_string(type), field));
}

void write_values(XmlWriter& xml, std::string_view field, DataType type,
                  const std::vector<std::string>& values) {
  std::unordered_set<std::string_view> seen;
  for (const std::string& value : values) {
    require_value(field, type, value);
    if (!seen.insert(value).second) reject(fmt::format("'{}' lists '{}' twice", field, value));
    xml.leaf("Value", "value", value);
  }
}

/// Whether an Array can hold the value: its quoting has no way to end in a backslash, and readers differ on
/// the rest.
bool fits_array(std::string_view value) {
  return !value.empty() && value.find_first_of("\\\t\r\n") == std::string_view::npos;
}

std::string array_item(std::string_view value) {
  if (value.find_first_of(" \"") == std::string_view::npos) return std::string(value);
  std::string item = "\"";
  for (const char c : value) item += c == '"' ? "\\\"" : std::string(1, c);
  return item + '"';
}

}  // namespace

void require_size(std::string_view what, std::size_t size, std::size_t expected) {
  if (size != expected) reject(fmt::format("the number of {} is {}, not {}", what, size, expected));
}

void require_size(std::string_view what, const spec::Matrix& matrix, std::size_t rows, std::size_t columns) {
  if (matrix.rows == rows && matrix.columns == columns && matrix.values.size() == rows * columns) return;
  reject(fmt::format("the {} are {} by {} with {} values, not {} by {}", what, matrix.rows, matrix.columns,
                     matrix.values.size(), rows, columns));
}

DocumentWriter::DocumentWriter(const spec::Model& model, const ExportOptions& options, XmlWriter::Sink sink)
    : model(model), xml(std::move(sink)), float_math(is_single_precision(model) && !options.strict) {
  if (model.inputs.empty() || model.targets.empty()) reject("it needs an input and a target");
  const auto add = [&](std::string_view name, FieldInfo field) {
    if (name.empty() || !fields_.emplace(name, field).second)
      reject(fmt::format("the field name '{}' is empty or used twice", name));
  };
  for (const spec::Input& input : model.inputs) add(input.name, {input.type, fields_.size()});
  for (const spec::Derived& derived : model.derived) {
    add(derived.name, {std::holds_alternative<spec::Bin>(derived.step) ? DataType::String : DataType::Double,
                       info(derived.source).input});
  }
  for (const spec::Target& one : model.targets) {
    if (one.name.empty() || fields_.contains(one.name) || !target_names_.insert(one.name).second)
      reject(fmt::format("the field name '{}' is empty or used twice", one.name));
    if (!one.classes.empty() && model.targets.size() > 1) reject("several targets must all be numbers");
    if (one.classes.size() == 1) reject(fmt::format("'{}' has only one class", one.name));
  }
}

const DocumentWriter::FieldInfo& DocumentWriter::info(std::string_view field) const {
  const auto found = fields_.find(field);
  if (found == fields_.end()) reject(fmt::format("there is no field named '{}'", field));
  return found->second;
}

DataType DocumentWriter::type_of(std::string_view field) const { return info(field).type; }

void DocumentWriter::require_number(std::string_view field) const {
  if (type_of(field) == DataType::String) reject(fmt::format("'{}' is text, but is used as a number", field));
}

const spec::Target& DocumentWriter::target() const {
  require_size("targets", model.targets.size(), 1);
  return model.targets[0];
}

std::string DocumentWriter::unused_name(std::string wanted) const {
  while (fields_.contains(wanted) || target_names_.contains(wanted)) wanted += '_';
  return wanted;
}

void DocumentWriter::write_data_dictionary() {
  const auto targets = std::span(model.targets).first(is_clustering() ? 0 : model.targets.size());
  const auto dictionary =
      xml.element("DataDictionary", "numberOfFields", model.inputs.size() + targets.size());
  for (const spec::Input& input : model.inputs) {
    const auto field =
        xml.element("DataField", "name", input.name, "optype",
                    is_categorical(input) ? "categorical" : "continuous", "dataType", to_string(input.type));
    write_values(xml, input.name, input.type, input.categories);
    for (const std::string& value : input.missing_values)
      xml.leaf("Value", "value", value, "property", "missing");
    if (is_number(input.type)) xml.leaf("Value", "value", "NaN", "property", "missing");
  }
  for (const spec::Target& one : targets) {
    const DataType number_type = float_math ? DataType::Float : DataType::Double;
    const auto field = xml.element("DataField", "name", one.name, "optype",
                                   one.classes.empty() ? "continuous" : "categorical", "dataType",
                                   to_string(one.classes.empty() ? number_type : one.class_type));
    write_values(xml, one.name, one.class_type, one.classes);
  }
}

void DocumentWriter::begin() {
  xml.declaration();
  xml.open("PMML", "xmlns", "http://www.dmg.org/PMML-4_4", "version", "4.4");
  {
    const auto header = xml.element("Header");
    if (!model.description.empty()) xml.attribute("description", model.description);
    xml.leaf("Application", "name", "pmmlc", "version", PMMLC_VERSION);
  }
  write_data_dictionary();
  if (model.derived.empty()) return;
  const auto transformations = xml.element("TransformationDictionary");
  for (const spec::Derived& derived : model.derived) write_derived_field(*this, derived);
}

void DocumentWriter::finish() {
  xml.close();
  xml.flush();
}

Role DocumentWriter::top_role() {
  Role role{.is_top = true, .classifies = !model.targets[0].classes.empty(), .targets = model.targets};
  if (role.classifies) role.outputs = [this] { probability_outputs(); };
  return role;
}

void DocumentWriter::write_schema(const Role& role, std::span<const std::string_view> fields,
                                  std::span<const std::string> results) {
  std::vector<std::size_t> inputs;
  inputs.reserve(fields.size());
  for (const std::string_view field : fields) inputs.push_back(info(field).input);
  // The top lists every input, which fixes their order. No schema may be empty.
  if (role.is_top) {
    inputs.resize(model.inputs.size());
    std::iota(inputs.begin(), inputs.end(), 0);
  }
  if (inputs.empty() && results.empty()) inputs.push_back(0);
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());

  const auto schema = xml.element("MiningSchema");
  if (!role.is_top) xml.start_dense_line();
  for (const std::size_t index : inputs) {
    const spec::Input& input = model.inputs[index];
    const auto field = xml.element("MiningField", "name", input.name);
    if (!role.is_top) continue;
    if (input.replacement) require_value(input.name, input.type, *input.replacement);
    if (input.replacement) xml.attribute("missingValueReplacement", *input.replacement);
    if (input.unlisted != Unlisted::Refuse)
      xml.attribute("invalidValueTreatment", input.unlisted == Unlisted::Keep ? "asIs" : "asMissing");
  }
  for (const std::string& result : results) xml.leaf("MiningField", "name", result);
  for (const spec::Target& one : role.targets)
    xml.leaf("MiningField", "name", one.name, "usageType", "target");
}

XmlWriter::Element DocumentWriter::model_element(std::string_view name, const Role& role,
                                                 std::span<const std::string_view> fields,
                                                 std::span<const std::string> results,
                                                 const std::function<void()>& attributes) {
  const char* function = role.classifies ? "classification" : "regression";
  xml.open(name, "functionName", is_clustering() ? "clustering" : function);
  if (attributes) attributes();
  if (float_math) xml.attribute("x-mathContext", "float");
  write_schema(role, fields, results);
  if (role.outputs) {
    const auto output = xml.element("Output");
    role.outputs();
  }
  return XmlWriter::Element(xml);
}

XmlWriter::Element DocumentWriter::segment(std::size_t id) {
  xml.open("Segment", "id", id);
  xml.leaf("True");
  return XmlWriter::Element(xml);
}

XmlWriter::Element DocumentWriter::number_output(std::string_view name, std::string_view feature) {
  return xml.element("OutputField", "name", name, "optype", "continuous", "dataType",
                     float_math ? "float" : "double", "feature", feature);
}

void DocumentWriter::probability_outputs() {
  for (const std::string& label : target().classes) {
    const auto field = number_output(unused_name(fmt::format("probability({})", label)), "probability");
    xml.attribute("value", label);
  }
}

void DocumentWriter::number(std::string_view attribute, double value) {
  if (float_math) {
    xml.attribute(attribute, static_cast<float>(value));
  } else {
    xml.attribute(attribute, value);
  }
}

void DocumentWriter::constant(double value) {
  const auto element = xml.element("Constant", "dataType", "double");
  xml.text(number_text(value));
}

void DocumentWriter::set_predicate(std::string_view field, std::span<const std::string> values,
                                   bool negated) {
  const DataType type = type_of(field);
  for (const std::string& value : values) require_value(field, type, value);
  if (values.empty() && negated) {
    xml.leaf("SimplePredicate", "field", field, "operator", "isNotMissing");
  } else if (values.empty()) {
    xml.leaf("False");
  } else if (values.size() > 1 && std::ranges::all_of(values, fits_array)) {
    std::string items;
    for (const std::string& value : values) items += (items.empty() ? "" : " ") + array_item(value);
    const auto* number_type = is_real(type) ? "real" : "int";
    const auto predicate =
        xml.element("SimpleSetPredicate", "field", field, "booleanOperator", negated ? "isNotIn" : "isIn");
    const auto array = xml.element("Array", "type", is_number(type) ? number_type : "string");
    xml.text(items);
  } else {
    if (values.size() > 1) xml.open("CompoundPredicate", "booleanOperator", negated ? "and" : "or");
    for (const std::string& value : values)
      xml.leaf("SimplePredicate", "field", field, "operator", negated ? "notEqual" : "equal", "value", value);
    if (values.size() > 1) xml.close();
  }
}

}  // namespace pmmlc::exporter
