"""Every case gives the same bits through Python, the C API and a compiled model as through the command line."""

import csv
import datetime
import io
import itertools
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from c_api import REFUSED, CModel, Failure
from run_cases import files_of, read_sections
from support import ENGINES, PROGRAM, ROOT, run

import pmmlc

SHARED = Path(os.environ.get("PMMLC_SHARED", ROOT.parent / "shared"))
CORPUS = [path.parent for path in sorted(SHARED.glob("*/*/case.json"))]
# These reach the kernels that the corpus does not. The one left out is about CSV alone.
CASES = [
    path
    for path in sorted(ROOT.glob("tests/cases/**/*.case"))
    if not {"run", "status"} & read_sections(path).keys() and path.stem != "spellings-of-missing"
]
PARSERS = {
    "double": float,
    "float": lambda text: float(np.float32(text)),
    "integer": int,
    "boolean": lambda text: text == "true",
    "string": str,
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "dateTime": datetime.datetime.fromisoformat,
}


def read_table(text):
    header, *rows = csv.reader(io.StringIO(text))
    return {name: [(row or [""])[index] for row in rows] for index, name in enumerate(header)}


def spelled(columns, fields, nan_is_missing):
    """Every bit of each value. CSV can't tell empty text from missing, nor NumPy a NaN."""

    def spell(value, kind):
        if isinstance(value, str) and value:
            value = PARSERS[kind](value)
        if value is None or value is pd.NA or value is pd.NaT or value == "" or (nan_is_missing and value != value):
            return None
        return float(value).hex() if kind in ("double", "float") else str(value)

    kinds = {field.name: field.type for field in fields} | {"_error": "string"}
    assert list(columns) == list(kinds)
    return {name: [spell(value, kinds[name]) for value in values] for name, values in columns.items()}


def by_column(rows):
    return {name: [row[name] for row in rows] for name in rows[0]}


def c_rows(model, rows):
    def score(row):
        try:
            return model.score_row([row.get(field.name.decode()) for field in model.inputs]) | {"_error": None}
        except Failure as failure:
            assert failure.args[0] == REFUSED
            return dict.fromkeys(field.name.decode() for field in model.outputs) | {"_error": failure.args[1]}

    return by_column([score(row) for row in rows])


def gathered(texts, lists, keys):
    """A row for each run of equal keys."""
    runs = [list(rows) for _, rows in itertools.groupby(range(len(keys)), keys.__getitem__)]
    return {
        name: [[values[row] for row in rows] if name in lists else values[rows[0]] for rows in runs]
        for name, values in texts.items()
    }


def compare(path, data, folder, group_by=None):
    model = pmmlc.load(path, all_outputs=True)
    texts = read_table(data.read_text(encoding="utf-8"))
    lists = {field for field in model.inputs if field.role == "list"}
    # What only the CSV reader does: spellings of missing, and blanks round a category.
    for field in model.inputs:
        if field in texts:
            blanks = {""} | ({"na", "n/a", "nan", "null"} if field.type != "string" else set())
            texts[field] = [
                None if text.strip().lower() in blanks and not field.categories else text for text in texts[field]
            ]
    if group_by:
        texts = gathered(texts, lists, texts[group_by])
    else:
        texts |= {
            name: [json.loads(text or "[]", parse_float=str, parse_int=str) for text in texts[name]] for name in lists
        }
    texts = {name: values for name, values in texts.items() if name in model.inputs or not texts.keys() & model.inputs}
    grouping = ["--group-by", group_by] if group_by else []
    done = run(PROGRAM, "score", path, data, "--all-outputs", "--on-error", "report", "--raw-text", *grouping)
    expected = read_table(done.stdout)

    types = {name: pa.list_(pa.string()) if name in lists else pa.string() for name in texts}
    batch = pa.record_batch({name: pa.array(values, types[name]) for name, values in texts.items()})
    rows = batch.to_pylist()
    results = {
        "dicts": by_column(model.predict(rows, "report")),
        "Arrow": model.predict(batch, "report").to_pydict(),
        "Polars": model.predict(pl.DataFrame(batch), "report").to_dict(as_series=False),
        "pandas": model.predict(batch.to_pandas(), "report").to_dict("list"),
        "NumPy": model.predict({name: np.fromiter(values, object) for name, values in texts.items()}, "report"),
    }
    if not model.inputs:
        del results["NumPy"]  # With no column to count the rows, a dict is one row.
    libraries = {"C": CModel(PROGRAM.with_name("libpmmlc.so"), "load", bytes(path), 4, 0)}
    if "jit" in ENGINES:
        run(PROGRAM, "compile", path, "-o", folder / "model.so", "--all-outputs")
        libraries["compiled"] = CModel(folder / "model.so", "open", 0, prefix="model")
    for name, library in libraries.items():
        results[f"{name} rows"] = c_rows(library, rows)
        results[f"{name} batch"] = library.score_arrow(batch, report=True).to_pydict()
    for name, columns in results.items():
        lossy = name in ("pandas", "NumPy")
        assert spelled(columns, model.outputs, lossy) == spelled(expected, model.outputs, lossy), name


@pytest.mark.skipif(not CORPUS, reason="there is no corpus")
@pytest.mark.parametrize("case", CORPUS, ids=lambda path: path.name)
def test_corpus(case, tmp_path):
    group_by = json.loads((case / "case.json").read_text(encoding="utf-8")).get("group_by")
    compare(next(case.glob("model.pmml*")), case / "input.csv", tmp_path, group_by)


@pytest.mark.parametrize("case", CASES, ids=lambda path: path.stem)
def test_own_cases(case, tmp_path):
    for name, text in files_of(read_sections(case)).items():
        (tmp_path / name).write_text(text, "utf-8")
    compare(tmp_path / "model.pmml", tmp_path / "input.csv", tmp_path)
