"""Time one implementation's calls, each in a forked child with a time limit. Unix only.

It says "ready", then answers each line of JSON, {file, call, limit}, with another.
"""

import contextlib
import json
import os
import resource
import signal
import sys
import time
import warnings

import numpy as np
from problem import Problem, sampler

OURS = {"lassobook": 1, "lassobook, 2 threads": 2}
MOST_RUNS = 30
PATIENCE = 0.5  # seconds after which no new run is begun


def calls_of(name):
    """Import one implementation only: the peers' Python has no lassobook."""
    if name in OURS:
        import ours

        return ours.calls(n_jobs=OURS[name])
    import peers

    return peers.PEERS[name]()


def warm_up(calls, widths):
    """Load or compile every kernel before the clock starts."""
    rng = np.random.default_rng(0)
    for p in widths:
        X = rng.normal(size=(40, p))
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        y = X[:, 0] + X[:, 1] + rng.normal(size=40) / 2
        grid = np.array([0.4, 0.2])
        for call in calls.values():
            call(Problem(X, y, 0.4, 0.2, grid, grid, 0.3, steps=2, logistic_end=0.1, cox_end=0.1))


def measure(call, problem, limit):
    """The best of a few runs. One that passes the limit kills the process."""
    times = []
    deadline = time.perf_counter() + PATIENCE
    while not times or (len(times) < MOST_RUNS and time.perf_counter() < deadline):
        signal.setitimer(signal.ITIMER_REAL, limit)
        sampler.skipped_seconds = 0.0
        start = time.perf_counter()
        fit = call(problem)
        times.append(time.perf_counter() - start + sampler.skipped_seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return {
        "seconds": min(times),
        "scaled_up": sampler.skipped_seconds > 0,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        "breach": fit.breach(problem.X) if fit else None,
    }


def answer(result):
    print(json.dumps(result), file=sys.__stdout__, flush=True)


def measure_in_child(call, file, limit):
    if os.fork() == 0:
        try:
            answer(measure(call, Problem.load(file), limit))
        except NotImplementedError:  # on this shape
            answer(None)
        except Exception as error:
            answer({"error": repr(error)[:200]})
        os._exit(0)
    _, status = os.wait()
    if os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGALRM:
        answer({"seconds": limit, "stopped": True})
    elif status:
        answer({"error": f"status {status}"})


def serve(name):
    warnings.simplefilter("ignore")
    calls = calls_of(name)
    warm_up(calls, widths=[8, 700] if name in OURS else [8])  # 700 needs working sets
    answer("ready")
    for line in sys.stdin:
        request = json.loads(line)
        if request["call"] in calls:
            measure_in_child(calls[request["call"]], request["file"], request["limit"])
        else:
            answer(None)


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):  # the peers' chatter is no answer
        serve(sys.argv[1])
