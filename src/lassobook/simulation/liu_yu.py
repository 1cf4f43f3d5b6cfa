"""Liu and Yu's simulation, which several chapters share."""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ..inference.bootstrap import bootstrap
from ..inference.checks import as_numbers, check_choice
from ..inference.debiased_lasso import DebiasedLasso
from ..inference.design import Design
from ..inference.estimators import Lasso, LassoOLS
from ..inference.path import solution_path
from ..solvers.compiling import Array
from . import gabor
from .cache import lock, remember
from .designs import error_scales, skewed_errors
from .housing import housing_design
from .metrics import rediscovery
from .runner import Results, simulate, workers

DESIGNS = ("fMRI", "Housing")
METHODS = ("Lasso", "LassoOLS", "De-biased")
ERRORS = ("skewed", "Gaussian")
SNRS = (0.5, 1, 2, 5)
LEVELS = (0.90, 0.95, 0.99)


@dataclass(frozen=True)
class World:
    """A standardised design, true coefficients with var(X beta) = 1, and fixed error scales."""

    name: str
    design: Design
    beta: Array
    scales: Array

    def response(self, rng: np.random.Generator, snr: float, errors: str = "skewed") -> Array:
        """One response, where `snr` is the variance of X beta over the mean error variance."""
        check_choice(errors, "errors", ERRORS)
        noise = (
            skewed_errors(rng, self.scales)
            if errors == "skewed"
            else rng.standard_normal(len(self.scales))
        )
        support = np.flatnonzero(self.beta)
        return self.design.values[:, support] @ self.beta[support] + noise / np.sqrt(snr)

    @property
    def groups(self) -> dict[str, Array]:
        """The columns with the 20 largest, the other non-zero, and the zero coefficients."""
        order = np.argsort(-abs(self.beta), kind="stable")
        return dict(
            zip(
                ("large", "small", "zero"),
                np.split(order, [20, np.count_nonzero(self.beta)]),
                strict=True,
            )
        )


def world(name: str, recordings: str | None = None, scores: bool = True) -> World:
    """The "fMRI" or "Housing" setting. Like real data, it does not change with the book's seed.

    `recordings` is a .npz file of `images` (n, side, side) and one voxel's `response` (n,), to
    replace the fMRI stand-in. With `scores`, the design comes with its nodewise regressions.
    """
    check_choice(name, "name", DESIGNS)
    made = remember(
        _make_world, name, *(_read(recordings) if recordings and name == "fMRI" else ())
    )
    return remember(with_scores, made) if scores else made


def with_scores(made: World) -> World:
    """Run the nodewise regressions once, so that they travel to the workers with the design."""
    estimator = DebiasedLasso(method="nodewise", n_jobs=workers())
    estimator.fit(made.design, made.response(np.random.default_rng(0), 1))
    return made


def _read(recordings: str) -> tuple[Array, Array]:
    with np.load(recordings) as file:
        if not {"images", "response"} <= set(file):
            raise ValueError(
                f"recordings must hold the arrays 'images' and 'response', not {list(file)}."
            )
        images, response = file["images"], as_numbers(file["response"], "response")
    if images.ndim != 3 or images.shape[1] != images.shape[2] or response.shape != images.shape[:1]:
        raise ValueError(
            "recordings must hold square images (n, side, side) and a response (n,), not "
            f"{images.shape} and {response.shape}."
        )
    if not (np.isfinite(images).all() and np.isfinite(response).all()):
        raise ValueError("recordings holds NaN or infinity.")
    return images, response


def _make_world(name: str, images: Array | None = None, y: Any = None) -> World:
    rng = np.random.default_rng(0)
    if name == "Housing":
        (X, y), size = housing_design(), 71
    else:
        X, size = gabor.features(gabor.patches(rng) if images is None else images), 46
        y = gabor.voxel(rng, X) if y is None else y
        X = gabor.most_correlated(X, y)
    design = Design((X - X.mean(axis=0)) / X.std(axis=0, ddof=0))
    path = solution_path(design, y, max_steps=4 * size)
    between = (path.coefs[1:] + path.coefs[:-1]) / 2
    wanted = np.flatnonzero(np.count_nonzero(between, axis=1) == size)
    if not len(wanted):
        raise ValueError(f"The lasso path on these data never has {size} non-zero coefficients.")
    beta = between[wanted[0]]
    return World(name, design, beta / np.std(design.values @ beta), error_scales(rng, len(design)))


def replicate(
    rng: np.random.Generator,
    world: World,
    snr: float,
    errors: str,
    resamples: int,
    nodewise_alpha: float | str = "auto",
) -> dict[str, Any]:
    """Draw a response; tune, fit and bootstrap the three methods; keep a row for each."""
    y, rows = world.response(rng, snr, errors), []
    for estimator, resampling in (
        (Lasso(), "residual"),
        (LassoOLS(), "residual"),
        (DebiasedLasso(nodewise_alpha=nodewise_alpha, method="nodewise"), "wild"),
    ):
        result = bootstrap(
            estimator,
            world.design,
            y,
            resampling,
            resamples,
            adjust=False,
            random_state=rng,
            progress=False,
        )
        fit, (lower, upper) = result.estimator, result.confidence_interval(0.95).T
        spread = getattr(fit, "stderr_", None)
        spread = result.draws.std(axis=0) if spread is None else spread
        t = abs(result.coef) / np.where(spread > 0, spread, np.inf)
        rankings = [*map(result.ranks, LEVELS), np.where(spread > 0, -t, 1), -abs(result.coef)]
        rows.append({
            "coef": result.coef.astype(np.float32),
            "covered": (lower <= world.beta) & (world.beta <= upper),
            "length": (upper - lower).astype(np.float32),
            "null interval": (lower == 0) & (upper == 0),
            "rediscovery": [rediscovery(ranks, world.beta) for ranks in rankings],
            "alpha": fit.alpha_,
            "cv fits": 10 * len(fit.cv_alphas_),
        })  # fmt: skip
    return {name: [row[name] for row in rows] for name in rows[0]}


def study(
    worlds: dict[str, World], replicates: int, resamples: int, seed: int
) -> dict[tuple[str, float, str], Results]:
    """The whole grid, by (design, SNR, errors). Arrays are (replicates, methods, ...).

    "rediscovery" has a curve for each ranking: by generalized t at each of LEVELS, by the
    t-statistic, and by the size of the estimate.
    """
    grid = {}
    with lock(replicates, resamples, seed):  # one chapter runs it, on all cores; the others wait
        for name, snr, errors in product(worlds, SNRS, ERRORS):
            setting = {"world": worlds[name], "snr": snr, "errors": errors, "resamples": resamples}
            grid[name, snr, errors] = simulate(
                replicate, replicates, seed, label(name, snr, errors), **setting
            )
    return grid


def provenance(recordings: str | None) -> str:
    """What a verdict in Part II rests on."""
    fmri = (
        "the reader's recordings"
        if recordings
        else "Gabor features of photographs with a simulated voxel"
    )
    return f"stand-in designs ({fmri}; our own design from the Ames table), simulated responses"


def label(name: str, snr: float, errors: str = "skewed") -> str:
    """The name of a setting. An experiment that uses it draws the study's own responses."""
    return f"{name}, SNR {snr:g}, {errors} errors"
