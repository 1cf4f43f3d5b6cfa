"""Time every public call beside its peers, on one thread, and record the run for the book.

`make benchmark` runs this. R's glmnet and lars join in if Rscript has them. Linux only.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path

import calls
import click
import numpy as np
from sklearn.datasets import load_diabetes

import lassobook as lb
from lassobook import sources
from lassobook.simulation import designs, liu_yu
from lassobook.site import provenance

HERE = Path(__file__).parent
ONE_THREAD = os.environ | dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "TQDM_DISABLE"], "1"
)
R_CALLS = (
    "path",
    "covariance test",
    "Lasso, sparse",
    "Lasso, dense",
    "Lasso, CV",
    "residual bootstrap",
    "paired bootstrap",
)
# Rows, columns, AR(1) correlation and signals; or one of the book's designs.
SHAPES = {
    "small": (100, 10, 0.2, 3),
    "screening": (600, 2000, 0.0, 6),
    "Housing": None,
    "fMRI": None,
    "AR": (1750, 2000, 0.9, 46),
    "tall": (100_000, 200, 0.5, 20),
    "wide": (200, 50_000, 0.2, 10),  # without the de-biased lasso, which takes many minutes
}


def problem(shape):
    """A standardised design, a response at SNR 2, the cross-validated penalty and a fifth of it."""
    rng = np.random.default_rng(1)
    if SHAPES[shape] is None:
        scenario = liu_yu.scenario(shape, scores=False)
        X, y = np.ascontiguousarray(scenario.design.values), scenario.response(rng, 2)
    else:
        n, p, rho, signals = SHAPES[shape]
        X = designs.gaussian(rng, n, p, "ar1", rho)
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        signal = X[:, rng.choice(p, signals, replace=False)] @ rng.normal(size=signals)
        y = signal / signal.std() + rng.normal(size=n) / np.sqrt(2)
    alpha = lb.Lasso().fit(X, y).alpha_
    return {
        "X": X,
        "y": y - y.mean(),
        "alpha": alpha,
        "small_alpha": alpha / 5,
        "steps": calls.STEPS.get(shape, 16),
    }


def ask(worker, *request):
    print(json.dumps(request), file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


def ask_r(file, data, call, limit):
    arguments = [file, *data["X"].shape, call, data["alpha"], data["small_alpha"], data["steps"]]
    try:  # R is given five more seconds, to start and to read the data
        command = ["Rscript", HERE / "peers.R", *map(str, arguments)]
        return json.loads(
            subprocess.run(
                command, env=ONE_THREAD, capture_output=True, timeout=limit + 5, check=True
            ).stdout
        )
    except subprocess.TimeoutExpired:
        return {"seconds": limit, "stopped": True}


def wall_time(*command):
    def once():
        start = time.perf_counter()
        subprocess.run(command, env=ONE_THREAD, check=True, capture_output=True)
        return time.perf_counter() - start

    return {"seconds": min(once() for _ in range(3))}


def commands(peers, scratch):
    """A new process that imports and fits once; and the report, which has no peer."""
    data = (
        "import numpy as np; X = np.random.default_rng(0).normal(size=(100, 10)); y = X[:, 0] + 1;"
    )
    load_diabetes(as_frame=True, scaled=False).frame.to_csv(scratch / "diabetes.csv", index=False)
    report = (
        "report",
        scratch / "diabetes.csv",
        "--response",
        "target",
        "--output",
        scratch / "report",
    )
    sklearn = "import sklearn.linear_model as m"
    for call, ours, theirs in (
        ("import and first path", "lassobook.solution_path(X, y)", "m.lars_path(X, y)"),
        ("import and first fit", "lassobook.Lasso(0.1).fit(X, y)", "m.Lasso(0.1).fit(X, y)"),
    ):
        yield call, {
            "lassobook": wall_time(sys.executable, "-c", f"{data} import lassobook; {ours}"),
            "scikit-learn": wall_time(peers, "-c", f"{data} {sklearn}; {theirs}"),
        }  # fmt: skip
    yield "report", {"lassobook": wall_time(Path(sys.executable).with_name("lassobook"), *report)}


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
    names = list(calls.IMPLEMENTATIONS) if peers else ["lassobook"]
    probe = [
        "Rscript",
        "-e",
        'cat(paste("glmnet", packageVersion("glmnet"), "and lars", packageVersion("lars")))',
    ]
    r = (
        peers
        and shutil.which("Rscript")
        and subprocess.run(probe, capture_output=True, text=True).stdout
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": ONE_THREAD}
    workers = {
        n: subprocess.Popen([peers if k else sys.executable, HERE / "worker.py", n], **pipes)
        for k, n in enumerate(names)
    }
    for worker in workers.values():
        ask(worker, "", "", 0, 0)  # wait until it has warmed up
    rows = []

    def record(shape, call, results):
        rows.append({"shape": shape, "call": call, "results": results})
        shown = [
            f"{n} {'>' * ('stopped' in v)}{v['seconds']:.3g}" if "seconds" in v else f"{n} {v}"
            for n, v in results.items()
        ]
        print(f"{shape:10}{call:30}", " | ".join(shown), flush=True)

    with tempfile.TemporaryDirectory() as folder:
        scratch, sizes = Path(folder), {}
        for shape in shapes or SHAPES:
            data, file = problem(shape), str(scratch / "problem.npz")
            np.savez(file, **data)
            np.concatenate([data["y"], data["X"].T.ravel()]).tofile(scratch / "problem.bin")
            supports = [
                int(np.count_nonzero(lb.Lasso(data[a]).fit(data["X"], data["y"]).coef_))
                for a in ("alpha", "small_alpha")
            ]
            sizes[shape] = [*data["X"].shape, *supports]
            for call in (
                c
                for c in calls.lassobook()
                if re.search(pattern, c) and not (shape == "wide" and "biased" in c)
            ):
                results = {"lassobook": ask(workers["lassobook"], file, call, 1800, 1)}
                if "bootstrap" in call and shape == "fMRI":
                    results["lassobook, 2 threads"] = ask(workers["lassobook"], file, call, 1800, 2)
                # A peer is stopped once it is clearly behind us, or behind a faster peer.
                limit = min(max(40 * results["lassobook"]["seconds"], 2.0), 30.0)
                for name in [*names[1:], *["R"] * bool(r and call in R_CALLS)]:
                    found = (
                        ask_r(scratch / "problem.bin", data, call, limit)
                        if name == "R"
                        else ask(workers[name], file, call, limit, 1)
                    )
                    if found:
                        results[name] = found
                        limit = min(limit, max(2, found.get("seconds", limit)))
                record(shape, call, results)
        if not peers or shapes or pattern:
            return
        for call, results in commands(peers, scratch):
            record("process", call, results)
    code = (
        "from importlib.metadata import version; print(*(n + ' ' + version(n) for n in "
        f"{[n for n in names[1:] if ',' not in n]}), sep=', ')"
    )
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    run = {
        "date": str(date.today()),
        "commit": sources.commit(),
        "machine": provenance.machine() | {"processor": processor[1] if processor else "unknown"},
        "peers": subprocess.check_output([peers, "-c", code], text=True).strip()
        + f", R's {r}" * bool(r),
        "shapes": sizes,
        "rows": rows,
    }
    sources.data("benchmark.json").write_text(json.dumps(run, indent=1) + "\n")


if __name__ == "__main__":
    main()
