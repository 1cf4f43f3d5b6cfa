"""The covariance test of Lockhart et al. (2014), the spacing test, and rules for model size."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..solvers.compiling import Array, interruptible
from ..solvers.gram import entry_gains
from . import checks
from .blocks import one_blas_thread
from .calibration import Calibration
from .cross_validation import FOLDS, cross_validate, make_folds
from .design import Columns, columns_of
from .display import Printable, axes, plain
from .fitting import fit_lasso
from .path import NOTES, PENALTY_NAMES, Homotopy, SolutionPath
from .permutation import Permutations
from .span import Span

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class CovarianceTest(Printable):
    """Tests at the entries of a path.

    Each p-value tests a step (are all the signals already in the model?), not the feature that
    enters at it. Features that enter together share one test.

    Attributes
    ----------
    statistics, pvalues : arrays
        One for each test, in order.
    null : str
        "permutation"; or "theory", which is Exp(1), or F(2, df) if sigma was estimated, and under
        MCP that law times gamma / (gamma - 1).
    sigma : float
    sigma_source : str
        "given", "least squares" or "lasso at cv-1se".
    df : float
        The residual degrees of freedom; infinite if sigma was given.
    path : SolutionPath
    """

    statistics: Array
    pvalues: Array
    sigma: float
    sigma_source: str
    df: float
    path: SolutionPath
    null: str
    _knots: Array
    _spacings: Array  # (3, tests): the previous, this and the next knot, in standard errors

    @cached_property
    def spacing_pvalues(self) -> Array:
        """Spacing p-values (Tibshirani et al., 2016), for the lasso up to its first drop.

        NaN elsewhere. An estimated sigma is treated as known.
        """
        from scipy.special import log_ndtr

        before, here, after = log_ndtr(-self._spacings)
        with np.errstate(invalid="ignore"):
            return np.exp(here - after) * np.expm1(before - here) / np.expm1(before - after)

    def to_frame(self) -> pd.DataFrame:
        """A row for each entry: feature, alpha, statistic, pvalue, spacing_pvalue, step."""
        import pandas as pd

        events = self.path.to_frame()
        entries = events[(events["event"] == "enters") & events["knot"].isin(self._knots + 1)]
        test = np.searchsorted(self._knots + 1, entries["knot"])
        return pd.DataFrame({
            "feature": entries["feature"].to_numpy(), "alpha": entries["alpha"].to_numpy(),
            "statistic": self.statistics[test], "pvalue": self.pvalues[test],
            "spacing_pvalue": self.spacing_pvalues[test], "step": test + 1,
        })  # fmt: skip

    def q_statistics(self, d: int = 6, k_max: int = 4) -> Array:
        """Fan and Ke's Q_0, ..., Q_kmax: Q_k is the mean of j * T_(k+j) over j = 1, ..., d."""
        d, k_max = checks.check_count(d, "d", 1), checks.check_count(k_max, "k_max", 0)
        available = int(np.isfinite(self.statistics).cumprod().sum())
        if available < d + k_max:
            raise ValueError(
                f"d={d} and k_max={k_max} need {d + k_max} statistics, and the path has "
                f"{available}; lower d or k_max, or raise max_steps."
            )
        return np.correlate(self.statistics[: d + k_max], np.arange(1, d + 1) / d)

    def choose_k0(self, d: int = 6, k_max: int = 4) -> int:
        """Fan and Ke's model size: the k up to `k_max` whose Q_k is nearest to 1.

        Warns if that is `k_max`, which may only mean that the range is too short.
        """
        k0 = int(np.argmin(abs(self.q_statistics(d, k_max) - 1)))
        if k0 == k_max:
            message = f"Q_k is nearest to 1 at k_max={k_max}, so the range may be too short."
            warnings.warn(message, stacklevel=2)
        return k0

    def forward_stop(self, level: float = 0.1, pvalues: str = "spacing") -> int:
        """ForwardStop (G'Sell et al., 2016): the number of steps to keep at a false discovery rate.

        It is the largest k at which the mean of -log(1 - p) over the first k steps is at most
        `level`. `pvalues` is "spacing" or "covariance". Warns if every step that has a p-value is
        kept and the path goes on.
        """
        level = checks.check_number(level, "level", high=1)
        checks.check_choice(pvalues, "pvalues", ("spacing", "covariance"))
        if pvalues == "spacing" and self.path.penalty != "lasso":
            raise ValueError(
                'Spacing p-values exist only for the lasso; pass pvalues="covariance".'
            )
        p = self.spacing_pvalues if pvalues == "spacing" else self.pvalues
        with np.errstate(divide="ignore"):
            means = np.cumsum(-np.log1p(-p)) / np.arange(1, len(p) + 1)
        k = int(np.flatnonzero(means <= level).max(initial=-1)) + 1
        if k == np.isfinite(p).sum() and (k < len(p) or self.path.status != "complete"):
            warnings.warn(
                f"ForwardStop keeps all {k} steps that have p-values; later ones may qualify too.",
                stacklevel=2,
            )
        return k

    def plot(self, ax: Axes | None = None, steps: int = 20) -> Axes:
        """Draw the p-values of the first steps, on a log scale that is cut at 1e-10."""
        ax, table = axes(ax), self.to_frame().head(steps)
        x = np.arange(len(table))
        ax.plot(x, table["pvalue"].clip(lower=1e-10), "o", label="Covariance test")
        if table["spacing_pvalue"].notna().any():
            ax.plot(x, table["spacing_pvalue"].clip(lower=1e-10), "x", label="Spacing test")
        ax.axhline(0.05, color="0.5", linestyle=":", label="0.05")
        ax.set_xticks(x, [plain(name) for name in table["feature"]], rotation=45, ha="right")
        ax.set(
            yscale="log",
            xlabel="Step, named by the feature that enters",
            ylabel="p-value of the step (cut at 1e-10)",
        )
        ax.legend()
        return ax

    def _summary(self) -> tuple[str, pd.DataFrame, str]:
        law = "Exp(1)" if self.df == np.inf else f"F(2, {self.df:g})"
        law += " x gamma/(gamma - 1)" * (self.path.penalty == "mcp")
        if self.null == "permutation":
            law = "by permutation"
        title = (
            f"Covariance test ({PENALTY_NAMES[self.path.penalty]}): sigma = {self.sigma:.4g} "
            f"({self.sigma_source}), null law {law}"
        )
        note = "A p-value tests a step (are all signals already in?), not the feature that enters. "
        return title, self.to_frame(), note + NOTES[self.path.status]


