"""Liu and Yu's simulation, which several chapters share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from ..checks import check_choice
from ..inference.arrays import as_numbers
from ..inference.debiased_lasso import DebiasedLasso
from ..inference.design import Design
from ..inference.estimators import Lasso, LassoOLS
from ..inference.paths.path import solution_path
from ..inference.resampling.bootstrap import bootstrap
from ..inference.results.base import BootstrapResult
from ..inference.results.ranking import INTERVALS, RankingResult
from ..solvers.compiling import Array
from . import gabor
from .cache import entry, remember
from .designs import error_scales
from .experiment import Results
from .housing import housing_design
from .metrics import rediscovery
from .runner import simulate
from .scenario import ERRORS, LARGE, Scenario
from .workers import local_jobs

DESIGNS = ("fMRI", "Housing")
NON_ZEROS = {"fMRI": 46, "Housing": 71}  # as in the paper
METHODS = ("Lasso", "LassoOLS", "De-biased")
SNRS = (0.5, 1, 2, 5)
LEVELS = (0.90, 0.95, 0.99)
RANKINGS = ("90%", "95%", "99%", "t-statistic", "Estimate alone")


class Recordings(NamedTuple):
    """(n, side, side) images, and one voxel's response to each."""

    images: Array
    response: Array


def scenario(name: str, recordings: str | None = None, scores: bool = True) -> Scenario:
    """The "fMRI" or "Housing" scenario. Like real data, it does not change with the book's seed.

    `recordings` is a .npz file of `images` (n, side, side) and one voxel's `response` (n,), to
    replace the fMRI stand-in. With `scores`, the design comes with its nodewise regressions.
    """
    check_choice(name, "name", DESIGNS)
    if recordings is not None and not Path(str(recordings)).is_file():
        raise ValueError(f"recordings must be None or a .npz file, not {recordings!r}.")
    recorded = _read(recordings) if recordings and name == "fMRI" else None
    made = remember(_make_scenario, name, recorded)
    return remember(with_scores, made) if scores else made


def nodewise_alpha(scenario: Scenario) -> float:
    """The automatic nodewise penalty. Finding it leaves the scores with the design."""
    y = scenario.response(np.random.default_rng(0), snr=1)
    estimator = DebiasedLasso(alpha=float(y.std()), method="nodewise", n_jobs=local_jobs())
    return estimator.fit(scenario.design, y).nodewise_alpha_  # it depends on X alone


def with_scores(scenario: Scenario) -> Scenario:
    """Run the nodewise regressions once, so that they travel to the workers with the design."""
    nodewise_alpha(scenario)
    return scenario


def _read(path: str) -> Recordings:
    with np.load(path) as file:
        if not {"images", "response"} <= set(file):
            raise ValueError(
                f"recordings must hold the arrays 'images' and 'response', not {list(file)}."
            )
        images = file["images"]
        response = as_numbers(file["response"], "response")
    square = images.ndim == 3 and images.shape[1] == images.shape[2]
    if not square or response.shape != (len(images),):
        raise ValueError(
            "recordings must hold square images (n, side, side) and a response (n,), not "
            f"{images.shape} and {response.shape}."
        )
    if not (np.isfinite(images).all() and np.isfinite(response).all()):
        raise ValueError("recordings holds NaN or infinity.")
    return Recordings(images, response)


def _make_scenario(name: str, recorded: Recordings | None) -> Scenario:
    rng = np.random.default_rng(0)
    if name == "Housing":
        X, y = housing_design()
    else:
        X = gabor.features(recorded.images if recorded else gabor.patches(rng))
        y = recorded.response if recorded else gabor.voxel(rng, X)
        X = gabor.most_correlated(X, y)
    design = Design((X - X.mean(axis=0)) / X.std(axis=0, ddof=0))
    beta = _lasso_of_size(design, y, NON_ZEROS[name])
    beta /= np.std(design.values @ beta)
    return Scenario(name, design, beta, error_scales(rng, len(design)))


def _lasso_of_size(design: Design, y: Array, size: int) -> Array:
    """The middle of the path's first segment with this many non-zeros."""
    knots = solution_path(design, y, max_steps=4 * size).coefs
    for middle in (knots[1:] + knots[:-1]) / 2:
        if np.count_nonzero(middle) == size:
            return middle.copy()
    raise ValueError(f"The lasso path on these data never has {size} non-zero coefficients.")


# The chapters of Part II show this function, and share its results while their copies match it.
def replicate(
    rng: np.random.Generator,
    scenario: Scenario,
    snr: float,
    errors: str,
    resamples: int,
) -> list[dict[str, Any]]:
    """Draw a response; then tune, fit and bootstrap each method on it."""
    X = scenario.design
    y = scenario.response(rng, snr, errors)
    methods = {
        "Lasso": (Lasso(), "residual"),
        "LassoOLS": (LassoOLS(), "residual"),
        "De-biased": (DebiasedLasso(method="nodewise"), "wild"),
    }
    rows = []
    for method, (estimator, resampling) in methods.items():
        result = bootstrap(
            estimator, X, y, resampling, resamples, adjust=False, random_state=rng, progress=False
        )
        rows.append({"estimator": method, **assess(result, scenario.beta)})
    return rows


