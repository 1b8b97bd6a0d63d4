"""The pmmlc program as people use it. PMMLC names the program."""

import csv
import gzip
import io
import json
import math
import os
import pty
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from models import LAST, RULES, TREND, computing

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("PMMLC", str(ROOT / "build/pmmlc"))
HAS_JIT = "jit" in os.environ.get("PMMLC_ENGINES", "jit")
CARD = ROOT / "examples/credit_scorecard.pmml"
FOREST = ROOT / "examples/claim_forest.pmml"

HEADER = "id,age,income,debt,housing,late_payments\n"
ROWS = "a,52,84000.5,9000,own,0\nb,23,31000,16000,rent,1\nc,41,,4000,,3\n"
# Added up by hand from the scorecard's points.
SCORES = """id,score,decision,reason_1,reason_2
a,720,accept,,
b,535,refer,high debt,short history
c,535,refer,late payments,income unknown
"""


def document(fields, model):
    dictionary = "".join(f'<DataField name="{name}" optype="continuous" dataType="double"/>' for name in fields)
    schema = "<MiningSchema>" + "".join(f'<MiningField name="{name}"/>' for name in fields) + "</MiningSchema>"
    body = model.replace("SCHEMA", schema)
    return f'<PMML version="4.4"><Header/><DataDictionary>{dictionary}</DataDictionary>{body}</PMML>'


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run_program(self, *args, status=0, **options):
        options.setdefault("input", "")
        done = subprocess.run(
            [PROGRAM, *map(str, args)], capture_output=True, encoding="utf-8", timeout=60, check=False, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def score(self, data, *args, model=CARD, status=0):
        return self.run_program("score", model, self.write("data.csv", data), "--keep", "id", *args, status=status)


class Data(ProgramTest):
    def test_standard_input(self):
        self.assertEqual(self.run_program("score", CARD, "--keep", "id", input=HEADER + ROWS).stdout, SCORES)

    def test_example_forest(self):
        rows = csv.DictReader(io.StringIO(self.run_program("score", FOREST, ROOT / "examples/policies.csv").stdout))
        log_odds = [-1.5 + 1 + 0.5 + 0.375, -1.5 - 0.25 - 0.375 - 0.5, -1.5 + 0.25 + 0.125, -1.5 - 0.25 - 0.375]
        for row, wanted in zip(rows, log_odds, strict=True):
            self.assertAlmostEqual(float(row["p_claim"]), 1 / (1 + math.exp(-wanted)), places=15)

    def test_files_as_people_save_them(self):
        clean = HEADER + ROWS
        variants = {
            "byte-order mark": "\ufeff" + clean,
            "CRLF": clean.replace("\n", "\r\n"),
            "CR": clean.replace("\n", "\r"),
            "no last line break": clean.rstrip(),
            "blank lines": "\n" + clean.replace("\n", "\n\n"),
            "tabs": clean.replace(",", "\t"),
            "semicolons": clean.replace(",", ";"),
            "decimal commas": clean.replace(",", ";").replace(".", ","),
            "title": "Applicants, March\n\n" + clean,
            "capitals": HEADER.upper() + ROWS,
            "blanks": clean.replace(",", ", "),
            "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in clean.splitlines()),
            "NA": clean.replace("41,,", "41,NA,"),
            "whole reals": clean.replace("52", "52.0"),
            "gzip": gzip.compress(clean.encode()),
        }
        for name, data in variants.items():
            with self.subTest(name):
                self.assertEqual(self.score(data).stdout, SCORES)

    def test_faults_are_located(self):
        misspelt = HEADER.replace("debt", "debts")
        faults = {
            ":1: error: there is no column 'debt', which the model needs; the nearest header is 'debts'": misspelt,
            ":1: error: the header has two columns named 'age'": "age," + HEADER,
            ":1: error: there is no header row": "",
            ":5: error: the row has 2 cells, but the header has 6": HEADER + ROWS + "d,1\n",
            ":5: error: a quoted cell is never closed": HEADER + ROWS + '"d,1\n',
            ":2: error: the text is not UTF-8": (HEADER + "\xe9" + ROWS).encode("latin-1"),
            ":1: error: the text is not UTF-8": (HEADER + ROWS).encode("utf-16"),
            ":2: error: field 'income': '84,000' has a comma; pass --decimal-comma": HEADER
            + ROWS.replace("84000.5", '"84,000"'),
            ":7: error: row 5: field 'housing': 'boat' is not one of": HEADER
            + ROWS
            + '"d\n",30,1,1,own,0\ne,30,1,1,boat,0\n',
            ": error: can't read the data: its gzip data is damaged": gzip.compress((HEADER + ROWS).encode())[:-12],
        }
        for message, data in faults.items():
            with self.subTest(message):
                self.assertIn("data.csv" + message, self.score(data, status=1).stderr)

    def test_decimal_comma_option(self):
        self.assertEqual(self.score(HEADER + ROWS.replace("84000.5", '"84000,5"'), "--decimal-comma").stdout, SCORES)

    def test_report_goes_on_and_counts(self):
        done = self.score(HEADER + "x,12,1,1,own,0\n" + ROWS, "--on-error", "report")
        self.assertEqual(
            done.stdout.splitlines()[1:3], ["x,,,,,field 'age': '12' is outside the valid range", "a,720,accept,,,"]
        )
        self.assertIn("1 of 4 rows were refused", done.stderr)

    def test_kept_text_is_not_a_formula(self):
        data = HEADER + "=1+1,52,84000,9000,own,0\n"
        self.assertIn("\n'=1+1,720", self.score(data).stdout)
        self.assertIn("\n=1+1,720", self.score(data, "--raw-text").stdout)

    def test_pieces_come_out_in_order(self):
        count = 150_000
        rows = "".join(f'"{i}\n,",{23 if i % 3 else 52},84000,9000,own,0\r\n' for i in range(count))
        wanted = "".join(f'"{i}\n,",{"675,accept,short history," if i % 3 else "720,accept,,"}\n' for i in range(count))
        self.assertTrue(self.score(HEADER + rows, "--threads", "4").stdout.split("\n", 1)[1] == wanted)
        done = self.score(HEADER + rows + "z,5,1,1,own,0\n" + rows, "--threads", "4", status=1)
        self.assertIn(f":{2 * count + 2}: error: row {count + 1}: field 'age'", done.stderr)

    def test_small_pieces_for_wide_results(self):
        outputs = "".join(f'<OutputField name="o{i}"/>' for i in range(2000))
        table = '<RegressionTable><NumericPredictor name="x" coefficient="1"/></RegressionTable>'
        model = f'<RegressionModel functionName="regression">SCHEMA<Output>{outputs}</Output>{table}</RegressionModel>'
        done = self.run_program("score", self.write("m.pmml", document(["x"], model)), input="x\n" + "1\n\n2\n" * 200)
        self.assertEqual([line[:2] for line in done.stdout.splitlines()[1:]], ["1,", ",,", "2,"] * 200)

    def test_memory_does_not_grow_with_the_input(self):
        command = [PROGRAM, "score", CARD, "-o", os.devnull, "--threads", "2"]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            peaks = []
            process.stdin.write(HEADER.encode())
            for megabytes in 10, 100:
                for _ in range(megabytes):
                    process.stdin.write(ROWS.encode() * 16_000)
                peaks.append(int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]))
        self.assertEqual(process.returncode, 0)
        self.assertLess(peaks[1] - peaks[0], 25_000, "kilobytes")


