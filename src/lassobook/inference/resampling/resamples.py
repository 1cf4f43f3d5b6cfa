"""A batch of resamples, in the forms that estimators can refit."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...checks import check_number
from ...fitting.lasso import fit_at
from ...fitting.problems import Problems
from ...fitting.reweighting import Reweighting
from ...solvers.compiling import Array
from ..arrays import as_numbers
from ..data import Data, Weights
from .schemes import Resampled, Scheme


class Population:
    """What resamples are drawn from: a fit's signal and residuals, on the standardised scale.

    Attributes
    ----------
    units : int
        How many rows, or groups of rows, a scheme draws for.
    """

    def __init__(self, data: Data, signal: Array, residuals: Array) -> None:
        self.data = data
        self.signal = signal
        self.residuals = residuals
        self.units = data.groups.count if data.groups else data.columns.n
        self.unit_of_row = data.groups.codes if data.groups else slice(None)

    @classmethod
    def around(cls, data: Data, truth: Array) -> "Population":
        """The population whose true coefficients are `truth`, with the data's residuals."""
        residuals = data.columns.residuals(data.y, truth)
        return cls(data, data.y - residuals, residuals)

    @cached_property
    def centred_signal(self) -> Array:
        """The signal, less its mean if there is an intercept."""
        return self.signal - self.signal.mean() if self.data.columns.fit_intercept else self.signal

    @cached_property
    def signal_correlations(self) -> Array:
        """X'signal / n, which is the same for all resamples that keep the rows."""
        return self.data.columns.correlate(self.centred_signal)


class Resample(NamedTuple):
    """One data set, in the user's units. `groups` is None if the data had none."""

    X: Any
    y: Array
    groups: Array | None


class _Noise(NamedTuple):
    """A batch's errors, and the means to take from them; with its rows, or else X'errors / n."""

    errors: Array
    means: Array | float
    rows: Reweighting | None
    correlations: Array | None


class Resamples:
    """A batch of resamples, as an estimator's ``fit_resamples`` method receives it.

    :func:`bootstrap` clones an estimator and fits it to each resample, unless it has that method.
    The method is called on the fitted estimator, perhaps by several threads at once, and returns
    coefficients of shape (len(resamples), p). It can loop over the batch, whose items have `X`,
    `y` and `groups`; or it can fit lassos to all of it at once, which is much faster.

    Examples
    --------
    A lasso whose small coefficients are set to zero:

    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> class Trimmed(lb.Lasso):
    ...     def fit(self, X, y):
    ...         super().fit(X, y)
    ...         self.coef_[abs(self.coef_) < 100] = 0
    ...         return self
    ...
    ...     def fit_resamples(self, resamples):
    ...         coefs = resamples.lasso(self.alpha_, start=self.coef_)
    ...         return coefs * (abs(coefs) >= 100)
    >>> X, y = load_diabetes(return_X_y=True)
    >>> draws = lb.bootstrap(Trimmed(), X, y).draws
    >>> bool(abs(draws[draws != 0]).min() >= 100)
    True
    """

    def __init__(self, population: Population, scheme: Scheme, draws: Array) -> None:
        self._population = population
        self._scheme = scheme
        self._draws = draws
        self._prepared: _Noise | None = None

    def __len__(self) -> int:
        return len(self._draws)

    def __iter__(self) -> Iterator[Resample]:
        data = self._population.data
        errors, counts = self._resample()
        responses = data.units.y_mean + data.units.y_scale * (self._population.signal + errors)
        for b, y in enumerate(responses):
            rows = np.arange(len(y))
            if counts is not None:
                rows = np.repeat(rows, counts[b].astype(int))
            labels = data.groups.labels[rows] if data.groups else None
            yield Resample(data.given.take(rows), y[rows], labels)

    def lasso(
        self,
        alpha: float,
        *,
        penalty_weights: Any = None,
        standardize: bool = True,
        start: Any = None,
    ) -> Array:
        """Fit the lasso to every resample. It has an intercept unless the estimator has none.

        Parameters
        ----------
        alpha, standardize
            As for :class:`Lasso`.
        penalty_weights : array of shape (p,), or (len(self), p) for a row to each, optional
        start : array of shape (p,), optional
            Sparse coefficients near the solutions, in the units of X. They only save time.

        Returns
        -------
        array of shape (len(self), p)
            Coefficients in the units of X.
        """
        data = self._population.data
        unit = data.units.per_coefficient()
        alpha = check_number(alpha, "alpha") / data.units.y_scale
        weights = data.weights(penalty_weights, standardize, fits=len(self))
        if start is not None:
            start = as_numbers(start, "start")
            if start.shape != unit.shape or not np.isfinite(start).all():
                raise ValueError(f"start must be {len(unit)} finite coefficients.")
            start = start / unit
        return fit_at(self.problems(weights), alpha, start).lasso * unit

    def problems(self, weights: Weights, null: bool = False) -> Problems:
        """The batch on the standardised scale. Under the complete `null` it has no signal."""
        population = self._population
        errors, means, rows, correlations = self._noise()
        Y = np.subtract(errors, means, order="C")
        if not null:
            Y += population.centred_signal
        if correlations is not None and not null:  # so both cases share their largest product
            correlations = correlations + population.signal_correlations
        values = weights.values
        if rows:
            values = rows.rescale(np.atleast_2d(values)[:, None], weights.standardize)
        return Problems(population.data.columns, Y, values, rows=rows, correlations=correlations)

    def multipliers(self) -> Array:
        """The scheme's multipliers for this batch."""
        return self._scheme.multipliers(self._draws, self._population.residuals)

    def _noise(self) -> _Noise:
        if self._prepared is None:  # cached_property would hold one lock for all threads' batches
            self._prepared = self._prepare()
        return self._prepared

    def _prepare(self) -> _Noise:
        columns = self._population.data.columns
        errors, counts = self._resample()
        if counts is not None:  # each version of the rows does its own centring
            return _Noise(errors, 0.0, Reweighting(columns, counts), correlations=None)
        means = errors.sum(axis=1, keepdims=True) / columns.n if columns.fit_intercept else 0.0
        return _Noise(errors, means, rows=None, correlations=columns.correlate(errors))

    def _resample(self) -> Resampled:
        """The scheme's output, checked: a wrong shape must not reach the compiled solver."""
        population, scheme = self._population, self._scheme
        shape = len(self), population.data.columns.n
        errors, counts = scheme.resample(self._draws, population.residuals, population.unit_of_row)
        method = f"{type(scheme).__name__}.resample"
        errors = np.asarray(errors, float)
        if errors.shape == shape[1:]:
            errors = np.broadcast_to(errors, shape)
        if errors.shape != shape:
            raise ValueError(f"{method} must give errors of shape {shape}, not {errors.shape}.")
        if scheme.resamples_rows != (counts is not None):
            raise ValueError(f"{method} must give counts if, and only if, resamples_rows is True.")
        if counts is not None:
            counts = np.asarray(counts, float)
            if counts.shape != shape or (counts != abs(np.trunc(counts))).any():
                raise ValueError(f"{method} must give counts of shape {shape}: 0, 1, 2 and so on.")
        return Resampled(errors, counts)
