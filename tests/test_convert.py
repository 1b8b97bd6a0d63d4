"""pmmlc convert, on small files of our own. tests/interop checks it against the libraries themselves."""

import gzip
import json
import struct
import unittest

from test_cli import CARD, HEADER, ROWS, SCORES, ProgramTest

ODD = """<?xml version="1.0" encoding="UTF-8"?>
<!-- before --><?style x?>
<p:PMML xmlns:p='http://www.dmg.org/PMML-4_3' xmlns:v="urn:v" version='4.3' v:note="a&#10;b">
 <p:Header><p:Extension><v:any function="x-sin">&#13;<![CDATA[<&]]></v:any></p:Extension></p:Header>
 <p:DataDictionary><p:DataField name="x" optype="continuous" dataType="double"/></p:DataDictionary>
 <p:RegressionModel functionName="regression" isScorable="true">
  <p:MiningSchema><p:MiningField name="x" invalidValueTreatment="asIs" x-invalidValueReplacement="7"/></p:MiningSchema>
  <p:LocalTransformations><p:DerivedField name="m" optype="continuous" dataType="double">
   <p:Apply function="x-modulo"><p:FieldRef field="x"/><p:Constant>4</p:Constant></p:Apply>
  </p:DerivedField></p:LocalTransformations>
  <p:RegressionTable intercept="1.50"><p:NumericPredictor name="m" coefficient="1e1"/></p:RegressionTable>
  <p:Extension name="last >"/><!-- </p:RegressionModel> -->
 </p:RegressionModel>
</p:PMML>
"""

# x < 0.5 gives 1 + 2 and anything else 1 + 4, as does a missing x.
XGBOOST = {
    "learner": {
        "attributes": {},
        "feature_names": ["x"],
        "learner_model_param": {"base_score": "1E0", "num_class": "0", "num_feature": "1"},
        "objective": {"name": "reg:squarederror"},
        "gradient_booster": {
            "name": "gbtree",
            "model": {
                "tree_info": [0],
                "trees": [
                    {
                        "left_children": [1, -1, -1],
                        "right_children": [2, -1, -1],
                        "split_indices": [0, 0, 0],
                        "split_conditions": [0.5, 2.0, 4.0],
                        "default_left": [0, 0, 0],
                        "tree_param": {},
                    }
                ],
            },
        },
    }
}

# The same model.
LIGHTGBM = """tree
num_tree_per_iteration=1
objective=regression
feature_names=x
feature_infos=[0:1]

Tree=0
num_leaves=2
num_cat=0
split_feature=0
threshold=0.49
decision_type=8
left_child=-1
right_child=-2
leaf_value=3 5

end of trees
"""


def ubjson(value):
    def text(string):
        return b"L" + struct.pack(">q", len(string)) + string.encode()

    if isinstance(value, dict):
        return b"{" + b"".join(text(key) + ubjson(item) for key, item in value.items()) + b"}"
    if isinstance(value, list):
        return b"[#U" + bytes([len(value)]) + b"".join(map(ubjson, value))
    if isinstance(value, str):
        return b"S" + text(value)
    return b"d" + struct.pack(">f", value) if isinstance(value, float) else b"l" + struct.pack(">i", value)


class ConvertTest(ProgramTest):
    def convert(self, content, *args, status=0):
        self.out = self.folder / "out.pmml"
        return self.run_program("convert", self.write("in", content), "-o", self.out, *args, status=status).stderr

    def scores(self, data):
        return self.run_program("score", self.out, input=data).stdout.split()[1:]


class Documents(ConvertTest):
    def test_nothing_is_lost(self):
        self.convert(ODD)
        self.assertEqual(self.out.read_text(), ODD)
        self.convert(ODD.replace("UTF-8", "UTF-16").encode("utf-16"))
        self.assertEqual(self.out.read_text(), ODD)

    def test_gzip_is_the_same_each_time(self):
        for name in "a.gz", "b.gz":
            self.run_program("convert", CARD, "-o", self.folder / name)
        self.assertEqual(gzip.decompress((self.folder / "a.gz").read_bytes()), CARD.read_bytes())
        self.assertEqual((self.folder / "a.gz").read_bytes(), (self.folder / "b.gz").read_bytes())

    def test_vendor_spellings_become_standard_and_back(self):
        self.convert(ODD, "--pmml-version", "4.4")
        newer = self.out.read_text()
        for part in 'function="modulo"', '"asValue" invalidValueReplacement="7"', "PMML-4_4", 'function="x-sin"':
            self.assertIn(part, newer)
        self.assertEqual(self.scores("x\n5\nbad\n"), ["11.5", "31.5"])
        self.convert(newer, "--pmml-version", "4.3")
        self.assertEqual(self.out.read_text().replace("'", '"'), ODD.replace("'", '"'))

    def test_each_feature_that_a_version_lacks_is_located(self):
        self.write("out.pmml", "old")
        said = self.convert(CARD.read_text(), "--pmml-version", "4.2", status=3)
        self.assertIn("in:28:7: error: PMML 4.2 can't express the attribute isFinalResult of OutputField", said)
        newer = ODD.replace("x-modulo", "concat").replace("<p:Constant>", '<p:Constant missing="true">')
        said = self.convert(newer, "--pmml-version", "4.1", status=3)
        self.assertRegex(said, r'(?s)in:9:4: .*function="concat".*in:9:54: .*missing of Constant')
        self.assertEqual(self.out.read_text(), "old")


