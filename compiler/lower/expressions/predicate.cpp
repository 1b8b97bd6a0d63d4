#include "compiler/lower/expressions/predicate.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "compiler/document/collections.h"
#include "compiler/lower/fields/matching.h"

namespace pmmlc::compiler {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The threshold on the scale of ordering_key().
double read_threshold(Context& context, const FieldValue& field, Element predicate) {
  const std::string_view text = predicate.text("value");
  if (field.is_text()) {
    const auto rank = rank_of(context, field, text);
    if (!rank)
      predicate.fail("bad-value", fmt::format("'{}' is not one of the ordinal field's values", text), text);
    return static_cast<double>(*rank);
  }
  if (!runtime::is_real(field.data.type())) {
    if (const auto bits = comparand(field, text, predicate))
      return static_cast<double>(runtime::from_bits<std::int64_t>(*bits));
  }
  return predicate.number("value", field.data.type());
}

/// The largest float that is at most `threshold`.
float float_at_most(double threshold) {
  const auto rounded = static_cast<float>(threshold);
  return rounded > threshold ? std::nextafter(rounded, -std::numeric_limits<float>::infinity()) : rounded;
}

void read_order_test(Context& context, Element predicate, std::string_view comparison, Test& test) {
  test.kind = Test::Kind::Above;
  test.negated = comparison.starts_with("less");
  if (!test.field.is_text() || is_ranked(test.field)) {
    test.number = ordering_key(context, test.field);
    test.threshold = read_threshold(context, test.field, predicate);
  } else if (test.field.domain && test.field.domain->ordinal) {
    test.number = compare_texts(test.field.data, context.builder.text(predicate.text("value")));
  } else {
    predicate.fail("type-mismatch",
                   fmt::format("'{}' is categorical text, which has no order", predicate.text("field")));
  }
  // x < t is x <= the number just below t.
  if (comparison == "lessThan" || comparison == "greaterOrEqual")
    test.threshold = std::nextafter(test.threshold, -kInfinity);

  // A float that was only widened is compared as a float, which is exact and twice as quick.
  if (const runtime::Instruction& source = test.number.instruction(); source.op == Op::ToF64) {
    if (const Expr narrow{&context.builder, source.args[0]}; narrow.type() == Type::F32) test.number = narrow;
  }
  if (test.number.type() == Type::F32) {
    test.threshold = float_at_most(test.threshold);
  } else {
    test.number = convert(test.number, Type::F64);
  }
}

Truth lower_test(Context& context, const Test& test) {
  const FieldValue& field = test.field;
  if (test.kind == Test::Kind::IsMissing)
    return {test.negated ? !field.missing : field.missing, context.builder.boolean(false), field.error};
  const Expr holds = test.kind == Test::Kind::Above ? !(test.number <= test.threshold)
                                                    : is_in(context, field.data, test.set);
  return {(test.negated ? !holds : holds) & !field.missing, field.missing, field.error};
}

/// An operand's error counts only if the operands before it leave the result open.
Truth combine(std::string_view connective, const Truth& a, const Truth& b) {
  const auto errors = [&](Expr b_is_needed) {
    return either_error(a.error, error_where(b_is_needed, b.error));
  };
  const Expr any_unknown = a.unknown | b.unknown;
  if (connective == "surrogate")
    return {a.yes | (a.unknown & b.yes), a.unknown & b.unknown, errors(a.unknown)};
  if (connective == "or") return {a.yes | b.yes, any_unknown & !(a.yes | b.yes), errors(!a.yes)};
  if (connective == "xor") return {!(equal(a.yes, b.yes) | any_unknown), any_unknown, errors(!a.unknown)};
  const Expr a_not_false = a.yes | a.unknown;
  return {a.yes & b.yes, any_unknown & a_not_false & (b.yes | b.unknown), errors(a_not_false)};
}

}  // namespace

Test read_test(Scope& scope, Element simple_predicate) {
  const Element predicate = simple_predicate;
  Test test{.field = scope.field(predicate)};
  const auto add_to_set = [&](std::string_view text) {
    if (const auto bits = category(test.field, text, predicate)) test.set.push_back(*bits);
  };
  if (predicate.is("SimpleSetPredicate")) {
    test.kind = Test::Kind::InSet;
    test.negated = predicate.choice("booleanOperator") == "isNotIn";
    std::ranges::for_each(array_items(predicate.child("Array")), add_to_set);
    return test;
  }
  const std::string_view comparison = predicate.choice("operator");
  if (comparison.ends_with("Missing")) {
    test.negated = comparison == "isNotMissing";
  } else if (comparison == "equal" || comparison == "notEqual") {
    test.kind = Test::Kind::InSet;
    test.negated = comparison == "notEqual";
    add_to_set(predicate.text("value"));
  } else {
    read_order_test(scope.context(), predicate, comparison, test);
  }
  return test;
}

Truth lower_predicate(Scope& scope, Element predicate) {
  Builder& builder = scope.builder();
  if (predicate.is("True") || predicate.is("False"))
    return {builder.boolean(predicate.is("True")), builder.boolean(false), builder.code(0)};
  if (!predicate.is("CompoundPredicate")) return lower_test(scope.context(), read_test(scope, predicate));

  const Nested nested(scope.context(), predicate);
  std::vector<Truth> operands;
  lower_each(predicate.children_in("Predicate"),
             [&](Element operand) { operands.push_back(lower_predicate(scope, operand)); });
  Truth truth = operands[0];
  for (const Truth& operand : std::span(operands).subspan(1))
    truth = combine(predicate.choice("booleanOperator"), truth, operand);
  return truth;
}

}  // namespace pmmlc::compiler
