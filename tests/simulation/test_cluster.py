"""Runs that lose their workers, or get them late, give the numbers of an undisturbed one."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from distributed import LocalCluster
from helpers import predictors

import lassobook as lb
from lassobook.simulation import cache, simulate

DESIGN = lb.Design(predictors(300, 100))
COUNT = 50  # a block for each replicate


def one(rng, X):
    time.sleep(0.05)
    return {"sum": rng.normal(size=len(X)) @ X.values, "pid": os.getpid()}


def stored_blocks():
    return list(cache.folder().glob("results/*/*-*"))


def assert_undisturbed(results, monkeypatch, tmp_path):
    monkeypatch.delenv("LASSOBOOK_SCHEDULER", raising=False)
    monkeypatch.setenv("LASSOBOOK_JOBS", "1")
    monkeypatch.setenv("LASSOBOOK_CACHE", str(tmp_path / "local"))
    assert os.getpid() not in results["pid"]
    assert np.array_equal(results["sum"], simulate(one, COUNT, 0, "a", X=DESIGN)["sum"])


def run_and_kill(victims):
    """Kill this many workers, once each has finished a block."""
    finished = threading.Event()

    def kill():
        while not finished.wait(0.01):
            blocks = stored_blocks()
            pids = {int(cache.Entry(path.parent).load(path.name)["pid"][0]) for path in blocks}
            if len(pids) >= victims:
                for pid in sorted(pids)[:victims]:
                    os.kill(pid, signal.SIGKILL)
                return set(sorted(pids)[:victims]), len(stored_blocks())
        return set(), COUNT

    with ThreadPoolExecutor(1) as background:
        killing = background.submit(kill)
        try:
            results = simulate(one, COUNT, 0, "a", X=DESIGN)
        finally:
            finished.set()
    killed, done_by_then = killing.result()
    assert len(killed) == victims
    assert 0 < done_by_then < COUNT - 2, "the kill did not come in mid-run"
    assert set(results["pid"]) - killed
    return results


@pytest.fixture
def cluster(monkeypatch):
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=0, **options) as cluster:
        monkeypatch.setenv("LASSOBOOK_SCHEDULER", cluster.scheduler_address)
        yield cluster


@pytest.mark.parametrize(("workers", "victims"), [(2, 1), (1, 1)], ids=["one of two", "all"])
def test_a_cluster_that_loses_workers(cluster, monkeypatch, tmp_path, workers, victims):
    cluster.scale(workers)
    cluster.wait_for_workers(workers)
    assert_undisturbed(run_and_kill(victims), monkeypatch, tmp_path)


def test_a_run_waits_for_its_only_worker(cluster, monkeypatch, tmp_path):
    with ThreadPoolExecutor(1) as background:
        run = background.submit(simulate, one, COUNT, 0, "a", X=DESIGN)
        while not set(cluster.scheduler.clients) - {"fire-and-forget"}:
            time.sleep(0.01)
        assert not run.done()
        assert not stored_blocks()
        cluster.scale(1)
    assert_undisturbed(run.result(), monkeypatch, tmp_path)


def test_a_killed_local_worker_is_replaced(monkeypatch, tmp_path):
    monkeypatch.setenv("LASSOBOOK_JOBS", "2")
    assert_undisturbed(run_and_kill(1), monkeypatch, tmp_path)


def test_a_replicate_that_always_kills_its_worker_is_an_error(monkeypatch):
    monkeypatch.setenv("LASSOBOOK_JOBS", "2")
    with pytest.raises(RuntimeError, match="died 3 times"):
        simulate(lambda rng: os._exit(1), 2, 0, "a")
