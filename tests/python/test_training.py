"""train and evaluate take tables as they take files. tests/train checks the fits themselves."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import pmmlc

# The line through these is y = 2.2 + 0.6 x, and leaves squared errors that sum to 2.4.
LINE = {"x": [1.0, 2.0, 3.0, 4.0, 5.0], "y": [2.0, 4.0, 5.0, 4.0, 5.0]}


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame, pa.table])
def test_a_line(table, tmp_path):
    trained = pmmlc.train("linear", table(LINE), target="y")
    assert [row["estimate"] for row in trained.summary["coefficients"]] == pytest.approx([2.2, 0.6])
    assert pmmlc.loads(trained.pmml).predict({"x": 10.0})["y"] == pytest.approx(8.2)
    trained.save(tmp_path / "line.pmml")
    report = pmmlc.evaluate(tmp_path / "line.pmml", table(LINE))
    assert report.summary["models"][0]["metrics"]["rmse"] == pytest.approx((2.4 / 5) ** 0.5)
    report.save_report(tmp_path / "line.html")
    assert "<svg" in (tmp_path / "line.html").read_text() and "RMSE" in str(report)


def test_a_frame_gives_the_model_that_its_file_does(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "x": np.where(random.random(500) < 0.1, np.nan, random.normal(size=500)),
            "home": pd.Categorical(random.choice(["own", "rent", None], 500)),
            "region": random.integers(1, 4, 500),
            "y": random.integers(0, 2, 500),
        }
    )
    frame.to_csv(tmp_path / "rows.csv", index=False)
    options = {"target": "y", "positive": 0, "categorical": "region", "holdout": 0.2, "interactions": ["x:home"]}
    trained = pmmlc.train("logistic", frame, **options)
    assert trained.pmml == pmmlc.train("logistic", tmp_path / "rows.csv", **options).pmml
    assert [column["type"] for column in trained.summary["columns"]] == ["number"] + ["category"] * 3


def test_a_model_scores_the_table_that_it_was_trained_on():
    """Blanks count in memory, so training must keep them."""
    rows = {"job": [" clerk", " nurse"] * 4, "y": [0.0, 4.0, 2.0, 6.0] * 2}
    assert pmmlc.loads(pmmlc.train("linear", rows, target="y").pmml).predict(rows)["y"] == pytest.approx([1, 5] * 4)


def test_a_stray_blank_does_not_rename_a_class():
    rows = {"x": [0.0, 1.0, 2.0] * 4, "y": ["good", "bad"] * 5 + [" good", "bad"]}
    assert "probability(good)" in pmmlc.loads(pmmlc.train("logistic", rows, target="y").pmml).outputs


def test_evaluate_reads_a_table_as_predict_does(tmp_path):
    rows = {"code": ["007", "008"] * 4, "y": [0.0, 4.0, 2.0, 6.0] * 2}
    pmmlc.train("linear", rows, target="y", categorical="code").save(tmp_path / "m.pmml")
    report = pmmlc.evaluate(tmp_path / "m.pmml", {**rows, "code": np.array([7, 8] * 4)})
    assert report.summary["models"][0]["metrics"]["rmse"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("data", "options", "kind", "message"),
    [
        (LINE, {"depth": 2}, TypeError, "no option 'depth'"),
        (LINE, {"ridge": "high"}, TypeError, "'ridge' can't take"),
        (LINE, {"pdo": 10}, pmmlc.Error, "pdo is for scorecard"),
        ({**LINE, "z": [1]}, {}, ValueError, "differ in length"),
        ({**LINE, "z": np.array([1, np.inf, 1, 2, 3])}, {}, pmmlc.Error, "row 2.*not a finite number"),
    ],
)
def test_faults(data, options, kind, message):
    with pytest.raises(kind, match=message):
        pmmlc.train("linear", data, target="y", **options)
