"""Models that are large in one direction. Each takes its size, and comes with rows whose scores follow from it."""

from typing import NamedTuple


class Scored(NamedTuple):
    pmml: str
    # Cells that are not given are 0.
    rows: list
    # By column, a value for each row; None where it is missing.
    expected: dict
    inputs: tuple = ("x",)

    def csv(self, repeats=1):
        lines = "".join(",".join(str(row.get(name, 0)) for name in self.inputs) + "\n" for row in self.rows)
        return ",".join(self.inputs) + "\n" + lines * repeats


def each(count, text):
    """`text` for each number, which takes the place of every #."""
    return "".join(text.replace("#", str(i)) for i in range(count))


def number(name):
    return f"<DataField name='{name}' optype='continuous' dataType='double'/>"


def category(name, count, optype="categorical"):
    return f"<DataField name='{name}' optype='{optype}' dataType='string'>{each(count, VALUE)}</DataField>"


def schema(inputs=("x",), targets=("y",)):
    fields = "".join(f"<MiningField name='{name}'/>" for name in inputs)
    fields += "".join(f"<MiningField name='{name}' usageType='target'/>" for name in targets)
    return f"<MiningSchema>{fields}</MiningSchema>"


def document(fields, model):
    return (
        "<PMML xmlns='http://www.dmg.org/PMML-4_4' version='4.4'><Header/>"
        f"<DataDictionary>{fields}</DataDictionary>{model}</PMML>"
    )


def element(name, content, function="regression", attributes="", inputs=("x",), targets=("y",)):
    return f"<{name} functionName='{function}' {attributes}>{schema(inputs, targets)}{content}</{name}>"


def regression(terms="", before="", **options):
    return element("RegressionModel", f"{before}<RegressionTable intercept='0'>{terms}</RegressionTable>", **options)


def tree(nodes, before="", **options):
    return element("TreeModel", f"{before}<Node><True/>{nodes}</Node>", **options)


def ensemble(method, segments, before="", **options):
    content = f"{before}<Segmentation multipleModelMethod='{method}'>{segments}</Segmentation>"
    return element("MiningModel", content, **options)


def compare(operator, value, field="x"):
    return f"<SimplePredicate field='{field}' operator='{operator}' value='{value}'/>"


def output(expression, name="o"):
    return f"<OutputField name='{name}' feature='transformedValue'>{expression}</OutputField>"


def computing(outputs, functions="", field=None):
    dictionary = f"<TransformationDictionary>{functions}</TransformationDictionary>"
    return document((field or number("x")) + number("y"), dictionary + regression(before=f"<Output>{outputs}</Output>"))


def numbered(count, letter="x"):
    return tuple(f"{letter}{i}" for i in range(count))


VALUE = "<Value value='c#'/>"
X = "<FieldRef field='x'/>"
XY = number("x") + number("y")
IS_CATEGORY = compare("equal", "c#")
PROBABILITY = "<OutputField name='p#' dataType='double' feature='probability' value='c#'/>"


