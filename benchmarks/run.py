"""Time every public call beside its peers, on one thread, and record the run for the book.

`make benchmark` runs this. R's glmnet and lars join in if Rscript has them. Linux only.
"""

import json
import re
import subprocess
import sys
import tempfile
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import ours
import pandas as pd
from peers import PEERS
from problem import Problem, classes, survival
from sklearn.datasets import load_diabetes
from timers import PythonTimer, RTimer, wall_time

import lassobook as lb
from lassobook import sources
from lassobook.simulation import designs, liu_yu, real_designs
from lassobook.site import provenance

OUR_LIMIT = 1800  # seconds


class Simulated(NamedTuple):
    """An AR(1) design."""

    n: int
    p: int
    rho: float
    signals: int


SHAPES = {  # None is the book's design of that name
    "small": Simulated(n=100, p=10, rho=0.2, signals=3),
    "screening": Simulated(n=600, p=2000, rho=0.0, signals=6),
    "Housing": None,
    "fMRI": None,
    "Speech": None,
    "AR": Simulated(n=1750, p=2000, rho=0.9, signals=46),
    "tall": Simulated(n=100_000, p=200, rho=0.5, signals=20),
    "wide": Simulated(n=200, p=50_000, rho=0.2, signals=10),
}


def make_problem(shape):
    """A standardised design, and a response at SNR 2."""
    rng = np.random.default_rng(1)
    if SHAPES[shape] is None:
        in_part_two = partial(liu_yu.scenario, scores=False)
        scenario = (in_part_two if shape in liu_yu.DESIGNS else real_designs.scenario)(shape)
        X = np.ascontiguousarray(scenario.design.values)
        y = scenario.response(rng, snr=2)
    else:
        n, p, rho, signals = SHAPES[shape]
        X = designs.gaussian(rng, n, p, "ar1", rho)
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        signal = X[:, rng.choice(p, signals, replace=False)] @ rng.normal(size=signals)
        y = signal / signal.std() + rng.normal(size=n) / np.sqrt(2)
    y -= y.mean()
    lasso = lb.Lasso().fit(X, y)
    steps = 4 if shape == "small" else 16
    nodewise = lb.DebiasedLasso(lasso.alpha_, method="nodewise", n_jobs=-1)
    return Problem(
        X,
        y,
        alpha=lasso.alpha_,
        small_alpha=lasso.alpha_ / 5,
        grid=lasso.cv_alphas_,
        refit_grid=lb.LassoOLS().fit(X, y).cv_alphas_,
        nodewise_alpha=np.nan if shape == "wide" else nodewise.fit(X, y).nodewise_alpha_,
        steps=steps,
        logistic_end=lb.solution_path(X, classes(y), max_steps=steps, family="binomial").alphas[-1],
        cox_end=lb.solution_path(X, survival(y), max_steps=steps, family="cox").alphas[-1],
    )


def describe(problem):
    """Rows, columns, and the supports at the two penalties."""
    alphas = problem.alpha, problem.small_alpha
    coefs = [lb.Lasso(alpha).fit(problem.X, problem.y).coef_ for alpha in alphas]
    return [*problem.X.shape, *(int(np.count_nonzero(coef)) for coef in coefs)]


def report_tables():
    """The diabetes table; then tall and wide ones, each also at a tenth of its size."""
    yield load_diabetes(as_frame=True, scaled=False).frame
    rng = np.random.default_rng(1)
    for n, p in ((20_000, 39), (200_000, 39), (500, 999), (500, 9999)):
        X = designs.gaussian(rng, n, p, "ar1", 0.5)
        y = X[:, rng.choice(p, 10, replace=False)] @ rng.normal(size=10) + 2 * rng.normal(size=n)
        yield pd.DataFrame(X).add_prefix("x").assign(target=y)


def calls_on(shape, pattern):
    """On the wide shape, the nodewise de-biased lasso would take many minutes."""
    wanted = [call for call in ours.calls() if re.search(pattern, call)]
    return [call for call in wanted if shape != "wide" or "nodewise" not in call]


