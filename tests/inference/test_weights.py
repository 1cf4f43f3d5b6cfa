"""Penalty weights of zero, of nearly zero, and of infinity."""

import warnings

import numpy as np
import pytest
from helpers import PENALTIES, awkward, close, least_squares, regression, violation, with_ones
from sklearn.model_selection import KFold

import lassobook as lb


def residualised(X, y, first):
    """The columns after the `first` few, and y, less their fits on those and the intercept."""
    kept = with_ones(X[:, :first])
    return [M - kept @ least_squares(kept, M) for M in (X[:, first:], y)]


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("p", [8, 400])
def test_a_path_with_unpenalised_columns_is_optimal(penalty, standardize, p):
    X, y = regression(40, p)
    weights = np.r_[0, 0, np.linspace(0.5, 2, p - 2)]
    path = lb.solution_path(
        X, y, penalty, max_steps=6, penalty_weights=weights, standardize=standardize
    )
    assert path.coefs[:, :2].all()
    assert path.to_frame()["feature"].min() >= 2
    for alpha, coef, intercept in zip(path.alphas, path.coefs, path.intercepts, strict=True):
        options = {"standardize": standardize, "weights": weights, "penalty": penalty}
        assert violation(X, y, coef, alpha, **options) < 1e-11
        close(intercept, np.mean(y - X @ coef))


def test_zero_weights_on_awkward_designs():
    for seed in range(300):
        X, y = awkward(seed)
        weights = 1.0 * (np.random.default_rng(seed).random(X.shape[1]) > 0.3)
        path = lb.solution_path(X, y, penalty_weights=weights)
        assert path.status == "complete"
        for coef in (lb.Lasso(0.01, penalty_weights=weights).fit(X, y).coef_, path.coef_at(0.01)):
            assert violation(X, y, coef, 0.01, weights=weights) < 1e-10
        assert np.isfinite(lb.LassoOLS(cv=2, penalty_weights=weights).fit(X, y).coef_).all()


def test_the_tests_treat_unpenalised_columns_as_known():
    X, y = regression(50, 10)
    weights = np.arange(10) >= 3
    rest, residuals = residualised(X, y, 3)
    test = lb.covariance_test(X, y, 1, penalty_weights=weights, standardize=False)
    close(test.statistics, lb.covariance_test(rest, residuals, 1, standardize=False).statistics)
    close(
        lb.global_test(X, y, penalty_weights=weights).statistic,
        lb.global_test(rest, residuals).statistic,
    )


@pytest.mark.parametrize("p", [10, 900])
def test_each_fold_fits_the_unpenalised_columns_for_itself(p):
    X, y = regression(40, p)
    weights = np.arange(p) >= 2
    errors = np.empty(40)
    model = lb.Lasso(cv=KFold(4), penalty_weights=weights).fit(X, y)
    for train, test in KFold(4).split(X):
        path = lb.solution_path(X[train], y[train], penalty_weights=weights)
        centred = X[test] - X[train].mean(axis=0)
        errors[test] = y[test] - y[train].mean() - centred @ path.coef_at(model.alpha_)
    close(model.cv_error_.min(), np.mean(errors**2))
    close(model.cv_alphas_[0], lb.solution_path(X, y, penalty_weights=weights).alphas[0])


@pytest.mark.parametrize("kind", [lb.Lasso, lb.LassoOLS, lb.LassoPartialRidge, lb.DebiasedLasso])
@pytest.mark.parametrize("weight", [0, 1e-6, 1e-12])
def test_a_lightly_penalised_treatment_keeps_its_confounders(kind, weight):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 6))
    X[:, 0] += X[:, 1] + X[:, 2]
    y = X[:, :3].sum(axis=1) + rng.normal(size=2000)
    coef = kind(penalty_weights=[weight, *[1] * 5]).fit(X, y).coef_
    assert abs(coef[0] - 1) < 4 / np.sqrt(2000)  # it is 1.67 without the confounders


def test_a_column_in_large_units_does_not_cut_the_grid_short():
    X, y = regression(200, 6)
    scaled = lb.Lasso(standardize=False).fit(X * [1e7, *[1] * 5], y)
    assert scaled.score(X * [1e7, *[1] * 5], y) > 0.98 * lb.Lasso().fit(X, y).score(X, y)


@pytest.mark.parametrize("kind", [lb.Lasso, lb.LassoOLS, lb.LassoPartialRidge, lb.DebiasedLasso])
@pytest.mark.parametrize("p", [8, 100])
@pytest.mark.parametrize("resampling", ["wild", "paired"])
def test_an_infinite_weight_is_the_same_as_no_column(kind, p, resampling):
    X, y = regression(50, p)
    y = y + X[:, 0]
    weights = np.r_[np.inf, np.ones(p - 1)]
    result = lb.bootstrap(kind(penalty_weights=weights), X, y, resampling, 20)
    without = lb.bootstrap(kind(), X[:, 1:], y, resampling, 20)
    close(result.coef, [0, *without.coef])
    close(result.confidence_interval()[1:], without.confidence_interval())


@pytest.mark.parametrize("method", ["auto", "nodewise"])
def test_an_unpenalised_column_cannot_bias_the_others(method):
    X, y = regression(50, 90)
    model = lb.DebiasedLasso(method=method, penalty_weights=np.arange(90) > 0)
    before = model.fit(X, y).coef_
    close(model.fit(X, y - 50 * X[:, 0]).coef_, before - 50 * (np.arange(90) == 0), 1e-7)


def test_no_penalty_at_all_is_least_squares():
    X, y = regression(30, 4)
    expected = least_squares(X - X.mean(axis=0), y)
    close(lb.Lasso(penalty_weights=np.zeros(4)).fit(X, y).coef_, expected)
    close(lb.solution_path(X, y, penalty_weights=np.zeros(4)).coef_at(1), expected)
    with pytest.raises(ValueError, match="no column to test"):
        lb.global_test(X, y, penalty_weights=np.zeros(4))


def test_unpenalised_columns_that_a_resample_makes_dependent_are_not_all_selected():
    estimator = lb.LassoPartialRidge(0.3, penalty_weights=[0, 0, 0, 0, 1, 1])
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X = 1.0 * (rng.random((7, 6)) < 0.5)
        with warnings.catch_warnings(action="ignore"):  # of copies in X itself
            result = lb.bootstrap(estimator, X, np.arange(7) % 2, "paired", 50)
        assert np.isfinite(result.draws).all()


def test_a_ridge_that_is_lost_in_rounding_is_named():
    X, y = regression(7, 10)
    with pytest.raises(ValueError, match="ridge is too small"):
        lb.bootstrap(lb.LassoPartialRidge(0.1, ridge=1e-20), X, y, "paired")
