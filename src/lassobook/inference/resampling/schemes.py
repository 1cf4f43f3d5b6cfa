"""Resampling schemes: what is drawn at random, and how that makes a new data set."""

from abc import abstractmethod
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from ...solvers.compiling import Array
from ...solvers.normals import standard_normal


class Resampled(NamedTuple):
    """A batch of B data sets, each of them the fitted values plus errors.

    Attributes
    ----------
    errors : array of shape (B, n), or (n,) for all
    counts : array of shape (B, n), optional
        How often each row occurs, if rows are resampled. Nothing is rescaled for a subsample, so
        the de-biased lasso insists on mean 1 and variance 1, as in the paired bootstrap.
    """

    errors: Array
    counts: Array | None = None


@runtime_checkable
class Scheme(Protocol):
    """A way to resample, for the `resampling` argument of :func:`bootstrap`.

    Subclass this, and write `draw` and `resample`. Threads may call them at the same time.
    A *unit* is a row, or a group of rows if there are `groups`.

    Attributes
    ----------
    resamples_rows : bool
        Whether `resample` gives counts. Intervals for ranking are then percentile by default.
    keeps_groups : bool
        Whether the scheme moves whole units, and so may be used with `groups`.

    Examples
    --------
    The wild bootstrap with random signs:

    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> class Signs(lb.Scheme):
    ...     keeps_groups = True
    ...
    ...     def draw(self, rng, count, units):
    ...         return rng.choice([-1.0, 1.0], (count, units))
    ...
    ...     def resample(self, draws, residuals, unit_of_row):
    ...         return lb.Resampled(errors=draws[:, unit_of_row] * residuals)
    >>> X, y = load_diabetes(return_X_y=True)
    >>> lb.bootstrap(lb.Lasso(), X, y, Signs()).resampling
    'signs'
    """

    resamples_rows: bool = False
    keeps_groups: bool = False

    @property
    def name(self) -> str:
        """What a result calls the scheme."""
        return type(self).__name__.lower()

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int, units: int) -> Array:
        """All the randomness of `count` resamples.

        Returns
        -------
        array with `count` rows
            Integers, if they are numbers of units.
        """

    @abstractmethod
    def resample(self, draws: Array, residuals: Array, unit_of_row: Array | slice) -> Resampled:
        """Turn draws into data sets.

        Parameters
        ----------
        residuals : array of shape (n,)
            Those of the original fit, read-only. They are scaled, so compare them only with each
            other.
        unit_of_row : index
            ``values[:, unit_of_row]`` gives each row its unit's value.

        Returns
        -------
        Resampled
        """

    def multipliers(self, draws: Array, residuals: Array) -> Array:
        """What the default de-biased lasso needs in place of refits. No other estimator does.

        Returns
        -------
        array of shape (count, units)
            Uncorrelated, of mean 0 and variance 1.
        """
        raise ValueError(
            f"The default DebiasedLasso needs multipliers, and {type(self).__name__} has none; "
            'give it a multipliers method, or use method="nodewise".'
        )


class Wild(Scheme):
    """Multiply each unit's centred residuals by a standard normal."""

    keeps_groups = True

    def draw(self, rng: np.random.Generator, count: int, units: int) -> Array:
        return standard_normal(rng, count, units)

    def resample(self, draws: Array, residuals: Array, unit_of_row: Array | slice) -> Resampled:
        return Resampled(errors=draws[:, unit_of_row] * _centred(residuals))

    def multipliers(self, draws: Array, residuals: Array) -> Array:
        return draws


class Residual(Scheme):
    """Draw the centred residuals with replacement."""

    def draw(self, rng: np.random.Generator, count: int, units: int) -> Array:
        return rng.integers(units, size=(count, units))

    def resample(self, draws: Array, residuals: Array, unit_of_row: Array | slice) -> Resampled:
        return Resampled(errors=_centred(residuals).take(draws))

    def multipliers(self, draws: Array, residuals: Array) -> Array:
        standardised = _centred(residuals) / (residuals.std() or 1)
        return standardised.take(draws)


class Paired(Scheme):
    """Draw units with replacement, each with its own responses."""

    resamples_rows = True
    keeps_groups = True

    def draw(self, rng: np.random.Generator, count: int, units: int) -> Array:
        return rng.integers(units, size=(count, units))

    def resample(self, draws: Array, residuals: Array, unit_of_row: Array | slice) -> Resampled:
        return Resampled(errors=residuals, counts=_counts(draws)[:, unit_of_row])

    def multipliers(self, draws: Array, residuals: Array) -> Array:
        units = draws.shape[1]
        return (_counts(draws) - 1) / np.sqrt(1 - 1 / units)


def _centred(residuals: Array) -> Array:
    return residuals - residuals.sum() / len(residuals)


def _counts(draws: Array) -> Array:
    """How often each resample holds each unit, by one count over the whole batch."""
    count, units = draws.shape
    cells = draws + units * np.arange(count)[:, None]
    return np.bincount(cells.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)


SCHEMES: dict[str, Scheme] = {"wild": Wild(), "residual": Residual(), "paired": Paired()}
