"""Liu and Yu's simulation, which several chapters share."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..checks import check_choice
from ..inference.arrays import as_numbers
from ..inference.debiased_lasso import DebiasedLasso
from ..inference.design import Design
from ..inference.estimators import Lasso, LassoOLS
from ..inference.paths.path import solution_path
from ..inference.resampling.bootstrap import bootstrap
from ..inference.results.base import BootstrapResult
from ..solvers.compiling import Array
from . import gabor
from .cache import lock, remember
from .designs import error_scales
from .experiment import Results
from .housing import housing_design
from .metrics import rediscovery
from .runner import simulate
from .scenario import ERRORS, Scenario
from .workers import local_jobs

DESIGNS = ("fMRI", "Housing")
NON_ZEROS = {"fMRI": 46, "Housing": 71}  # as in the paper
METHODS = ("Lasso", "LassoOLS", "De-biased")
SNRS = (0.5, 1, 2, 5)
LEVELS = (0.90, 0.95, 0.99)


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


def replicate(
    rng: np.random.Generator,
    *,
    scenario: Scenario,
    snr: float,
    errors: str,
    resamples: int,
    nodewise_alpha: float | str = "auto",
) -> dict[str, Any]:
    """Draw a response; tune, fit and bootstrap the three methods; keep a row for each."""
    y = scenario.response(rng, snr, errors)
    methods = [
        (Lasso(), "residual"),
        (LassoOLS(), "residual"),
        (DebiasedLasso(nodewise_alpha=nodewise_alpha, method="nodewise"), "wild"),
    ]
    rows = []
    for estimator, resampling in methods:
        result = bootstrap(
            estimator,
            scenario.design,
            y,
            resampling,
            resamples,
            adjust=False,
            random_state=rng,
            progress=False,
        )
        lower, upper = result.confidence_interval(0.95).T
        row = {
            "coef": result.coef.astype(np.float32),
            "covered": (lower <= scenario.beta) & (scenario.beta <= upper),
            "length": (upper - lower).astype(np.float32),
            "null interval": (lower == 0) & (upper == 0),
            "rediscovery": [rediscovery(ranks, scenario.beta) for ranks in _rankings(result)],
            "alpha": result.estimator.alpha_,
            "cv fits": result.estimator.cv * len(result.estimator.cv_alphas_),
        }
        rows.append(row)
    return {name: [row[name] for row in rows] for name in rows[0]}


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
    scenarios: dict[str, Scenario], replicates: int, resamples: int, seed: int
) -> dict[tuple[str, float, str], Results]:
    """The whole grid, by (design, SNR, errors). Arrays are (replicates, methods, ...).

    "rediscovery" has a curve for each ranking: by generalized t at each of LEVELS, by the
    t-statistic, and by the size of the estimate.
    """
    grid = {}
    with lock(replicates, resamples, seed):  # one chapter runs it, on all cores; the others wait
        for name, snr, errors in product(scenarios, SNRS, ERRORS):
            grid[name, snr, errors] = simulate(
                replicate,
                replicates,
                seed,
                label(name, snr, errors),
                scenario=scenarios[name],
                snr=snr,
                errors=errors,
                resamples=resamples,
            )
    return grid


def provenance(recordings: str | None) -> str:
    """What a verdict in Part II rests on."""
    if recordings:
        fmri = "the reader's recordings"
    else:
        fmri = "Gabor features of photographs with a simulated voxel"
    return f"stand-in designs ({fmri}; our own design from the Ames table), simulated responses"


def label(name: str, snr: float, errors: str = "skewed") -> str:
    """The name of a setting. An experiment that uses it draws the study's own responses."""
    return f"{name}, SNR {snr:g}, {errors} errors"
