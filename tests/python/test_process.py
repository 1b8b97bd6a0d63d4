"""Models among threads, processes and other libraries."""

import base64
import multiprocessing
import os
import pickle
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from support import APPLICANTS, CARD, ENGINES, ROOT, SCORES, echo, needs_jit, row_of, run

import pmmlc

MANY = {name: values * 20_000 for name, values in APPLICANTS.items()}


def scores_many(model):
    return list(model.predict(MANY)["score"]) == SCORES["score"] * 20_000


@pytest.mark.parametrize("engine", ENGINES)
def test_a_pickle_needs_no_file(tmp_path, engine):
    path = tmp_path / "card.pmml"
    path.write_bytes(CARD.read_bytes())
    model = pmmlc.load(path, engine, all_outputs=True)
    path.write_text("Overwritten.")
    restored = pickle.loads(pickle.dumps(model))
    assert restored.engine == engine
    assert restored.predict(row_of(APPLICANTS, 1)) == row_of(SCORES, 1) | {"points": 535}


def test_a_pickle_from_the_first_release_opens():
    model = pickle.loads(base64.b64decode((ROOT / "tests/python/echo-0.1.pickle.base64").read_text()))
    assert model.predict({"x": 1.5})["same"] == 1.5


def test_an_error_crosses_processes():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        error = pool.submit(pmmlc.load(CARD).predict, row_of(APPLICANTS, 0) | {"age": 12}).exception()
    assert (type(error), error.field, error.value, error.code) == (pmmlc.RefusedRowError, "age", "12", "refused-row")


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("engine", ENGINES)
def test_a_model_survives_a_fork_while_it_is_scoring(engine):
    model, done = pmmlc.load(CARD, engine, threads=2), threading.Event()

    def keep_scoring():
        while not done.is_set():
            model.predict(MANY)

    def in_child():
        sys.exit(0 if scores_many(model) and scores_many(pmmlc.load(CARD, engine)) else 1)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(keep_scoring)
        children = [multiprocessing.get_context("fork").Process(target=in_child, daemon=True) for _ in range(5)]
        for child in children:
            child.start()
        done.set()
    for child in children:
        child.join(60)
    assert [child.exitcode for child in children] == [0] * 5


def test_threads_share_a_model():
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(scores_many, [pmmlc.load(CARD)] * 8))


def test_a_batch_releases_the_gil():
    model, matrix, ticks = pmmlc.loads(echo("double"), threads=1), np.zeros((2_000_000, 1)), []
    model.predict(matrix[:1])

    def tick():
        while len(ticks) < 10_000:
            ticks.append(0)
            time.sleep(0.0001)

    # With no switching by time, the other thread can run only where the GIL is given up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        threading.Thread(target=tick, daemon=True).start()
        before = len(ticks)
        for _ in range(10):
            model._native.score_matrix(matrix)
        assert len(ticks) > before
    finally:
        sys.setswitchinterval(interval)
        ticks += [0] * 10_000


@pytest.mark.parametrize("order", "CF")
def test_a_matrix_is_not_copied(order):
    model, matrix = pmmlc.loads(echo("double")), np.ones((500_000, 3), np.float32, order)[:, :1]
    model.predict(matrix[:1])
    tracemalloc.start()
    assert model.predict(matrix)["same"][-1] == 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000


USES = {
    "pmmlc": f"import pmmlc; assert pmmlc.load({str(CARD)!r}, 'jit').predict({row_of(APPLICANTS, 0)})['score'] == 720",
    "numba": "import numba; assert numba.njit(lambda x: x + 1)(1) == 2",
    "pyarrow": "import pyarrow.compute; assert pyarrow.compute.add(1, 1).as_py() == 2",
}


@needs_jit
@pytest.mark.parametrize("order", ["pmmlc numba pyarrow pmmlc", "pyarrow numba pmmlc numba"])
def test_beside_another_llvm(order):
    assert run(sys.executable, "-c", "\n".join([*map(USES.get, order.split()), "print('ok')"])).stdout == "ok\n"


def test_the_example():
    assert "A-102  535.0    refer" in run(sys.executable, ROOT / "examples/score.py").stdout


SHORT_OF_MEMORY = """
import os, resource, sys
import numpy as np, pmmlc
from support import APPLICANTS, CARD, SCORES

many = {name: np.array(values * 50_000) for name, values in APPLICANTS.items()}
for room in range(0, 120 << 20, 3 << 19):
    if os.fork() == 0:
        size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + room, -1))
        try:
            scores = pmmlc.load(CARD, threads=4).predict(many)["score"]
        except MemoryError:
            os._exit(3)
        resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
        os._exit(0 if list(scores) == SCORES["score"] * 50_000 else 1)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


@pytest.mark.skipif("PMMLC_SANITIZED" in os.environ, reason="AddressSanitizer can't run under a limit on addresses")
def test_too_little_memory_is_a_memory_error():
    done = run(sys.executable, "-c", SHORT_OF_MEMORY, cwd=ROOT / "tests/python")
    assert set(done.stdout.split()) == {"0", "3"}, done.stderr
