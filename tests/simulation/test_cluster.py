import os
import signal
import threading
import time

import numpy as np
from distributed import LocalCluster
from helpers import predictors

import lassobook as lb
from lassobook.simulation import cache, simulate


def test_a_cluster_that_loses_a_worker_gives_the_local_numbers(tmp_path, monkeypatch):
    def one(rng, X):
        time.sleep(0.05)
        return {
            "coef": lb.Lasso().fit(X, X.values[:, 0] + rng.normal(size=len(X))).coef_,
            "pid": os.getpid(),
        }

    def kill_a_worker_midway():
        stored = []
        while len(stored) < 5 and not finished.is_set():
            time.sleep(0.01)
            stored = list(cache.folder().glob("results/*/*-*"))
        block = cache.Entry(stored[0].parent).load(stored[0].name)
        killed.append(int(block["pid"][0]))
        os.kill(killed[0], signal.SIGKILL)

    design = lb.Design(predictors(300, 100))
    killed = []
    finished = threading.Event()
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        monkeypatch.setenv("LASSOBOOK_SCHEDULER", cluster.scheduler_address)
        threading.Thread(target=kill_a_worker_midway, daemon=True).start()
        try:
            remote = simulate(one, 50, 0, "a", X=design)
        finally:
            finished.set()
    monkeypatch.delenv("LASSOBOOK_SCHEDULER")
    monkeypatch.setenv("LASSOBOOK_JOBS", "1")
    monkeypatch.setenv("LASSOBOOK_CACHE", str(tmp_path / "local"))
    assert killed[0] != os.getpid()
    assert np.array_equal(remote["coef"], simulate(one, 50, 0, "a", X=design)["coef"])
