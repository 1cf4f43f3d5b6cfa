import gc
import pickle
import weakref

import numpy as np
import pandas as pd
import pytest
from helpers import (
    awkward,
    close,
    least_squares,
    matrix,
    mixed_options,
    record,
    regression,
    standardised,
    violation,
)
from sklearn.model_selection import KFold
from sklearn.utils.estimator_checks import check_estimator

import lassobook as lb
from lassobook.fitting import lasso

ESTIMATORS = [lb.Lasso, lb.LassoOLS, lb.LassoPartialRidge, lb.DebiasedLasso]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ESTIMATORS)
def test_scikit_learn_contract(kind):
    results = check_estimator(kind())
    assert {result["status"] for result in results} <= {"passed", "skipped"}


@pytest.mark.parametrize("name", ["standardized", "raw"])
def test_matches_cv_glmnet(name):
    X = matrix("d_X")
    y = matrix("d_y")
    expected = record("d_cv_glmnet")[name]
    options = {"cv": matrix("d_fold0"), "alphas": expected["lambda"], "standardize": name != "raw"}
    model = lb.Lasso(**options).fit(X, y)
    close(model.cv_error_, expected["cvm"])
    close(model.cv_stderr_, expected["cvsd"])
    close(model.alpha_, expected["lambda_min"])
    close(lb.Lasso("cv-1se", **options).fit(X, y).alpha_, expected["lambda_1se"])
    for alpha, row in zip(expected["lambda"], matrix(f"d_{name}_coef"), strict=True):
        fit = lb.Lasso(alpha, **options).fit(X, y)
        close([fit.intercept_, *fit.coef_], row)


@pytest.mark.parametrize("kind", ["plain", "robust"])
def test_matches_hdi(kind):
    expected = record("b_lasso_proj")
    sds = np.array(expected["sds"])
    model = lb.DebiasedLasso(0.25, 0.2, kind == "robust", method="nodewise", standardize=False)
    model.fit(matrix("b_X") / sds, matrix("b_y"))
    factor = np.sqrt(60 / (59 - np.count_nonzero(model.lasso_coef_))) if kind == "robust" else 1
    close(model.lasso_coef_, expected["betainit_std"])
    close(model.coef_ / sds, expected[kind]["bhat"])
    close(model.stderr_ / sds / factor, expected[kind]["se"])
    if kind == "plain":
        close(model.pvalues_, expected[kind]["pval"])


def test_optimal_on_awkward_designs():
    for seed in range(400):
        X, y = awkward(seed)
        options = mixed_options(seed)
        for alpha in (0.1, 1e-3, 1e-5):
            coef = lb.Lasso(alpha, **options).fit(X, y).coef_
            assert violation(X, y, coef, alpha, **options) <= 1e-9 * alpha + 1e-13


@pytest.mark.parametrize("kind", [lb.Lasso, lb.LassoOLS])
@pytest.mark.parametrize("p", [20, 900])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_curves_equal_refitting_each_fold(kind, p, fit_intercept):
    X, y = regression(43, p)
    X[:, 0] = np.arange(43) == 0  # constant in one training fold
    folds = KFold(4)
    alphas = [0.8, 0.4, 0.2, 0.1]
    errors = np.empty((4, 43))
    for k, alpha in enumerate(alphas):
        for train, test in folds.split(X):
            fit = kind(alpha, fit_intercept=fit_intercept).fit(X[train], y[train])
            errors[k, test] = y[test] - fit.predict(X[test])
    for data in (X, lb.Design(X)):
        model = kind(cv=folds, alphas=alphas, fit_intercept=fit_intercept).fit(data, y)
        close(model.cv_error_, (errors**2).mean(axis=1))


def test_a_number_of_alphas_is_a_grid_of_that_size():
    X, y = regression(50, 8)
    default = lb.Lasso().fit(X, y)
    counted = lb.Lasso(alphas=100).fit(X, y)
    close(counted.coef_, default.coef_)
    close(lb.Lasso(alphas=12).fit(X, y).cv_alphas_, default.cv_alphas_[::9])


def test_every_form_of_cv():
    X, y = regression(50, 8)
    close(lb.Lasso(cv=None).fit(X, y).coef_, lb.Lasso().fit(X, y).coef_)
    generated = lb.bootstrap(lb.Lasso(cv=KFold(5).split(X)), X, y, n_resamples=9)
    close(generated.coef, lb.Lasso(cv=KFold(5)).fit(X, y).coef_)


def test_a_refit_at_a_fixed_alpha_forgets_the_curve():
    X, y = regression(50, 8)
    model = lb.Lasso().fit(X, y).set_params(alpha=0.1).fit(X, y)
    assert not [name for name in vars(model) if name.startswith("cv_")]


