"""The exact solution path of the lasso, SCAD and MCP."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..solvers import gram as kernels
from ..solvers.columns import worst_ratios
from ..solvers.compiling import Array, interruptible
from . import checks
from .design import Columns, columns_of
from .display import Printable, axes, plain
from .unpenalised import project_out

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

STATUS = ("complete", "max_steps", "nonconvex", "precision")
NOTES = {
    "complete": "",
    "max_steps": "The path was cut at max_steps.",
    "nonconvex": "The path ends early: below its last knot the problem is not locally convex.",
    "precision": (
        "The path ends early: below its last knot, rounding error would break the optimality "
        "conditions. The columns are nearly collinear, or fit y almost exactly."
    ),
}
PENALTY_NAMES = {"lasso": "lasso", "scad": "SCAD", "mcp": "MCP"}


def penalty_pieces(penalty: str, gamma: float | None) -> Array:
    """The penalty's derivative, as the rows (edge, level, curve) that the kernel reads."""
    checks.check_choice(penalty, "penalty", tuple(PENALTY_NAMES))
    if penalty == "lasso":
        if gamma is not None:
            raise ValueError('gamma applies only to penalty="scad" or "mcp".')
        return np.array([[0.0, 1, 0]])
    if penalty == "scad":
        a = checks.check_number(3.7 if gamma is None else gamma, "gamma", low=2)
        return np.array([[0, 1, 0], [1, a / (a - 1), 1 / (a - 1)], [a, 0, 0]])
    a = checks.check_number(3.0 if gamma is None else gamma, "gamma", low=1)
    return np.array([[0, 1, 1 / a], [a, 0, 0]])


