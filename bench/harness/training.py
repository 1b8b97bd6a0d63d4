"""Trains a workload's model and writes it in the form that its PMML is made from."""

import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from . import data
from .data import Array
from .scorecard import Scorecard
from .settings import ROOT
from .workloads import Workload

BOOSTER_FILES = {"xgboost": "booster.ubj", "lightgbm": "booster.txt"}
EXPORTER = ROOT / "tests/differential/sklearn_export.py"


def train(workload: Workload, folder: Path) -> Any:
    """Leaves model.pmml in the folder, unless `pmmlc convert` is to make it from a booster's own file."""
    if workload.trainer == "scorecard":
        card = Scorecard(workload)
        (folder / "model.pmml").write_text(card.pmml())
        return card
    frame, target = data.make(workload, workload.training_rows, training=True)
    if workload.boosted:
        fit = _xgboost if workload.trainer == "xgboost" else _lightgbm
        booster = fit(workload, data.matrix(frame, workload.type), target)
        booster.save_model(folder / BOOSTER_FILES[workload.trainer])
        if not workload.converted:
            _export([("model", _wrapped(workload, booster))], frame.columns, folder / "model.pmml")
        return booster
    return _scikit_learn(workload, frame, target, folder / "model.pmml")


def scikit_learn_input(workload: Workload, frame: pl.DataFrame) -> Any:
    if workload.trainer == "text":
        return frame["text"].to_numpy()
    return data.matrix(frame, workload.type) if workload.numeric else frame.to_pandas()


def _rounds(workload: Workload) -> int:
    return workload.trees // workload.classes if workload.classes > 2 else workload.trees


def _xgboost(workload: Workload, rows: Array, target: Array) -> Any:
    import xgboost

    settings: dict[str, Any] = {"max_depth": workload.depth, "max_bin": workload.bins, "eta": 0.05, "seed": 1}
    if workload.classes > 2:
        settings |= {"objective": "multi:softprob", "num_class": workload.classes}
    elif workload.classes:
        settings |= {"objective": "binary:logistic"}
    return xgboost.train(settings | {"nthread": 1}, xgboost.DMatrix(rows, target, nthread=1), _rounds(workload))


def _lightgbm(workload: Workload, rows: Array, target: Array) -> Any:
    import lightgbm

    settings = {
        "objective": "binary" if workload.classes else "regression",
        "num_leaves": workload.leaves,
        "max_bin": workload.bins,
        "learning_rate": 0.05,
        "seed": 1,
        "num_threads": 1,
        "verbose": -1,
    }
    names = [f"f{i}" for i in range(workload.fields)]
    categorical = list(range(workload.fields - workload.categorical, workload.fields))
    dataset = lightgbm.Dataset(rows, target, feature_name=names, categorical_feature=categorical)
    return lightgbm.train(settings, dataset, _rounds(workload))


def _estimator(workload: Workload, names: list[str]) -> Any:
    from sklearn.cluster import KMeans
    from sklearn.compose import ColumnTransformer
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression, PoissonRegressor
    from sklearn.naive_bayes import GaussianNB
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.neural_network import MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler
    from sklearn.svm import SVR
    from sklearn.tree import DecisionTreeClassifier

    numbers, texts = names[: -workload.categorical], names[-workload.categorical :]
    steps = [("scale", StandardScaler(), numbers), ("encode", OneHotEncoder(), texts)]
    return {
        "forest": RandomForestRegressor(workload.trees, max_features="sqrt", random_state=1),
        "tree": DecisionTreeClassifier(max_depth=workload.depth, random_state=1),
        "linear": LogisticRegression(),
        "pipeline": make_pipeline(ColumnTransformer(steps), LogisticRegression()),
        "bayes": GaussianNB(),
        "glm": PoissonRegressor(),
        "svm": SVR(),
        "knn": KNeighborsRegressor(),
        "kmeans": KMeans(16, random_state=1),
        "mlp": MLPRegressor(hidden_layer_sizes=(128, 64), max_iter=10, random_state=1),
        # PMML has no way to say the default normalisation.
        "text": make_pipeline(TfidfVectorizer(max_features=1000, norm=None), LogisticRegression()),
    }[workload.trainer]


def _wrapped(workload: Workload, booster: Any) -> Any:
    """sklearn2pmml takes a booster only inside a scikit-learn estimator."""
    import lightgbm
    import xgboost

    if workload.trainer == "xgboost":
        estimator = xgboost.XGBClassifier() if workload.classes else xgboost.XGBRegressor()
        estimator.load_model(booster.save_raw())
        return estimator
    regressor = lightgbm.LGBMRegressor(n_estimators=1, verbose=-1).fit(
        np.eye(workload.fields), np.arange(workload.fields)
    )
    regressor._Booster = booster
    return regressor


def _export(steps: list[tuple[str, Any]], names: list[str], path: Path) -> None:
    import joblib
    from sklearn2pmml.pipeline import PMMLPipeline

    pipeline = PMMLPipeline(steps)
    pipeline.active_fields = np.array(names)
    if not hasattr(steps[-1][1], "cluster_centers_"):
        pipeline.target_fields = np.array(["y"])
    # In a process of its own, so that no JVM stays in the one that does the timing.
    with tempfile.NamedTemporaryFile(suffix=".pkl") as pickled:
        joblib.dump(pipeline, pickled.name)
        subprocess.run([sys.executable, "-B", EXPORTER, pickled.name, path], check=True)


def _scikit_learn(workload: Workload, frame: pl.DataFrame, target: Array, path: Path) -> Any:
    from sklearn.exceptions import ConvergenceWarning

    estimator = _estimator(workload, frame.columns)
    if workload.trainer == "mlp" and workload.type == "float":
        target = target.astype(np.float32)
    if workload.trainer == "glm":
        target = np.floor(np.exp(target))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        estimator.fit(scikit_learn_input(workload, frame), target)
    _export(getattr(estimator, "steps", [("model", estimator)]), frame.columns, path)
    if workload.trainer == "mlp" and workload.type == "float":
        # sklearn2pmml writes every network in doubles, though scikit-learn computes this one in floats.
        text = path.read_text().replace('dataType="double"', 'dataType="float"')
        path.write_text(text.replace("<NeuralNetwork ", '<NeuralNetwork x-mathContext="float" '))
    return estimator
