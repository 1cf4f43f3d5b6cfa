import numpy as np
import pandas as pd
import pytest
from helpers import (
    SCHEMES,
    awkward,
    close,
    covers,
    matrix,
    predictors,
    rate_error,
    record,
    recorded_draws,
    refits_by_hand,
    regression,
    standardised,
    violation,
)

import lassobook as lb
from lassobook.inference.debiasing import nodewise


@pytest.mark.parametrize("resampling", ["residual", "wild"])
@pytest.mark.parametrize("kind", ["plain", "robust"])
def test_matches_hdi_on_its_draws(resampling, kind, monkeypatch):
    if kind == "robust":  # hdi leaves out the factor n / df
        target = "lassobook.inference.debiasing.correction.degrees_of_freedom"
        monkeypatch.setattr(target, lambda columns, coefs: np.full(coefs.shape[:-1], columns.n))
    expected = record("e_boot_lasso_proj")[f"{resampling}_{kind}"]
    sds = np.array(record("b_lasso_proj")["sds"])
    draws = matrix("e_index0" if resampling == "residual" else "e_multipliers").T
    model = lb.DebiasedLasso(0.25, 0.2, kind == "robust", method="nodewise", standardize=False)
    result = lb.bootstrap(model, matrix("b_X") / sds, matrix("b_y"), resampling, draws=draws)
    table = result.to_frame()
    close(result.draws[0], expected["tstar_first_draw"])
    close(abs(result.draws).max(axis=1), expected["max_abs_tstar"])
    close(abs(result.null_draws).max(axis=1), expected["max_abs_tstar_null"])
    close(table["pvalue"], expected["pval"])
    close(table["pvalue_adjusted"], expected["pval_wy"])
    close(table["lower"] / sds, expected["ci95_lower"])
    close(table["upper"] / sds, expected["ci95_upper"])
    assert result.group_test(range(100)) == table["pvalue_adjusted"].min()


@pytest.mark.parametrize("kind", [lb.Lasso, lb.LassoOLS, lb.LassoPartialRidge])
@pytest.mark.parametrize("resampling", SCHEMES)
@pytest.mark.parametrize(("p", "standardize"), [(10, True), (10, False), (700, True)])
def test_draws_equal_refits_from_scratch(kind, resampling, p, standardize):
    X, y = regression(40, p)
    model = kind(0.25, standardize=standardize)
    draws = recorded_draws(resampling, count=12, units=40)
    result = lb.bootstrap(model, X, y, resampling, draws=draws)
    assert not hasattr(model, "coef_")
    close(result.draws, refits_by_hand(model, X, y, resampling, draws))
    quantiles = np.quantile(result.draws, [0.05, 0.95], axis=0).T
    basic = 2 * result.coef[:, None] - quantiles[:, ::-1]
    close(result.confidence_interval(0.9, method="percentile"), quantiles)
    close(result.confidence_interval(0.9, method="basic"), basic)
    close(result.to_frame(0.9, "basic")[["lower", "upper"]], basic)
    is_basic = kind is lb.Lasso and resampling != "paired"
    close(result.confidence_interval(0.9), basic if is_basic else quantiles)
    assert f"These {'basic' if is_basic else 'percentile'} intervals" in repr(result)


def test_an_unknown_type_of_interval_is_refused():
    X, y = regression(40, 10)
    with pytest.raises(ValueError, match=r"method must be .*'percentile'"):
        lb.bootstrap(lb.Lasso(0.2), X, y, n_resamples=9).confidence_interval(method="bca")
    with pytest.raises(ValueError, match="one interval type"):
        lb.bootstrap(lb.DebiasedLasso(), X, y, n_resamples=9).confidence_interval(method="basic")


def test_only_the_lassos_default_interval_covers_a_strong_signal():
    rng = np.random.default_rng(0)
    X = lb.Design(rng.normal(size=(200, 20)))
    covered = []
    for _ in range(100):
        y = 2 * X.values[:, 0] + rng.normal(size=200)
        result = lb.bootstrap(lb.Lasso(0.2), X, y, "residual", 199, random_state=rng)
        limits = [result.confidence_interval(method=m)[0] for m in (None, "percentile")]
        covered.append([lower <= 2 <= upper for lower, upper in limits])
    by_default, by_percentile = np.mean(covered, axis=0)
    assert by_default > 0.95 - 3 * np.sqrt(0.95 * 0.05 / 100)
    assert by_percentile < 0.05  # it is off by twice the penalty, or 5.7 standard errors