class Output(ProgramTest):
    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_replaces_a_file_through_a_link_and_keeps_its_mode(self):
        target = self.write("out.csv", "old")
        target.chmod(0o600)
        (self.folder / "link").symlink_to("out.csv")
        self.score(HEADER + ROWS, "-o", self.folder / "link")
        self.assertEqual((target.read_text(), target.stat().st_mode & 0o777), (SCORES, 0o600))

    def test_a_failure_leaves_the_old_file(self):
        target = self.write("out.csv", "old")
        self.score(HEADER + ROWS + "x,12,1,1,own,0\n", "-o", target, status=1)
        self.assertEqual((target.read_text(), self.names()), ("old", ["data.csv", "out.csv"]))

    def test_the_input_is_not_replaced(self):
        self.score(HEADER + ROWS, "-o", self.folder / "data.csv", status=2)
        self.assertEqual((self.folder / "data.csv").read_text(), HEADER + ROWS)

    def test_progress_shows_only_on_a_terminal(self):
        self.assertEqual(self.score(HEADER + ROWS).stderr, "")
        screen, terminal = pty.openpty()
        subprocess.run(
            [PROGRAM, "score", CARD, self.folder / "data.csv", "-o", os.devnull], stderr=terminal, check=True
        )
        os.close(terminal)
        self.assertRegex(os.read(screen, 1000).decode(), r"\[#+\] 100%  3 rows")
        os.close(screen)