@dataclass(frozen=True, repr=False, eq=False)
class SolutionPath(Printable):
    """A piecewise linear path of coefficients.

    Attributes
    ----------
    alphas : array of shape (K + 1,)
        The knots, decreasing; the last is 0 if the path is complete.
    coefs : array of shape (K + 1, p)
        The coefficients at the knots, in the units of X.
    intercepts : array of shape (K + 1,)
    features : sequence
        The column names, or the column numbers of an array.
    penalty : str
    status : str
        "complete"; "max_steps"; "nonconvex" if the problem stopped being locally convex; or
        "precision" if the next knot could not be computed accurately.
    """

    alphas: Array
    coefs: Array
    intercepts: Array
    features: Sequence[Any]
    penalty: str
    status: str
    _scale: Array
    _penalised: Array

    def coef_at(self, alpha: float) -> Array:
        """The coefficients at any penalty that the path reaches."""
        if not alpha >= self.alphas[-1]:
            raise ValueError(f"alpha must be at least {self.alphas[-1]:g}, where the path ends.")
        position = np.interp(-alpha, -self.alphas, np.arange(len(self.alphas)))
        k, share = int(position), position % 1
        return (1 - share) * self.coefs[k] + share * self.coefs[min(k + 1, len(self.alphas) - 1)]

    def to_frame(self) -> pd.DataFrame:
        """A row for each entry or drop: knot, alpha, event, feature."""
        import pandas as pd

        nonzero = (self.coefs != 0) & self._penalised
        changes = np.diff((nonzero[:-1] | nonzero[1:]).astype(np.int8), axis=0, prepend=np.int8(0))
        knots, columns = np.nonzero(changes)
        events = np.where(changes[knots, columns] > 0, "enters", "leaves")
        names = [self.features[j] for j in columns.tolist()]
        return pd.DataFrame(
            {"knot": knots + 1, "alpha": self.alphas[knots], "event": events, "feature": names}
        )

    def plot(self, ax: Axes | None = None, labels: int = 10) -> Axes:
        """Draw the standardised coefficients against the penalty, naming the first to enter."""
        ax, nonzero = axes(ax), self.coefs != 0
        used = np.flatnonzero(nonzero.any(axis=0))
        used = used[np.argsort(nonzero[:, used].argmax(axis=0), kind="stable")]
        positive = self.alphas[self.alphas > 0]
        if len(used):
            low = positive[-1] / (2 if self.alphas[-1] == 0 else 1)
            grid = np.union1d(positive, np.geomspace(low, positive[0], 200))
            curves = [
                np.interp(-grid, -self.alphas, self.coefs[:, j]) * self._scale[j] for j in used
            ]
            for curve in curves[labels:]:
                ax.plot(grid, curve, color="0.75", linewidth=0.7)
            lines = [
                ax.plot(grid, c, ls="-" if k < 7 else "--")[0]
                for k, c in enumerate(curves[:labels])
            ]
            names = [plain(self.features[j]) for j in used[:labels]]
            ax.legend(lines, names, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
            ax.set(xscale="log", xlim=(positive[0] * 1.1, low))
            ax.xaxis.set_major_formatter("{x:g}")
            ax.xaxis.get_major_locator().set_params(
                subs=(1, 2, 5) if positive[0] < 300 * low else (1,)
            )  # type: ignore[call-arg]
            ax.tick_params(axis="x", which="minor", labelbottom=False)
        ax.set(xlabel="Penalty α (decreasing)", ylabel="Coefficient × s.d. of its column")
        return ax

    def _summary(self) -> tuple[str, pd.DataFrame, str]:
        title = f"Solution path ({PENALTY_NAMES[self.penalty]}), {len(self.alphas)} knots"
        return title, self.to_frame(), NOTES[self.status]


class Homotopy:
    """A path on the standardised scale, on a working set of columns that provably contains it."""

    def __init__(
        self, X: Any, y: Any, penalty: str, gamma: float | None, max_steps: int | None,
        weights: Any, standardize: bool, fit_intercept: bool,
    ) -> None:  # fmt: skip
        self.pieces = pieces = penalty_pieces(penalty, gamma)
        steps = -1 if max_steps is None else checks.check_count(max_steps, "max_steps", 1)
        self.given = given = columns_of(X, fit_intercept)
        self.given_y, self.y_mean, self.y_scale = checks.check_response(
            y, X, given.n, fit_intercept
        )
        self.penalty = penalty
        self.given_factors = given.penalty(standardize, weights)
        self.projected = project_out(given, self.given_y, self.given_factors)
        self.columns = columns = self.projected.columns
        self.y = self.projected.y
        self.factors = factors = self.projected.penalty
        self.bends = bends = np.ones(columns.p)
        if penalty != "lasso":
            bends /= (self.projected.shrinkage * (1 if standardize else given.scale)) ** 2
        self.targets = targets = columns.correlate(self.y)
        ratios, eligible = abs(targets) / factors, factors < np.inf
        self.largest_target = abs(targets[eligible]).max(initial=0)
        first = float(ratios.max()) if self.largest_target > 1e-15 else 0.0
        length = min(columns.n, columns.p, steps if steps > 0 else columns.n)
        checks.check_size(2.0 * length * columns.p, "The path", "lower max_steps")
        size = 32 + 3 * length
        while True:
            if size > columns.p / 2:
                self.used, gram = np.arange(columns.p), columns.gram
            else:
                self.used = np.sort(np.argpartition(ratios, -size)[-size:])
                taken = columns.take(self.used)
                gram = taken @ taken.T / columns.n
            self.problem = gram, targets[self.used], factors[self.used], bends[self.used], pieces
            self.long = len(gram) * length**2 > 1e8
            start = np.zeros(len(gram))
            found = interruptible(
                kernels.follow_path, *self.problem, start, first, 0.0, steps, long=self.long
            )
            self.alphas, self.coefs, self.directions, self.entries, self.changes, self.status = (
                found
            )
            self._keep_exact_knots()
            if len(gram) == columns.p or first == 0:
                break
            ratios = self._ratios(columns, taken, factors)
            objections = int(np.count_nonzero(ratios > 1 + 1e-10))
            if not objections:
                break
            ratios[self.used] = np.inf
            size += min(size // 4 + 2 * objections, size)

    def _keep_exact_knots(self) -> None:
        """End the path where rounding error takes over."""
        count = kernels.exact_knots(
            *self.problem, self.alphas, self.coefs, self.largest_target, self.columns.gram_error
        )
        if count < len(self.alphas):
            self.status = kernels.FAILED
            self.alphas, self.entries = self.alphas[:count], self.entries[:count]
            self.coefs, self.directions = self.coefs[:count], self.directions[:count]
            self.changes = self.changes[:count]

    def first_drop(self) -> int:
        """The first knot at which a column leaves, or the number of knots."""
        dropped = ((self.coefs[:-1] != 0) & (self.coefs[1:] == 0)).any(axis=1)
        return int(dropped.argmax()) + 1 if dropped.any() else len(self.alphas)

    def _ratios(self, columns: Columns, taken: Array, factors: Array) -> Array:
        """How near each column comes to its bound. Gradients are linear between the knots."""
        alphas, coefs, k = self.alphas[1:], self.coefs[1:], self.first_drop() - 1
        if self.penalty == "lasso" and k < len(
            alphas
        ):  # the spacing test looks past the first drop
            beyond = self.coefs[k] + (self.alphas[k] - self.entries[k]) * self.directions[k]
            alphas, coefs = np.append(alphas, self.entries[k]), np.vstack([coefs, beyond])
        eligible = np.sort(factors[factors < np.inf])
        alphas = np.maximum(alphas, 1e-10 * self.largest_target / eligible[len(eligible) // 2])
        ratios, last = np.zeros(columns.p), len(self.alphas) - 2
        # A short path's last knot objects most often, and is quick to check alone.
        early = [slice(last, last + 1)] if self.status == kernels.TRUNCATED else []
        for part in early + [slice(i, i + 64) for i in range(0, len(alphas), 64)]:
            gradients = columns.correlate(self.y - coefs[part] @ taken)
            ratios = np.maximum(
                ratios, worst_ratios(gradients[None], alphas[part], factors[None])[0]
            )
            ratios[self.used] = 0
            if part in early and ratios.max() > 1 + 1e-10:
                break
        return ratios

    def result(self) -> SolutionPath:
        """The path in the units of the data."""
        given, span, used = self.given, self.projected.span, self.used
        compact = self.coefs / self.projected.shrinkage[used]
        if span:  # the unpenalised columns fit what the others leave
            inverse = span.pseudo_inverse
            fitted = inverse @ self.given_y - compact @ (given.take(used) @ inverse.T)
            others = ~np.isin(used, span.kept)
            used = np.append(used[others], span.kept)
            compact = np.hstack([compact[:, others], fitted])
        compact *= self.y_scale / given.scale[used]
        coefs = np.zeros((len(self.alphas), given.p))
        coefs[:, used] = compact
        return SolutionPath(
            alphas=self.alphas * self.y_scale,
            coefs=coefs,
            intercepts=self.y_mean - compact @ given.mean[used],
            features=given.names,
            penalty=self.penalty,
            status=STATUS[self.status],
            _scale=given.scale,
            _penalised=self.given_factors > 0,
        )


def solution_path(
    X: Any, y: Any, penalty: str = "lasso", gamma: float | None = None,
    max_steps: int | None = None, *, penalty_weights: Any = None, standardize: bool = True,
    fit_intercept: bool = True,
) -> SolutionPath:  # fmt: skip
    """Follow the minimiser of RSS / (2n) + penalty exactly, from the empty model down.

    Ties and duplicated columns are allowed. Where the minimiser is not unique, the path keeps to
    one whose active columns are linearly independent. Every knot is checked against the
    optimality conditions, and the path ends before the first that misses them by a millionth of
    its penalty (or by 1e-12 of the first knot's, if that is more).

    Parameters
    ----------
    X : array, DataFrame or Design of shape (n, p)
    y : array of shape (n,)
    penalty : "lasso", "scad" or "mcp"
        A SCAD or MCP path is followed for as long as it is a strict local minimum.
    gamma : float, optional
        SCAD's a (above 2, by default 3.7) or MCP's gamma (above 1, by default 3).
    max_steps : int, optional
        Stop after this many changes of the active set.
    penalty_weights : array of shape (p,), optional
        Column j has the penalty alpha * penalty_weights[j]. 0 leaves it unpenalised, so that it is
        in the model from the start, and infinity keeps it out.
    standardize : bool
        Apply the penalty to columns scaled to mean square 1.
    fit_intercept : bool
    """
    return Homotopy(
        X, y, penalty, gamma, max_steps, penalty_weights, standardize, fit_intercept
    ).result()
