"""Coefficients that the data cannot determine get no interval, and a warning names them."""

import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import awkward, close, regression
from scipy import linalg

import lassobook as lb

ESTIMATORS = [
    lb.DebiasedLasso(),
    lb.DebiasedLasso(nodewise_alpha=0.1, method="nodewise"),
    lb.LassoOLS(),
]


def table(p):
    X, y = regression(60, p)
    return pd.DataFrame(X).add_prefix("x"), y


def sites(levels=4):
    return pd.get_dummies(pd.Series(np.arange(60) % levels), prefix="site")


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("p", [8, 120])
def test_dummies_and_totals(estimator, p):
    X, y = table(p)
    X.insert(3, "total", X["x1"] + X["x2"])
    X = X.join(sites())
    with pytest.warns(UserWarning, match="'x1', 'x2', 'total'; 'site_0', .*'site_3'\\.") as caught:
        frame = lb.bootstrap(estimator, X, y, n_resamples=49).to_frame()
    assert [warning.filename for warning in caught] == [__file__]
    missing = frame.filter(regex="lower|upper|pvalue").isna()
    assert missing.all(axis=1).equals(missing.any(axis=1))
    assert set(frame.index[missing["lower"]]) == {"x1", "x2", "total", *sites()}


def test_a_total_far_from_its_parts_in_wide_data():
    X, y = table(200)
    with pytest.warns(UserWarning, match="exact combinations"):
        model = lb.DebiasedLasso().fit(X.assign(total=X["x5"] + X["x90"] - X["x140"]), y)
    assert model.dependent_sets_ == [["x5", "x90", "x140", "total"]]


def test_a_total_saved_with_twelve_digits():
    X, y = table(5)
    X = X.assign(total=X["x0"] + X["x1"]).map(lambda value: float(f"{value:.12g}"))
    with pytest.warns(UserWarning, match="'x0', 'x1', 'total'"):
        assert abs(lb.DebiasedLasso().fit(X, y).coef_).max() < 10


@pytest.mark.parametrize("p", [8, 120])
def test_without_an_intercept_one_full_set_is_determined_and_two_are_not(p):
    X, y = table(p)
    model = lb.DebiasedLasso(fit_intercept=False)
    assert model.fit(X.join(sites()), y).dependent_sets_ == []
    for second in (sites(3).add_prefix("other_"), pd.DataFrame({"ones": np.ones(60)})):
        with pytest.warns(UserWarning, match="site_0"):
            model.fit(X.join([sites(), second]), y)
        assert model.dependent_sets_ == [[*sites(), *second]]


def test_dropping_one_dummy_changes_nothing_else():
    X, y = table(8)
    X = X.join(sites())
    with pytest.warns(UserWarning, match="site_0"):
        full = lb.DebiasedLasso().fit(X, y)
    reduced = lb.DebiasedLasso().fit(X.iloc[:, :-1], y)
    close(full.pvalues_[:8], reduced.pvalues_[:8])
    close(full.predict(X), reduced.predict(X.iloc[:, :-1]))
    kept_out = lb.DebiasedLasso(penalty_weights=[*[1] * 11, np.inf]).fit(X, y)
    close(kept_out.pvalues_, [*reduced.pvalues_, np.nan])
    assert lb.DebiasedLasso(fit_intercept=False).fit(X, y).dependent_sets_ == []


def test_tall_designs_lose_exactly_the_columns_in_the_null_space():
    tall = 0
    for seed in range(300):
        X, y = awkward(seed)
        if len(X) < 2 * X.shape[1]:
            continue
        with pytest.warns(UserWarning, match="constant or duplicated"):
            model = lb.DebiasedLasso(cv=2).fit(X, y)
        expected = abs(linalg.null_space(X - X.mean(axis=0), 1e-12)).max(axis=1) > 1e-8
        assert (np.isnan(model.stderr_) == expected).all()
        tall += 1
    assert tall > 30


def test_awkward_designs_give_an_interval_or_name_the_column():
    for seed in range(200):
        X, y = awkward(seed)
        if len(X) < 10:  # the lasso would fit every row
            continue
        with warnings.catch_warnings(action="error"):
            warnings.filterwarnings("ignore", "X has constant")
            result = lb.bootstrap(lb.DebiasedLasso(0.3 * y.std()), X, y, n_resamples=19)
        named = sorted(j for members in result.estimator.dependent_sets_ for j in members)
        assert np.flatnonzero(~np.isfinite(result.confidence_interval()[:, 0])).tolist() == named
        assert np.isfinite(result.coef).all()