def assess(result: BootstrapResult, beta: Array) -> dict[str, Any]:
    """One bootstrap against the truth.

    Returns
    -------
    dict
        For each feature: its estimate, "coef"; and for its 95% interval, "covered", "length" and
        "null_interval" (it is [0, 0]). "covered_by" is as `covered_by` gives it. And "rediscovery",
        a curve for each of RANKINGS.
    """
    lower, upper = result.confidence_interval(0.95).T
    return {
        "coef": result.coef.astype(np.float32),
        "covered": (lower <= beta) & (beta <= upper),
        "covered_by": covered_by(result, beta),
        "length": (upper - lower).astype(np.float32),
        "null_interval": (lower == 0) & (upper == 0),
        "rediscovery": [rediscovery(ranks, beta) for ranks in _rankings(result)],
    }


def covered_by(result: BootstrapResult, beta: Array) -> Array:
    """Whether each 95% interval covers: a row for the basic type, and one for the percentile.

    The de-biased lasso has one type of interval, which stands in both rows.
    """
    has_types = isinstance(result, RankingResult)
    rows = []
    for method in INTERVALS:
        lower, upper = result.confidence_interval(0.95, method=method if has_types else None).T
        rows.append((lower <= beta) & (beta <= upper))
    return np.array(rows)


def _rankings(result: BootstrapResult) -> list[Array]:
    """By generalized t at each of LEVELS, by the t-statistic, and by the size of the estimate."""
    if hasattr(result.estimator, "stderr_"):
        stderr = result.estimator.stderr_
    else:
        stderr = result.draws.std(axis=0)
    t = abs(result.coef) / np.where(stderr > 0, stderr, np.inf)
    by_t = np.where(stderr > 0, -t, 1)  # a coefficient that never varies comes last
    return [*map(result.ranks, LEVELS), by_t, -abs(result.coef)]


def study(
    scenarios: dict[str, Scenario],
    replicates: int,
    resamples: int,
    seed: int,
    function: Callable[..., Any] | None = None,
    *,
    snrs: Sequence[float] = SNRS,
    errors: Sequence[str] = ERRORS,
) -> dict[str, xr.Dataset]:
    """Run `replicate`, or a `function` like it, on each design, SNR and error law.

    Returns
    -------
    dict of xarray Datasets
        By design, as `labelled` makes them, and with the dimensions "snr" and "errors" too.
    """
    # Packed by value, as a notebook's function is, a copy has the same key in the cache.
    function = function or FunctionType(replicate.__code__, globals())

    def run(name: str, snr: float, law: str) -> xr.Dataset:
        setting = {"scenario": scenarios[name], "snr": float(snr), "errors": law}
        stream = label(name, snr, law)
        results = simulate(function, replicates, seed, stream, resamples=resamples, **setting)
        return labelled(results, scenarios[name])

    grid = {}
    with entry("study", replicates, resamples, seed):  # one chapter runs it, and the others wait
        for name in scenarios:
            runs = [[run(name, snr, law) for law in errors] for snr in snrs]
            joined = xr.combine_nested(runs, ["snr", "errors"], coords="minimal", compat="override")
            joined = joined.assign_coords(snr=np.array(snrs, float), errors=list(errors))
            grid[name] = joined.transpose("snr", "errors", ...)
    return grid


def labelled(results: Results, scenario: Scenario) -> xr.Dataset:
    """What `simulate` returns for replicates with a row for each "estimator", with named axes.

    The dimensions are "replicate" and "estimator" (not "method", which is an option of `sel`);
    then "feature", after the "interval" for "covered_by"; or for "rediscovery" the "ranking" and
    "k". Each feature has its true "beta" and its "group": large, small or zero.
    """
    group = np.empty(len(scenario.beta), object)
    for name, columns in scenario.groups.items():
        group[columns] = name
    coordinates = {
        "replicate": np.arange(len(results["estimator"])),
        "estimator": results["estimator"][0],
        "feature": np.arange(len(group)),
        "beta": ("feature", scenario.beta),
        "group": ("feature", group.astype(str)),
        "interval": list(INTERVALS),
        "ranking": list(RANKINGS),
        "k": np.arange(1, LARGE + 1),
    }
    further = {"covered_by": ("interval", "feature"), "rediscovery": ("ranking", "k")}
    variables = {}
    for name, values in results.items():
        dimensions = ("replicate", "estimator", *further.get(name, ["feature"]))
        if name != "estimator":
            variables[name] = (dimensions[: values.ndim], values)
    return xr.Dataset(variables, coordinates)


def provenance(recordings: str | None) -> str:
    """What a verdict in Part II rests on."""
    if recordings:
        fmri = "the reader's recordings"
    else:
        fmri = "Gabor features of photographs with a simulated voxel"
    return f"stand-in designs ({fmri}; our own design from the Ames table), simulated responses"


def described(name: str, recordings: str | None) -> str:
    """What a caption calls a design."""
    return "fMRI recordings" if recordings and name == "fMRI" else f"{name} stand-in"


def label(name: str, snr: float, errors: str = "skewed") -> str:
    """The name of a setting. An experiment that uses it draws the study's own responses."""
    return f"{name}, SNR {snr:g}, {errors} errors"
