"""Text from a model, a data file or a file's name stays text wherever it is written. PMMLC names the program."""

import contextlib
import csv
import io
import json
import os
import pty
import subprocess
import unittest
from html.parser import HTMLParser
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from models import computing
from test_cli import HAS_JIT, PROGRAM, ProgramTest

# XML can hold U+009B, which starts an escape sequence as ESC [ does.
NAME = "</title><script>&\"'*/ ??/\r\x9b2J]]>\\"
FILE_NAME = os.fsdecode(b"\x1b[2J\xff<b>")
CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f]"


def classifier(labels, field="x"):
    """Gives the label whose position is x."""
    name = quoteattr(field)
    values = "".join(f"<Value value={quoteattr(label)}/>" for label in labels)
    nodes = "".join(
        f"<Node score={quoteattr(label)}><SimplePredicate field={name} operator='equal' value='{i}'/></Node>"
        for i, label in enumerate(labels)
    )
    return f"""<PMML version='4.4'><Header/><DataDictionary>
      <DataField name={name} optype='continuous' dataType='double'/>
      <DataField name='y' optype='categorical' dataType='string'>{values}</DataField></DataDictionary>
      <TreeModel functionName='classification'>
        <MiningSchema><MiningField name={name}/><MiningField name='y' usageType='target'/></MiningSchema>
        <Node><True/>{nodes}</Node></TreeModel></PMML>"""


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


class Formulas(ProgramTest):
    def scored(self, pmml, rows, *args):
        done = self.run_program("score", self.write("m.pmml", pmml), self.write("d.csv", as_csv(rows)), *args)
        return list(csv.reader(io.StringIO(done.stdout)))

    def test_class_labels(self):
        plain = ["-1", "+", "<=50K", "-ve", "+1 to 5"]
        formulas = ["=1+1", "@A1", '-HYPERLINK("x")', "+cmd|x!A1"]
        rows = [["x"], *([i] for i in range(9))]
        found = self.scored(classifier(plain + formulas), rows)
        self.assertEqual([label for (label,) in found[1:]], plain + ["'" + label for label in formulas])
        found = self.scored(classifier(plain + formulas), rows, "--raw-text")
        self.assertEqual([label for (label,) in found[1:]], plain + formulas)

    def test_headers_kept_cells_and_results(self):
        pmml = computing({"x": "string"}, {"=out": "<FieldRef field='x'/>"})
        found = self.scored(pmml, [["x", "@k"], ["-A1", "\t=A1"], ["a;=A1", "-1.5"]], "--keep", "@k")
        self.assertEqual(found, [["'@k", "_target", "'=out"], ["'\t=A1", "0", "'-A1"], ["-1.5", "0", "a;'=A1"]])

    def test_the_reason_for_a_refusal(self):
        found = self.scored(classifier(["a"]), [["x"], ["1;=A1"]], "--on-error", "report")
        self.assertIn("'1;'=A1'", found[1][1])


class Names(ProgramTest):
    def setUp(self):
        super().setUp()
        self.model = self.write(FILE_NAME + ".pmml", classifier([NAME, "b"], NAME))
        self.broken = self.write(FILE_NAME + ".bad", "<PMML version='4.4'><Header x='\x9b'/>\x1b[2J</PMML>")
        rows = [[i % 2, [NAME, "b"][(i % 2 == 0) == (i % 7 > 0)], [NAME, "c", "d"][i % 3]] for i in range(90)]
        self.data = self.write(FILE_NAME + ".csv", as_csv([[NAME, "y", "k"], *rows]))
        self.out, self.page = self.folder / "out.pmml", self.folder / "page.html"
        self.train = ["train", "scorecard", self.data, "--target", "y", "-o", self.out, "--report", self.page]
        self.evaluate = ["evaluate", self.model, "--data", self.data, "--report", self.page]

    def test_text_for_people_has_no_control_characters(self):
        for status, words in [
            (0, ["inspect", self.model, "--ir"]),
            (0, ["validate", self.model]),
            (0, ["convert", self.model, "--verify-with", self.write("v.csv", as_csv([[NAME], [0]])), "-o", self.out]),
            (0, self.train),
            (0, self.evaluate),
            (1, ["validate", self.broken]),
            (1, ["inspect", self.broken]),
            (1, ["score", self.model, self.write("bad.csv", as_csv([[NAME], ["\x1b[2J"]]))]),
            (2, ["inspect", self.model, self.broken]),
        ]:
            done = subprocess.run([PROGRAM, *words], capture_output=True, check=False)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertNotRegex((done.stdout + done.stderr).decode(), CONTROLS)

    def test_results_on_a_terminal(self):
        for form in "csv", "jsonl":
            screen, terminal = pty.openpty()
            words = ["score", self.model, self.write("d.csv", as_csv([[NAME], [0]])), "--format", form]
            subprocess.run([PROGRAM, *words], stdout=terminal, check=True)
            os.close(terminal)
            with open(screen, "rb", buffering=0) as reader, contextlib.suppress(OSError):
                shown = b""
                while piece := reader.read(1000):
                    shown += piece
            self.assertIn("\\x9b2J", shown.decode())
            self.assertNotRegex(shown.decode().replace("\r\n", "\n"), CONTROLS)

    def test_json(self):
        def printed(*words, status=0):
            return json.loads(self.run_program(*words, status=status).stdout)

        self.assertEqual(printed("inspect", self.model, "--format", "json")["inputs"][0]["name"], NAME)
        self.assertEqual(printed(*self.train, "--format", "json")["columns"][0]["name"], NAME)
        self.assertIn(NAME, printed(*self.evaluate, "--format", "json")["models"][0]["classes"])
        row = self.write("d.jsonl", json.dumps({NAME: 0}))
        self.assertEqual(printed("score", self.model, row, "--keep", NAME), {NAME: 0, "y": NAME})
        report = printed("validate", self.broken, "--format", "json", status=1)
        self.assertTrue(report["files"][0]["file"].endswith("\x1b[2J\ufffd<b>.bad"))
        result = printed("validate", self.broken, "--format", "sarif", status=1)["runs"][0]["results"][0]
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertTrue(uri.endswith("%1B%5B2J%FF%3Cb%3E.bad"))

    def test_html(self):
        for words in self.train, self.evaluate:
            self.run_program(*words)
            tags, texts, parser = set(), [], HTMLParser()
            parser.handle_starttag, parser.handle_data = lambda tag, _, tags=tags: tags.add(tag), texts.append
            parser.feed(self.page.read_text(encoding="utf-8"))
            self.assertFalse(tags & {"script", "b"})
            self.assertIn("</title><script>&\"'", "".join(texts))

    def test_pmml(self):
        for kind in "scorecard", "logistic", "tree", "naive-bayes", "neural":
            self.run_program("train", kind, *self.train[2:])
            self.assertEqual(ElementTree.parse(self.out).find(".//{*}DataField").get("name"), NAME)
            self.run_program("validate", "--strict", self.out)

    @unittest.skipUnless(HAS_JIT, "built without the JIT")
    def test_c_header(self):
        self.run_program("compile", self.model, "-o", self.folder / "m.o")
        self.assertTrue((self.folder / "m.h").read_text().isascii())
        source = '#include "m.h"\n_Static_assert(M_IN_title_script_2J == 0 && M_OUTPUTS == 1, "");'
        words = ["cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-I", self.folder, "-xc", "-"]
        subprocess.run(words, input=source.encode(), check=True)


if __name__ == "__main__":
    unittest.main()
