"""Very large and very deep models, and those past a limit. PMMLC names the program."""

import copy
import csv
import gzip
import io
import json
import os
import resource
import unittest

import large_models as large
import test_cli
import test_convert
from large_models import XY, X, computing, document, each, element, number, output

MIB = 1 << 20
# AddressSanitizer reserves terabytes of addresses, and is several times slower.
SANITIZED = "PMMLC_SANITIZED" in os.environ


class LimitedTest(test_cli.ProgramTest):
    def run_limited(self, *args, memory=1024 * MIB, **options):
        """The limit on time is far above what is needed, and far below what quadratic work would take."""

        def restrict():
            resource.setrlimit(resource.RLIMIT_STACK, (MIB // 2, MIB // 2))
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
                resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

        return self.run_program(*args, preexec_fn=restrict, **options)

    def score_limited(self, pmml, data, **options):
        model = self.write("m.pmml", pmml)
        done = self.run_limited("score", model, "--threads", 1, "--on-error", "report", input=data, **options)
        return done if options.get("status") else list(csv.DictReader(io.StringIO(done.stdout)))

    def check(self, scored, repeats=1):
        rows = self.score_limited(scored.pmml, scored.csv(repeats))
        for column, values in scored.expected.items():
            read = str if isinstance(values[0], str) else float
            self.assertEqual([read(row[column]) if row[column] else None for row in rows], values * repeats)

    def assert_refused(self, message, done):
        self.assertRegex(done.stderr + done.stdout, message + r".*\[limit\]")

    def check_refused(self, message, pmml, **options):
        self.assert_refused(message, self.run_limited("inspect", self.write("m.pmml", pmml), status=1, **options))


class Growth(LimitedTest):
    def test_large_models_score_and_validate(self):
        for shape, size in {
            large.fields: 30_000,
            large.categories: 100_000,
            large.deep_tree: 10_000,
            large.tree_of_ranks: 100_000,
            large.rules_of_sets: 20_000,
            large.reason_codes: 20_000,
            large.models_in_leaves: 20_000,
            large.segments: 25_000,
            large.lists: 15_000,
            large.outputs: 100_000,
            large.chained_choices: 20_000,
            large.tree_of_classes: 15_000,
            large.regression_of_classes: 20_000,
            large.bayes_of_classes: 30_000,
            large.clusters: 30_000,
            large.targets: 10_000,
            large.forest: 20,
        }.items():
            with self.subTest(shape.__name__):
                self.check(shape(size))
                self.run_limited("validate", self.folder / "m.pmml")

    def test_wide_trees_score_by_row_and_by_block(self):
        for scored in large.tree_over_fields(33_000), large.tree_of_categories(100_000):
            self.check(scored)
            self.check(scored, repeats=5)

    def test_a_deep_tree_converts(self):
        deep = large.deep_tree(10_000)
        source, converted = self.write("deep.pmml", deep.pmml), self.folder / "out.pmml"
        data = self.write("data.csv", deep.csv())
        self.run_limited("convert", source, "--pmml-version", "4.3", "--verify-with", data, "-o", converted)
        self.check(deep._replace(pmml=converted.read_text()))

    def test_deep_elements_of_a_vendor(self):
        deep = large.deep_tree(10)
        extension = "<Header><Extension>" + "<a>" * 100_000 + "</a>" * 100_000 + "</Extension></Header>"
        self.check(deep._replace(pmml=deep.pmml.replace("<Header/>", extension)))
        self.run_limited("validate", self.folder / "m.pmml")
        self.run_limited("convert", self.folder / "m.pmml", "--pmml-version", "4.3", "-o", os.devnull)

    def test_a_comment_of_many_pieces_is_checked_to_its_end(self):
        pmml = large.deep_tree(10).pmml.replace("<Header/>", f"<Header/><!--{'a' * 9 * MIB}-->\n<a b='' b=''/>")
        done = self.run_limited("inspect", self.write("m.pmml", pmml), status=1)
        self.assertRegex(done.stderr, r"m.pmml:2:\d+: .* b is given twice")

    def test_matrices_that_only_describe_take_no_memory(self):
        fields = "<CorrelationFields><Array type='string'>x</Array></CorrelationFields>"
        matrix = "<Matrix nbRows='11000' nbCols='11000'><MatCell row='1' col='1'>1</MatCell></Matrix>"
        explanation = f"<Correlations>{fields}<CorrelationValues>{matrix}</CorrelationValues></Correlations>"
        pmml = document(XY, large.regression(before=f"<ModelExplanation>{explanation}</ModelExplanation>"))
        self.assertIn("valid", self.run_limited("validate", self.write("m.pmml", pmml), memory=256 * MIB).stdout)

    def test_many_mistakes_among_many_names(self):
        count = 30_000
        functions = each(count, f"<DefineFunction name='f#'><ParameterField name='x'/>{X}</DefineFunction>")
        calls = each(count, output(f"<Apply function='g#'>{X}</Apply>", "o#"))
        misspelt = large.fields(count).pmml.replace("<MiningField name='x", "<MiningField name='z")
        for pmml in computing(calls, functions), misspelt:
            self.check_refused("checking stopped after 10000 errors", pmml)
        unlisted = large.tree_of_classes(count).pmml.replace("<Value value='c", "<Value value='d")
        done = self.run_limited("validate", self.write("m.pmml", unlisted))
        self.assertIn("[unknown-class]", done.stdout)
        self.assertLess(len(done.stdout), 10_000)


def call(function, *args):
    return f"<Apply function='{function}'>{''.join(args)}</Apply>"


def text(content):
    return f"<Constant dataType='string'>{content}</Constant>"


class Documents(LimitedTest):
    def test_a_file_that_is_too_large(self):
        path = self.write("m.pmml", "")
        os.truncate(path, 4096 * MIB + 1)
        self.assert_refused("4 GiB", self.run_limited("inspect", path, status=1))

    @unittest.skipIf(SANITIZED, "it would take 4 GiB without a limit on memory")
    def test_a_document_that_never_ends(self):
        self.assertIn("out of memory", self.run_limited("inspect", "/dev/zero", status=1, memory=256 * MIB).stderr)

    def test_a_gzip_bomb(self):
        self.check_refused("200 times", gzip.compress(b" " * 16 * MIB) * 100, memory=256 * MIB)

    def test_a_document_that_compresses_as_a_bomb_does(self):
        deep = large.deep_tree(10)
        self.check(
            deep._replace(pmml=gzip.compress(deep.pmml.replace("<Header/>", "<Header/>" + " " * 4 * MIB).encode()))
        )

    def test_nothing_outside_the_document_is_read(self):
        deep = large.deep_tree(10)
        # Opening a FIFO that has no writer would never return.
        outside = self.folder / "outside"
        os.mkfifo(outside)
        self.check(deep._replace(pmml=f"<!DOCTYPE PMML SYSTEM '{outside}'>{deep.pmml}"))
        laughs = "<!ENTITY e0 'ha'>" + "".join(f"<!ENTITY e{i + 1} '{f'&e{i};' * 10}'>" for i in range(30))
        for entities in f"<!ENTITY e30 SYSTEM '{outside}'>", laughs:
            pmml = f"<!DOCTYPE PMML [{entities}]>" + deep.pmml.replace("<Header/>", "<Header>&e30;</Header>")
            self.assertIn("DOCTYPE", self.score_limited(pmml, "", status=1).stderr)
        locator = f"<TableLocator><Extension name='file' value='{outside}'/></TableLocator>"
        mapping = f"<MapValues outputColumn='o'><FieldColumnPair field='x' column='i'/>{locator}</MapValues>"
        self.assertIn("TableLocator", self.score_limited(computing(output(mapping)), "", status=3).stderr)

    def test_nesting(self):
        self.check_refused(
            "1000 levels", computing(output("<Apply function='abs'>" * 100_000 + X + "</Apply>" * 100_000))
        )

    def test_function_expansion(self):
        def doubling(first, count):
            bodies = [first] + [call("+", call(f"f{i}", X) * 2) for i in range(count)]
            functions = "".join(
                f"<DefineFunction name='f{i}'><ParameterField name='x'/>{body}</DefineFunction>"
                for i, body in enumerate(bodies)
            )
            return computing(output(call(f"f{count}", X)), functions)

        self.check(large.Scored(doubling(X, 10), [{"x": 3}], {"o": [3 * 2**10]}))
        self.check_refused("1000000 calls", doubling(X, 40))
        self.check_refused("1024 MiB", doubling(call("stringLength", text("a" * MIB)), 18))

    def test_declared_sizes(self):
        def contrasts(count, columns):
            matrix = f"<Matrix nbRows='1' nbCols='{columns}'><MatCell row='1' col='1'>1</MatCell></Matrix>"
            content = "<ParameterList><Parameter name='p'/></ParameterList><FactorList>"
            content += each(count, f"<Predictor name='x#'>{matrix}</Predictor>") + "</FactorList><PPMatrix>"
            content += each(count, "<PPCell value='c0' predictorName='x#' parameterName='p'/>")
            content += "</PPMatrix><ParamMatrix><PCell parameterName='p' beta='1'/></ParamMatrix>"
            inputs = large.numbered(count)
            model = element("GeneralRegressionModel", content, attributes="modelType='generalLinear'", inputs=inputs)
            return document("".join(large.category(name, 1) for name in inputs) + number("y"), model)

        self.check_refused("134217728 cells", contrasts(1, 2**31 - 1))
        self.check_refused("1 GiB plus", contrasts(1000, 2**22), memory=1536 * MIB)

    def test_sparse_vectors(self):
        count = 12_000
        content = f"<LinearKernelType/><VectorDictionary><VectorFields>{X * count}</VectorFields>"
        content += each(count, "<VectorInstance id='#'><REAL-SparseArray/></VectorInstance>")
        content += "</VectorDictionary><SupportVectorMachine><SupportVectors>"
        content += each(count, "<SupportVector vectorId='#'/>") + "</SupportVectors><Coefficients>"
        content += "<Coefficient value='1'/>" * count + "</Coefficients></SupportVectorMachine>"
        self.check_refused("134217728 cells", document(XY, element("SupportVectorMachineModel", content)))

    def test_segments_times_classes(self):
        count = 20_000
        leaf = element("TreeModel", "<Node score='c#'><True/></Node>", "classification")
        votes = large.ensemble(
            "majorityVote", each(count, f"<Segment><True/>{leaf}</Segment>"), function="classification"
        )
        self.check_refused("1 GiB plus", large.classifier(count, votes, {}).pmml, memory=2048 * MIB)

    def test_a_table_of_empty_rows(self):
        columns = each(50_000, "<VerificationField field='x' column='c#'/>")
        table = f"<VerificationFields>{columns}</VerificationFields><InlineTable>{'<row/>' * 50_000}</InlineTable>"
        pmml = large.deep_tree(1).pmml.replace(
            "</TreeModel>", f"<ModelVerification>{table}</ModelVerification></TreeModel>"
        )
        self.assert_refused("1 GiB plus", self.run_limited("validate", self.write("m.pmml", pmml), status=1))

    def test_attributes(self):
        self.check_refused("attributes", document(XY, large.regression(attributes=each(100_000, "a#='1' "))))

    def test_targets(self):
        self.check_refused("targets than the limit of 10000", large.targets(10_001).pmml)

    def test_records_of_a_gaussian_process(self):
        columns = "<InstanceFields><InstanceField field='x'/><InstanceField field='y'/></InstanceFields>"
        table = f"{columns}<InlineTable>{each(5001, '<row><x>#</x><y>1</y></row>')}</InlineTable>"
        model = element("GaussianProcessModel", f"<RadialBasisKernel/><TrainingInstances>{table}</TrainingInstances>")
        self.check_refused("limit of 5000", document(XY, model))

    def test_exact_inference(self):
        # Every two of 30 hidden nodes have an observed child.
        def node(name, parents):
            values = "<ValueProbability value='c0' probability='0.5'/><ValueProbability value='c1' probability='0.5'/>"
            cases = "".join(
                f"<DiscreteConditionalProbability><ParentValue parent='{parents[0]}' value='c{a}'/>"
                f"<ParentValue parent='{parents[1]}' value='c{b}'/>{values}</DiscreteConditionalProbability>"
                for a in range(2 if parents else 0)
                for b in range(2)
            )
            return f"<DiscreteNode name='{name}'>{cases or values}</DiscreteNode>"

        hidden = ("y", *large.numbered(29, "h"))
        observed = {a + b: (a, b) for a in hidden for b in hidden if a < b}
        nodes = "".join(node(name, observed.get(name)) for name in (*hidden, *observed))
        content = f"<BayesianNetworkNodes>{nodes}</BayesianNetworkNodes>"
        model = element("BayesianNetworkModel", content, "classification", inputs=observed)
        fields = "".join(large.category(name, 2) for name in (*hidden, *observed))
        self.check_refused("200000 multiplications", document(fields, model))

    def test_lags_and_periods(self):
        for component in "<NonseasonalComponent p='2000000000'/>", "<SeasonalComponent D='200' period='200'/>":
            model = element("TimeSeriesModel", f"<ARIMA>{component}</ARIMA>", "timeSeries", "bestFit='ARIMA'")
            self.check_refused("limit of 10000", document(XY, model))

    def test_a_long_lag_and_a_high_rank_take_no_memory(self):
        self.check(large.Scored(computing(output("<Lag field='x' n='2000000000'/>")), [{"x": 1}], {"o": [None]}))
        scored = large.tree_of_classes(10)
        last = "<OutputField name='o' rank='2000000000'/></Output>"
        self.check(scored._replace(pmml=scored.pmml.replace("</Output>", last), expected={"o": [None]}))


class Rows(LimitedTest):
    def test_a_row_that_never_ends(self):
        self.assert_refused(
            "64 MiB",
            self.run_limited("score", test_cli.CARD, "--threads", 1, input=test_cli.HEADER + "a" * 130 * MIB, status=1),
        )

    def test_a_group_that_is_too_large(self):
        model = self.write("m.pmml", large.lists(1).pmml)
        data = "g,x0\n" + f"1,{'a' * MIB}\n" * 65
        self.assert_refused(
            "64 MiB", self.run_limited("score", model, "--group-by", "g", "--threads", 1, input=data, status=1)
        )

    def test_rows_to_embed(self):
        model, data = self.write("m.pmml", large.deep_tree(10).pmml), self.write("data.csv", "x\n" + "1\n" * 10_001)
        self.assert_refused(
            "10000", self.run_limited("convert", model, "--verify-with", data, "-o", os.devnull, status=1)
        )


class Texts(LimitedTest):
    @staticmethod
    def of_text(outputs):
        return computing(outputs, field=large.category("x", 0))

    def doubled(self, first, double, count):
        steps = [first] + [double(f"<FieldRef field='d{i}'/>") for i in range(count)]
        fields = "".join(
            f"<DerivedField name='d{i}' optype='categorical' dataType='string'>{step}</DerivedField>"
            for i, step in enumerate(steps)
        )
        return computing(output(call("stringLength", f"<FieldRef field='d{count}'/>")), fields, large.category("x", 0))

    def test_texts_that_double(self):
        for double in lambda one: call("concat", one, one), lambda one: call("replace", one, text(".+"), text("$0$0")):
            self.check(large.Scored(self.doubled(X, double, 20), [{"x": "ab"}], {"o": [2**21]}))
            done = self.score_limited(self.doubled(X, double, 60), "x\n" + "ab\n" * 256, status=1, memory=2048 * MIB)
            self.assert_refused("256 MiB", done)

    def test_a_constant_that_doubles(self):
        pmml = self.doubled(text("ab"), lambda one: call("concat", one, one), 60)
        self.assert_refused("256 MiB", self.score_limited(pmml, "x\na\n", status=1, memory=2048 * MIB))

    def test_long_texts_that_do_not_grow(self):
        pmml = self.doubled(X, lambda one: call("concat", one, text("")), 3)
        self.check(large.Scored(pmml, [{"x": "a" * MIB}], {"o": [MIB]}), repeats=100)

    def check_second_row_is_refused(self, expression, first, result, second, why="has no valid result"):
        rows = self.score_limited(self.of_text(output(expression)), f"x\n{first}\n{second}\n")
        self.assertEqual([row["o"] for row in rows], [result, ""])
        self.assertIn(why, rows[1]["_error"])

    def test_a_replacement_that_is_too_long(self):
        replaced = call("stringLength", call("replace", X, text("a"), text("b" * MIB)))
        self.check_second_row_is_refused(replaced, "aa", str(2 * MIB), "a" * 100_000)

    def test_a_normalisation_that_never_settles(self):
        table = "<InlineTable><row><string>b$</string><stem>bb</stem><regex>true</regex></row></InlineTable>"
        normalisation = f"<TextIndexNormalization recursive='true'>{table}</TextIndexNormalization>"
        index = f"<TextIndex textField='x'>{normalisation}{text('a')}</TextIndex>"
        self.check_second_row_is_refused(index, "a a", "2", "a b", "too much work")

    def test_backtracking(self):
        self.check_second_row_is_refused(call("matches", X, text("^(a|aa)+$")), "aaa", "true", "a" * 100 + "b")

    def test_backtracking_from_many_places(self):
        # Each run of letters takes a million steps, which one place may.
        run = "a" * 26 + "-"
        self.check_second_row_is_refused(call("matches", X, text("(a|aa)+\\d")), run + "a1", "true", run * 100_000)

    def test_a_long_list_of_words(self):
        pattern = text(r".*\b(" + "|".join(f"{i:04}word" for i in range(1500)) + r")\b.*")
        rows = [{"x": first + " and so on" * 300} for first in ("0007word", "7777word")]
        self.check(large.Scored(self.of_text(output(call("matches", X, pattern))), rows, {"o": ["true", "false"]}))

    def test_a_deep_pattern_in_the_data(self):
        self.check_second_row_is_refused(
            call("matches", text("a"), X), "(" * 200 + "a" + ")" * 200, "true", "(" * 10_000 + "a" + ")" * 10_000
        )

    def test_a_chain_of_references_in_a_pattern(self):
        def chain(count, reference):
            return "(?<=(?1))" + "".join(f"(a{reference % (i + 2)})" for i in range(count)) + "(b)"

        for reference in "(?%d)", r"\g{%d}":
            self.check_second_row_is_refused(
                call("matches", text("a"), X), chain(100, reference), "false", chain(1990, reference)
            )

    def test_a_wide_number_format(self):
        pmml = computing(output(call("formatNumber", X, text("%2000000000d"))))
        self.assertIn("[bad-pattern]", self.score_limited(pmml, "", status=1).stderr)


class Boosters(LimitedTest):
    def convert(self, content, **options):
        return self.run_limited("convert", self.write("booster", content), "-o", self.folder / "out.pmml", **options)

    def check_converted(self, content, rows, expected, inputs=("x",)):
        self.convert(content)
        self.check(large.Scored((self.folder / "out.pmml").read_text(), rows, {"y": expected}, inputs))

    @staticmethod
    def xgboost(objective="reg:squarederror", tree=(), **parameters):
        model = copy.deepcopy(test_convert.XGBOOST)
        model["learner"]["objective"]["name"] = objective
        model["learner"]["learner_model_param"].update({name: str(value) for name, value in parameters.items()})
        model["learner"]["gradient_booster"]["model"]["trees"][0].update(tree)
        return json.dumps(model)

    @staticmethod
    def lightgbm(features, **lists):
        """One tree, in which split i has leaf i on its left, and the next split on its right."""
        splits = len(lists["threshold"])
        lists = {
            "num_leaves": [splits + 1],
            "num_cat": [0],
            "left_child": [~i for i in range(splits)],
            "right_child": [*range(1, splits), ~splits],
            "leaf_value": range(splits + 1),
        } | lists
        header = f"tree\nnum_tree_per_iteration=1\nfeature_names={' '.join(features)}\n"
        header += f"feature_infos={'[0:1] ' * len(features)}\nTree=0\n"
        return (
            header + "".join(f"{key}={' '.join(map(str, items))}\n" for key, items in lists.items()) + "end of trees\n"
        )

    def test_deep_trees(self):
        depth = 10_000
        lightgbm = self.lightgbm(["x"], threshold=range(depth), split_feature=[0] * depth, decision_type=[8] * depth)
        self.check_converted(lightgbm, [{"x": 7654.5}], [7655])
        # The splits come first, and then the leaves. The base score adds 1.
        leaves = [-1] * (depth + 1)
        tree = {
            "left_children": [*range(depth, 2 * depth), *leaves],
            "right_children": [*range(1, depth), 2 * depth, *leaves],
            "split_conditions": [*range(depth), *range(depth + 1)],
            "split_indices": [0] * (2 * depth + 1),
            "default_left": [0] * (2 * depth + 1),
        }
        self.check_converted(self.xgboost(tree=tree), [{"x": 7654.5}], [7656])

    def test_many_features_in_which_zero_is_missing(self):
        count = 100_000
        model = self.lightgbm(
            large.numbered(count), threshold=[-1] * count, split_feature=range(count), decision_type=[4] * count
        )
        self.convert(model)
        self.assertEqual((self.folder / "out.pmml").read_text().count('<DerivedField name="nonzero('), count)

    def test_declared_counts(self):
        for message, model in {
            "classes": self.xgboost("multi:softprob", num_class=9_000_000),
            "targets": self.xgboost(num_target=10_001),
            "features times scores": self.xgboost("multi:softprob", num_class=1000, num_feature=9_000_000),
            "targets are 9000000": test_convert.LIGHTGBM.replace("iteration=1", "iteration=9000000"),
        }.items():
            self.assert_refused(message, self.convert(model, status=1))
        self.assertIn("num_feature is 4000000000", self.convert(self.xgboost(num_feature=4 * 10**9), status=1).stderr)

    def test_sets_that_overlap(self):
        count = 30_000
        sets = {"categories": [*range(count)], "categories_sizes": [count] * count}
        sets |= {"categories_nodes": [0] * count, "categories_segments": [0] * count}
        zeros = [0] * count
        shared = {"num_cat": [1], "cat_boundaries": [0, 1000], "cat_threshold": [2**32 - 1] * 1000}
        lightgbm = self.lightgbm(["x"], threshold=zeros, split_feature=zeros, decision_type=[1] * count, **shared)
        for model in self.xgboost(tree=sets), lightgbm:
            self.assertIn("a set's size", self.convert(model, status=1).stderr)

    def test_nesting(self):
        deep = "[" * 100_000 + "]" * 100_000
        categories = test_convert.LIGHTGBM.replace("[0:1]", "0") + f"pandas_categorical:{deep}\n"
        for model in f'{{"learner":{deep}}}', b"{U\x01a" + deep.encode() + b"}", categories:
            self.assertIn("nested too deeply", self.convert(model, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