class Verification(ConvertTest):
    def test_rows_go_before_the_last_extension(self):
        said = self.convert(ODD, "--verify-with", self.write("d.csv", "x\n5\n"))
        self.assertIn("The results for _target are pmmlc's own.", said)
        self.assertRegex(
            self.out.read_text(), r"(?s)</p:RegressionTable>\n<p:ModelVerification.*<c1>5</c1><c2>11.5</c2>.*last >"
        )
        self.assertIn("in place of", self.convert(self.out.read_text(), "--verify-with", self.write("d.csv", "x\n6\n")))
        self.assertEqual(self.out.read_text().count("<p:row>"), 1)

    def test_a_sequence_runs_on_past_the_first_megabyte(self):
        lagged = ODD.replace('<p:FieldRef field="x"/>', '<p:Lag field="x"/>')
        rows = "x,note\n" + f"5,{'n' * 400_000}\n" * 6
        self.convert(lagged, "--verify-with", self.write("d.csv", rows))
        self.assertEqual(self.out.read_text().count("<c2>11.5</c2>"), 5)

    def test_lists_are_refused(self):
        summed = ODD.replace('<p:FieldRef field="x"/>', '<p:Aggregate field="x" function="sum"/>')
        said = self.convert(summed, "--verify-with", self.write("d.csv", "x\n5\n"), status=3)
        self.assertIn("a model that reads lists", said)

    def test_the_model_still_scores(self):
        self.convert(CARD.read_text(), "--verify-with", self.write("d.csv", HEADER + ROWS))
        self.assertEqual(self.score(HEADER + ROWS, model=self.out).stdout, SCORES)

    def test_an_import_says_whose_results_they_are(self):
        self.assertIn(
            "do not show that the PMML scores as the library",
            self.convert(LIGHTGBM, "--verify-with", self.write("d.csv", "x\n0\n")),
        )
        said = self.convert(LIGHTGBM, "--verify-with", self.write("d.csv", "x,y\n0,3\n1,5\n"))
        self.assertIn("values of y were checked", said)
        self.assertNotIn("pmmlc's own", said)

    def test_a_prediction_that_differs_stops_it(self):
        said = self.convert(LIGHTGBM, "--verify-with", self.write("d.csv", "x,y\n0,3\n1,5.001\n"), status=1)
        self.assertIn("d.csv:3: error: row 2: the data has '5.001' for 'y', but the model gives '5'", said)
        self.assertFalse(self.out.exists())


class Boosters(ConvertTest):
    def test_each_format_as_people_save_it(self):
        text = json.dumps(XGBOOST, indent=1)
        for model in (
            text,
            "\ufeff" + text,
            gzip.compress(text.encode()),
            ubjson(XGBOOST),
            LIGHTGBM,
            LIGHTGBM.replace("\n", "\r\n"),
        ):
            self.convert(model)
            self.assertEqual(self.scores("x\n0\n0.5\nNaN\n"), ["3", "5", "5"])

    def test_category_names_that_may_be_another_columns(self):
        model = LIGHTGBM.replace("names=x", "names=x c").replace("[0:1]", "[0:1] -1:0:CODE")
        model += 'pandas_categorical:[["a", "b"]]\n'
        self.assertIn("'c' has the code 2", self.convert(model.replace("CODE", "2"), status=3))
        self.assertIn("If it was 'x'", self.convert(model.replace("CODE", "1")))

    def test_labels(self):
        model = LIGHTGBM.replace("=regression", "=binary sigmoid:1")
        self.assertIn("has 2 classes, but 3", self.convert(model, "--labels", "a,b,c", status=2))
        self.convert(model, "--labels", "no,yes")
        self.assertTrue(self.scores("x\n0\n")[0].startswith("yes"))

    def test_what_is_not_known_is_refused_by_name(self):
        self.assertIn("'reg:new'", self.convert(json.dumps(XGBOOST).replace("reg:squarederror", "reg:new"), status=3))
        self.assertIn("'other'", self.convert(LIGHTGBM.replace("=regression", "=other"), status=3))
        self.assertIn("save_model", self.convert(b"\x80\x04pickle", status=3))

    def test_damage_is_an_error(self):
        for whole in json.dumps(XGBOOST).encode(), ubjson(XGBOOST), LIGHTGBM.encode():
            for length in range(5, len(whole) - 2, 23):
                self.assertIn("error: this is not a model", self.convert(whole[:length], status=1))
        self.assertIn("NaN", self.convert(json.dumps(XGBOOST).replace("2.0", "null"), status=1))
        self.assertIn("in:11: error", self.convert(LIGHTGBM.replace("0.49", "0,49"), status=1))
        self.assertIn("out of range", self.convert(json.dumps(XGBOOST).replace("[2, -1", "[9, -1"), status=1))
        self.assertIn("do not form a tree", self.convert(json.dumps(XGBOOST).replace("[2, -1", "[0, -1"), status=1))

    def test_the_library_s_file_is_not_replaced(self):
        self.run_program("convert", self.write("m.txt", LIGHTGBM), "-o", self.folder / "m.txt", status=2)
        self.assertEqual((self.folder / "m.txt").read_text(), LIGHTGBM)


if __name__ == "__main__":
    unittest.main()
