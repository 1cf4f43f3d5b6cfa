import numpy as np
import pytest
import xarray as xr
from cells import define
from helpers import close, predictors

import lassobook as lb
from lassobook.simulation import cache, simulate, simulate_table, tables


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setenv("LASSOBOOK_JOBS", "1")


FIT = """
def one(rng, X):
    y = X.values[:, 0] + rng.normal(size=len(X))
    return {"coef": lb.Lasso().fit(X, y).coef_}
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
    one = define(LOGGED)
    log = tmp_path / "log"
    with pytest.raises(KeyboardInterrupt):
        simulate(one, 10, 0, "a", log=str(log))
    first = simulate(one, 10, 0, "a", log=str(log))["u"]
    assert len(log.read_text()) == 11
    assert np.array_equal(simulate(one, 10, 0, "a", log=str(log))["u"], first)
    assert len(log.read_text()) == 11
    next(cache.folder().glob("results/*/0-1")).write_bytes(b"")
    assert np.array_equal(simulate(one, 10, 0, "a", log=str(log))["u"], first)


def test_a_table_has_the_numbers_of_simulate_in_either_form():
    rows = define("def one(rng): return [{'k': k, 'u': rng.random(), 'c': 'a'} for k in (1, 2)]")
    columns = define("def one(rng): return {'k': [1, 2], 'u': rng.random(2), 'c': 'a'}")
    table = simulate_table(rows, 3, 0, "a")
    assert table.equals(simulate_table(columns, 3, 0, "a"))
    assert table["replicate"].tolist() == [0, 0, 1, 1, 2, 2]
    assert table["k"].tolist() == [1, 2] * 3
    assert np.array_equal(table["u"], simulate(columns, 3, 0, "a")["u"].ravel())
    with pytest.raises(ValueError, match="equally long"):
        simulate_table(define("def one(rng): return {'a': [1, 2], 'b': [1, 2, 3]}"), 3, 0, "a")
    with pytest.raises(TypeError, match="dict or a list of dicts, not float"):
        simulate_table(define("def one(rng): return 1.0"), 3, 0, "a")


def test_summaries_count_a_replicate_once_and_agree_across_forms():
    one = define("def one(rng): return {'k': [2, 2, 1], 'u': np.repeat(rng.random(2), [2, 1])}")
    table = simulate_table(one, 30, 0, "a")
    summary = tables.summarise(table, "u", by=["k"])
    draws = table["u"].to_numpy().reshape(30, 3)[:, 1:]
    assert summary["k"].tolist() == [2, 1]
    close(summary["u"], draws.mean(axis=0))
    close(summary["u s.e."], draws.std(axis=0, ddof=1) / np.sqrt(30))

    array = xr.DataArray(draws, {"replicate": range(30), "k": [2, 1]})
    stack = tables.leave_replicates_out(lambda u: u.mean("replicate"), array)
    close(tables.summarise_array(array, "u"), summary)
    close(tables.summarise_stack(stack, "u"), summary)  # the jackknife is exact for a mean
