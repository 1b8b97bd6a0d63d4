import json
import re
from html.parser import HTMLParser
from pathlib import Path

import jsonschema
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from samples import amounts, loans, shipped
from sklearn import metrics

ROOT = Path(__file__).parents[2]


def assert_metrics(found, expected):
    assert {name: found["metrics"][name] for name in expected} == pytest.approx(expected, rel=1e-9)


def weighted(frame):
    return frame.assign(w=np.random.default_rng(5).uniform(0.1, 3, len(frame)))


@pytest.mark.parametrize("kind", ["logistic", "tree", "scorecard"])
def test_two_classes(pmmlc, kind):
    pmmlc.train(kind, loans())
    frame = weighted(loans(seed=1))
    found = pmmlc.evaluate(frame, "--weight", "w", "--cutoff", 0.3)
    scores = pmmlc.score(frame)
    y, p, w = frame.y, scores["probability(1)"], {"sample_weight": frame.w}
    false, true, _ = metrics.roc_curve(y, p, **w)
    score = scores.get("score", p)
    means = [np.average(score[y == side], weights=frame.w[y == side]) for side in (0, 1)]
    variances = [np.cov(score[y == side], aweights=frame.w[y == side], ddof=0) for side in (0, 1)]
    expected = {
        "auc": metrics.roc_auc_score(y, p, **w),
        "gini": 2 * metrics.roc_auc_score(y, p, **w) - 1,
        "ks": max(true - false),
        "divergence": (means[0] - means[1]) ** 2 / np.mean(variances),
        "log_loss": metrics.log_loss(y, p, **w),
        "accuracy": metrics.accuracy_score(y, p >= 0.3, **w),
        "precision": metrics.precision_score(y, p >= 0.3, **w),
        "recall": metrics.recall_score(y, p >= 0.3, **w),
    }
    assert_metrics(found, expected)
    assert_allclose(found["confusion"], metrics.confusion_matrix(y, p >= 0.3, **w))


def test_numbers(pmmlc):
    pmmlc.train("glm", amounts(), "--family", "gamma")
    frame = weighted(amounts(seed=1))
    y, p, w = frame.y, pmmlc.score(frame).y, {"sample_weight": frame.w}
    for power in (0, 1, 1.5, 2, 3):
        expected = {
            "rmse": metrics.root_mean_squared_error(y, p, **w),
            "mae": metrics.mean_absolute_error(y, p, **w),
            "r_squared": metrics.r2_score(y, p, **w),
            "mean_deviance": metrics.mean_tweedie_deviance(y, p, power=power, **w),
        }
        assert_metrics(pmmlc.evaluate(frame, "--weight", "w", "--power", power), expected)


def test_several_classes_without_probability_outputs(pmmlc):
    frame = shipped("iris")
    pmmlc.train("naive-bayes", frame)
    scores = pmmlc.score(frame)
    bare = re.sub(r"<(Output|ModelVerification)\b.*?</\1>", "", pmmlc.model.read_text(), flags=re.S)
    pmmlc.model.write_text(bare)
    found = pmmlc.evaluate(frame)
    loss = metrics.log_loss(frame.y, scores.iloc[:, 1:])
    assert_metrics(found, {"accuracy": metrics.accuracy_score(frame.y, scores.y), "log_loss": loss})
    assert_allclose(found["confusion"], metrics.confusion_matrix(frame.y, scores.y))


def test_deciles_and_stability(pmmlc):
    frame = amounts()
    later = amounts(seed=1).assign(age=lambda rows: rows.age + 10)
    pmmlc.train("linear", frame)
    found = pmmlc.evaluate(frame, "--stability", pmmlc.save(later.drop(columns="y"), "later.csv"))
    frame["p"] = pmmlc.score(frame).y
    tenths = frame.groupby(9 - pd.qcut(frame.p, 10, labels=False))
    deciles = pd.DataFrame(found["deciles"])
    assert_allclose(deciles[["actual", "expected"]], tenths[["y", "p"]].mean())
    assert_allclose(deciles.lift, tenths.y.mean() / frame.y.mean())
    shares = np.bincount(np.digitize(pmmlc.score(later).y, sorted(tenths.p.min())[1:])) / len(later)
    assert_metrics(found, {"psi": ((shares - 0.1) * np.log(shares / 0.1)).sum()})


def test_a_foreign_scorecard(pmmlc):
    """The README gives the scores: 720, 535, 670 and 535."""
    pmmlc.model = ROOT / "examples/credit_scorecard.pmml"
    frame = pd.read_csv(ROOT / "examples/applicants.csv").assign(outcome=["good", "bad", "bad", "good"])
    found = pmmlc.evaluate(frame, "--target", "outcome", "--cutoff", 670)
    assert (found["positive"], found["metrics"]["auc"], found["confusion"]) == ("bad", 0.625, [[1, 1], [1, 1]])


def test_models_side_by_side_follow_the_schema(pmmlc):
    for kind in ("scorecard", "logistic"):
        pmmlc.train(kind, loans())
        pmmlc.model.rename(pmmlc.folder / kind)
    words = ["evaluate", "scorecard", "logistic", "--data", "data.csv"]
    found = json.loads(pmmlc.run(*words, "--format", "json"))
    jsonschema.validate(found, json.loads((ROOT / "schemas/evaluate.schema.json").read_text()))
    first, second = (model["metrics"]["auc"] for model in found["models"])
    assert re.search(rf"AUC +{first:.5g} +{second:.5g}\n", pmmlc.run(*words))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda frame: frame.drop(columns="y"), "no column 'y', which should hold the outcomes"),
        (lambda frame: frame.drop(columns="age"), "no column 'age'"),
        (lambda frame: frame.assign(y=1), "1 different value"),
        (lambda frame: frame.assign(y=frame.y.map({0: "paid", 1: "lost"})), "but the classes of"),
        (lambda frame: frame.assign(age=frame.age.astype(object).mask(frame.index == 3, "old")), "rows.csv:5:"),
    ],
)
def test_unfit_data(pmmlc, change, message):
    pmmlc.train("logistic", loans())
    assert message in pmmlc.run("evaluate", pmmlc.model, "--data", pmmlc.save(change(loans()), "rows.csv"), status=1)


def test_a_score_is_not_measured_against_three_classes(pmmlc):
    """The card's own outputs name two classes, of which the data has one."""
    pmmlc.train("scorecard", loans())
    second = '<OutputField name="probability(2)" dataType="double" feature="predictedValue"/></Output>'
    pmmlc.model.write_text(pmmlc.model.read_text().replace("</Output>", second))
    assert "has the class '2'" in pmmlc.run("evaluate", pmmlc.model, "--data", "data.csv", status=1)
    assert "cutoff" in pmmlc.run("evaluate", pmmlc.model, "--data", "data.csv", "--cutoff", "nan", status=2)


def test_names_stay_text(pmmlc):
    name = '<img src="x"><script>\x9b'
    frame = loans().rename(columns={"age": name})
    text = pmmlc.run("train", "scorecard", pmmlc.save(frame), "--target", "y", "-o", "m.pmml", "--report", "r.html")
    tags, words = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.handle_data = words.append
    parser.feed((pmmlc.folder / "r.html").read_text(encoding="utf-8"))
    assert tags.count("svg") >= 8 and not {"img", "script", "family", "link"} & set(tags)
    assert any(word.startswith(name[:-1]) for word in words)
    assert name[:-1] in text and "\x9b" not in text
