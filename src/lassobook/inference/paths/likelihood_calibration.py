"""P-values for logistic and Cox paths, where Exp(1) cannot be trusted.

It fails in two ways.

- After strong signals the fit is far from linear. The statistic measures a step by the residuals
  of the *empty* model, and so gains a term that is no evidence for the newcomer. The *local*
  statistic uses the residuals at the knot, and has no such term.
- A column whose information rests on a few events has a skewed score. Its step is then tested in
  the weighted least-squares problem that approximates the likelihood at the knot. With the active
  columns projected out, that problem's first covariance statistic tests the same hypothesis.
  Responses drawn from the fit give its law; at the first step, permutations do.
"""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
from scipy import linalg

from ...fitting.columns import Columns
from ...fitting.likelihood_path import Entry, LikelihoodPath
from ...fitting.threads import block_size
from ...solvers.compiling import Array
from ...solvers.likelihoods import Derivatives, derivatives_at, whiten
from ...solvers.penalties import LASSO
from .calibration import FirstSteps
from .permutation import Permutations, sequential_pvalue

UNREMARKABLE = 1.0  # no one acts on a smaller statistic, whatever its law
FEW_EVENTS = 5  # effective ones, behind the entering column's information
DRIFT = 0.15  # the share by which the statistic may differ from its local version
DETERMINED = 1e-10  # the active columns leave less than this share of a column's information


def calibrate(
    path: LikelihoodPath, entry: Entry, null: str, count: int, seed: int
) -> tuple[str, float]:
    """The null law that an entry gets, and its p-value."""
    if null == "theory" or np.isnan(entry.gain):
        null = "theory"
    else:
        step = _Step(path, entry)
        null = step.choose_null() if null == "auto" else null
        if null == "permutation":
            return null, step.pvalue(count, seed)
    gain = entry.local_gain if null == "local" else entry.gain
    return null, float(np.exp(-np.maximum(gain, 0) * path.problem.rows.shape[1]))


class _Step:
    """One entry of a path, in the least-squares approximation at its knot."""

    def __init__(self, path: LikelihoodPath, entry: Entry) -> None:
        self.problem = path.problem
        self.likelihood = path.likelihood
        self.entry = entry
        knot = path.knots[entry.knot]
        self.active = knot.members[(knot.coef != 0) | (knot.signs == 0)]
        self.predictor = knot.coef @ self.problem.rows[knot.members]
        self.is_empty = (
            entry.knot == 0 and path.span.columns.fit_intercept and not len(path.span.kept)
        )

    @cached_property
    def derivatives(self) -> Derivatives:
        """Of the likelihood, at the knot."""
        return derivatives_at(self.problem.model, self.predictor)

    def choose_null(self) -> str:
        """The published p-value is kept, unless it is in doubt and might matter."""
        gain, local = self.entry.gain, self.entry.local_gain
        if not max(gain, local) * len(self.predictor) > UNREMARKABLE:
            return "theory"
        if self._effective_events() < FEW_EVENTS:
            return "permutation"
        return "local" if abs(gain - local) > DRIFT * local else "theory"

    def pvalue(self, count: int, seed: int) -> float:
        """From at most `count` simulated responses."""
        derivatives = self.derivatives
        if self.is_empty:
            return self._permuted(derivatives.residuals, count, seed)
        rests, gradient = self._adjusted(self.problem.rows)
        columns = Columns(rests.T, fit_intercept=False)
        if columns.constant.all():
            return 1.0
        gains = self._first_gains(columns)
        (observed,) = gains(gradient[None] / columns.scale)
        rng = np.random.default_rng(seed)

        def simulate(most: int) -> Array:
            size = min(most, block_size(columns.n, columns.p))
            errors = self.likelihood.draw(derivatives, rng, size)
            return gains(columns.correlate(errors))

        return sequential_pvalue(observed, simulate, count)

    def _permuted(self, residuals: Array, count: int, seed: int) -> float:
        """The empty model's rows are exchangeable, so this p-value is exact."""
        columns = Columns(self.problem.rows.T, fit_intercept=True)
        gains = self._first_gains(columns)
        (observed,) = gains(columns.correlate(residuals[None]))
        return Permutations(columns, count, seed).pvalue(observed, gains, residuals)

    def _first_gains(self, columns: Columns) -> Callable[[Array], Array]:
        steps = FirstSteps(columns, self.problem.weights / columns.scale, np.ones(columns.p), LASSO)
        return partial(steps.gains, np.flatnonzero(~columns.constant))

    def _effective_events(self) -> float:
        """The fewest for any newcomer: the mean of a Poisson count with its score's kurtosis."""
        rests, _ = self._adjusted(self.problem.rows[self.entry.newcomers])
        squares = rests**2
        variances = self.derivatives.spreads**2
        informed = variances > 1e-20  # the rests of other rows are rounding error
        fourth = squares[:, informed] ** 2 @ (1 / variances[informed])
        return float(np.min(squares.sum(axis=1) ** 2 / np.maximum(fourth, 1e-100)))

    def _adjusted(self, rows: Array) -> tuple[Array, Array]:
        """What the active columns leave of these, whitened, and of their gradient."""
        derivatives = self.derivatives
        active = self.problem.rows[self.active]
        whitened = whiten(derivatives, rows)
        spanning = whiten(derivatives, active).T
        basis, triangle = linalg.qr(spanning, mode="economic", overwrite_a=True, check_finite=False)
        along = whitened @ basis
        rests = whitened - along @ basis.T
        rests[np.sum(rests**2, axis=1) <= DETERMINED * np.sum(whitened**2, axis=1)] = 0
        fitted = linalg.solve_triangular(triangle, active @ derivatives.residuals, trans="T")
        return rests, (rows @ derivatives.residuals - along @ fitted) / rows.shape[1]
