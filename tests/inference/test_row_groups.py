"""Dependent rows, in folds, resamples and standard errors."""

import numpy as np
import pandas as pd
import pytest
from helpers import close, covers, rate_error, recorded_draws, regression, with_ones
from scipy import linalg
from sklearn.model_selection import GroupKFold

import lassobook as lb

GROUPS = np.arange(60) % 12


def test_a_panel_of_forty_groups_is_covered():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), rng.integers(3, 9, 40))
    shared = np.resize([0, 0.5, 1], 9)  # the share of each column's variance between groups
    X = np.sqrt(shared) * rng.normal(size=(40, 9))[groups]
    X += np.sqrt(1 - shared) * rng.normal(size=X.shape)
    design = lb.Design(X)
    covered = {"grouped": [], "ungrouped": []}
    for _ in range(400):
        y = X.sum(axis=1) + rng.normal(size=40)[groups] + rng.normal(size=len(X))
        for name, labels in (("grouped", groups), ("ungrouped", None)):
            result = lb.bootstrap(lb.DebiasedLasso(1.0), design, y, n_resamples=9, groups=labels)
            covered[name].append(covers(result, truth=1))
    assert abs(np.mean(covered["grouped"], axis=0) - 0.95).max() < 3.5 * rate_error(0.05, 400)
    assert np.mean(covered["ungrouped"], axis=0)[2::3].max() < 0.85


def test_a_treatment_under_fixed_effects_and_drifting_errors():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(20), 12)
    treated = (groups < 10) & (np.arange(240) % 12 >= 6)
    design = lb.Design(np.c_[treated, np.eye(20)[groups, 1:]])
    model = lb.DebiasedLasso(1.0)
    pvalues = [
        model.fit(design, rng.normal(size=(20, 12)).cumsum(axis=1).ravel(), groups).pvalues_[0]
        for _ in range(1000)
    ]
    assert abs(np.mean(np.array(pvalues) <= 0.05) - 0.05) < 3 * rate_error(0.05, 1000)


def test_large_cluster_errors_equal_bell_and_mccaffreys():
    X, y = regression(60, 3)
    y = y + 5 * (X[:, 0] - X[:, 0].mean()) * np.sin(GROUPS)  # a slope for each group
    full = with_ones(X)
    inverse = np.linalg.pinv(full)
    maker = np.eye(60) - full @ inverse
    residuals = maker @ y
    terms = []
    for group in range(12):
        rows = np.flatnonzero(group == GROUPS)
        inflated = linalg.solve(linalg.sqrtm(maker[np.ix_(rows, rows)]), residuals[rows])
        terms.append(inverse[0, rows] @ inflated)
    model = lb.DebiasedLasso().fit(X, y, groups=GROUPS)
    close(model.stderr_[0], np.linalg.norm(terms))
    assert (model.df_ <= 11).all()


@pytest.mark.parametrize("cv", [4, 50, GroupKFold(4)])
def test_repeating_each_row_within_its_group_does_not_fool_cross_validation(cv):
    X, y = regression(20, 30)
    groups = np.arange(60) % 20
    fooled = lb.Lasso(cv=4).fit(X[groups], y[groups])
    honest = lb.Lasso(cv=cv).fit(X[groups], y[groups], groups=[f"id{g}" for g in groups])
    assert honest.cv_error_.min() > 1 > fooled.cv_error_.min()


@pytest.mark.parametrize("resampling", ["wild", "paired"])
def test_resamples_move_whole_groups(resampling):
    X, y = regression(60, 5)
    draws = recorded_draws(resampling, count=6, units=12)
    model = lb.LassoOLS(0.1)
    result = lb.bootstrap(model, X, y, resampling, draws=draws, groups=GROUPS)
    fitted = result.estimator.predict(X)
    for draw, coef in zip(draws, result.draws, strict=True):
        if resampling == "wild":
            model.fit(X, fitted + (y - fitted) * draw[GROUPS])
        else:
            rows = np.concatenate([np.flatnonzero(g == GROUPS) for g in draw])
            model.fit(X[rows], y[rows])
        close(coef, model.coef_)


@pytest.mark.parametrize("method", ["auto", "nodewise"])
@pytest.mark.parametrize("resampling", ["wild", "paired"])
def test_copied_rows_add_no_precision(method, resampling):
    X, y = regression(80, 5)
    groups = np.arange(320) % 80
    model = lb.DebiasedLasso(0.05, 0.05, method=method)
    once = lb.bootstrap(model, X, y, resampling)
    copied = lb.bootstrap(model, X[groups], y[groups], resampling, groups=groups)
    close(copied.coef, once.coef)
    ratios = np.diff(copied.confidence_interval()) / np.diff(once.confidence_interval())
    assert abs(ratios - 1).max() < 0.15


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        (GROUPS[1:], "a label for each of the 60 rows"),
        ("clinic", "a label for each"),
        (np.zeros(60), "one group"),
        (["a", None, *"bc" * 29], "missing label, first at row 1"),
        (pd.Series(GROUPS)[::-1], "X and groups have the same row labels in another order"),
    ],
)
def test_bad_groups(groups, message):
    X, y = regression(60, 3)
    with pytest.raises(ValueError, match=message):
        lb.Lasso().fit(pd.DataFrame(X), y, groups=groups)


def test_residuals_are_not_resampled_across_groups():
    with pytest.raises(ValueError, match="break up the groups"):
        lb.bootstrap(lb.Lasso(), *regression(60, 3), "residual", groups=GROUPS)
