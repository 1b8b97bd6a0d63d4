"""Files as people save them, data that no model can be right for, and what leaves in the PMML."""

import re

import numpy as np
import pandas as pd
import pytest
from samples import amounts, loans

BASE = loans(500)


@pytest.mark.parametrize(
    "save",
    [
        lambda frame: frame.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n"),
        lambda frame: "\ufeffLoans\n\n" + frame.to_csv(index=False, sep="\t") + "\t\t\t\t\n",
        lambda frame: frame.astype({"income": object}).fillna({"income": "NA"}).to_csv(index=False, quoting=1),
        lambda frame: frame.assign(home=" " + frame.home + " ").to_csv(),
    ],
)
def test_other_spellings_give_the_same_model(pmmlc, save):
    pmmlc.train("logistic", BASE)
    (pmmlc.folder / "other.csv").write_bytes(save(BASE).encode())
    pmmlc.run("train", "logistic", "other.csv", "--target", "y", "-o", "other.pmml")
    assert (pmmlc.folder / "other.pmml").read_bytes() == pmmlc.model.read_bytes()


def with_cell(frame, column, row, value):
    return frame.assign(**{column: frame[column].astype(object).mask(frame.index == row, value)})


@pytest.mark.parametrize(
    ("kind", "frame", "options", "message"),
    [
        ("logistic", BASE.assign(leak=BASE.y + BASE.noise / 100), [], "perfect separation.*'leak'"),
        ("logistic", BASE.assign(y=(BASE.age + 9 * BASE.noise > 50) * 1), [], "perfect separation.*'age'"),
        ("logistic", BASE.assign(y=BASE.y * BASE.home.ne("rent")), [], "perfect separation.*'home=rent'"),
        ("glm", BASE.assign(y=BASE.y * BASE.home.ne("rent")), ["--family", "poisson"], "separation.*'home=rent'"),
        ("glm", BASE.assign(leak=BASE.y), ["--family", "binomial", "--link", "probit"], "separation.*'leak'"),
        ("scorecard", BASE.assign(leak=BASE.y), [], "perfect separation.*'leak'"),
        ("logistic", BASE, ["--max-iterations", 1], "did not converge"),
        ("logistic", BASE.assign(y="good"), [], "single class, 'good'"),
        ("linear", BASE.assign(y=3), [], "'y' is constant"),
        ("linear", BASE.head(3), [], "too few rows"),
        ("linear", pd.DataFrame(np.eye(6)).assign(y=range(6)), [], "6 rows are too few for 7 coefficients"),
        ("scorecard", BASE.head(20), [], "too few rows for a scorecard"),
        ("linear", BASE[["y"]].assign(x=1), [], "no column to learn from.*'x' is left out"),
        ("linear", BASE.drop(columns="y"), [], "no column 'y'"),
        ("linear", BASE.assign(y=BASE.home), [], "holds text"),
        ("glm", with_cell(amounts(99), "y", 3, 0), ["--family", "gamma"], "csv:5:.*gamma family does not allow"),
        ("linear", with_cell(BASE, "age", 7, "?"), [], r"csv:9:.*'\?' is not a number.*--missing"),
        ("linear", with_cell(BASE, "age", 7, "inf"), [], "csv:9:.*not a finite number"),
        ("linear", with_cell(BASE, "income", 7, "1,200"), [], "csv:9:.*thousands separators"),
        ("linear", BASE.assign(w=BASE.noise), ["--weight", "w"], "the weight 'w' can't be -"),
        ("tree", amounts(99).assign(y=lambda frame: frame.y * 1e-160), [], "'y' holds numbers too small"),
        ("tree", amounts(99).assign(y=lambda frame: frame.y * 1e200), [], "'y' holds numbers too large"),
        ("neural", with_cell(BASE, "age", 7, 1.7e308), [], "csv:9:.*'age' holds numbers too large"),
        ("linear", BASE.assign(w=1e300), ["--weight", "w"], "'w' holds numbers too large"),
        ("kmeans", BASE[["home"]], [], "too few for 8 clusters"),
    ],
)
def test_a_fault_is_named(pmmlc, kind, frame, options, message):
    assert re.search(message, pmmlc.train(kind, frame, *options, status=1))
    assert [path.name for path in pmmlc.folder.iterdir()] == ["data.csv"]


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("knn", [], "--embed-rows"),
        ("tree", ["--pdo", 30], "--pdo is for scorecard"),
        ("tree", ["--holdout", 1], "at most 0.9"),
        ("glm", ["--family", "poisson", "--link", "logit"], "not for the poisson family"),
        ("linear", ["--report", "model.pmml"], "the same file"),
    ],
)
def test_wrong_usage(pmmlc, kind, options, message):
    assert message in pmmlc.train(kind, BASE, *options, status=2)


