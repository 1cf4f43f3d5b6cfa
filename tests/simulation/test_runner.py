import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import close, predictors

import lassobook as lb
from lassobook.simulation import cache, simulate


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setenv("LASSOBOOK_JOBS", "1")


def define(source, **values):
    """A function as a notebook cell would define it."""
    namespace = {"__name__": "__main__", "np": np, "lb": lb, **values}
    exec(source, namespace)
    return namespace["one"]


FIT = """
def one(rng, X):
    y = X.values[:, 0] + rng.normal(size=len(X))
    return {"coef": lb.Lasso().fit(X, y).coef_}
"""
WITH_HELPER = """
def helper():
    return [k + t for t in table][0] + 0

def one(rng, a):
    return {"v": helper() + a}
"""
PRINT_KEY = """
from mine import f
from lassobook.simulation.fingerprints import fingerprint
print(fingerprint(lambda: f(1)))
"""
LOGGED = """
def one(rng, log):
    with open(log, "a") as file:
        file.write("x")
    if os.path.getsize(log) == 6:
        raise KeyboardInterrupt
    return {"u": rng.random()}
"""


def test_results_do_not_depend_on_the_workers(monkeypatch, tmp_path):
    design = lb.Design(predictors(60, 90))
    alone = simulate(define(FIT), 12, 0, "a", X=design)["coef"]
    monkeypatch.setenv("LASSOBOOK_JOBS", "2")
    monkeypatch.setenv("LASSOBOOK_CACHE", str(tmp_path / "other"))
    assert np.array_equal(simulate(define(FIT), 12, 0, "a", X=design)["coef"], alone)
    assert len(np.unique(alone[:, 0])) > 6


def test_an_interrupted_run_resumes_and_a_finished_one_is_not_repeated(tmp_path):
    one = define(LOGGED, os=os)
    log = tmp_path / "log"
    with pytest.raises(KeyboardInterrupt):
        simulate(one, 10, 0, "a", log=str(log))
    first = simulate(one, 10, 0, "a", log=str(log))["u"]
    assert len(log.read_text()) == 11
    assert np.array_equal(simulate(one, 10, 0, "a", log=str(log))["u"], first)
    assert len(log.read_text()) == 11
    next(cache.folder().glob("results/*/0-1")).write_bytes(b"")
    assert np.array_equal(simulate(one, 10, 0, "a", log=str(log))["u"], first)


def test_every_kind_of_change_recomputes(monkeypatch):
    def run(source=WITH_HELPER, k=1, table=(0,), a=0):
        one = define(source, k=k, table=np.array(table))
        return simulate(one, 2, 0, "a", a=a)["v"][0]

    assert run() == 1
    assert run(k=2) == 2
    assert run(table=(2,)) == 3
    assert run(a=3) == 4
    assert run(WITH_HELPER.replace("+ 0", "+ 4")) == 5
    before = cache.entry("x")
    monkeypatch.setattr(cache, "library_digest", lambda: "edited")
    assert cache.entry("x") != before


def test_keys_are_the_same_in_another_process_and_follow_an_edited_module(tmp_path):
    def key(number, blank_lines=0):
        (tmp_path / "mine.py").write_text(f"def f(x): return x in {{'a', 'b', {number}}}")
        code = "\n" * blank_lines + PRINT_KEY
        return subprocess.check_output([sys.executable, "-Bc", code], cwd=tmp_path)

    assert key(1) == key(1, blank_lines=3) != key(22)


def test_an_edit_to_a_notebooks_estimator_recomputes():
    source = """
class Scaled(lb.Lasso):
    def fit(self, X, y):
        super().fit(X, y)
        self.coef_ *= FACTOR
        return self

def one(rng):
    X = rng.normal(size=(20, 1))
    return {"coef": Scaled(0.1).fit(X, X[:, 0]).coef_}
"""
    single, double = (simulate(define(source.replace("FACTOR", k)), 2, 0, "a") for k in "12")
    close(double["coef"], 2 * single["coef"])
