"""Covariance statistics in a batch."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lassobook as lb
from lassobook.simulation import covariance_statistics, designs


def test_an_orthogonal_design_has_the_closed_form():
    rng = np.random.default_rng(0)
    X = designs.unit_norm(designs.gaussian(rng, 30, 12, "orthogonal"))
    Y = rng.standard_normal((50, 30))
    V = -np.sort(-abs(Y @ X), axis=1)
    np.testing.assert_allclose(covariance_statistics(X, Y, 11), V[:, :-1] * -np.diff(V), atol=1e-9)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 1000), st.integers(5, 20), st.integers(4, 30), st.booleans())
def test_each_row_is_that_of_the_test_through_drops_and_past_the_end(seed, n, p, messy):
    rng = np.random.default_rng(seed)
    X = designs.gaussian(rng, n, p, "ar1", 0.9) * rng.uniform(0.1, 100, p)
    if messy:
        X[:, 1], X[:, 2] = X[:, 0], 0
    Y = rng.standard_normal((5, n)) * 10.0 ** rng.integers(-6, 7, (5, 1))
    for y, found in zip(Y, covariance_statistics(X, Y, 10), strict=True):
        expected = lb.covariance_test(X, y, sigma=1, fit_intercept=False).statistics
        padded = np.append(expected, np.full(10, np.nan))[:10]
        np.testing.assert_allclose(found, padded, atol=1e-7 * (y @ y))


@pytest.mark.parametrize(
    ("Y", "cause"),
    [(np.ones(4), "a row of 4"), (np.ones((4, 2)), "a row of 4"), ([[1, 2, np.nan, 4]], "NaN")],
)
def test_bad_responses_are_refused(Y, cause):
    with pytest.raises(ValueError, match=cause):
        covariance_statistics(np.eye(4), Y, 1)
