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
    n_units : int
        How many values a scheme draws for each resample: by default, one for each row, or for
        each group of rows.
    """

    def __init__(
        self, data: Data, signal: Array, residuals: Array, n_units: int | None = None
    ) -> None:
        self.data = data
        self.signal = signal
        self.residuals = residuals
        self.n_units = n_units or (data.groups.count if data.groups else data.columns.n)
        self.unit_of_row = data.groups.codes if data.groups else slice(None)

    @classmethod
    def around(cls, data: Data, truth: Array) -> Population:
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
    """A batch's errors, and the means to take from them; with either of the last two fields."""

    errors: Array
    means: Array | float
    reweighting: Reweighting | None
    correlations: Array | None


class Resamples:
    """A batch of resamples, as an estimator's ``fit_resamples`` method receives it.

    :func:`bootstrap` clones an estimator and fits it to each resample, unless it has that method.
    The method is called on the fitted estimator, perhaps by several threads at once, and returns
    coefficients of shape (len(resamples), p). It can loop over the batch, whose items have `X`,
    `y` and `groups`; or it can fit lassos to all of it at once, which is much faster.
    A subclass that overrides `fit` again does not inherit the method.

    Examples
    --------
    The mean of two lassos:

    >>> import lassobook as lb
    >>> from sklearn.base import BaseEstimator, RegressorMixin
    >>> from sklearn.datasets import load_diabetes
    >>> class Averaged(RegressorMixin, BaseEstimator):
    ...     def fit(self, X, y):
    ...         self.coef_ = (lb.Lasso(1).fit(X, y).coef_ + lb.Lasso(9).fit(X, y).coef_) / 2
    ...         self.intercept_ = (y - X @ self.coef_).mean()
    ...         return self
    ...
    ...     def predict(self, X):
    ...         return X @ self.coef_ + self.intercept_
    ...
    ...     def fit_resamples(self, resamples):
    ...         return (resamples.lasso(1) + resamples.lasso(9)) / 2
    >>> X, y = load_diabetes(return_X_y=True)
    >>> lb.bootstrap(Averaged(), X, y).draws.shape
    (999, 10)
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
        responses = data.units.to_response(self._population.signal + errors)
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
        """Fit the lasso to every resample.

        It has an intercept, unless the estimator has an attribute `fit_intercept` that is False.
        No other option is taken from the estimator.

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
        to_users = data.units.per_coefficient()
        alpha = data.units.from_y(check_number(alpha, "alpha"))
        weights = data.weights(penalty_weights, standardize, fits=len(self))
        if start is not None:
            start = as_numbers(start, "start")
            if start.shape != to_users.shape or not np.isfinite(start).all():
                raise ValueError(f"start must be {len(to_users)} finite coefficients.")
            start = start / to_users
        return fit_at(self._problems(weights), alpha, start).lasso * to_users

    def _problems(self, weights: Weights, null: bool = False) -> Problems:
        """The batch on the standardised scale. Under the complete `null` it has no signal."""
        population = self._population
        errors, means, reweighting, correlations = self._noise()

        def responses() -> Array:
            Y = np.subtract(errors, means, order="C")
            if not null:
                Y += population.centred_signal
            return Y

        if correlations is not None and not null:  # so both cases share their largest product
            correlations = correlations + population.signal_correlations
        values = weights.values
        if reweighting:
            values = reweighting.rescale(np.atleast_2d(values)[:, None], weights.standardize)
        columns = population.data.columns
        return Problems(
            columns, responses, values, reweighting=reweighting, correlations=correlations
        )

    def _multipliers(self) -> Array:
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
        return _Noise(errors, means, reweighting=None, correlations=columns.correlate(errors))

    def _resample(self) -> Resampled:
        population = self._population
        residuals = population.residuals
        errors, counts = self._scheme.resample(self._draws, residuals, population.unit_of_row)
        if errors.ndim == 1:
            errors = np.broadcast_to(errors, (len(self), len(errors)))
        return Resampled(errors, counts)
