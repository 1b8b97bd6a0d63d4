"""Every command that reads data takes it as people save it. PMMLC names the program."""

import gzip
import json
import re
import unittest

from test_cli import ProgramTest


def model(categories=("Zürich", "Genève"), treatment="returnInvalid", kind="double"):
    """y is 1 + 2 x, plus 10 for the second category; a missing x counts as 0."""
    values = "".join(f"<Value value='{category}'/>" for category in categories)
    return f"""<PMML version='4.4'><Header/><DataDictionary>
      <DataField name='x' optype='continuous' dataType='{kind}'/>
      <DataField name='city' optype='categorical' dataType='string'>{values}</DataField>
      <DataField name='y' optype='continuous' dataType='double'/></DataDictionary>
      <RegressionModel functionName='regression'><MiningSchema><MiningField name='y' usageType='target'/>
        <MiningField name='x' missingValueReplacement='0'/>
        <MiningField name='city' invalidValueTreatment='{treatment}' missingValueReplacement='{categories[0]}'/>
      </MiningSchema><RegressionTable intercept='1'><NumericPredictor name='x' coefficient='2'/>
        <CategoricalPredictor name='city' value='{categories[1]}' coefficient='10'/></RegressionTable>
      </RegressionModel></PMML>"""


HEADER = "x,city,y\n"
ROWS = "0.5,Zürich,2\n1,Genève,13\n2,Zürich,5\n4,Genève,19\n7,Zürich,15\n3,Zürich,7\n"
CLEAN = HEADER + ROWS
SCORES = "y\n2\n13\n5\n19\n15\n7\n"


class DataTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.model = self.write("m.pmml", model())
        self.data, self.out = self.folder / "d.csv", self.folder / "out.pmml"

    def commands(self):
        return {
            "score": ["score", self.model, self.data],
            "train": ["train", "linear", self.data, "--target", "y", "-o", self.out, "--format", "json"],
            "evaluate": ["evaluate", self.model, "--data", self.data, "--stability", self.data, "--format", "json"],
            "convert": ["convert", self.model, "--verify-with", self.data, "-o", self.out],
        }

    def run_command(self, name, data, *args, status=0):
        self.write("d.csv", data)
        return self.run_program(*self.commands()[name], *args, status=status)

    def assert_read_right(self, data, *args):
        self.assertEqual(self.run_command("score", data, *args).stdout, SCORES)
        fitted = json.loads(self.run_command("train", data, *args).stdout)["coefficients"]
        found = {row["term"]: round(row["estimate"], 9) for row in fitted}
        self.assertEqual(found, {"(intercept)": 1, "x": 2, "city=Genève": 10})
        measured = json.loads(self.run_command("evaluate", data, *args).stdout)["models"][0]
        self.assertEqual((measured["rows"], measured["metrics"]["rmse"], measured["metrics"]["psi"]), (6, 0, 0))
        self.run_command("convert", data, *args)
        self.assertIn("<c1>0.5</c1><c2>Zürich</c2><c3>2</c3>", self.out.read_text(encoding="utf-8"))

    def assert_refused(self, data, message, *args, status=1):
        for name in self.commands():
            with self.subTest(name):
                self.assertRegex(self.run_command(name, data, *args, status=status).stderr, message)