def covariance_test(
    X: Any, y: Any, sigma: float | None = None, penalty: str = "lasso", gamma: float | None = None,
    max_steps: int | None = None, *, penalty_weights: Any = None, standardize: bool = True,
    fit_intercept: bool = True, null: str = "auto", n_permutations: int = 999,
    random_state: Any = 0,
) -> CovarianceTest:  # fmt: skip
    """Test, at each entry on the path, whether the model already holds all the signals.

    The statistic is the gain in <y, fit> / sigma^2 that the entering column brings by the next
    change of the active set. A drop has no statistic; a re-entry has one.

    Parameters
    ----------
    sigma : float, optional
        The errors' standard deviation. By default it is estimated: by least squares if n >= 2p,
        and otherwise from the lasso at "cv-1se". Columns of infinite weight help to estimate it.
    null : "auto", "theory" or "permutation"
        The published limit law, or the law of a first step on permuted residuals. The limit law
        fails when rare values of a column meet heavy-tailed errors. "auto" permutes unless sigma
        is given. Either assumes errors of constant variance.
    n_permutations : int
        For each step, so `max_steps` saves time. A p-value is at least 1 / (n_permutations + 1).
        Fewer are drawn where it is plainly above 0.05.
    random_state : int, NumPy generator or None
        Seeds the permutations, and the folds of the cross-validation for sigma.

    Notes
    -----
    The p-values are not valid with `penalty_weights` that were computed from y. Those from the
    limit law of MCP are too small when the columns are correlated.

    The other parameters are those of :func:`solution_path`.
    """
    if sigma is not None:
        sigma = checks.check_number(sigma, "sigma")
    checks.check_choice(null, "null", ("auto", "theory", "permutation"))
    if null == "auto":
        null = "permutation" if sigma is None else "theory"
    seed = checks.check_seed(random_state)
    path = Homotopy(X, y, penalty, gamma, max_steps, penalty_weights, standardize, fit_intercept)
    permutations = Permutations(path.columns, n_permutations, seed)
    n, source, df = path.columns.n, "given", np.inf
    if sigma is None:
        sigma, source, df = _estimate_sigma(X, path, standardize, seed)
    knots = path.alphas, path.coefs, path.directions, path.changes
    gains, turns = interruptible(entry_gains, *path.problem, *knots, long=path.long)
    tested, precision = np.flatnonzero(~np.isnan(turns)), n * (path.y_scale / sigma) ** 2
    statistics = gains[tested] * precision
    if null == "permutation":
        with one_blas_thread():
            variance = n / precision if source == "least squares" else None
            calibration = Calibration(path, permutations, variance)
            pvalues = np.array([calibration.pvalue(knot, gains[knot]) for knot in tested.tolist()])
    else:
        scaled = np.maximum(statistics, 0) * (1 - path.pieces[0, 2])  # MCP's limit is a multiple
        pvalues = np.exp(-scaled if df == np.inf else -df / 2 * np.log1p(2 * scaled / df))
    spacings = np.array([path.alphas[tested - 1], path.alphas[tested], path.entries[tested]])
    spacings *= np.sqrt(abs(turns[tested]) * precision)
    spacings[0, :1] = np.inf
    spacings[:, tested >= (path.first_drop() if penalty == "lasso" else 0)] = np.nan
    return CovarianceTest(
        statistics, pvalues, sigma, source, df, path.result(), null, tested, spacings
    )


