import numpy as np
import pandas as pd
import pytest
from helpers import awkward, close, matrix, record, regression, violation

import lassobook as lb

SCHEMES = ["residual", "wild", "paired"]


@pytest.mark.parametrize("resampling", ["residual", "wild"])
@pytest.mark.parametrize("kind", ["plain", "robust"])
def test_matches_hdi_on_its_draws(resampling, kind, monkeypatch):
    if kind == "robust":  # hdi leaves out the factor n / df
        target = "lassobook.inference.debiasing.correction.degrees_of_freedom"
        monkeypatch.setattr(target, lambda columns, coefs: np.full(coefs.shape[:-1], columns.n))
    expected, sds = (
        record("e_boot_lasso_proj")[f"{resampling}_{kind}"],
        np.array(record("b_lasso_proj")["sds"]),
    )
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
    (X, y), rng = regression(40, p), np.random.default_rng(0)
    model = kind(0.25, standardize=standardize)
    draws = rng.normal(size=(12, 40)) if resampling == "wild" else rng.integers(40, size=(12, 40))
    result = lb.bootstrap(model, X, y, resampling, draws=draws)
    assert not hasattr(model, "coef_")
    fitted = result.estimator.predict(X)
    for draw, coef in zip(draws, result.draws, strict=True):
        if resampling == "paired":
            data = X[draw], y[draw]
        else:
            data = X, fitted + ((y - fitted) * draw if resampling == "wild" else (y - fitted)[draw])
        close(coef, model.fit(*data).coef_)
    quantiles = np.quantile(result.draws, [0.05, 0.95], axis=0).T
    basic = 2 * result.coef[:, None] - quantiles[:, ::-1]
    close(result.confidence_interval(0.9), quantiles if resampling == "paired" else basic)


def test_xyz_equals_resampling_the_projected_rows():
    (X, y), rows = regression(50, 8), np.random.default_rng(0).integers(50, size=(5, 50))
    X, y = (X - X.mean(0)) / X.std(0), y - y.mean()
    result = lb.bootstrap(
        lb.DebiasedLasso(0.1, 0.05, method="nodewise"), X, y, "paired", draws=rows
    )
    beta, others = result.estimator.lasso_coef_, [np.delete(X, j, 1) for j in range(8)]
    Z = np.column_stack(
        [x - lb.Lasso(0.05).fit(o, x).predict(o) for x, o in zip(X.T, others, strict=True)]
    )
    e = y - lb.LassoOLS(0.1).fit(X, y).predict(X)
    X, Z = (M - np.outer(e, e @ M) / (e @ e) for M in (X, Z))
    for i, t in zip(rows, result.draws, strict=True):
        fit = lb.Lasso(0.1).fit(X[i], (X @ beta + e)[i])
        u = Z[i] * ((X @ beta + e)[i] - fit.predict(X[i]))[:, None]
        slope = np.sum(Z[i] * (X[i] - X[i].mean(0)), axis=0)
        stderr = np.sqrt(50 / (49 - np.count_nonzero(fit.coef_))) * u.std(0) * np.sqrt(50) / slope
        close(t, (fit.coef_ + u.sum(0) / slope - beta) / stderr)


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
    wide, narrow = one.confidence_interval(simultaneous=True), one.confidence_interval()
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
    rng, X = np.random.default_rng(5), regression(100, 60, rho=0.5)[0]
    beta, design = np.isin(np.arange(60), [3, 25, 50]) / X.std(0), lb.Design(X)
    covered, errors, count = [], [], 150
    for seed in range(count):
        result = lb.bootstrap(
            lb.DebiasedLasso(method=method),
            design,
            X @ beta + rng.normal(size=100),
            n_resamples=199,
            random_state=seed,
        )
        lower, upper = result.confidence_interval().T
        covered.append((lower <= beta) & (beta <= upper))
        errors.append(result.pvalues_adjusted[beta == 0].min() <= 0.05)
    assert np.mean(errors) <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / count)
    assert np.mean(covered, axis=0)[beta != 0].mean() >= 0.95 - 3 * np.sqrt(0.05 * 0.95 / count)
