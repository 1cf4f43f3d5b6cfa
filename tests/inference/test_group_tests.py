import numpy as np
import pandas as pd
import pytest
from helpers import close, predictors, rate_error, regression, rss, standardised, with_ones
from scipy import stats
from sklearn.datasets import load_diabetes

import lassobook as lb


def infer(X, y, **options):
    return lb.bootstrap(lb.DebiasedLasso(**options), X, y, n_resamples=199)


def test_the_serum_measurements_matter_together():
    result = infer(*load_diabetes(return_X_y=True, as_frame=True))
    serum = ["s1", "s2", "s3", "s4"]
    assert result.to_frame().loc[serum, "pvalue"].min() > 0.05
    assert result.group_test(serum) <= 0.005


def test_a_group_of_one_is_its_own_test():
    result = infer(*regression(60, 6))
    close([result.group_test([j]) for j in range(6)], result.pvalues)


def test_many_small_effects_get_about_the_f_test():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 30))
    y = X.sum(axis=1) * 0.03 + rng.normal(size=2000)
    unexplained = rss(with_ones(X), y)
    f_test = stats.f.sf((2000 * y.var() - unexplained) / 30 / (unexplained / 1969), 30, 1969)
    assert f_test < 1e-3
    assert f_test < infer(X, y, robust=False).group_test(range(30)) < 10 * f_test


@pytest.mark.parametrize("p", [20, 200])
def test_near_copies_have_power_and_size(p):
    rng = np.random.default_rng(0)
    X = predictors(100, p)
    X = standardised(X)
    for first in (0, 10):
        X[:, first : first + 5] = X[:, [first]] + 0.05 * rng.normal(size=(100, 5))
    design = lb.Design(X)
    rows = []
    for _ in range(100):
        result = infer(design, 0.7 * X[:, 2] + rng.normal(size=100))
        groups = range(5), range(10, 15), [0, 1]  # the last has no effect, but its copy has
        rows.append([result.pvalues_adjusted[2], *map(result.group_test, groups)])
    alone, together, null, copies = np.mean(np.array(rows) <= 0.05, axis=0)
    assert alone < 0.2
    assert together > 0.9
    assert max(null, copies) <= 0.05 + 3 * rate_error(0.05, 100)


def test_size_for_uneven_levels_and_skewed_errors():
    rng = np.random.default_rng(0)
    levels = np.repeat(np.arange(20), np.ceil(60 / np.arange(1, 21)).astype(int))
    design = lb.Design(np.c_[np.eye(20)[levels, 1:], rng.normal(size=len(levels))])
    pvalues = [
        infer(design, rng.lognormal(size=len(levels)), alpha=1.0).group_test(range(19))
        for _ in range(500)
    ]
    assert np.mean(np.array(pvalues) <= 0.05) <= 0.05 + 3 * rate_error(0.05, 500)


@pytest.mark.filterwarnings("ignore:X has constant")
@pytest.mark.parametrize("p", [5, 150])
def test_a_dependent_set_is_tested_whole(p):
    X, y = regression(80, p)
    sites = pd.get_dummies(np.arange(80) % 4, prefix="site")
    X = pd.DataFrame(X).add_prefix("x").join(sites).assign(twin=lambda X: 2 * X["x0"])
    result = infer(X, y + 3 * sites["site_1"] + 3 * X["x0"])
    assert result.group_test(sites.columns) < 0.001
    assert result.group_test(["x0", "twin"]) < 0.001
    for part in ("twin", "site_1"):
        with pytest.raises(ValueError, match=f"'{part}' cannot be tested"):
            result.group_test(part)


def test_every_column_of_a_wide_table_as_one_group():
    X, y = regression(50, 120)
    assert infer(X, y).group_test(range(120)) < 0.05