def test_stopping_early_keeps_the_minimum():
    for seed in range(10):
        X, y = regression(150, 300, seed, rho=0.9, signals=8)
        early = lb.Lasso().fit(X, y)
        assert len(early.cv_alphas_) < 100
        close(
            lb.Lasso(alphas=early.cv_alphas_[0] * np.logspace(0, -4, 100)[:70]).fit(X, y).alpha_,
            early.alpha_,
        )


@pytest.mark.parametrize("p", [12, 200])
def test_second_stages_equal_their_normal_equations(p):
    X, y = regression(50, p)
    support = lb.Lasso(0.2).fit(X, y).coef_ != 0
    assert support.any()
    S = standardised(X)
    close(
        lb.LassoOLS(0.2).fit(X, y).coef_[support],
        least_squares(S[:, support], y) / X.std(axis=0)[support],
    )
    ridge = np.linalg.solve(S.T @ S / 50 + np.diag(~support * 0.5), S.T @ y / 50)
    close(lb.LassoPartialRidge(0.2, ridge=0.5).fit(X, y).coef_, ridge / X.std(axis=0))


def test_weights_agree_with_the_path():
    X, y = regression(40, 15)
    weights = np.r_[np.inf, np.linspace(0.2, 3, 14)]
    coef = lb.Lasso(0.05, penalty_weights=weights).fit(X, y).coef_
    close(coef, lb.solution_path(X, y, penalty_weights=weights).coef_at(0.05))
    assert coef[0] == 0
    assert coef.any()


def test_debiasing_without_a_gram_matrix(monkeypatch):
    X, y = regression(40, 300)
    expected = lb.DebiasedLasso(0.2, 0.15, method="nodewise").fit(X, y)
    monkeypatch.setattr("lassobook.fitting.workload.MAX_GRAM_COLUMNS", 10)
    monkeypatch.delattr("lassobook.fitting.columns.Columns.gram")
    close(lb.DebiasedLasso(0.2, 0.15, method="nodewise").fit(X, y).coef_, expected.coef_)


@pytest.mark.parametrize("method", ["auto", "nodewise"])
def test_copies_and_constants_leave_the_other_columns_alone(method):
    X, y = regression(60, 8)
    table = pd.DataFrame(X, columns=list("abcdefgh"))
    clean = lb.DebiasedLasso(0.1, 0.05, method=method).fit(table, y)
    with pytest.warns(UserWarning, match="'a', 'twin'; 'flat'"):
        model = lb.DebiasedLasso(0.1, 0.05, method=method).fit(
            table.assign(twin=1 - 3 * table["a"], flat=0.1), y
        )
    assert np.isnan(model.pvalues_).tolist() == [True, *[False] * 7, True, True]
    assert np.isfinite(model.coef_).all()
    close(model.stderr_[1:8], clean.stderr_[1:])
    close(model.coef_[1:8], clean.coef_[1:])


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_every_form_of_the_same_data_gives_the_same_fit(kind):
    X, y = regression(40, 70)
    X = np.round(X * 8)
    X.flags.writeable = y.flags.writeable = False
    expected = kind().fit(X, y).coef_
    design = lb.Design(pd.DataFrame(X).add_prefix("x"))
    forms = [X.astype(np.float32), X.astype(int), np.asfortranarray(X), X.tolist(), design]
    for form in [*forms, pd.DataFrame(X).astype("Int64"), pickle.loads(pickle.dumps(design))]:
        close(kind().fit(form, y).coef_, expected)
    close(kind().fit(X * 1e-170, y * 1e90).coef_ * 1e-260, expected)
    assert kind().fit(design, y).feature_names_in_[3] == "x3"
    assert np.isfinite(kind(alpha=1e3).fit(X, y).predict(X)).all()
    assert np.isfinite(kind().fit(X[:, :1], y).coef_).all()


@pytest.mark.parametrize("rho", [0, 0.9])
def test_a_dense_fit_is_optimal_whatever_was_guessed(rho, monkeypatch):
    X, y = regression(300, 700, rho=rho)
    X[:, 5] = X[:, 6]
    X[:, 7] = 1
    weights = np.r_[0, np.inf, np.ones(698)]
    guesses = []
    descend = lasso.descend
    monkeypatch.setattr(lasso, "descend", lambda *given: guesses.append(1) or descend(*given))
    coef = lb.Lasso(0.005, penalty_weights=weights).fit(X, y).coef_
    assert guesses == [1]
    assert violation(X, y, coef, 0.005, weights=np.minimum(weights, 1e9)) <= 1e-11


def test_a_cross_validation_frees_its_memory_without_the_collector():
    X, y = regression(50, 20)
    design = lb.Design(X)
    lb.Lasso().fit(design, y)
    columns = weakref.ref(design._standardised(True))
    gc.disable()
    try:
        del design
        assert columns() is None
    finally:
        gc.enable()
