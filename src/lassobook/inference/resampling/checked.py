"""Take the `resampling` argument, and hold a user's own scheme to the protocol.

A wrong shape must not reach the compiled solver, nor be broadcast into a plausible result.
"""

from typing import Any

import numpy as np

from ...messages import listing
from ...solvers.compiling import Array
from .resamples import Population
from .schemes import SCHEMES, Resampled, Scheme

PILOT_CELLS = 20_000  # enough to measure a variance to a few percent
PILOT_RESAMPLES = 20
TOLERANCE = 0.25  # of a mean or a variance


def scheme_for(resampling: str | Scheme, grouped: bool) -> Scheme:
    """The scheme that `resampling` asks for, if it suits the data."""
    if isinstance(resampling, str) and resampling in SCHEMES:
        if grouped and not SCHEMES[resampling].keeps_groups:
            raise ValueError(
                'Resampling residuals would break up the groups; use resampling="wild" or "paired".'
            )
        return SCHEMES[resampling]
    if isinstance(resampling, type) or not isinstance(resampling, Scheme):
        raise ValueError(
            f"resampling must be one of {listing(SCHEMES)} or an instance of a Scheme, not "
            f"{resampling!r}."
        )
    if grouped and not resampling.keeps_groups:
        raise ValueError(
            f"{type(resampling).__name__} might break up the groups. If it moves whole units, set "
            "its keeps_groups to True."
        )
    return _Checked(resampling)


def check_recorded(draws: Array, scheme: Scheme, n_units: int) -> Array:
    """Recorded draws, which must look like the scheme's own."""
    example = scheme.draw(np.random.default_rng(0), 2, n_units)
    if draws.shape[1:] != example.shape[1:] or not np.isfinite(draws).all():
        width = ", ".join(map(str, example.shape[1:]))
        raise ValueError(f"draws must be a finite array of shape (n_resamples, {width}).")
    are_row_numbers = np.issubdtype(example.dtype, np.integer) and example.min() >= 0
    if not are_row_numbers:
        return np.ascontiguousarray(draws)
    rows = np.clip(draws, 0, n_units - 1).astype(np.int64, order="C")
    if (rows != draws).any():
        raise ValueError(
            f"draws must hold row numbers from 0 to {n_units - 1} for {scheme.name} resampling."
        )
    return rows


def check_counts(scheme: Scheme, population: Population) -> None:
    """Inference needs rows to vary as much as in the paired bootstrap, and subsampling's do not."""
    if isinstance(scheme, _Checked):
        draws = _pilot(scheme, population)
        _, counts = scheme.resample(draws, population.residuals, population.unit_of_row)
        _check_moments(counts, f"{scheme.owner}'s counts", mean=1)


def check_multipliers(scheme: Scheme, population: Population) -> None:
    """The same for the default de-biased lasso's multipliers."""
    if isinstance(scheme, _Checked):
        multipliers = scheme.multipliers(_pilot(scheme, population), population.residuals)
        expected = (population.n_units,)
        if multipliers.shape[1:] != expected:
            raise ValueError(
                f"{scheme.owner}.multipliers must give a row of shape {expected} for each draw, "
                f"not {multipliers.shape[1:]}."
            )
        _check_moments(multipliers, f"{scheme.owner}'s multipliers", mean=0)


def _pilot(scheme: Scheme, population: Population) -> Array:
    count = max(PILOT_RESAMPLES, PILOT_CELLS // population.n_units)
    return scheme.draw(np.random.default_rng(0), count, population.n_units)


def _check_moments(values: Any, what: str, mean: float) -> None:
    if not (abs(values.mean() - mean) < TOLERANCE and abs(values.var() - 1) < TOLERANCE):
        raise ValueError(
            f"DebiasedLasso needs {what} to have mean {mean} and variance 1, or its results would "
            f"not hold their level; they have {values.mean():.2f} and {values.var():.2f}."
        )


class _Checked(Scheme):
    """A user's scheme, which gets read-only arguments and has its results checked."""

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.owner = type(scheme).__name__
        self.resamples_rows = scheme.resamples_rows
        self.keeps_groups = scheme.keeps_groups

    @property
    def name(self) -> str:
        return self.scheme.name

    def draw(self, rng: np.random.Generator, count: int, units: int) -> Array:
        draws = np.asarray(self.scheme.draw(rng, count, units))
        self._require(draws.ndim > 1 and len(draws) == count, "draw", f"{count} rows of draws")
        return draws

    def resample(self, draws: Array, residuals: Array, unit_of_row: Array | slice) -> Resampled:
        resampled = self.scheme.resample(_read_only(draws), _read_only(residuals), unit_of_row)
        self._require(isinstance(resampled, Resampled), "resample", "a Resampled")
        shape = len(draws), len(residuals)
        errors = np.asarray(resampled.errors, float)
        self._require(errors.shape in (shape, shape[1:]), "resample", f"errors of shape {shape}")
        self._require(np.isfinite(errors).all(), "resample", "finite errors")
        self._require(
            self.resamples_rows == (resampled.counts is not None),
            "resample",
            "counts if, and only if, resamples_rows is True",
        )
        if resampled.counts is None:
            return Resampled(errors)
        counts = np.asarray(resampled.counts, float)
        self._require(counts.shape == shape, "resample", f"counts of shape {shape}")
        whole = np.isfinite(counts) & (counts == abs(np.trunc(counts)))
        self._require(whole.all(), "resample", "counts of 0, 1, 2 and so on")
        self._require(counts.any(axis=1).all(), "resample", "some rows in every resample")
        return Resampled(errors, counts)

    def multipliers(self, draws: Array, residuals: Array) -> Array:
        multipliers = self.scheme.multipliers(_read_only(draws), _read_only(residuals))
        self._require(len(multipliers) == len(draws), "multipliers", "a row for each draw")
        return np.asarray(multipliers, float)

    def _require(self, holds: Any, method: str, what: str) -> None:
        if not holds:
            raise ValueError(f"{self.owner}.{method} must give {what}.")


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view
