"""Forecasts from Nyoka's and sklearn2pmml's exports, against those of the statsmodels fit that they came from."""

import io
import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from nyoka import ExponentialSmoothingToPMML, StatsmodelsToPmml
from sklearn2pmml.statsmodels import StatsModelsRegressor
from sklearn_export import convert
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.holtwinters import ExponentialSmoothing
from statsmodels.tsa.statespace.sarimax import SARIMAX
from statsmodels.tsa.statespace.varmax import VARMAX

# Fits that have not converged serve as well as any, and Nyoka uses pandas in ways that are deprecated.
pytestmark = pytest.mark.filterwarnings("ignore")

STEPS = 30
LEVELS = [80, 95]


def sales(name="sales", seed=1, length=61):
    """A positive series with a trend, and seasons that drift. Its length is no multiple of its period."""
    random = np.random.default_rng(seed)
    seasons = np.array([6, -2, -7, 3]) + random.normal(0, 0.8, (length // 4 + 1, 4)).cumsum(axis=0)
    values = 100 + random.normal(0.4, 1, length).cumsum() + seasons.ravel()[:length] + random.normal(0, 0.5, length)
    return pd.Series(values, pd.date_range("2005", periods=length, freq="QS", name="quarter"), name=name)


def forecast(model, horizon):
    """The forecasts of both engines, which must be the same."""
    rows = model.with_suffix(".csv")
    pd.DataFrame({horizon: range(1, STEPS + 1)}).to_csv(rows, index=False)
    command = [os.environ["PMMLC"], "score", model, rows, "--engine"]
    interpreted, compiled = (subprocess.check_output([*command, engine]) for engine in ("interpreter", "jit"))
    assert interpreted == compiled
    return pd.read_csv(io.BytesIO(compiled), float_precision="round_trip")


def assert_close(got, expected, tolerance=1e-10):
    np.testing.assert_allclose(got.to_numpy(), np.asarray(expected), rtol=tolerance)


def check_state_space(fit, names, folder):
    StatsmodelsToPmml(fit, folder / "model.pmml", conf_int=LEVELS)
    got = forecast(folder / "model.pmml", "h")
    expected = fit.get_forecast(STEPS)
    means = pd.DataFrame(expected.predicted_mean).set_axis(names, axis=1)
    for name in names:
        assert_close(got[name], means[name])
        assert_close(got[f"predicted_{name}"], means[name])
        for level in LEVELS:
            bounds = expected.conf_int(alpha=1 - level / 100)
            for side in ("lower", "upper"):
                # statsmodels stops updating a covariance once it has nearly settled.
                assert_close(got[f"conf_int_{level}_{side}_{name}"], bounds[f"{side} {name}"], 1e-8)


ARIMAS = [
    {"order": (2, 0, 0)},
    {"order": (0, 0, 2)},
    {"order": (2, 1, 2)},
    {"order": (0, 2, 1)},
    {"order": (1, 1, 1), "seasonal_order": (1, 1, 1, 4)},
]


@pytest.mark.parametrize("options", ARIMAS, ids=str)
def test_nyoka_arima(options, tmp_path):
    check_state_space(ARIMA(sales(), **options).fit(), ["sales"], tmp_path)


@pytest.mark.parametrize(
    "options",
    [
        {"order": (1, 0, 1), "trend": "c"},
        {"order": (1, 1, 0), "trend": "c", "seasonal_order": (0, 1, 1, 4)},
        {"order": (0, 1, 1), "seasonal_order": (0, 1, 1, 12)},
        {"order": (1, 1, 0), "measurement_error": True},
    ],
    ids=str,
)
def test_nyoka_sarimax(options, tmp_path):
    check_state_space(SARIMAX(sales(), **options).fit(disp=False, maxiter=15), ["sales"], tmp_path)


@pytest.mark.parametrize("options", [{"order": (2, 0)}, {"order": (1, 1), "trend": "n"}], ids=str)
def test_nyoka_varmax(options, tmp_path):
    both = pd.concat([sales("north"), sales("south", seed=2)], axis=1)
    check_state_space(VARMAX(both, **options).fit(disp=False, maxiter=5), list(both), tmp_path)


@pytest.mark.parametrize("seasonal", [None, "add", "mul"])
@pytest.mark.parametrize(
    ("trend", "damped"), [(None, False), ("add", False), ("add", True), ("mul", False), ("mul", True)]
)
@pytest.mark.parametrize("fixed", [False, True])
def test_nyoka_holt_winters(trend, damped, seasonal, fixed, tmp_path):
    """Estimated weights are often 0 or 1, so fixed ones are tried too."""
    weights = {"smoothing_level": 0.4, "smoothing_trend": trend and 0.2, "smoothing_seasonal": seasonal and 0.3}
    model = ExponentialSmoothing(sales(), trend=trend, damped_trend=damped, seasonal=seasonal, seasonal_periods=4)
    fit = model.fit(use_brute=False, **(weights if fixed else {}))
    ExponentialSmoothingToPMML(fit, tmp_path / "model.pmml")
    parameters = dict(fit.params)
    if trend == "mul" and damped:
        # statsmodels records this first trend as if it were additive, so fit.forecast() strays from the fit itself.
        phi = parameters["damping_trend"]
        parameters["initial_trend"] = (parameters["initial_trend"] * phi) ** (1 / phi)
    expected = model.predict(parameters, model.nobs, model.nobs + STEPS - 1)
    assert expected[0] == pytest.approx(np.asarray(fit.fcastvalues)[0], rel=1e-12)
    # Seasons are solved for, to the accuracy that docs/time-series.md states.
    tolerance = 1e-7 if seasonal else 1e-10
    assert_close(forecast(tmp_path / "model.pmml", "horizon")["sales"], expected, tolerance)


@pytest.mark.parametrize(
    "options",
    [{"order": (2, 0, 0)}, {"order": (1, 0, 2)}, {"order": (1, 0, 0), "seasonal_order": (1, 0, 1, 4)}],
    ids=str,
)
def test_sklearn2pmml_arima(options, tmp_path):
    """The converter takes only a model with a constant and no dates, and only once it has made a forecast."""
    estimator = StatsModelsRegressor(ARIMA)
    estimator.results_ = ARIMA(sales().reset_index(drop=True), **options).fit()
    expected = estimator.results_.forecast(STEPS)
    convert(estimator, tmp_path / "model.pmml")
    assert_close(forecast(tmp_path / "model.pmml", "horizon")["sales"], expected)
