"""Ctrl-C ends a long call. Uninterrupted, each of these would take a minute or more."""

import contextlib
import signal
import time

import numpy as np
import pyarrow as pa
import pytest

import pmmlc

RANDOM = np.random.default_rng(0)


def table(rows):
    return {name: RANDOM.normal(size=rows) for name in "abcdy"}


@contextlib.contextmanager
def interrupted():
    """The timer counts processor time, so a busy machine does not shift it."""
    before = signal.signal(signal.SIGPROF, signal.default_int_handler)
    start = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, 1)
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
    assert time.process_time() - start < 5


@pytest.fixture(scope="module")
def slow_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("slow") / "knn.pmml"
    pmmlc.train("knn", table(50_000), target="y", embed_rows=True).save(path)
    return path


@pytest.mark.parametrize(("kind", "threads"), [(dict, 1), (dict, 4), (pa.table, 4)])
def test_predict(slow_model, kind, threads):
    model, rows, few = pmmlc.load(slow_model, threads=threads), kind(table(5_000_000)), table(3)
    expected = model.predict(few)["y"]
    with interrupted():
        model.predict(rows)
    assert list(model.predict(few)["y"]) == list(expected)


def test_evaluate(slow_model):
    rows = table(5_000_000)
    with interrupted():
        pmmlc.evaluate(slow_model, rows)


def test_train():
    rows = table(200_000)
    with interrupted():
        pmmlc.train("neural", rows, target="y", hidden=[1024, 1024])
