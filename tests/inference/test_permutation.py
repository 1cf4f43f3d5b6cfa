"""The covariance test's permutation null, and the global test."""

import itertools

import numpy as np
import pandas as pd
import pytest
from helpers import PENALTIES, awkward, close, rate_error, regression, with_three_values

import lassobook as lb
from lassobook.inference.paths import permutation


def rare_dummies(n, p):
    """Thirty dummies of three rows each, then normal columns."""
    normal = np.random.default_rng(0).normal(size=(n, p - 30))
    return lb.Design(np.c_[np.eye(n // 3).repeat(3, axis=0)[:, :30], normal])


@pytest.mark.parametrize(("n", "p", "signals"), [(150, 40, 0), (150, 40, 2), (99, 100, 0)])
def test_size_with_rare_dummies_and_lognormal_errors(n, p, signals):
    rng = np.random.default_rng(0)
    X = rare_dummies(n, p)
    count = 300
    mean = X.values[:, 30 : 30 + signals] @ [9, 6][:signals]
    rejected = []
    for seed in range(count):
        y = mean + rng.lognormal(size=n)
        options = {"max_steps": signals + 1, "random_state": seed}
        tests = (
            lb.covariance_test(X, y, n_permutations=99, **options),
            lb.covariance_test(X, y, null="theory", **options),
        )
        rejected.append([test.pvalues[signals] <= 0.05 for test in tests])
    permuted, theory = np.mean(rejected, axis=0)
    assert abs(permuted - 0.05) < 3 * rate_error(0.05, count)
    assert theory > 0.15


@pytest.mark.parametrize("penalty", PENALTIES)
def test_the_first_step_equals_the_share_of_all_permutations(penalty):
    X, y = regression(6, 2, seed=3)
    X = lb.Design(X)

    def first(y):
        return lb.covariance_test(X, y, penalty=penalty, max_steps=1, null="theory").statistics[0]

    twentieth_strongest = sorted(itertools.permutations(y), key=first)[-20]
    test = lb.covariance_test(X, twentieth_strongest, penalty=penalty, n_permutations=40_000)
    assert abs(test.pvalues[0] - 20 / 720) < 4 * rate_error(20 / 720, 40_000)


def test_without_an_intercept_the_mean_is_tested_too():
    rng = np.random.default_rng(0)
    X = lb.Design(rng.normal(10, 1, (60, 5)))
    options = {"fit_intercept": False, "max_steps": 1, "n_permutations": 99}
    assert lb.covariance_test(X, 2 + rng.normal(size=60), **options).pvalues[0] == 0.01
    pvalues = [
        lb.covariance_test(X, rng.normal(size=60), random_state=seed, **options).pvalues[0]
        for seed in range(1000)
    ]
    assert abs(np.mean(np.array(pvalues) <= 0.05) - 0.05) < 3 * rate_error(0.05, 1000)


def test_auto_permutes_only_when_it_estimates_sigma():
    X, y = regression(60, 8)
    whole = lb.covariance_test(X, y)
    short = lb.covariance_test(X, y, max_steps=4)
    assert (whole.null, lb.covariance_test(X, y, 1).null) == ("permutation", "theory")
    assert "by permutation" in repr(whole)
    close(short.pvalues, whole.pvalues[:4])


def test_awkward_designs_give_valid_pvalues():
    for seed in range(150):
        X, y = awkward(seed)
        y = with_three_values(y)
        test = lb.covariance_test(X, y, sigma=1, null="permutation", n_permutations=19)
        assert ((test.pvalues >= 0.05) & (test.pvalues <= 1)).all()


def test_the_normal_short_cut_agrees_with_shuffling(monkeypatch):
    X, y = regression(4000, 6, signals=0)
    y += 0.02 * X[:, 0]
    quick = lb.global_test(X, y, n_permutations=20_000).pvalue
    monkeypatch.setattr("lassobook.inference.paths.permutation.NEARLY_NORMAL", 0)
    shuffled = lb.global_test(X, y, n_permutations=20_000).pvalue
    assert quick != shuffled
    assert abs(quick / shuffled - 1) < 4 * np.sqrt(2 / min(1000, 20_000 * shuffled))


def test_the_global_statistic_is_the_best_single_regression():
    X, y = regression(100, 190)
    test = lb.global_test(pd.DataFrame(X).add_prefix("<x>"), y)
    drops = 100 * y.var() * np.corrcoef(y, X.T)[0, 1:] ** 2
    close(test.statistic, drops.max())
    assert test.feature == f"<x>{drops.argmax()}"
    assert test.pvalue < 0.05
    assert "&lt;x&gt;" in test._repr_html_()


def test_the_global_test_keeps_its_size():
    rng = np.random.default_rng(0)
    X = rare_dummies(99, 150)
    pvalues = [
        lb.global_test(X, rng.lognormal(size=99), n_permutations=99, random_state=rng).pvalue
        for _ in range(1500)
    ]
    assert abs(np.mean(np.array(pvalues) <= 0.05) - 0.05) < 3 * rate_error(0.05, 1500)


@pytest.mark.parametrize("kind", ["normal", "rare"])
def test_single_precision_loses_no_tie(kind, monkeypatch):
    """An outlier on a rare dummy gives the observed statistic again and again."""
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((300, 400)), rng.standard_normal(300)
    if kind == "rare":
        X, y = np.eye(300)[:, :40].repeat(10, axis=1), np.eye(300)[0] + 0.5 * np.eye(300)[1]

    def pvalues():
        first_step = lb.covariance_test(X, y, 1, max_steps=1, null="permutation")
        return np.append(first_step.pvalues, lb.global_test(X, y).pvalue)

    single = pvalues()
    monkeypatch.setattr(permutation, "LARGE", np.inf)
    double = pvalues()
    assert (double <= single).all()
    assert (single <= double + 0.02).all()