class Layouts(DataTest):
    def test_files_as_people_save_them(self):
        variants = {
            "clean": CLEAN,
            "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
            "tabs": CLEAN.replace(",", "\t"),
            "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
            "title": "Rents,,\n,,\n" + CLEAN,
            "blank lines": CLEAN.replace("\n", "\n\n"),
            "blanks": CLEAN.replace(",", " , "),
            "capitals": "x,city,Y\n" + ROWS,
            "gzip": gzip.compress(CLEAN.encode()),
        }
        for name, data in variants.items():
            with self.subTest(name):
                self.assert_read_right(data)

    def test_decimal_commas_need_the_option_unless_there_are_semicolons(self):
        data = CLEAN.replace(",", "\t").replace(".", ",")
        self.assert_refused(data, "d.csv:2: .*--decimal-comma")
        self.assert_read_right(data, "--decimal-comma")

    def test_faults_have_their_line(self):
        self.assert_refused(CLEAN + "1,Zürich\n", "d.csv:8: .*2 cells")
        self.assert_refused(CLEAN + "1,Zürich,3,4\n", "d.csv:8: .*4 cells")
        self.assert_refused(CLEAN + CLEAN, "d.csv:8: .*header is repeated")
        self.assert_refused(CLEAN + "\ufeff" + CLEAN, "d.csv:8: .*header is repeated")
        self.assert_refused("x,city,y,x\n1,Zürich,3,1\n", "d.csv:1: .*two columns named 'x'")

    def test_empty_rows_keep_their_place_in_scores_and_are_counted(self):
        data = HEADER + ",,\n" + ROWS + " , , \n"
        done = self.run_command("score", data)
        self.assertEqual(done.stdout, "y\n1\n" + SCORES[2:] + "1\n")
        self.assertIn("2 of 8 rows hold only delimiters", done.stderr)
        trained = json.loads(self.run_command("train", data).stdout)
        measured = json.loads(self.run_command("evaluate", data).stdout)["models"][0]
        self.assertEqual((trained["statistics"]["training_rows"], measured["rows"]), (6, 6))
        for notes in trained["notes"], measured["notes"]:
            self.assertIn("Rows left out for being empty: 2.", notes)

    def test_a_title_is_skipped_even_if_no_column_is_named(self):
        for data in "Rents,,\n,,\n" + CLEAN, "Rents\n" + CLEAN.replace(",", ";").replace(".", ","):
            words = "train", "kmeans", self.write("d.csv", data), "--clusters", 2, "-o", self.out, "--format", "json"
            columns = json.loads(self.run_program(*words).stdout)["columns"]
            found = {column["name"]: column["type"] for column in columns}
            self.assertEqual(found, {"x": "number", "city": "category", "y": "number"})


class Encodings(DataTest):
    def test_a_named_encoding(self):
        self.assert_read_right(CLEAN.encode("cp1252"), "--encoding", "windows-1252")
        self.assert_read_right(gzip.compress(CLEAN.encode("mac_roman")), "--encoding", "macintosh")
        self.assert_read_right(CLEAN.encode("utf-8-sig"), "--encoding", "utf-8")

    def test_unicode_text_from_excel(self):
        text = "\ufeff" + CLEAN.replace(",", "\t").replace("\n", "\r\n")
        for order in "utf-16-le", "utf-16-be":
            self.assert_read_right(text.encode(order), "--encoding", "UTF-16")

    def test_nothing_is_guessed(self):
        self.assert_refused(CLEAN.encode("cp1252"), "d.csv:2: .*not UTF-8.*--encoding")
        for encoding in "utf-16", "utf-16-le", "utf-16-be":
            self.assert_refused(CLEAN.encode(encoding), "d.csv:1: .*not UTF-8.*--encoding")

    def test_a_wrong_encoding(self):
        self.assert_refused(CLEAN, "'klingon' is not known", "--encoding", "klingon", status=2)
        self.assert_refused(CLEAN, "d.csv:2: .*not ascii", "--encoding", "ascii")
        self.assert_refused(CLEAN.encode("utf-16") + b"1", "d.csv:8: .*not utf-16", "--encoding", "utf-16")

    def test_json_lines(self):
        line = '{"x": 1, "city": "Genève"}\n'
        for encoding in "utf-16", "cp1252":
            words = "score", self.model, self.write("d.jsonl", line.encode(encoding))
            self.assertEqual(self.run_program(*words, "--encoding", encoding).stdout, '{"y":13}\n')
            self.assertRegex(self.run_program(*words, status=1).stderr, "d.jsonl:1: .*--encoding")

    def test_characters_span_reads(self):
        """Rows of an odd length put the end of a read inside a character sooner or later."""
        for encoding, note in ("utf-16", "\U0001f600" * 50), ("shift_jis", "\u65e5" * 101), ("cp1258", "a" * 200):
            data = "x,city,note\n" + f"1,,{note}\n" * 20_000 + f"1,,{note}"
            done = self.run_command("score", data.encode(encoding), "--encoding", encoding, "--keep", "note")
            self.assertTrue(done.stdout == "note,y\n" + f"{note},3\n" * 20_001, encoding)


