import numpy as np
import pytest
from helpers import (
    PENALTIES,
    awkward,
    close,
    matrix,
    predictors,
    record,
    regression,
    rss,
    with_ones,
    with_three_values,
)
from scipy import stats
from sklearn.datasets import load_diabetes

import lassobook as lb


@pytest.mark.parametrize(("name", "standardize"), [("a_sim", True), ("a_sim_raw", False)])
def test_matches_covtest_and_larinf(name, standardize):
    X = matrix(f"{name}_X")
    y = matrix(f"{name}_y")
    expected = record(name)
    test = lb.covariance_test(X, y, sigma=1, standardize=standardize)
    entries = np.array(expected["actions"]) > 0
    close(test.statistics, np.array(expected["covtest_known"]["stat"], float)[entries])
    close(test.pvalues, np.array(expected["covtest_known"]["pval"], float)[entries])
    close(test.to_frame()["spacing_pvalue"][:12], expected["larInf"]["pv_modspac"])
    assert np.isfinite(test.spacing_pvalues).sum() == np.argmin(entries)
    short = lb.covariance_test(X, y, sigma=1, max_steps=12, standardize=standardize)
    close(short.statistics, test.statistics[:12])
    assert short.forward_stop(0.1, "covariance") == expected["larInf"]["forwardStop_on_pv_covtest"]


@pytest.mark.parametrize("penalty", PENALTIES)
def test_closed_forms_on_orthogonal_designs(penalty):
    rng = np.random.default_rng(1)
    for _ in range(50):
        X = np.linalg.qr(rng.normal(size=(30, 8)))[0]
        y = X @ rng.normal(size=8) * 4 + rng.normal(size=30)
        knot = np.sort(abs(X.T @ y))[::-1]
        following = np.append(knot[1:], 0)
        gap = knot - following
        unbiased_scad = np.minimum((2.7 * knot - 3.7 * following) / 1.7, knot)
        coef_at_following = {
            "lasso": gap,
            "scad": np.where(knot <= 2 * following, gap, unbiased_scad),
            "mcp": np.minimum(1.5 * gap, knot),
        }
        test = lb.covariance_test(X, y, sigma=2, penalty=penalty, fit_intercept=False)
        close(test.statistics, knot * coef_at_following[penalty] / 4)
        close(test.pvalues, np.exp(-test.statistics / (1.5 if penalty == "mcp" else 1)))


@pytest.mark.parametrize(("penalty", "gamma"), [("lasso", None), ("scad", 12), ("mcp", 12)])
def test_equals_its_definition(penalty, gamma):
    for seed in range(20):
        X, y = regression(60, 10, seed, rho=0.6)
        test = lb.covariance_test(X, y, 1, penalty, gamma)
        centred = X - X.mean(axis=0)
        path = test.path
        events = test.path.to_frame()
        ends = [*events["alpha"][1:], 0]
        expected = []
        for row, end in zip(events.itertuples(), ends, strict=True):
            if row.event == "enters":
                old = np.flatnonzero(path.coefs[row.knot - 1])
                gain = y @ centred @ path.coef_at(end)
                if len(old):
                    without = lb.solution_path(X[:, old], y, penalty, gamma).coef_at(end)
                    gain -= y @ centred[:, old] @ without
                expected.append(gain)
        close(test.statistics, expected)


def test_tied_features_share_a_test():
    test = lb.covariance_test(np.eye(4), [3, 3, 2, 1], sigma=1, fit_intercept=False)
    close(test.to_frame()["statistic"], [6, 6, 2, 1])
    assert test.to_frame()["step"].tolist() == [1, 1, 2, 3]


def test_awkward_designs_give_valid_pvalues():
    for seed in range(300):
        X, y = awkward(seed)
        test = lb.covariance_test(X, with_three_values(y), sigma=1)
        assert ((test.pvalues >= 0) & (test.pvalues <= 1)).all()
        assert len(test.to_frame()) == (test.path.to_frame()["event"] == "enters").sum()


def test_sigma_from_least_squares_counts_the_rank():
    X, y = regression(60, 5)
    unexplained = rss(with_ones(X), y)
    test = lb.covariance_test(np.c_[X, X[:, 0] + X[:, 1]], y, null="theory")
    assert (test.df, test.sigma_source) == (54, "least squares")
    close(test.sigma**2, unexplained / 54)
    close(test.pvalues, stats.f.sf(test.statistics, 2, 54))
    assert "tests a step" in repr(test)


def test_sigma_from_least_squares_on_powers_of_the_year():
    year = np.arange(1950.0, 2021)
    y = np.sin((year - 1950) / 8) + 0.1 * np.random.default_rng(0).normal(size=71)
    unexplained = rss(np.polynomial.legendre.legvander((year - 1985) / 35, 6), y)
    test = lb.covariance_test(year[:, None] ** np.arange(1, 7), y)
    assert test.df == 64
    close(test.sigma, np.sqrt(unexplained / 64), 1e-4)


def test_size_with_sigma_unknown_and_p_above_n():
    rng = np.random.default_rng(0)
    tests = [
        lb.covariance_test(rng.normal(size=(50, 100)), rng.normal(size=50), max_steps=1)
        for _ in range(600)
    ]
    assert tests[0].sigma_source == "lasso at cv-1se"
    assert 0.02 <= np.mean([test.pvalues[0] < 0.05 for test in tests]) <= 0.08


def test_spacing_is_uniform_under_the_null_and_finite_under_strong_signals():
    rng = np.random.default_rng(0)
    X = lb.Design(predictors(40, 10, rho=0.8))
    first = [
        lb.covariance_test(X, rng.normal(size=40), 1, max_steps=1).spacing_pvalues[0]
        for _ in range(3000)
    ]
    assert stats.kstest(first, "uniform").pvalue > 0.001
    strong = lb.covariance_test(
        X, X.values[:, :2] @ [1e6, 3e5] + rng.normal(size=40), 1, max_steps=3
    )
    assert np.isfinite(strong.spacing_pvalues).all()
    assert strong.spacing_pvalues[0] < 1e-100


def test_the_plot_names_each_step():
    test = lb.covariance_test(*load_diabetes(return_X_y=True))
    assert len(test.plot().get_xticklabels()) == 11


@pytest.mark.parametrize("seed", [630, 5280, 5814])
def test_a_tied_column_that_never_moves_does_not_end_a_step(seed):
    X, y = awkward(seed)  # two columns enter together and fit y; a third only ties with them
    test = lb.covariance_test(X, y, sigma=1, penalty="scad")
    assert test.path.to_frame()["knot"].tolist() == [1, 1]
    close(test.statistics, [len(y) * y.var()])
