"""How a pipeline is trained, exported and asked for its own predictions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import nyoka
import pandas as pd
from comparison import DOUBLE
from engines import Refusal, Result
from sklearn.pipeline import Pipeline
from sklearn2pmml.pipeline import PMMLPipeline
from sklearn_export import convert

from pipelines.data import NUMBERS, table, with_gaps


def spell(value) -> str:
    return "" if pd.isna(value) else str(value)


def decision_function(pipeline, rows):
    return pipeline.decision_function(rows)


@dataclass
class Recipe:
    """For sklearn2pmml. The last step is the estimator."""

    name: str
    target: str | list[str] | None
    steps: list
    columns: list[str] = field(default_factory=lambda: NUMBERS)
    tolerance: float = DOUBLE
    has_gaps: bool = False
    #: The converter's options for the estimator.
    options: dict = field(default_factory=dict)
    #: The methods to compare, by the column that holds their result, if not `predict` for the target.
    methods: dict[str, Callable] | None = None
    #: The name of a class's probability, if the export has them.
    probability: str | None = "probability({})"

    pipeline_class = PMMLPipeline

    def train(self) -> pd.DataFrame:
        frame = table(120, seed=1)
        frame = with_gaps(frame, self.columns) if self.has_gaps else frame
        self.pipeline = self.pipeline_class([(f"step{i}", step) for i, step in enumerate(self.steps)])
        # Estimators that are given no seed draw from this one.
        np.random.seed(0)
        self.pipeline.fit(frame[self.columns].copy(), frame[self.target] if self.target else None)
        return frame[self.columns]

    def export(self, model: Path) -> None:
        if self.options:
            self.pipeline.configure(**self.options)
        convert(self.pipeline, model)

    def columns_for(self, rows: pd.DataFrame) -> dict:
        if self.methods:
            return {name: method(self.pipeline, rows.copy()) for name, method in self.methods.items()}
        targets = [self.target] if isinstance(self.target, str) else self.target
        predicted = np.asarray(self.pipeline.predict(rows.copy())).reshape(len(rows), -1)
        columns = dict(zip(targets, predicted.T, strict=True))
        if self.probability and len(targets) == 1 and hasattr(self.pipeline, "predict_proba"):
            names = map(self.probability.format, self.pipeline[-1].classes_)
            columns |= zip(names, np.asarray(self.pipeline.predict_proba(rows.copy())).T, strict=True)
        return columns

    def predict(self, rows: pd.DataFrame) -> list[Result]:
        try:
            columns = {name: np.ravel(values) for name, values in self.columns_for(rows).items()}
        except (ValueError, TypeError, AttributeError, UnboundLocalError) as error:
            if len(rows) == 1:
                return [Refusal(str(error))]
            return [result for i in range(len(rows)) for result in self.predict(rows.iloc[[i]].reset_index(drop=True))]
        return [{name: spell(values[i]) for name, values in columns.items()} for i in range(len(rows))]


class NyokaRecipe(Recipe):
    pipeline_class = Pipeline

    def export(self, model: Path) -> None:
        library = type(self.pipeline[-1]).__module__.partition(".")[0]
        exporter = {"xgboost": nyoka.xgboost_to_pmml, "lightgbm": nyoka.lgb_to_pmml}.get(library, nyoka.skl_to_pmml)
        exporter(self.pipeline, self.columns, self.target or "cluster", str(model))
