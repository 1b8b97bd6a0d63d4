"""The functions that read files, and those that write."""

import pickle
import subprocess
import sys

import pytest
from support import CARD, echo

import pmmlc

# y is 1 in Zürich and 3 in Genève, on average.
ROWS = "x\ty\n" + "Zürich\t0,5\nZürich\t1,5\nGenève\t2,5\nGenève\t3,5\n" * 2


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_an_encoding(encoding, tmp_path):
    data, model, options = tmp_path / "d.txt", tmp_path / "m.pmml", {"encoding": encoding, "decimal_comma": True}
    data.write_text(ROWS, encoding=encoding)
    with pytest.raises(pmmlc.Error, match="not UTF-8"):
        pmmlc.train("linear", data, target="y")
    pmmlc.train("linear", data, target="y", **options).save(model)
    assert pmmlc.load(model).predict({"x": "Genève"})["y"] == pytest.approx(3)
    metrics = pmmlc.evaluate(model, data, stability=data, **options).summary["models"][0]["metrics"]
    assert (metrics["rmse"], metrics["psi"]) == pytest.approx((0.5, 0))
    data.write_text("x\nGenève\n", encoding=encoding)
    pmmlc.convert(model, model, verify_with=data, **options)
    assert "<c1>Genève</c1>" in model.read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["UTF-16", "ISO-8859-1", "windows-1252"])
def test_a_model_in_its_declared_encoding(encoding, tmp_path):
    text = f"<?xml version='1.0' encoding='{encoding}'?>" + echo("string", ["Genève"], "é")
    path = tmp_path / "m.pmml"
    path.write_text(text, encoding=encoding)
    loaded = pmmlc.load(path)
    for model in loaded, pmmlc.loads(text), pmmlc.loads(path.read_bytes()), pickle.loads(pickle.dumps(loaded)):
        assert model.predict({"É": "Genève"})["same"] == "Genève"
    assert pmmlc.validate(path.read_bytes())


def test_a_full_disk_leaves_the_old_file(tmp_path):
    script = f"""
import resource, pmmlc
trained = pmmlc.train("linear", {{"x": [1, 2, 4, 8, 9.5], "y": [1, 2, 3, 4, 7]}}, target="y")
resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))
for write in trained.save, trained.save_report, lambda path: pmmlc.convert({str(CARD)!r}, path):
    try:
        write("old")
    except pmmlc.Error as error:
        print(error.code)
"""
    (tmp_path / "old").write_text("old")
    assert subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True) == "io\n" * 3
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old", "old")]


def test_a_traceback_cannot_drive_the_terminal():
    with pytest.raises(pmmlc.RefusedRowError, match=r"\\x1b\[2J") as raised:
        pmmlc.loads(echo("double")).predict({"x": "\x1b[2J"})
    assert raised.value.value == "\x1b[2J"
