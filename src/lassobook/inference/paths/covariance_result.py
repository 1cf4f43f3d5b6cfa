"""The tests along a path, and the rules that choose a model's size from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
lazy import pandas as pd
lazy from matplotlib.axes import Axes
lazy from scipy import special
lazy from scipy.special import log_ndtr

from ... import checks
from ...messages import warn
from ...solvers.compiling import Array
from ..display import Printable, Summary, as_labels, axes
from .path_result import NOTES, SolutionPath


class Spacings(NamedTuple):
    """For each test, three knots in standard errors; NaN where there is no spacing test."""

    previous: Array
    current: Array
    following: Array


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
        A logistic or Cox test has "auto" if some of its steps depart from the theory.
    step_nulls : list of str
        The same for each step. "local" is Exp(1), applied to the local statistic.
    local_statistics : array
        The statistics with the residuals at each knot in place of the first model's. They differ
        only on a logistic or Cox path.
    sigma : float
    sigma_source : str
        "given", "least squares" or "lasso at cv-1se". For a logistic or Cox path it is "fixed by
        the family", and sigma is 1.
    df : float
        The residual degrees of freedom; infinite if sigma was given.
    path : SolutionPath

    References
    ----------
    Fan and Ke (2014). Discussion: "A significance test for the lasso". *The Annals of Statistics*
    42.

    G'Sell, Wager, Chouldechova and Tibshirani (2016). Sequential selection procedures and false
    discovery rate control. *Journal of the Royal Statistical Society, Series B* 78, 423-444.

    Tibshirani, Taylor, Lockhart and Tibshirani (2016). Exact post-selection inference for
    sequential regression procedures. *Journal of the American Statistical Association* 111.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> test = lb.covariance_test(X, y, sigma=54)
    >>> test.forward_stop(level=0.1)
    5
    >>> test.choose_k0(d=3)
    6
    >>> test.q_statistics(d=3, k_max=2).round(1).tolist()
    [46.1, 26.8, 10.8]
    """

    statistics: Array
    pvalues: Array
    sigma: float
    sigma_source: str
    df: float
    path: SolutionPath
    null: str
    step_nulls: list[str]
    local_statistics: Array
    _knots: Array
    _spacings: Spacings
    _limit_mean: float

    @cached_property
    def spacing_pvalues(self) -> Array:
        """Spacing p-values (Tibshirani et al., 2016), for the linear lasso up to its first drop.

        NaN elsewhere. An estimated sigma is treated as known.
        """
        # The logarithms of normal tail areas, so that a strong signal does not give 0 / 0.
        before, here, after = (log_ndtr(-knot) for knot in self._spacings)
        with np.errstate(invalid="ignore"):
            return np.exp(here - after) * np.expm1(before - here) / np.expm1(before - after)

    def to_frame(self) -> pd.DataFrame:
        """A row for each entry.

        Returns
        -------
        DataFrame
            The columns are feature, alpha, statistic, pvalue, spacing_pvalue and step. A logistic
            or Cox test also has local_statistic and null.
        """
        events = self.path.to_frame()
        entries = events[(events["event"] == "enters") & events["knot"].isin(self._knots + 1)]
        test = np.searchsorted(self._knots + 1, entries["knot"])
        table = {
            "feature": entries["feature"].to_numpy(),
            "alpha": entries["alpha"].to_numpy(),
            "statistic": self.statistics[test],
            "pvalue": self.pvalues[test],
            "spacing_pvalue": self.spacing_pvalues[test],
            "step": test + 1,
        }
        if self.path.family != "gaussian":
            table["local_statistic"] = self.local_statistics[test]
            table["null"] = [self.step_nulls[k] for k in test]
        return pd.DataFrame(table)

    def q_statistics(self, d: int = 6, k_max: int = 4) -> Array:
        """Fan and Ke's Q_0, ..., Q_kmax: Q_k is the mean of j * T_(k+j) over j = 1, ..., d.

        Under MCP they are divided by gamma / (gamma - 1), so that their limit's mean is 1 too.

        Returns
        -------
        array of shape (k_max + 1,)
        """
        d = checks.check_count(d, "d", 1)
        k_max = checks.check_count(k_max, "k_max", 0)
        available = len(self._scaled)
        if available < d + k_max:
            raise ValueError(
                f"d={d} and k_max={k_max} need {d + k_max} statistics, and the path has "
                f"{available}; lower d or k_max, or raise max_steps."
            )
        return np.correlate(self._scaled[: d + k_max], np.arange(1, d + 1) / d)

    def choose_k0(self, d: int = 6, k_max: int | None = None) -> int:
        """Fan and Ke's model size: the k up to `k_max` whose Q_k is nearest to 1.

        By default the search ends at the first Q_k below the 95% point of its limit law. Past the
        last signal, some later Q_k is often nearer to 1 by chance, so a large `k_max` overshoots.
        Warns if the range ends too soon to tell.

        Returns
        -------
        int
        """
        if k_max is None:
            q = self._q_until_plausible(checks.check_count(d, "d", 1))
            return int(np.argmin(abs(q - 1)))
        k0 = int(np.argmin(abs(self.q_statistics(d, k_max) - 1)))
        if k0 == k_max:
            warn(f"Q_k is nearest to 1 at k_max={k_max}, so the range may be too short.")
        return k0

    def tail_stop(self, level: float = 0.1) -> int:
        """TailStop (G'Sell et al., 2016): the number of steps to keep at a false discovery rate.

        Of m statistics, it is the largest k at which exp(-(T_k + ... + T_m)) is at most
        `level` * k / m. It relies on the whole of the limit law, and on correlated columns it keeps
        more null steps than `level` allows. Warns if every step is kept and the path goes on.

        Returns
        -------
        int
        """
        level = checks.check_number(level, "level", high=1)
        m = len(self._scaled)
        tail_sums = np.cumsum(np.maximum(self._scaled, 0)[::-1])[::-1]
        qualifies = np.exp(-tail_sums) <= level * np.arange(1, m + 1) / m
        return self._last_step("TailStop", qualifies, tested=m)

    def forward_stop(self, level: float = 0.1, pvalues: str = "spacing") -> int:
        """ForwardStop (G'Sell et al., 2016): the number of steps to keep at a false discovery rate.

        It is the largest k at which the mean of -log(1 - p) over the first k steps is at most
        `level`. `pvalues` is "spacing" or "covariance". Warns if every step that has a p-value is
        kept and the path goes on.

        Returns
        -------
        int
        """
        level = checks.check_number(level, "level", high=1)
        checks.check_choice(pvalues, "pvalues", ("spacing", "covariance"))
        if pvalues == "spacing" and (self.path.penalty, self.path.family) != ("lasso", "gaussian"):
            raise ValueError(
                "Spacing p-values exist only for the lasso in a linear model; pass "
                'pvalues="covariance".'
            )
        p = self.spacing_pvalues if pvalues == "spacing" else self.pvalues
        with np.errstate(divide="ignore"):
            means = np.cumsum(-np.log1p(-p)) / np.arange(1, len(p) + 1)
        return self._last_step("ForwardStop", means <= level, tested=np.isfinite(p).sum())

    def plot(self, ax: Axes | None = None, steps: int = 20) -> Axes:
        """Draw the p-values of the first steps, on a log scale that is cut at 1e-10.

        Returns
        -------
        matplotlib Axes
        """
        ax = axes(ax)
        table = self.to_frame().head(steps)
        x = np.arange(len(table))
        ax.plot(x, table["pvalue"].clip(lower=1e-10), "o", label="Covariance test")
        if table["spacing_pvalue"].notna().any():
            ax.plot(x, table["spacing_pvalue"].clip(lower=1e-10), "x", label="Spacing test")
        ax.axhline(0.05, color="0.5", linestyle=":", label="0.05")
        ax.set_xticks(x, as_labels(table["feature"]), rotation=45, ha="right")
        ax.set(
            yscale="log",
            xlabel="Step, named by the feature that enters",
            ylabel="p-value of the step (cut at 1e-10)",
        )
        ax.legend()
        return ax

    @cached_property
    def _scaled(self) -> Array:
        """The statistics up to the first missing one, on the scale of the lasso's limit law."""
        available = int(np.isfinite(self.statistics).cumprod().sum())
        return self.statistics[:available] / self._limit_mean

    def _q_until_plausible(self, d: int) -> Array:
        """Q_0, Q_1, ..., up to the first that is not significant at 5%."""
        q = self.q_statistics(d, max(len(self._scaled) - d, 0))
        if self.df == np.inf:
            critical = special.chdtri(2 * d, 0.05) / (2 * d)
        else:
            critical = special.fdtri(2 * d, self.df, 0.95)
        plausible = np.flatnonzero(q <= critical)
        if len(plausible) == 0:
            warn(
                f"Every Q_k up to k={len(q) - 1} is too large for noise, so the path is too short "
                "to choose a size; lower d, or raise max_steps."
            )
            return q
        return q[: plausible[0] + 1]

    def _last_step(self, rule: str, qualifies: Array, tested: int) -> int:
        """The number of steps up to the last that qualifies."""
        k = int(np.flatnonzero(qualifies).max(initial=-1)) + 1
        goes_on = k < len(self.statistics) or self.path.status != "complete"
        if k == tested and goes_on:
            warn(f"{rule} keeps all {k} steps that have p-values; later ones may qualify too.")
        return k

    def _null_law(self) -> str:
        if self.null == "auto":
            return "chosen for each step"
        if self.null == "permutation":
            return "by permutation"
        law = "Exp(1)" if self.df == np.inf else f"F(2, {self.df:g})"
        return f"{law} x gamma/(gamma - 1)" if self.path.penalty == "mcp" else law

    def _summary(self) -> Summary:
        table = self.to_frame()
        noise = f"sigma = {self.sigma:.4g} ({self.sigma_source}), "
        if self.path.family != "gaussian":
            table = table.drop(columns="spacing_pvalue")
            noise = ""
        title = f"Covariance test ({self.path._label}): {noise}null law {self._null_law()}"
        note = "A p-value tests a step (are all signals already in?), not the feature that enters. "
        return Summary(title, table, note + NOTES[self.path.status])
