"""Very large and very deep models, and those past a limit. PMMLC names the program."""

import resource
import unittest

from test_cli import ProgramTest, document


class Limits(ProgramTest):
    def test_a_very_deep_tree_needs_little_stack(self):
        depth = 10_000
        nodes = "".join(
            f'<Node score="{i}"><SimplePredicate field="x" operator="greaterThan" value="{i}"/>' for i in range(depth)
        )
        tree = '<TreeModel functionName="regression" noTrueChildStrategy="returnLastPrediction">SCHEMA'
        tree += nodes + "</Node>" * depth + "</TreeModel>"
        done = self.run_program(
            "score",
            self.write("m.pmml", document(["x"], tree)),
            input="x\n7654.5\n",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, (512 << 10, 512 << 10)),
        )
        self.assertEqual(done.stdout, "_target\n7654\n")

    def test_endless_expressions_are_refused(self):
        def model(functions, expression):
            output = f'<Output><OutputField name="y" feature="transformedValue">{expression}</OutputField></Output>'
            regression = (
                f'<RegressionModel functionName="regression">SCHEMA{output}<RegressionTable/></RegressionModel>'
            )
            return document(["x"], f"<TransformationDictionary>{functions}</TransformationDictionary>{regression}")

        def call(number):
            return f'<Apply function="f{number}"><FieldRef field="x"/></Apply>'

        def define(number, body):
            return f'<DefineFunction name="f{number}"><ParameterField name="x"/>{body}</DefineFunction>'

        doubling = define(0, '<FieldRef field="x"/>')
        doubling += "".join(define(i + 1, f'<Apply function="+">{call(i) * 2}</Apply>') for i in range(40))
        nested = '<Apply function="abs">' * 5000 + '<FieldRef field="x"/>' + "</Apply>" * 5000
        for text in model("", nested), model(doubling, call(40)):
            self.assertIn("[limit]", self.run_program("inspect", self.write("m.pmml", text), status=1).stderr)


if __name__ == "__main__":
    unittest.main()