def test_xyz_equals_resampling_the_projected_rows():
    n = 50
    X, y = regression(n, 8)
    X = standardised(X)
    draws = recorded_draws("paired", count=5, units=n)
    model = lb.DebiasedLasso(alpha=0.1, nodewise_alpha=0.05, method="nodewise")
    result = lb.bootstrap(model, X, y, "paired", draws=draws)

    def nodewise_residual(j):
        others = np.delete(X, j, axis=1)
        return X[:, j] - lb.Lasso(0.05).fit(others, X[:, j]).predict(others)

    Z = np.column_stack([nodewise_residual(j) for j in range(8)])
    errors = y - lb.LassoOLS(0.1).fit(X, y).predict(X)
    projection = np.eye(n) - np.outer(errors, errors) / (errors @ errors)
    X = projection @ X
    Z = projection @ Z
    truth = result.estimator.lasso_coef_
    y = X @ truth + errors
    for rows, t in zip(draws, result.draws, strict=True):
        lasso = lb.Lasso(0.1).fit(X[rows], y[rows])
        terms = Z[rows] * (y[rows] - lasso.predict(X[rows]))[:, None]
        slopes = np.sum(Z[rows] * (X[rows] - X[rows].mean(axis=0)), axis=0)
        df = n - 1 - np.count_nonzero(lasso.coef_)
        stderr = n / np.sqrt(df) * terms.std(axis=0) / slopes
        close(t, (lasso.coef_ + terms.sum(axis=0) / slopes - truth) / stderr)


@pytest.mark.filterwarnings("ignore:X has constant")
def test_resamples_with_constant_columns_and_singular_supports_are_optimal():
    for seed in range(120):
        X, y = awkward(seed)
        rows = np.random.default_rng(seed).integers(len(y), size=(10, len(y)))
        result = lb.bootstrap(lb.Lasso(0.01), X, y, "paired", draws=rows)
        for i, coef in zip(rows, result.draws, strict=True):
            assert violation(X[i], y[i], coef, 0.01) <= 1e-9 * 0.01
        assert np.isfinite(lb.bootstrap(lb.LassoOLS(0.01), X, y, "paired", draws=rows).draws).all()


@pytest.mark.parametrize("resampling", SCHEMES)
@pytest.mark.parametrize("method", ["auto", "nodewise"])
def test_same_bits_for_any_number_of_threads(resampling, method):
    X, y = regression(60, 150)
    X[:, 5] = np.arange(60) == 7
    model = lb.DebiasedLasso(method=method)
    one, two = (lb.bootstrap(model, X, y, resampling, 300, n_jobs=k) for k in (1, 2))
    pd.testing.assert_frame_equal(one.to_frame(), two.to_frame(), check_exact=True)
    assert one.to_frame().notna().all(axis=None)
    wide = one.confidence_interval(simultaneous=True)
    narrow = one.confidence_interval()
    assert (np.diff(wide) > np.diff(narrow)).all()


def test_zero_length_intervals_rank_last_and_the_result_says_what_it_is_for():
    X, y = regression(100, 40)
    result = lb.bootstrap(lb.LassoOLS(0.4), pd.DataFrame(X).add_prefix("$x_"), y, "residual")
    empty = np.diff(result.confidence_interval(0.99))[:, 0] == 0
    table = result.to_frame()
    assert empty.any()
    assert (table["rank"][empty] == 40).all()
    assert table["rank"][table["generalized_t"].idxmax()] == 1
    assert "for ranking" in repr(result)
    assert "use 99% intervals" in " ".join(repr(result).split())
    result.plot().figure.canvas.draw()


@pytest.mark.parametrize("method", ["auto", "nodewise"])
def test_intervals_hold_their_level_on_a_gaussian_design(method):
    count = 150
    rng = np.random.default_rng(5)
    X = predictors(100, 60)
    design = lb.Design(X)
    beta = np.isin(np.arange(60), [3, 25, 50]) / X.std(axis=0)
    covered = []
    false_finding = []
    for seed in range(count):
        y = X @ beta + rng.normal(size=100)
        model = lb.DebiasedLasso(method=method)
        result = lb.bootstrap(model, design, y, n_resamples=199, random_state=seed)
        covered.append(covers(result, beta)[beta != 0])
        false_finding.append(result.pvalues_adjusted[beta == 0].min() <= 0.05)
    assert np.mean(false_finding) <= 0.05 + 3 * rate_error(0.05, count)
    assert np.mean(covered) >= 0.95 - 3 * rate_error(0.05, count)


@pytest.mark.parametrize("resampling", SCHEMES)
def test_single_precision_moves_a_nodewise_draw_by_under_a_thousandth(resampling, monkeypatch):
    X, y = regression(80, 120, rho=0.95)
    estimator = lb.DebiasedLasso(method="nodewise")
    double = lb.bootstrap(estimator, X * 1e9, y * 1e-9, resampling, 50).draws
    monkeypatch.setattr(nodewise, "LARGE", 0)
    single = lb.bootstrap(estimator, X * 1e9, y * 1e-9, resampling, 50).draws
    assert 0 < abs(single - double).max() < 1e-3
