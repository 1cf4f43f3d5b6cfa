import numpy as np
import pandas as pd
import pytest
from helpers import regression

import lassobook as lb

values, y = regression(20, 3)
X = pd.DataFrame(values, columns=["age", "dose", "site"])
CALLS = [
    lb.solution_path,
    lb.covariance_test,
    lb.global_test,
    lambda X, y: lb.Lasso().fit(X, y),
    lambda X, y: lb.bootstrap(lb.DebiasedLasso(), X, y),
]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (X.assign(dose=np.r_[np.nan, y[1:]]), y, "X contains NaN or infinity in column 'dose'"),
        (X.assign(age=np.r_[y[1:], np.inf]), y, "X contains NaN or infinity in column 'age'"),
        (X.assign(age=pd.array([None, *range(19)], "Int64")), y, "NaN or infinity in column 'age'"),
        (X.assign(site="north"), y, "X column 'site' holds text"),
        (X.assign(site="1.5"), y, "X column 'site' holds text"),
        (np.ma.masked_greater(values, 1), y, "X contains NaN"),
        (X, y[1:], "X has 20 rows but y has 19"),
        (X, np.full(20, 0.1), "y is constant"),
        (X, np.r_[y[1:], np.nan], "y contains NaN or infinity, first at row 19"),
        (X, ["a"] * 20, "y holds text"),
        (X, pd.Series(y)[::-1], "another order"),
        (lb.Design(X), pd.Series(y)[::-1], "another order"),
        (X, pd.DataFrame(y)[::-1], "another order"),
        (X[:2], y[:2], "X has too few rows"),
        (y, y, "X must be two-dimensional"),
        (np.broadcast_to(0.0, (10**5, 10**5)), y, "over the limit"),
    ],
)
def test_bad_data(call, X, y, message):
    with pytest.raises(ValueError, match=message):
        call(X, y)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: lb.solution_path(X, y, "ridge"), "penalty"),
        (lambda: lb.solution_path(X, y, "scad", 2), "gamma"),
        (lambda: lb.solution_path(X, y, gamma=3), "gamma"),
        (lambda: lb.solution_path(X, y, max_steps=0), "max_steps"),
        (lambda: lb.solution_path(X, y, penalty_weights=[1, -1, 1]), "penalty_weights"),
        (lambda: lb.solution_path(X, y, standardize="no"), "standardize"),
        (lambda: lb.covariance_test(X, y, sigma=-1), "sigma"),
        (lambda: lb.covariance_test(X, X["age"]), "sigma"),
        (lambda: lb.covariance_test(X, y, null="exact"), "null"),
        (lambda: lb.global_test(X, y, n_permutations=0), "n_permutations"),
        (lambda: lb.Lasso(alphas=0.5).fit(X, y), "alphas"),
        (lambda: lb.DebiasedLasso(method="ols").fit(X, y), "method"),
        (lambda: lb.Lasso(-1).fit(X, y), "alpha"),
        (lambda: lb.Lasso("best").fit(X, y), "alpha"),
        (lambda: lb.Lasso(cv=1).fit(X, y), "cv"),
        (lambda: lb.Lasso(cv=21).fit(X, y), "cv"),
        (lambda: lb.DebiasedLasso(nodewise_alpha=0).fit(X, y), "nodewise_alpha"),
        (lambda: lb.DebiasedLasso(1e-5).fit(*regression(10, 40)), "alpha"),
        (lambda: lb.bootstrap(lb.Lasso(), X, y, "block"), "resampling"),
        (lambda: lb.bootstrap(lb.Lasso(), X, y, n_resamples=0), "n_resamples"),
        (lambda: lb.bootstrap(lb.Lasso(), X, y, n_resamples=10**10), "n_resamples"),
        (lambda: lb.bootstrap(lb.Lasso(), X, y, n_jobs=0), "n_jobs"),
        (lambda: lb.bootstrap(lb.Lasso(), X, y).to_frame(95), "level"),
        (lambda: lb.bootstrap(lb.Lasso(), X, y).group_test(["age"]), "DebiasedLasso"),
        (lambda: lb.bootstrap(lb.DebiasedLasso(), X, y).group_test(["aeg"]), "'aeg'"),
        (lambda: lb.bootstrap(lb.DebiasedLasso(), X, y, adjust=False).group_test("age"), "adjust"),
    ],
)
def test_bad_options(call, name):
    with pytest.raises(ValueError, match=name):
        call()
