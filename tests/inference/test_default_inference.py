"""The default de-biased lasso: least squares, hybrid scores, and what is built on them."""

import pickle

import numpy as np
import pytest
from helpers import (
    SCHEMES,
    close,
    covers,
    least_squares,
    predictors,
    rate_error,
    recorded_draws,
    regression,
    with_ones,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import lassobook as lb
from lassobook.simulation import designs, real_designs


def test_tall_data_get_least_squares_and_its_textbook_errors():
    X, y = regression(60, 7)
    full = with_ones(X)
    Z = np.linalg.pinv(full)[:-1]
    residuals = y - full @ least_squares(full, y)
    classical = np.sqrt(residuals @ residuals / 52) * np.linalg.norm(Z, axis=1)
    plain = lb.DebiasedLasso(robust=False).fit(X, y)
    assert plain.method_ == "least squares"
    close(plain.coef_, Z @ y)
    close(plain.stderr_, classical)
    close(plain.pvalues_, 2 * stats.t.sf(abs(Z @ y) / classical, 52))

    leverages = np.diag(full @ np.linalg.pinv(full))
    sandwich = np.sqrt(Z**2 @ (residuals**2 / (1 - leverages)))
    robust = lb.DebiasedLasso().fit(X, y)
    close(robust.stderr_, np.maximum(sandwich, classical))
    close(robust.df_, np.minimum(52, 2 * np.sum(Z**2, axis=1) ** 2 / np.sum(Z**4, axis=1)))


@pytest.mark.parametrize(
    ("n", "p", "method"),
    [
        (20, 10, "least squares"),
        (100, 79, "least squares"),
        (100, 80, "hybrid"),
        (30, 16, "hybrid"),
    ],
)
def test_least_squares_needs_rows_to_spare(n, p, method):
    assert lb.DebiasedLasso().fit(*regression(n, p)).method_ == method


@pytest.mark.parametrize("nodewise_alpha", ["auto", 0.1])
def test_a_selected_column_biases_no_other_estimate(nodewise_alpha):
    X, y = regression(60, 150, rho=0.9)
    model = lb.DebiasedLasso(0.3, nodewise_alpha)
    before = model.fit(X, y).coef_
    j = abs(model.lasso_coef_).argmax()
    shift = 1e3 * np.sign(model.lasso_coef_[j])
    close(model.fit(X, y + shift * X[:, j]).coef_, before + shift * (np.arange(150) == j), 1e-7)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    seed=st.integers(0, 999),
    p=st.sampled_from([1, 6, 70]),
    resampling=st.sampled_from(SCHEMES),
    level=st.sampled_from([0.5, 0.9, 0.95, 0.999]),
)
def test_intervals_and_pvalues_agree(seed, p, resampling, level):
    X, y = regression(40, p, seed, rho=0.7)
    result = lb.bootstrap(lb.DebiasedLasso(), X, y, resampling, 199, random_state=seed)
    assert (result.pvalues_adjusted >= result.pvalues).all()
    for simultaneous, pvalues in ((False, result.pvalues), (True, result.pvalues_adjusted)):
        lower, upper = result.confidence_interval(level, simultaneous).T
        assert ((lower < result.coef) & (result.coef < upper)).all()
        assert (((lower > 0) | (upper < 0)) == (pvalues <= round(1 - level, 9))).all()


def test_the_adjustment_is_sidaks_for_orthogonal_columns():
    rng = np.random.default_rng(0)
    X = np.linalg.qr(np.c_[np.ones(200), rng.normal(size=(200, 10))]).Q[:, 1:]
    result = lb.bootstrap(lb.DebiasedLasso(), X, rng.normal(size=200), n_resamples=20_000)
    expected = 1 - (1 - result.pvalues) ** 10
    assert abs(result.pvalues_adjusted - expected).max() < 4 * rate_error(0.5, 20_000)


def test_recorded_multipliers_act_on_the_scores():
    X, y = regression(30, 4)
    draws = recorded_draws("wild", count=5, units=30)
    Z = np.linalg.pinv(X - X.mean(axis=0))
    result = lb.bootstrap(lb.DebiasedLasso(), X, y, draws=draws)
    close(result.draws, draws @ Z.T / np.linalg.norm(Z, axis=1))


def test_a_result_can_be_stored():
    result = lb.bootstrap(lb.DebiasedLasso(), *regression(40, 70))
    again = pickle.loads(pickle.dumps(result))
    assert again.to_frame().equals(result.to_frame())
    assert again.group_test([1, 2]) == result.group_test([1, 2])


def assert_valid(X, beta, count):
    """Coverage and familywise error, within three Monte Carlo errors of nominal."""
    rng = np.random.default_rng(0)
    design = lb.Design(X)
    scales = designs.error_scales(rng, len(X))
    covered = []
    false = []
    for seed in range(count):
        errors = designs.skewed_errors(rng, scales) if seed % 2 else rng.normal(size=len(X))
        result = lb.bootstrap(
            lb.DebiasedLasso(), design, X @ beta + errors, n_resamples=199, random_state=seed
        )
        covered.append(covers(result, beta)[beta != 0])
        false.append((result.pvalues_adjusted[beta == 0] <= 0.05).any())
    margin = 3 * rate_error(0.05, count)
    assert np.mean(covered) >= 0.95 - margin
    assert np.mean(covered, axis=0).min() >= 0.95 - 2 * margin
    assert np.mean(false) <= 0.05 + margin


@pytest.mark.filterwarnings("ignore:X has constant")
@pytest.mark.parametrize("name", ["Breast cancer", "Fingerprints", "Spectra"])
def test_holds_its_level_on_real_designs(name):
    scenario = real_designs.scenario(name)
    assert_valid(scenario.design.values, scenario.beta, 100)


def test_covers_effects_that_cancel_and_escape_the_lasso():
    beta = np.zeros(150)
    beta[[30, 31, 90, 91]] = [1, -1, 1, -1]
    assert_valid(designs.gaussian(np.random.default_rng(1), 100, 150, "ar1", 0.9), beta, 100)


def test_many_small_effects_make_no_false_finding():
    beta = 0.15 * (np.arange(150) % 6 == 0)
    assert_valid(designs.gaussian(np.random.default_rng(1), 80, 150, "equal", 0.8), beta, 100)


def test_rare_dummies_make_no_false_finding():
    X = np.c_[np.eye(70).repeat(3, axis=0)[:, :30], predictors(210, 3)]
    assert_valid(X, 0.3 * (np.arange(33) >= 30), 400)