class Cells(DataTest):
    def assert_scored(self, pmml, rows):
        """The last cell of each row is its right score."""
        self.write("m.pmml", pmml)
        scores = [float(row.rsplit(",", 1)[1]) for row in rows.splitlines()]
        self.assertEqual(list(map(float, self.run_command("score", HEADER + rows).stdout.split()[1:])), scores)
        measured = json.loads(self.run_command("evaluate", HEADER + rows).stdout)["models"][0]
        self.assertEqual((measured["rows"], measured["metrics"]["rmse"]), (len(scores), 0))
        self.run_command("convert", HEADER + rows)

    def test_missing_values(self):
        self.assert_scored(model(("EU", "NA")), "NA,EU,1\nnull,NA,11\nNaN,,1\n\tN/A,EU,1\n1,EU,3\n")

    def test_an_exact_category_comes_first(self):
        self.assert_scored(model(("a", " a")), "0,a,1\n0, a,11\n1,a  ,3\n")
        self.assert_scored(model(("1", "1.0")), "0,1,1\n0,1.0,11\n1,1,3\n")

    def test_true_and_false_in_another_letter_case(self):
        self.assert_scored(model(("false", "true"), "asMissing"), "0,TRUE,11\n0,True,11\n1,FALSE,3\n0,yes,1\n")

    def test_accents_that_are_characters_of_their_own(self):
        joined, apart = "caf\u00e9", "cafe\u0301"
        for known in joined, apart:
            self.assert_scored(model(("a", known), "asMissing"), f"0,{joined},11\n0,{apart},11\n0,cafe,1\n")
        self.assert_scored(model((joined, apart)), f"0,{joined},1\n0,{apart},11\n")

    def assert_stopped(self, pmml, rows, advice):
        self.write("m.pmml", pmml)
        for row in rows:
            for name in "score", "evaluate", "convert":
                self.assertRegex(self.run_command(name, HEADER + row, status=1).stderr, f"d.csv:2: .*{advice}")
            line = self.write("d.jsonl", json.dumps(dict(zip(("x", "city"), row.split(","), strict=False))))
            self.assertRegex(self.run_program("score", self.model, line, status=1).stderr, f"d.jsonl:1: .*{advice}")

    def test_a_number_in_another_style_is_never_scored_as_missing(self):
        pmml = model().replace("name='x' missing", "name='x' invalidValueTreatment='asMissing' missing")
        self.assert_scored(pmml, "unknown,,1\n-,,1\n 1e1,,21\n")
        self.assert_stopped(pmml, ["$5,,1", "-€5,,1", "12%,,1", "1 200,,1", "1\xa0200,,1"], "thousands separators")
        self.assert_stopped(pmml, ["5-,,1", "(5),,1", "+$5,,1", "¥5,,1", "1.234.567,,1"], "thousands separators")
        self.assert_scored(pmml, "1.2.3,,1\n1-5,,1\n")

    def test_a_dressed_number_that_the_model_lists_as_missing(self):
        listed = "dataType='double'><Value value='0%' property='missing'/></DataField>"
        self.assert_scored(model().replace("dataType='double'/>", listed, 1), "0%,,1\n2,,5\n")

    def test_a_float_is_rounded_once(self):
        # Just over halfway from 1 to the next float, but its double is exactly halfway.
        self.assert_scored(model(kind="float"), f"1.00000005960464478,,{3 + 2**-22}\n")

    def test_a_date_in_another_style_is_never_scored_as_missing(self):
        text = model(("2023-11-30", "2024-01-05"), "asMissing")
        text = text.replace("<Value", "<Value value='01/01/1900' property='missing'/><Value", 1)
        for pmml in text, text.replace("dataType='string'", "dataType='date'"):
            self.assert_scored(pmml, "0,2024-01-05,11\n0,2020-02-02,1\n0,never,1\n0,0000-00-00,1\n0,01/01/1900,1\n")
            self.assert_scored(pmml, "0,2023-02-29,1\n0,2024-13-45,1\n")
            self.assert_stopped(pmml, ["0,05/01/2024,11", "0,5 Jan 2024,11", "0,45296,11"], "2024-12-31")

    def test_integers(self):
        self.assert_scored(model(kind="integer"), "1.0,,3\nTRUE,,3\nFalse,,1\n2,,5\n")


class Models(DataTest):
    def test_every_command_takes_a_model_as_people_save_it(self):
        declared = "<?xml version='1.0' encoding='{}'?>" + model()
        prefixed = re.sub("<(/?)", r"<\1p:", model()).replace(" ", " xmlns:p='http://www.dmg.org/PMML-4_4' ", 1)
        for pmml in [
            declared.format("UTF-16").encode("utf-16"),
            declared.format("ISO-8859-1").encode("latin-1"),
            gzip.compress(declared.format("windows-1252").encode("cp1252")),
            prefixed.replace("<p:Header/>", "<!-- & --><p:Header/>").encode("ascii", "xmlcharrefreplace"),
        ]:
            self.write("m.pmml", pmml)
            self.assert_read_right(CLEAN)
            self.assertIn("6 verification rows", self.run_program("validate", self.out).stdout)
            self.assertIn("Zürich, Genève", self.run_program("inspect", self.model).stdout)


if __name__ == "__main__":
    unittest.main()
