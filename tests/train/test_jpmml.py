"""Every kind of model scores the same in JPMML-Evaluator, which serves only as an oracle."""

import pandas as pd
import pytest
from jpmml_evaluator import make_evaluator
from samples import amounts, loans


def grades(**options):
    return amounts(**options).assign(y=lambda frame: pd.qcut(frame.y, 3, labels=["low", "mid", "high"]))


def policies(**options):
    return amounts(**options).assign(years=lambda frame: frame.age / 40)


def coded(**options):
    return loans(**options).assign(band=lambda frame: (frame.age // 20).astype(int), age=lambda frame: frame.noise**2)


@pytest.mark.parametrize(
    ("command", "make"),
    [
        ("scorecard --special 30", loans),
        ("scorecard --fit bins --missing ?", loans),
        ("linear --interactions age:home,income:noise", amounts),
        ("logistic", loans),
        ("logistic", grades),
        ("glm --family binomial --link probit", loans),
        ("glm --family binomial --link cloglog", loans),
        ("glm --family tweedie --exposure years", policies),
        ("glm --family gamma --link inverse", amounts),
        ("tree --prune 0", grades),
        ("tree", amounts),
        ("naive-bayes", grades),
        ("neural --hidden 8,4", loans),
        ("neural --scaling min-max", amounts),
        ("knn --embed-rows", loans),
        ("knn --embed-rows", amounts),
        ("scorecard --categorical band", coded),
        ("logistic --categorical band --missing ?", coded),
        ("tree --categorical band --prune 0", coded),
        ("naive-bayes --categorical band", coded),
        ("neural --categorical band --hidden 4", coded),
        ("kmeans --ignore y", amounts),
    ],
)
def test_same_scores(pmmlc, command, make):
    kind, *options = command.split()
    pmmlc.train(kind, make(rows=1000), *options)
    rows = make(rows=60, seed=1).drop(columns="y")
    rows.loc[:2, "home"] = "unseen"
    rows.loc[2:4, "age"] = None
    evaluator = make_evaluator(str(pmmlc.model), backend="jpype").verify()
    scores = pmmlc.score(rows).drop(columns=["_target"] if kind == "kmeans" else [])
    for row, ours in zip(rows.to_dict("records"), scores.to_dict("records"), strict=True):
        theirs = evaluator.evaluate({name: None if pd.isna(value) else value for name, value in row.items()})
        for name, value in ours.items():
            if isinstance(theirs[name], float):
                assert value == pytest.approx(theirs[name], rel=1e-9, abs=1e-12), name
            else:
                assert (None if pd.isna(value) else str(value)) == theirs[name], name