def test_useless_columns_are_named_and_change_nothing(pmmlc):
    plain = pmmlc.train("logistic", BASE)
    extra = {"row": range(500), "key": [f"L{i}" for i in range(500)], "one": 1, "sum": BASE.age + BASE.noise}
    summary = pmmlc.train("logistic", BASE.assign(**extra))
    patterns = ["'row'.*an ID", "'key'.*an ID", "'one'.*constant", "'sum'.*collinear with 'age', 'noise'"]
    assert all(re.search(pattern, note) for pattern, note in zip(patterns, summary["notes"], strict=True))
    assert summary["coefficients"] == [pytest.approx(row) for row in plain["coefficients"]]


def test_listed_missing_values_travel_with_the_model(pmmlc):
    pmmlc.train("logistic", BASE)
    expected = pmmlc.score(BASE)
    marked = BASE.fillna({"income": -999, "home": "?"})
    pmmlc.train("logistic", marked, "--missing", "?,-999")
    assert pmmlc.score(marked).equals(expected)


def test_codes_match_however_they_are_written(pmmlc):
    """pandas writes 1.0 in a column with a gap, R writes NA for the gap, and a spreadsheet writes 1."""
    frame = pd.DataFrame({"k": ["1.0", "1", "2.0", "2", "NA", None] * 2, "y": [0, 2, 4, 6, 8, 10] * 2})
    pmmlc.train("linear", frame, "--categorical", "k")
    assert list(pmmlc.score(pd.DataFrame({"k": ["1", "2.0", "NA", "7"]})).y) == pytest.approx([1, 5, 9, 9])


def test_labels_in_two_letter_cases_are_one_class(pmmlc):
    spelled = np.where(BASE.index % 2, BASE.y.map({0: "FALSE", 1: "TRUE"}), BASE.y.map({0: "False", 1: "True"}))
    expected = [pytest.approx(row) for row in pmmlc.train("logistic", BASE)["coefficients"]]
    assert pmmlc.train("logistic", BASE.assign(y=spelled))["coefficients"] == expected


def test_names_that_differ_only_in_blanks(pmmlc):
    frame = pd.DataFrame({" x": BASE.noise, "x": BASE.age, "y": 2 * BASE.age + BASE.noise})
    assert [row["estimate"] for row in pmmlc.train("linear", frame)["coefficients"][1:]] == pytest.approx([1, 2])
    assert pmmlc.evaluate(frame)["metrics"]["rmse"] < 1e-9


def test_tiny_rates_give_the_slopes_that_large_ones_do(pmmlc):
    frame = amounts(300)
    slopes = [
        [row["estimate"] for row in pmmlc.train("glm", rows, "--family", "poisson")["coefficients"][1:]]
        for rows in (frame, frame.assign(y=frame.y * 1e-20))
    ]
    assert slopes[1] == pytest.approx(slopes[0], rel=1e-6)


def test_a_tree_takes_numbers_of_any_size(pmmlc):
    frame = pd.DataFrame({"x": [-1.7e308, 1.7e308] * 20, "y": [3, 5, 1, 7] * 10})
    pmmlc.train("tree", frame)
    assert list(pmmlc.score(frame.head(2)).y) == [2, 6]


def test_the_holdout_is_stratified_and_unseen(pmmlc):
    summary = pmmlc.train("tree", BASE, "--holdout", 0.2, "--prune", 0, "--min-leaf", 1)
    training, holdout = summary["evaluation"]["models"]
    assert (training["rows"], holdout["rows"]) == (400, 100)
    assert abs(sum(holdout["confusion"][1]) - BASE.y.sum() / 5) < 1
    assert training["metrics"]["auc"] == pytest.approx(1) and holdout["metrics"]["auc"] < 0.8


@pytest.mark.parametrize("kind", ["scorecard", "logistic", "tree", "naive-bayes", "neural", "kmeans"])
def test_runs_repeat_and_reveal_no_row(pmmlc, kind):
    frame = loans(10000)
    pmmlc.train(kind, frame, "--threads", 1)
    first = pmmlc.model.read_text()
    pmmlc.train(kind, frame, "--threads", 3)
    assert pmmlc.model.read_text() == first and "<ModelVerification" in first
    incomes = set(map(repr, frame.income.dropna()))
    assert not incomes & set(re.findall(r"[\d.]+", first))
    pmmlc.train(kind, frame, "--embed-rows")
    assert incomes & set(re.findall(r"[\d.]+", pmmlc.model.read_text()))
