"""The processes that time a call: a Python worker, or R. Each answers as worker.py does."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from problem import Problem, survival

HERE = Path(__file__).parent
ONE_THREAD = os.environ | {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "TQDM_DISABLE": "1",
}
R_CALLS = (
    "path",
    "covariance test, given sigma",
    "logistic test",
    "Cox test",
    "Lasso, sparse",
    "Lasso, dense",
    "Lasso",
    "residual bootstrap",
    "paired bootstrap",
)
R_START_UP = 5  # seconds, to start and to read the data


class PythonTimer:
    """One implementation, warmed up in a process of its own."""

    def __init__(self, python, name):
        self.worker = subprocess.Popen(
            [python, HERE / "worker.py", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=ONE_THREAD,
        )
        if not self.worker.stdout.readline():
            raise RuntimeError(f"The worker for {name} did not start.")

    def time(self, file, call, limit):
        """The result; None if the implementation lacks the call."""
        request = {"file": str(file), "call": call, "limit": limit}
        print(json.dumps(request), file=self.worker.stdin, flush=True)
        return json.loads(self.worker.stdout.readline())


class RTimer:
    """glmnet and lars."""

    @staticmethod
    def versions():
        """Their names and versions; empty if R lacks them."""
        if not shutil.which("Rscript"):
            return ""
        code = 'cat(paste("glmnet", packageVersion("glmnet"), "and lars", packageVersion("lars")))'
        return subprocess.run(["Rscript", "-e", code], capture_output=True, text=True).stdout

    def time(self, file, call, limit):
        if call not in R_CALLS:
            return None
        problem = Problem.load(file)
        doubles = file.with_suffix(".bin")
        vectors = [problem.y, problem.X.T.ravel(), survival(problem.y).T.ravel(), problem.grid]
        np.concatenate(vectors).tofile(doubles)
        alphas = {
            "Lasso, dense": problem.small_alpha,
            "logistic test": problem.logistic_end,
            "Cox test": problem.cox_end,
        }
        settings = [*problem.X.shape, call, alphas.get(call, problem.alpha), problem.steps]
        command = ["Rscript", HERE / "peers.R", doubles, *map(str, settings)]
        try:
            output = subprocess.check_output(command, env=ONE_THREAD, timeout=limit + R_START_UP)
        except subprocess.TimeoutExpired:
            return {"seconds": limit, "stopped": True}
        return json.loads(output)


def wall_time(*command):
    """The best of up to three runs of a whole command, and the memory of its largest process."""
    runs = []
    while len(runs) < 3 and sum(run["seconds"] for run in runs) < 10:
        timed = [sys.executable, HERE / "command.py", *command]
        runs.append(json.loads(subprocess.check_output(timed, env=ONE_THREAD)))
    return min(runs, key=lambda run: run["seconds"])
