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

import numpy as np

import lassobook as lb
from lassobook import sources
from lassobook.simulation import designs

JOBS = {
    "covariance test, 100 steps": lambda X, y: lb.covariance_test(X, y, 1, max_steps=100),
    "Lasso, CV": lambda X, y: lb.Lasso().fit(X, y),
    "LassoOLS, CV and 200 resamples": lambda X, y: lb.bootstrap(
        lb.LassoOLS(), X, y, n_resamples=200
    ),
    "DebiasedLasso, nodewise penalty 0.1": lambda X, y: lb.DebiasedLasso(
        0.05, 0.1, method="nodewise"
    ).fit(X, y),
    "whole path": lambda X, y: lb.solution_path(X, y),
}
SIZES = {
    (17_500, 2000): list(JOBS)[:4],
    (1750, 20_000): list(JOBS)[:4],
    (200, 50_000): ["whole path", *list(JOBS)[1:3]],
}
INTERRUPTED = {
    "whole path": (1750, 2000),
    "Lasso, CV": (1750, 20_000),
    "DebiasedLasso, nodewise penalty 0.1": (200, 50_000),
}


def measure(job, n, p, interrupt):
    rng = np.random.default_rng(0)
    X = designs.gaussian(rng, n, p, "ar1", 0.5)
    y = X[:, :: p // 20] @ rng.normal(size=20) / 4 + rng.normal(size=n)
    JOBS[job](X[:50, :60], y[:50] + 9 * X[:50, 0])  # load the kernels
    start = time.perf_counter()
    if interrupt:
        threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        JOBS[job](X, y)
    except KeyboardInterrupt:
        return {"Call": job, "Size": f"{n:,} × {p:,}", "Seconds": time.perf_counter() - start - 1}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return {
        "Size": f"{n:,} × {p:,}",
        "Call": job,
        "Seconds": time.perf_counter() - start,
        "Peak MB": peak,
        "X itself, MB": X.nbytes >> 20,
    }


def in_child(*arguments):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "TQDM_DISABLE": "1"}
    result = json.loads(
        subprocess.check_output([sys.executable, __file__, json.dumps(arguments)], env=environment)
    )
    print(result, flush=True)
    return result


if __name__ == "__main__":
    if len(sys.argv) > 1:
        print(json.dumps(measure(*json.loads(sys.argv[1]))))
    else:
        run = {
            "scale": [in_child(job, *size, False) for size, jobs in SIZES.items() for job in jobs],
            "interrupt": [in_child(job, *size, True) for job, size in INTERRUPTED.items()],
        }
        sources.data("benchmark_scale.json").write_text(json.dumps(run, indent=1) + "\n")
