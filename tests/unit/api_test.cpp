#include <array>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <numeric>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "support.h"

namespace {
std::atomic<std::size_t> allocations = 0;
}  // namespace

// Counted, to show that steady scoring allocates nothing.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}
void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace pmmlc::test {
namespace {

/// y = 2x + n + 100 if the colour is red; shout is the colour in capitals.
Model linear_model(const Options& options = {}) {
  return Model::parse(document(R"(
    <DataField name='x' optype='continuous' dataType='double'/>
    <DataField name='n' optype='continuous' dataType='integer'/>
    <DataField name='colour' optype='categorical' dataType='string'><Value value='red'/><Value value='blue'/></DataField>)",
                               R"(
    <RegressionModel functionName='regression'>
      <MiningSchema><MiningField name='x'/><MiningField name='n'/><MiningField name='colour'/><MiningField name='y' usageType='target'/></MiningSchema>
      <Output>
        <OutputField name='shout' feature='transformedValue'><Apply function='uppercase'><FieldRef field='colour'/></Apply></OutputField>
      </Output>
      <RegressionTable intercept='0'>
        <NumericPredictor name='x' coefficient='2'/><NumericPredictor name='n' coefficient='1'/>
        <CategoricalPredictor name='colour' value='red' coefficient='100'/>
      </RegressionTable>
    </RegressionModel>)"),
                      options);
}

Error error_of(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("no Error was thrown");
}

TEST_CASE("a model describes its fields and the engine that it got") {
  for (const Engine engine : engines()) CHECK(linear_model({.engine = engine}).engine() == engine);
  const Model model = linear_model({.expected_rows = 10});
  CHECK(model.engine() == Engine::Interpreter);
  CHECK(model.inputs()[1].type == DataType::Integer);
  CHECK(model.inputs()[2].categories == std::vector<std::string>{"red", "blue"});
  CHECK(model.outputs()[0].name == "y");
  CHECK(model.outputs()[1].type == DataType::String);
}

TEST_CASE("one row by name") {
  const Model model = linear_model();
  CHECK(model.score({{"x", 1.5}, {"n", "4"}, {"colour", "red"}, {"unused", true}}) ==
        Record{{"y", 107.0}, {"shout", "RED"}});
  CHECK(model.score({{"x", {}}, {"n", 4}, {"colour", "blue"}}) == Record{{"y", {}}, {"shout", "BLUE"}});
  CHECK(error_of([&] { model.score({{"x", 1.5}, {"colour", "red"}}); }).diagnostic().message ==
        "the row has no field 'n'");
  CHECK(error_of([&] { model.score({{"x", 1.5}, {"n", 2.5}, {"colour", "red"}}); }).diagnostic().message ==
        "field 'n': '2.5' is not a valid integer");
}

TEST_CASE("one row by position keeps missing and refused apart") {
  const Model model = linear_model();
  Scorer scorer(model);
  std::array<Cell, 3> row = {1.5, 4, "red"};
  CHECK(std::ranges::equal(scorer.score(row).outputs, std::array<Cell, 2>{107.0, "RED"}));
  row[model.input_index("x")] = {};
  CHECK(scorer.score(row).outputs[model.output_index("y")] == Cell());
  CHECK(scorer.score(row).refusal == nullptr);
  row[2] = "green";
  const ScoredRow refused = scorer.score(row);
  REQUIRE(refused.refusal != nullptr);
  CHECK(refused.refusal->value == "green");
  CHECK(std::ranges::equal(refused.outputs, std::array<Cell, 2>{}));
  CHECK(error_of([&] { model.input_index("color"); }).diagnostic().message ==
        "the model has no input 'color'; the nearest is 'colour'");
}

TEST_CASE("a matrix is whole rows") {
  Results results;
  linear_model().score(std::array{1.0F, 10.0F, NAN, 2.0F, 20.0F, NAN}, results);
  CHECK(std::ranges::equal(results.doubles(0), std::array{12, 24}));
  CHECK(error_of([&] { linear_model().score(std::array{1.0, 2.0}, results); }).kind() == Error::Kind::Usage);
}

TEST_CASE_TEMPLATE("a row-major matrix of any shape is read cell for cell", T, float, double) {
  for (const std::size_t width : {1U, 2U, 3U, 4U, 7U, 33U}) {
    std::string fields;
    std::string schema;
    std::string outputs;
    for (std::size_t i = 0; i < width; ++i) {
      const std::string name = "'x" + std::to_string(i) + "'";
      fields += "<DataField name=" + name + " optype='continuous' dataType='" +
                (i < 12 ? "float" : "double") + "'/>";
      schema += "<MiningField name=" + name + "/>";
      outputs +=
          "<OutputField name='y" + std::to_string(i) + "' dataType='double' feature='transformedValue'>";
      outputs += "<FieldRef field=" + name + "/></OutputField>";
    }
    const std::string pmml = document(
        fields,
        fmt::format(
            "<RegressionModel functionName='regression'><MiningSchema>{}</MiningSchema><Output>{}</Output>"
            "<RegressionTable intercept='0'/></RegressionModel>",
            schema, outputs));
    for (const Simd simd : simd_targets()) {
      const Model model = Model::parse(pmml, {.engine = Engine::Interpreter, .simd = simd});
      for (const std::size_t rows : {2U, 8U, 17U, 256U, 300U}) {
        std::vector<T> matrix(rows * width);
        std::iota(matrix.begin(), matrix.end(), T{0});
        matrix.back() = NAN;
        Results results;
        model.score(matrix, results);
        std::size_t right = 0;
        for (std::size_t cell = 0; cell < matrix.size(); ++cell) {
          const Value wanted = cell + 1 == matrix.size() ? Value() : Value(static_cast<double>(cell));
          right += results.at(cell / width, 1 + cell % width) == wanted ? 1 : 0;
        }
        CHECK(right == matrix.size());
      }
    }
  }
}

TEST_CASE("a batch keeps missing and refused rows apart") {
  const std::array<float, 8> matrix = {1, 10, NAN, 20, 3, 30, 4, 40};
  const std::array<std::string_view, 4> colours = {"red", "red", "green", "ignored"};
  const std::array<std::uint8_t, 4> colour_missing = {0, 0, 0, 1};
  std::array columns = {Column(matrix.data(), 2), Column(&matrix[1], 2), Column(colours.data())};
  columns[2].missing = colour_missing.data();
  Results results;
  linear_model().score(columns, 4, results);

  CHECK(std::ranges::equal(results.missing(0), std::array{0, 1, 1, 0}));
  CHECK(results.doubles(0)[0] == 112);
  CHECK(results.doubles(0)[3] == 48);
  CHECK(results.texts(1)[1] == "RED");
  REQUIRE(results.refusals().size() == 1);
  CHECK(results.refusals()[0].row == 2);
  CHECK(results.refusals()[0].field == "colour");
  CHECK(results.refusals()[0].value == "green");
  CHECK(error_of([&] { results.floats(0); }).kind() == Error::Kind::Usage);
  CHECK(error_of([&] { linear_model().score(std::span(columns).first(2), 4, results); }).kind() ==
        Error::Kind::Usage);
}

TEST_CASE("columns read in place give every row, with or without a remainder") {
  std::vector<double> x(1100);
  for (std::size_t row = 0; row < x.size(); ++row) x[row] = static_cast<double>(row);
  for (const Engine engine : engines()) {
    Scorer scorer(linear_model({.engine = engine}));
    Results results;
    for (const std::size_t rows : {0U, 1U, 64U, 256U, 257U, 1100U}) {
      scorer.score(std::array{Column(x.data()), Column(x.data()), Column()}, rows, results);
      CHECK(std::ranges::equal(results.doubles(0), std::span(x).first(rows), {}, {},
                               [](double value) { return 3 * value; }));
    }
  }
}

TEST_CASE("a warm scorer allocates nothing") {
  const std::vector<double> x(500, 1);
  const std::vector<std::string_view> colours(500, "red");
  const std::array columns = {Column(x.data()), Column(x.data()), Column(colours.data())};
  Scorer scorer(linear_model());
  Results results;
  const auto score_every_way = [&] {
    scorer.score(columns, 500, results);
    scorer.score(columns, 1, results);
    scorer.score(std::array<Cell, 3>{1.0, 2, "red"});
  };
  for (int round = 0; round < 3; ++round) score_every_way();
  const std::size_t before = allocations;
  score_every_way();
  const std::size_t after = allocations;
  CHECK(after == before);
}

TEST_CASE("errors say what kind they are, and where") {
  const Error unsupported = error_of([] { Model::parse(document("", ""), {}, "k.pmml"); });
  CHECK(unsupported.kind() == Error::Kind::Unsupported);
  CHECK(std::string(unsupported.what())
            .starts_with(
                "k.pmml:1:1: error: a document with no model is not supported [unsupported]\n  <PMML"));
  CHECK(error_of([] { Model::load("no-such-file.pmml"); }).kind() == Error::Kind::Invalid);
}

}  // namespace
}  // namespace pmmlc::test