class Benchmark:
    """Times rows, and prints each as it comes. `python` has the peers, if it is given."""

    def __init__(self, python, scratch):
        self.python = python
        self.scratch = scratch
        self.rows = []
        self.shapes = {}
        self.one_thread = PythonTimer(sys.executable, "lassobook")
        self.two_threads = PythonTimer(sys.executable, "lassobook, 2 threads")
        self.peers = {name: PythonTimer(python, name) for name in PEERS} if python else {}
        self.r_versions = RTimer.versions() if python else ""
        if self.r_versions:
            self.peers["R"] = RTimer()

    def time_shape(self, shape, pattern):
        problem = make_problem(shape)
        file = self.scratch / "problem.npz"
        problem.save(file)
        self.shapes[shape] = describe(problem)
        for call in calls_on(shape, pattern):
            results = {"lassobook": self.one_thread.time(file, call, OUR_LIMIT)}
            if "bootstrap" in call and shape == "fMRI":
                results["lassobook, 2 threads"] = self.two_threads.time(file, call, OUR_LIMIT)
            results |= self._time_peers(file, call, results["lassobook"]["seconds"])
            self._add(shape, call, results)

    def time_processes(self):
        """A new process that imports and fits once; and the commands, which have no peer."""
        data = "import numpy as np; X = np.random.default_rng(0).normal(size=(100, 10))"
        data += "; y = X[:, 0] + 1"
        for call, our_code, their_code in (
            ("import and first path", "solution_path(X, y)", "lars_path(X, y)"),
            ("import and first fit", "Lasso(0.1).fit(X, y)", "Lasso(0.1).fit(X, y)"),
        ):
            our_program = f"{data}; import lassobook as m; m.{our_code}"
            their_program = f"{data}; import sklearn.linear_model as m; m.{their_code}"
            results = {
                "lassobook": wall_time(sys.executable, "-c", our_program),
                "scikit-learn": wall_time(self.python, "-c", their_program),
            }
            self._add("process", call, results)
        program = Path(sys.executable).with_name("lassobook")
        cold = ["env", f"LASSOBOOK_CACHE={self.scratch / 'cache'}"]
        notebook = [*cold, program, "run", "fk-setting", "--output", self.scratch / "chapter"]
        self._add("process", "run fk-setting", {"lassobook": wall_time(*notebook)})
        file = self.scratch / "table.csv"
        for table in report_tables():
            table.to_csv(file, index=False, float_format="%.6g")
            command = [program, "report", file, "--response", "target", "--output"]
            call = f"report, {len(table):,} × {table.shape[1]:,}"
            self._add("process", call, {"lassobook": wall_time(*command, self.scratch / "report")})

    def record(self):
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        machine = provenance.machine() | {"processor": processor[1] if processor else "unknown"}
        run = {
            "date": str(date.today()),
            "commit": sources.commit(),
            "machine": machine,
            "peers": self._peer_versions(),
            "shapes": self.shapes,
            "rows": self.rows,
        }
        sources.data("benchmark.json").write_text(json.dumps(run, indent=1) + "\n")

    def _time_peers(self, file, call, our_seconds):
        """A peer is stopped once it is clearly behind us, or behind a faster peer."""
        limit = float(np.clip(40 * our_seconds, 2, 30))
        results = {}
        for name, timer in self.peers.items():
            if result := timer.time(file, call, limit):
                results[name] = result
                limit = min(limit, max(2, result.get("seconds", limit)))
        return results

    def _peer_versions(self):
        versions = []
        for package in (name for name in PEERS if "," not in name):
            code = f"from importlib.metadata import version; print(version({package!r}))"
            version = subprocess.check_output([self.python, "-c", code], text=True).strip()
            versions.append(f"{package} {version}")
        if self.r_versions:
            versions.append(f"R's {self.r_versions}")
        return ", ".join(versions)

    def _add(self, shape, call, results):
        self.rows.append({"shape": shape, "call": call, "results": results})
        shown = [f"{name} {as_text(result)}" for name, result in results.items()]
        print(f"{shape:10}{call:35}", " | ".join(shown), flush=True)


def as_text(result):
    if "error" in result:
        return result["error"]
    seconds = f"{result['seconds']:.3g}"
    return f">{seconds}" if result.get("stopped") else seconds


@click.command()
@click.option(
    "--peers", help="A Python that has benchmarks/peers.txt; without it, time lassobook alone."
)
@click.option(
    "--shape",
    "shapes",
    multiple=True,
    type=click.Choice(list(SHAPES)),
    help="Only these; records nothing.",
)
@click.option("--call", "pattern", default="", help="Only calls that match this; records nothing.")
def main(peers, shapes, pattern):
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(peers, Path(scratch))
        for shape in shapes or SHAPES:
            benchmark.time_shape(shape, pattern)
        if peers and not shapes and not pattern:
            benchmark.time_processes()
            benchmark.record()


if __name__ == "__main__":
    main()
