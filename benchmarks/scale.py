"""Time and peak memory at ten times the papers' rows or columns, and the delay of Ctrl-C.

Each job runs on one thread, in a process of its own. Linux only.
"""

import json
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from functools import partial

import numpy as np
from timers import ONE_THREAD

import lassobook as lb
from lassobook import sources
from lassobook.simulation import designs

COVARIANCE = "covariance test, 100 steps"
TUNED = "Lasso, CV"
BOOTSTRAP = "LassoOLS, CV and 200 resamples"
DEBIASED = "DebiasedLasso"
PATH = "whole path"
JOBS = {
    COVARIANCE: partial(lb.covariance_test, sigma=1, max_steps=100),
    TUNED: lb.Lasso().fit,
    BOOTSTRAP: partial(lb.bootstrap, lb.LassoOLS(), n_resamples=200),
    DEBIASED: lb.DebiasedLasso().fit,
    PATH: lb.solution_path,
}
SIZES = {
    (17_500, 2000): [COVARIANCE, TUNED, BOOTSTRAP, DEBIASED],
    (1750, 20_000): [COVARIANCE, TUNED, BOOTSTRAP, DEBIASED],
    (200, 50_000): [PATH, TUNED, BOOTSTRAP],
}
INTERRUPTED = {PATH: (1750, 2000), TUNED: (1750, 20_000), DEBIASED: (200, 50_000)}
INTERRUPT_AFTER = 1  # second


def measure(job, n, p, interrupt):
    """A row of a table: the job's time; or, if it is interrupted, how long it took to stop."""
    rng = np.random.default_rng(0)
    X = designs.gaussian(rng, n, p, "ar1", 0.5)
    y = X[:, :: p // 20] @ rng.normal(size=20) / 4 + rng.normal(size=n)
    JOBS[job](X[:50, :60], y[:50] + 9 * X[:50, 0])  # load the kernels
    size = f"{n:,} × {p:,}"
    start = time.perf_counter()
    if interrupt:
        threading.Timer(INTERRUPT_AFTER, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        JOBS[job](X, y)
    except KeyboardInterrupt:
        return {"Call": job, "Size": size, "Seconds": time.perf_counter() - start - INTERRUPT_AFTER}
    return {
        "Size": size,
        "Call": job,
        "Seconds": time.perf_counter() - start,
        "Peak MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "X itself, MB": X.nbytes // 2**20,
    }


def in_child(job, size, interrupt=False):
    command = [sys.executable, __file__, json.dumps([job, *size, interrupt])]
    row = json.loads(subprocess.check_output(command, env=ONE_THREAD))
    print(row, flush=True)
    return row


def main():
    run = {
        "scale": [in_child(job, size) for size, jobs in SIZES.items() for job in jobs],
        "interrupt": [in_child(job, size, interrupt=True) for job, size in INTERRUPTED.items()],
    }
    sources.data("benchmark_scale.json").write_text(json.dumps(run, indent=1) + "\n")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(measure(*json.loads(sys.argv[1]))))
    else:
        main()