class Models(ProgramTest):
    def test_models_as_people_save_them(self):
        clean = CARD.read_text().replace("high debt", "d\xe9tte \u20ac")
        variants = {
            "gzip": gzip.compress(clean.encode()),
            "byte-order mark": "\ufeff" + clean,
            "UTF-16": clean.replace("UTF-8", "UTF-16").encode("utf-16"),
            "windows-1252": clean.replace("UTF-8", "windows-1252").encode("cp1252"),
            "references": clean.encode("ascii", "xmlcharrefreplace"),
            "prefix": clean.replace("<", "<p:")
            .replace("<p:/", "</p:")
            .replace("<p:?", "<?")
            .replace("xmlns", "xmlns:p"),
            "CDATA and comments": clean.replace("own mortgage", "<![CDATA[o]]><!-- R&D -->wn mortgage"),
        }
        for name, model in variants.items():
            with self.subTest(name):
                scores = self.score(HEADER + ROWS, model=self.write("m.pmml", model)).stdout
                self.assertEqual(scores, SCORES.replace("high debt", "d\xe9tte \u20ac"))

    def test_malformed_xml_is_not_misread(self):
        clean = CARD.read_text()
        faults = {
            "is given twice": clean.replace('initialScore="450"', 'initialScore="450" initialScore="1"'),
            "'&' must start a character reference": clean.replace("high debt", "&debt;"),
            "outside the root element": clean + "<PMML/>",
            "DOCTYPE": clean.replace("<PMML", '<!DOCTYPE PMML [<!ENTITY a "b">]><PMML'),
            "not valid utf-8": clean.replace("high debt", "d\xe9tte").encode("latin-1"),
            "ends before its elements are closed": clean[: len(clean) // 2],
            "no root element": HEADER,
        }
        for message, model in faults.items():
            with self.subTest(message):
                self.assertRegex(
                    self.run_program("inspect", self.write("m.pmml", model), status=1).stderr, rf"m.pmml:\d+.*{message}"
                )


class Inspect(ProgramTest):
    def test_text(self):
        text = self.run_program("inspect", FOREST, "--ir", "--engine", "interpreter").stdout
        for part in (
            "3 x TreeModel",
            "region      string    city, suburb, country",
            "interpreter",
            "forest-sweep: 3 trees",
            "= Exp",
        ):
            self.assertIn(part, text)

    def test_json_has_the_keys_of_its_schema(self):
        report = json.loads(self.run_program("inspect", FOREST, "--format", "json").stdout)
        schema = json.loads((ROOT / "schemas/inspect.schema.json").read_text())
        self.assertEqual(list(report), schema["required"])
        for key, definition in ("inputs", "field"), ("structure", "part"), ("kernels", "kernel"):
            self.assertEqual(list(report[key][0]), schema["$defs"][definition]["required"])
        self.assertEqual([field["name"] for field in report["outputs"]], ["claim", "p_claim"])

    @unittest.skipUnless(HAS_JIT, "built without the JIT")
    def test_the_jit_compiles_the_arithmetic(self):
        text = self.run_program("inspect", CARD, "--llvm").stdout
        for pattern in r"define void @score_batch", r"define void @score_row", r"fdiv <\d+ x double>", r"fdiv double":
            self.assertRegex(text, pattern)

    def test_without_the_module_only_a_request_for_the_jit_fails(self):
        environment = {**os.environ, "PMMLC_JIT_MODULE": str(self.folder / "absent.so")}
        self.assertIn("interpreter", self.run_program("inspect", CARD, env=environment).stdout)
        self.assertIn(
            "JIT is not available",
            self.run_program("inspect", CARD, "--engine", "jit", env=environment, status=2).stderr,
        )

    def test_wrong_usage(self):
        for args in [], ["score"], ["score", CARD, "--engine", "fast"], ["score", CARD, "--threads", "0"]:
            self.assertNotEqual(self.run_program(*args, status=2).stderr, "")


class RowsThatBelongTogether(ProgramTest):
    def scored(self, pmml, data, *args, status=0):
        return self.run_program("score", self.write("m.pmml", pmml), self.write("data.csv", data), *args, status=status)

    def in_every_way(self, pmml, data, *args):
        for threads, engine in ((1, "interpreter"), (4, "jit" if HAS_JIT else "interpreter")):
            done = self.scored(pmml, data, *args, "--threads", threads, "--engine", engine)
            yield list(csv.DictReader(io.StringIO(done.stdout)))

    def test_a_file_is_one_sequence(self):
        lag = "<Lag field='x' n='2'><BlockIndicator field='g'/></Lag>"
        count = 300_000
        data = "x,g\n" + "".join(f"{row},{row % 7}\n" for row in range(count))
        for rows in self.in_every_way(computing({"x": "integer", "g": "string"}, {"y": lag}), data):
            self.assertTrue([row["y"] for row in rows] == [""] * 14 + [str(row) for row in range(count - 14)])

    def test_groups_span_pieces(self):
        draw = random.Random(1)
        sizes = [draw.randint(1, 9) for _ in range(30_000)] + [400_000, 1, 2]
        data = "g,x,k\n" + "".join(f"{g % 5},{x},{g}\n" for g, size in enumerate(sizes) for x in range(size))
        outputs = {
            "y": "<Aggregate field='x' function='sum'/>",
            "own": "<FieldRef field='k'/>",
            "last": "<Lag field='k'/>",
        }
        expected = [(str(g % 5), n * (n - 1) // 2, g, str(g - 1) if g else "") for g, n in enumerate(sizes)]
        model = computing({"x": "integer", "k": "integer"}, outputs)
        for rows in self.in_every_way(model, data, "--group-by", "g", "--keep", "g"):
            self.assertTrue([(row["g"], int(row["y"]), int(row["own"]), row["last"]) for row in rows] == expected)

    def test_faults_in_groups_are_located(self):
        model = computing({"x": "double", "k": "double"}, {"y": "<Aggregate field='x' function='sum'/>"})
        for rows, message in {
            "b,1,5\nb,2,6\n": "data.csv:5: error: field 'k' is '6', but '5' on line 4",
            "b,1,5\n,2,5\n": "data.csv:5: error: the row has no value for 'g'",
            "b,1,5\nb,?,5\n": "data.csv:4: error: group 2: field 'x': '1,?' has an item that is not a valid double",
        }.items():
            done = self.scored(model, "g,x,k\na,1,1\na,2,1.0\n" + rows, "--group-by", "g", status=1)
            self.assertIn(message, done.stderr)
            self.assertEqual(done.stdout, "_target,y\n0,3\n")

    def test_items_are_not_scored_one_by_one(self):
        data = "basket,item\n1,bread\n"
        self.assertRegex(self.scored(RULES, data, status=1).stderr, "data.csv:2: .*--group-by")
        self.assertIn("'bag', which --group-by names", self.scored(RULES, data, "--group-by", "bag", status=1).stderr)
        self.scored(LAST, "x\n1\n", "--group-by", "x", status=2)

    def test_a_horizon(self):
        done = self.run_program("score", self.write("m.pmml", TREND), "--horizon", 3, input="never read")
        self.assertEqual(done.stdout, "horizon,y\n1,12\n2,14\n3,16\n")
        done = self.run_program("score", self.folder / "m.pmml", "--horizon", 10_000, "--format", "jsonl")
        self.assertTrue(done.stdout.endswith('{"horizon":10000,"y":20010}\n'))
        months = "month\nMay\nJune\nJuly\n"
        done = self.scored(TREND, months, "--horizon", 2, "--keep", "month")
        self.assertEqual(done.stdout, "horizon,month,y\n1,May,12\n2,June,14\n")
        done = self.run_program("score", self.folder / "m.pmml", "-", "--horizon", 1, "--keep", "month", input=months)
        self.assertEqual(done.stdout, "horizon,month,y\n1,May,12\n")
        self.assertIn("but there are 3", self.scored(TREND, months, "--horizon", 4, status=1).stderr)
        self.assertIn("without --horizon", self.scored(TREND, months, status=1).stderr)
        self.scored(LAST, "x\n1\n", "--horizon", 1, status=2)


if __name__ == "__main__":
    unittest.main()
