// Whatever a document nests, the host's thread needs little stack.
#include <functional>
#include <future>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "compiler/lower/deep_stack.h"
#include "support.h"

namespace pmmlc::test {
namespace {

constexpr std::size_t kStackBytes = std::size_t{512} << 10U;
/// Just below the limit, which also counts the model and the innermost element.
constexpr std::size_t kDeep = 990;

template <class Work>
auto on_small_stack(const Work& work) {
  std::packaged_task<decltype(work())()> task(work);
  compiler::run_on_stack_of(kStackBytes, std::ref(task));
  return task.get_future().get();
}

/// In `pattern`, {0} is the level, from 1, and {1} the one before.
std::string levels(std::size_t depth, std::string_view pattern) {
  std::string text;
  for (std::size_t level = 1; level <= depth; ++level)
    text += fmt::format(fmt::runtime(pattern), level, level - 1);
  return text;
}

std::string nest(std::size_t depth, std::string_view open, const std::string& inner, std::string_view close) {
  return levels(depth, open) + inner + levels(depth, close);
}

const std::string kSchema = "<MiningSchema><MiningField name='x'/></MiningSchema>";
const std::string kX = "<FieldRef field='x'/>";
const std::string kIsPositive = "<SimplePredicate field='x' operator='greaterThan' value='0'/>";

std::string model(std::string_view name, const std::string& content) {
  return fmt::format("<{0} functionName='regression'>{1}{2}</{0}>", name, kSchema, content);
}

std::string derived(std::string_view name, const std::string& expression) {
  return fmt::format("<DerivedField name='{}' optype='continuous' dataType='double'>{}</DerivedField>", name,
                     expression);
}

std::string plus_one(const std::string& expression) {
  return "<Apply function='+'><Constant>1</Constant>" + expression + "</Apply>";
}

std::string computing(const std::string& expression) {
  return model("RegressionModel",
               "<LocalTransformations>" + derived("d", expression) +
                   "</LocalTransformations><RegressionTable intercept='0'><NumericPredictor name='d' "
                   "coefficient='1'/></RegressionTable>");
}

std::string dictionary(const std::string& content) {
  return "<TransformationDictionary>" + content + "</TransformationDictionary>";
}

std::string compound(std::size_t depth) {
  return nest(depth, "<CompoundPredicate booleanOperator='and'><True/>", kIsPositive, "</CompoundPredicate>");
}

std::string segments(std::size_t depth, std::string_view method) {
  return nest(
      depth,
      fmt::format(
          "<MiningModel functionName='regression'><MiningSchema><MiningField name='x' "
          "missingValueReplacement='0'/></MiningSchema><Segmentation multipleModelMethod='{}'><Segment>{}",
          method, kIsPositive),
      computing(plus_one(kX)), "</Segment></Segmentation></MiningModel>");
}

struct Nesting {
  std::string name;
  std::string body;
  /// Where x is 2.
  Value score;
};

std::vector<Nesting> nestings(std::size_t depth) {
  const auto count = static_cast<double>(depth);
  const std::size_t half = depth / 2;
  const std::string parameter = "<ParameterField name='x'/>";
  return {
      {"expressions", computing(nest(depth, "<Apply function='+'><Constant>1</Constant>", kX, "</Apply>")),
       2 + count},
      {"derived fields",
       dictionary(derived("d0", kX) + levels(half, derived("d{0}", plus_one("<FieldRef field='d{1}'/>")))) +
           computing(fmt::format("<FieldRef field='d{}'/>", half)),
       2 + count / 2},
      {"functions",
       dictionary("<DefineFunction name='f0' optype='continuous'>" + parameter + kX + "</DefineFunction>" +
                  levels(depth, "<DefineFunction name='f{0}' optype='continuous'>" + parameter +
                                    "<Apply function='f{1}'>" + plus_one(kX) + "</Apply></DefineFunction>")) +
           computing(fmt::format("<Apply function='f{}'>{}</Apply>", depth, kX)),
       2 + count},
      {"a node's predicate", model("TreeModel", "<Node score='5'>" + compound(depth) + "</Node>"), 5.0},
      {"an attribute's predicate",
       model(
           "Scorecard",
           "<Characteristics><Characteristic baselineScore='0' reasonCode='r'><Attribute partialScore='5'>" +
               compound(depth) + "</Attribute></Characteristic></Characteristics>"),
       5.0},
      {"rules",
       model("RuleSetModel", "<RuleSet><RuleSelectionMethod criterion='firstHit'/>" +
                                 nest(depth, "<CompoundRule>" + kIsPositive,
                                      "<SimpleRule score='5'><True/></SimpleRule>", "</CompoundRule>") +
                                 "</RuleSet>"),
       5.0},
      {"sums", segments(depth, "sum"), 3.0},
      {"chains", segments(depth, "modelChain"), 3.0},
      {"choices", segments(depth, "selectFirst"), 3.0},
      {"lists", segments(half, "selectAll"), std::string(half, '[') + "3.0" + std::string(half, ']')},
  };
}

std::string pmml_of(const std::string& body) {
  return document("<DataField name='x' optype='continuous' dataType='double'/>", body);
}

void check_on_small_stack(const std::string& pmml, const Value& expected) {
  for (const Engine engine : engines()) {
    CHECK(on_small_stack([&] {
            return Model::parse(pmml, {.engine = engine}).score({{"x", 2.0}}).begin()->second;
          }) == expected);
  }
  CHECK(on_small_stack([&] { return validate_text(pmml).verdict; }) == Validation::Verdict::Valid);
}

TEST_CASE("what is nested up to the limit loads, validates and scores on a small stack") {
  // The first is lowered on the caller's own stack.
  for (const std::size_t depth : {std::size_t{20}, std::size_t{40}, kDeep}) {
    for (const auto& [name, body, score] : nestings(depth)) {
      INFO(name, ", depth ", depth);
      check_on_small_stack(pmml_of(body), score);
    }
  }
}

TEST_CASE("what is nested past the limit is refused on a small stack") {
  for (const Nesting& nesting : nestings(2100)) {
    INFO(nesting.name);
    CHECK_THROWS_WITH_AS(on_small_stack([&] { return Model::parse(pmml_of(nesting.body)); }),
                         doctest::Contains("[limit]"), Error);
  }
}

TEST_CASE("a tree of any depth is exported and scored on a small stack") {
  constexpr std::int32_t kDepth = 10'000;
  // Split i sends x up to i - 5000 to a leaf whose value is i.
  spec::Tree tree;
  for (std::int32_t i = 0; i < kDepth; ++i) {
    tree.nodes.push_back({.left = 2 * i + 1, .right = 2 * i + 2, .value = i - 5000.0});
    tree.nodes.push_back({.index = static_cast<std::uint32_t>(i), .value = static_cast<double>(i)});
  }
  tree.nodes.push_back({.index = kDepth});
  const spec::Model deep{
      .inputs = {{"x"}}, .targets = {{"y"}}, .body = spec::TreeEnsemble{.features = {"x"}, .trees = {tree}}};
  check_on_small_stack(on_small_stack([&] { return to_pmml(deep); }), 5002.0);
}

}  // namespace
}  // namespace pmmlc::test