def _estimate_sigma(
    X: Any, path: Homotopy, standardize: bool, seed: int
) -> tuple[float, str, float]:
    """Sigma in the units of y, where it came from, and its degrees of freedom."""
    columns, y = path.given, path.given_y
    if columns.n >= 2 * columns.p:
        source = "least squares"
        span = Span(columns, np.flatnonzero(~columns.constant))
        residuals = span.residuals(y)
        df = columns.n - span.dimension
    else:
        source = "lasso at cv-1se"
        columns = columns_of(X, columns.fit_intercept, fits=4)
        coef = _sparse_fit(columns, y, path.given_factors == 0, standardize, seed)
        residuals = columns.residuals(y[None], coef[None])
        df = columns.n - int(np.count_nonzero(coef)) - columns.fit_intercept
    rss = float(np.sum(residuals**2))
    if df < 1 or rss < 1e-24 * columns.n:
        raise ValueError("X fits y exactly, so sigma cannot be estimated; pass sigma.")
    return float(np.sqrt(rss / df)) * path.y_scale, source, float(df)


def _sparse_fit(
    columns: Columns, y: Array, unpenalised: Array, standardize: bool, seed: int
) -> Array:
    """The lasso at "cv-1se". The minimum of the curve would fit noise and understate sigma."""
    penalty = columns.penalty(standardize, ~unpenalised)[None]
    folds = make_folds(min(FOLDS, columns.n), columns, y, seed)
    alpha = cross_validate(columns, y[None], penalty, standardize, folds)[0].choose("cv-1se")
    return fit_lasso(columns, y[None], np.array([alpha]), penalty)[0, 0, 0]
