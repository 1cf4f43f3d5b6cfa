"""Time one implementation's calls, each in a forked child with a time limit. Unix only.

Reads lines of JSON [problem file, call, limit, threads], and answers each with one line.
"""

import contextlib
import json
import os
import resource
import signal
import sys
import time
import warnings
from types import SimpleNamespace

import calls
import numpy as np


def breach(X, y, alpha, coef):
    """The largest violation of the lasso's optimality conditions, relative to the penalty."""
    gradient = (y - y.mean() - X @ coef) @ X / len(y) / alpha
    return float(np.where(coef != 0, abs(gradient - np.sign(coef)), abs(gradient) - 1).max())


def measure(call, problem, limit):
    """The best of up to 30 runs in about half a second."""
    times, deadline = [], time.perf_counter() + 0.5
    while not times or (len(times) < 30 and time.perf_counter() < deadline):
        signal.setitimer(signal.ITIMER_REAL, limit)
        calls.skipped_seconds[0], start = 0.0, time.perf_counter()
        fit = call(problem)
        times.append(time.perf_counter() - start + calls.skipped_seconds[0])
    signal.setitimer(signal.ITIMER_REAL, 0)
    return {
        "seconds": min(times),
        "scaled_up": calls.skipped_seconds[0] > 0,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "breach": breach(problem.X, *fit) if fit else None,
    }


def serve(name):
    warnings.simplefilter("ignore")
    available, rng = calls.IMPLEMENTATIONS[name](), np.random.default_rng(0)
    for p in (8, 700):  # load or compile every kernel before the clock starts
        X = rng.normal(size=(40, p))
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        for call in available.values() if p == 8 or name == "lassobook" else ():
            with contextlib.redirect_stdout(sys.stderr):
                call(
                    SimpleNamespace(
                        X=X, y=X[:, 0] + X[:, 1], alpha=0.4, small_alpha=0.2, steps=2, jobs=1
                    )
                )
    for line in sys.stdin:
        file, call, limit, jobs = json.loads(line)
        if call not in available:
            print("null", flush=True)
        elif os.fork() == 0:
            try:
                problem = SimpleNamespace(**{k: v[()] for k, v in np.load(file).items()}, jobs=jobs)
                with contextlib.redirect_stdout(sys.stderr):
                    result = measure(available[call], problem, limit)
            except Exception as error:
                result = {"error": repr(error)[:200]}
            print(json.dumps(result), flush=True)
            os._exit(0)
        elif status := os.wait()[1]:
            timed_out = os.WTERMSIG(status) == signal.SIGALRM
            print(
                json.dumps(
                    {"seconds": limit, "stopped": True}
                    if timed_out
                    else {"error": f"status {status}"}
                ),
                flush=True,
            )


if __name__ == "__main__":
    serve(sys.argv[1])
