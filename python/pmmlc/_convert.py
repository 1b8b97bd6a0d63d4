"""Writing models as PMML."""

import os
from collections.abc import Iterable
from typing import Any

from pmmlc import _core
from pmmlc._values import plain


def _saved(model: Any) -> bytes:
    """What an XGBoost or LightGBM model would write to its file."""
    if hasattr(model, "get_booster"):
        if (missing := model.missing) is not None and missing == missing:
            raise ValueError(f"this model takes {missing} for missing, which its booster does not record; use NaN")
        model = model.get_booster()
    model = getattr(model, "booster_", model)
    if hasattr(model, "save_raw"):
        return bytes(model.save_raw("ubj"))
    if hasattr(model, "model_to_string"):
        return str(model.model_to_string()).encode()
    raise TypeError(f"can't convert a {type(model).__name__}; pass a path, or an XGBoost or LightGBM model")


def label_text(label: object) -> str:
    value = plain(label)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def convert(
    source: Any,
    output: str | os.PathLike[str],
    *,
    pmml_version: str | None = None,
    verify_with: str | os.PathLike[str] | None = None,
    strict: bool = False,
    all_trees: bool = False,
    category_codes: bool = False,
    labels: Iterable[object] | None = None,
    encoding: str | None = None,
    decimal_comma: bool = False,
) -> list[str]:
    """Writes `source` as PMML, whole or not at all, as `pmmlc convert` does with the options of these names.

    `source` is the path of an XGBoost, LightGBM or PMML file, or a trained model of those libraries. A scikit-learn
    classifier's own labels are the default. Returns notes on the result.
    """
    is_path = isinstance(source, str | os.PathLike)
    if is_path:
        os.stat(source)  # Raises the OSError that Python programs expect.
    name, contents = (source, None) if is_path else (f"<{type(source).__name__}>", _saved(source))
    texts = [label_text(label) for label in (getattr(source, "classes_", ()) if labels is None else labels)]
    return _core.convert(
        name,
        contents,
        output,
        pmml_version or "",
        verify_with or "",
        strict,
        all_trees,
        category_codes,
        texts,
        encoding or "",
        decimal_comma,
    )
