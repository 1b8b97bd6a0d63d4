"""Fitting models, and measuring them."""

import json
import os
from collections.abc import Iterable
from typing import Any

from pmmlc import _core
from pmmlc._convert import label_text

_Path = str | os.PathLike[str]


class Report:
    """What `evaluate` found. Printing it gives the command's text."""

    __module__ = "pmmlc"

    def __init__(self, text: str, summary: str, html: str) -> None:
        self._text, self._html = text, html
        self.summary: dict[str, Any] = json.loads(summary)
        """What the command prints with `--format json`."""

    def __repr__(self) -> str:
        return self._text

    def save_report(self, path: _Path) -> None:
        """Writes the HTML page."""
        _core.write_file(path, self._html)


class Trained(Report):
    """A model from `train`, and the report on it."""

    __module__ = "pmmlc"

    def __init__(self, text: str, summary: str, html: str, pmml: str) -> None:
        super().__init__(text, summary, html)
        self.pmml = pmml
        """The document, for `loads`."""

    def save(self, path: _Path) -> None:
        """Writes the PMML, whole or not at all."""
        _core.write_file(path, self.pmml)


def _data(source: Any, decimal_comma: bool, encoding: str | None) -> _core.Data:
    if isinstance(source, str | os.PathLike):
        os.stat(source)  # Raises the OSError that Python programs expect.
        return _core.Data.file(source, decimal_comma, encoding or "")
    # Imported late, so that the command does not wait for NumPy.
    from pmmlc._columns import column_of

    names = list(getattr(source, "column_names", None) or getattr(source, "columns", source))
    columns = []
    for name in names:
        if (column := column_of(source[name], str(name))) is None:
            raise TypeError(f"'{name}' is not one column of values")
        columns.append(column)
    return _core.Data.columns([str(name) for name in names], columns)


def train(
    kind: str,
    data: Any,
    *,
    positive: object = "",
    decimal_comma: bool = False,
    encoding: str | None = None,
    **options: Any,
) -> Trained:
    """Fits a model as `pmmlc train` does, with its options as keywords, such as `target="bad"` or `max_bins=5`.

    `data` is the path of a CSV file, a pandas, Polars or Arrow table, or a dict of columns.
    """
    given = {name: value for name, value in options.items() if value is not None}
    return Trained(
        *_core.train(kind, _data(data, decimal_comma, encoding), {"positive": label_text(positive), **given})
    )


def evaluate(
    models: _Path | Iterable[_Path],
    data: Any,
    *,
    target: str = "",
    positive: object = "",
    weight: str = "",
    cutoff: float = 0.5,
    power: float = 0,
    stability: Any = None,
    decimal_comma: bool = False,
    encoding: str | None = None,
) -> Report:
    """Measures PMML files on labelled data, as `pmmlc evaluate` does. `data` and `stability` are as for `train`."""
    paths = [models] if isinstance(models, str | os.PathLike) else list(models)
    rows = _data(data, decimal_comma, encoding)
    other = None if stability is None else _data(stability, decimal_comma, encoding)
    return Report(*_core.evaluate(paths, rows, target, label_text(positive), weight, cutoff, power, other))