def by_category(count, model, optype="categorical"):
    """For a model that gives each category its number."""
    picks = [0, 7, count // 2, count - 1]
    pmml = document(category("x", count, optype) + number("y"), model)
    return Scored(pmml, [{"x": f"c{i}"} for i in picks], {"y": picks})


def fields(count):
    model = regression(each(count, "<NumericPredictor name='x#' coefficient='#'/>"), inputs=numbered(count))
    pmml = document(each(count, number("x#")) + number("y"), model)
    return Scored(pmml, [{"x7": 2, f"x{count - 1}": 1}], {"y": [14 + count - 1]}, numbered(count))


def tree_over_fields(count):
    nodes = each(count, f"<Node score='#'>{compare('greaterThan', 0, 'x#')}</Node>")
    model = tree(nodes, inputs=numbered(count), attributes="missingValueStrategy='nullPrediction'")
    rows = [{"x7": 1, "x9": 1}, {f"x{count - 1}": 1}, {}, {"x3": "", "x7": 1}]
    pmml = document(each(count, number("x#")) + number("y"), model)
    return Scored(pmml, rows, {"y": [7, count - 1, None, None]}, numbered(count))


def deep_tree(depth):
    nodes = each(depth, f"<Node score='#'>{compare('greaterThan', '#')}") + "</Node>" * depth
    model = tree(nodes, attributes="noTrueChildStrategy='returnLastPrediction'")
    return Scored(document(XY, model), [{"x": 7.5}, {"x": depth}], {"y": [7, depth - 1]})


def categories(count):
    return by_category(count, regression(each(count, "<CategoricalPredictor name='x' value='c#' coefficient='#'/>")))


def tree_of_categories(count):
    return by_category(count, tree(each(count, f"<Node score='#'>{IS_CATEGORY}</Node>")))


def tree_of_ranks(count):
    return by_category(count, tree(each(count, f"<Node score='#'>{compare('lessOrEqual', 'c#')}</Node>")), "ordinal")


def rules_of_sets(count):
    test = (
        "<SimpleSetPredicate field='x' booleanOperator='isIn'><Array type='string'>c0 c#</Array></SimpleSetPredicate>"
    )
    rules = each(count, f"<SimpleRule score='#'>{test}</SimpleRule>")
    rule_set = f"<RuleSet><RuleSelectionMethod criterion='firstHit'/>{rules}</RuleSet>"
    return by_category(count, element("RuleSetModel", rule_set))


def reason_codes(count):
    attributes = each(count, f"<Attribute partialScore='#' reasonCode='r#'>{IS_CATEGORY}</Attribute>")
    content = "<Output><OutputField name='why' dataType='string' feature='reasonCode'/></Output>"
    content += f"<Characteristics><Characteristic>{attributes}</Characteristic></Characteristics>"
    scored = by_category(count, element("Scorecard", content, attributes=f"baselineScore='{count}'"))
    scored.expected["why"] = [f"r{i}" for i in scored.expected["y"]]
    return scored


def models_in_leaves(count):
    line = "<Regression functionName='regression'><RegressionTable intercept='#'/></Regression>"
    return by_category(count, tree(each(count, f"<Node>{IS_CATEGORY}{line}</Node>")))


def segments(count):
    """Each has a forest of its own, and its own treatment of the field."""
    own = tree(f"<Node score='#'>{IS_CATEGORY}</Node>").replace("name='x'", "name='x' invalidValueTreatment='asIs'")
    return by_category(count, ensemble("selectFirst", each(count, f"<Segment>{IS_CATEGORY}{own}</Segment>")))


def lists(count):
    counts = each(count, output("<Aggregate field='x#' function='count'/>", "o#"))
    model = regression(before=f"<Output>{counts}</Output>", inputs=numbered(count))
    pmml = document(each(count, category("x#", 0)) + number("y"), model)
    return Scored(pmml, [dict.fromkeys(numbered(count), "[]") | {"x8": "[5]"}], {"o7": [0], "o8": [1]}, numbered(count))


def outputs(count):
    pmml = computing(each(count, output(f"<Apply function='+'>{X}<Constant>#</Constant></Apply>", "o#")))
    return Scored(pmml, [{"x": 0.5}], {"o7": [7.5], f"o{count - 1}": [count - 0.5]})


def chained_choices(count):
    """Each output is the one before it, unless x is its number."""
    choice = f"<Apply function='notEqual'>{X}<Constant>{{0}}</Constant></Apply><FieldRef field='o{{1}}'/>"
    choice = f"<Apply function='if'>{choice}<Constant>t{{0}}</Constant></Apply>"
    chain = "".join(output(choice.format(i, i - 1), f"o{i}") for i in range(1, count))
    pmml = computing(output("<Constant>none</Constant>", "o0") + chain)
    return Scored(pmml, [{"x": 7}, {"x": -1}], {f"o{count - 1}": ["t7", "none"]})


def classifier(count, model, expected):
    return Scored(document(number("x") + category("y", count), model), [{"x": 6.5}], expected)


def tree_of_classes(count):
    shares = "<ScoreDistribution value='c#' recordCount='3'/><ScoreDistribution value='c0' recordCount='1'/>"
    nodes = each(count, f"<Node score='c#'>{compare('lessThan', '#')}{shares}</Node>")
    model = tree(nodes, f"<Output>{each(count, PROBABILITY)}</Output>", function="classification")
    return classifier(count, model, {"y": ["c7"], "p0": [0.25], "p7": [0.75], "p8": [0]})


def regression_of_classes(count):
    content = f"<Output>{each(count, PROBABILITY)}</Output>"
    content += each(count, "<RegressionTable targetCategory='c#' intercept='#'/>")
    model = element("RegressionModel", content, "classification", "normalizationMethod='simplemax'")
    return classifier(count, model, {"y": [f"c{count - 1}"], "p7": [7 / sum(range(count))]})


def bayes_of_classes(count):
    def counts(text):
        return f"<TargetValueCounts>{each(count, text)}</TargetValueCounts>"

    evidence = counts("<TargetValueCount value='c#' count='1'/>")
    priors = counts("<TargetValueCount value='c#' count='#'/>")
    content = f"<BayesInputs><BayesInput fieldName='x'><PairCounts value='6.5'>{evidence}</PairCounts></BayesInput>"
    content += f"</BayesInputs><BayesOutput fieldName='y'>{priors}</BayesOutput>"
    model = element("NaiveBayesModel", content, "classification", "threshold='0.1'")
    return classifier(count, model, {"y": [f"c{count - 1}"]})


def clusters(count):
    distances = each(count, "<OutputField name='d#' dataType='double' feature='affinity' value='c#'/>")
    content = f"<Output>{distances}</Output><ComparisonMeasure kind='distance'><cityBlock/></ComparisonMeasure>"
    content += "<ClusteringField field='x'/>" + each(count, "<Cluster id='c#'><Array type='real'>#</Array></Cluster>")
    model = element("ClusteringModel", content, "clustering", f"modelClass='centerBased' numberOfClusters='{count}'")
    return classifier(count, model, {"y": ["c6"], "d9": [2.5]})


def targets(count):
    tables = each(count, "<RegressionTable targetField='y#' intercept='#'/>")
    model = element("RegressionModel", tables, targets=numbered(count, "y"))
    return Scored(document(number("x") + each(count, number("y#")), model), [{}], {"y7": [7]})


def forest(count):
    """Each tree has 1,024 leaves, on thresholds of its own, and gives the whole part of x."""

    def nodes(low, high):
        if high - low == 1:
            return f" score='{low}'>", ""
        middle = (low + high) // 2
        sides = [(nodes(low, middle), compare("lessThan", f"{middle}.000#")), (nodes(middle, high), "<True/>")]
        return ">", "".join(f"<Node{tag}{test}{inner}</Node>\n" for (tag, inner), test in sides)

    members = each(count, f"<Segment><True/>{tree(nodes(0, 1024)[1])}</Segment>")
    return Scored(document(XY, ensemble("sum", members)), [{"x": 700.5}], {"y": [700 * count]})
