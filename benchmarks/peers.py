"""The timed calls, in the Python peers. Where a peer lacks a call, only its lasso fits are timed.

A *solver* is called as solver(X, repeated), where `repeated` says that many fits will follow. It
returns a function solve(y, alpha, start), which gives the coefficients.
"""

from functools import partial

import numpy as np
from problem import FOLDS, PAIRED_RESAMPLES, PERMUTATIONS, RESAMPLES, Fit, sampler
from scipy import linalg
from sklearn import linear_model
from sklearn.model_selection import KFold

# ---------------------------------------------------------------- with any solver


def measure_columns(X):
    """The one pass that standardising takes. X is standardised already, so no copy is made."""
    np.einsum("ij,ij->j", X, X)


def lasso(solver, problem, dense=False):
    measure_columns(problem.X)
    alpha = problem.small_alpha if dense else problem.alpha
    solve = solver(problem.X, repeated=False)
    return Fit(problem.y, alpha, solve(problem.y, alpha, None))


def lasso_ols(solver, problem):
    support = lasso(solver, problem).coef != 0
    np.linalg.lstsq(problem.X[:, support], problem.y)


def partial_ridge(solver, problem):
    X, y = problem.X, problem.y
    n, p = X.shape
    ridge = np.where(lasso(solver, problem).coef == 0, 1.0, 1e-8)
    if p <= n:
        linalg.solve(X.T @ X + n * np.diag(ridge), X.T @ y, assume_a="pos")
    else:
        scaled = X / np.sqrt(ridge)
        dual = linalg.solve(scaled @ scaled.T + n * np.eye(n), y, assume_a="pos")
        np.divide(X.T @ dual, ridge)


def error_bootstrap(solver, problem, wild):
    n = len(problem.y)
    rng = np.random.default_rng(0)
    solve = solver(problem.X, repeated=True)
    coef = solve(problem.y, problem.alpha, None)
    fitted = problem.X @ coef
    residuals = problem.y - fitted

    def refit(_):
        errors = residuals * rng.standard_normal(n) if wild else residuals[rng.integers(n, size=n)]
        y = fitted + errors
        y -= y.mean()
        return Fit(y, problem.alpha, solve(y, problem.alpha, coef.copy()))

    return sampler.loop(refit, RESAMPLES)


def paired_bootstrap(solver, problem):
    n = len(problem.y)
    rng = np.random.default_rng(0)
    coef = lasso(solver, problem).coef

    def refit(_):
        rows = rng.integers(n, size=n)
        X, y = problem.X[rows], problem.y[rows]
        X -= X.mean(axis=0)
        solve = solver(X, repeated=False)
        solve(y - y.mean(), problem.alpha, coef.copy())

    sampler.loop(refit, PAIRED_RESAMPLES)


def calls_of(solver):
    return {
        "Lasso, sparse": partial(lasso, solver),
        "Lasso, dense": partial(lasso, solver, dense=True),
        "LassoOLS, sparse": partial(lasso_ols, solver),
        "LassoPartialRidge, sparse": partial(partial_ridge, solver),
        "residual bootstrap": partial(error_bootstrap, solver, wild=False),
        "wild bootstrap": partial(error_bootstrap, solver, wild=True),
        "paired bootstrap": partial(paired_bootstrap, solver),
    }


def in_turn(*calls):
    """A call that makes several, and has no fit to check."""

    def call_all(problem):
        for call in calls:
            call(problem)

    return call_all


# ---------------------------------------------------------------- scikit-learn


def wants_gram(X, repeated):
    n, p = X.shape
    return p <= 5000 if repeated else n > 20 * p


def gram_or_false(X, repeated):
    """The value for scikit-learn's `precompute`."""
    return X.T @ X if wants_gram(X, repeated) else False


def coordinate_descent(X, repeated, check_input=False):
    gram = gram_or_false(X, repeated)
    if gram is False:
        X = np.asfortranarray(X)

    def solve(y, alpha, start):
        _, coefs, _ = linear_model.lasso_path(
            X,
            y,
            alphas=[alpha],
            precompute=gram,
            Xy=None if gram is False else y @ X,
            coef_init=start,
            check_input=check_input,
        )
        return coefs[:, 0]

    return solve


def lars(problem):
    X = problem.X - problem.X.mean(axis=0)
    X /= np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
    alphas, _, coefs = linear_model.lars_path(
        X, problem.y, max_iter=problem.steps, method="lasso", copy_X=False
    )
    return Fit(problem.y, alphas[-1], coefs[:, -1])


def lasso_cv(problem):
    precompute = wants_gram(problem.X, repeated=True)
    model = linear_model.LassoCV(
        alphas=problem.grid, cv=FOLDS, precompute=precompute, fit_intercept=False
    )
    model.fit(problem.X, problem.y)
    return Fit(problem.y, model.alpha_, model.coef_)


def fold_paths(problem, refit=False):
    """Each fold's path; with `refit`, least squares on each support, and its predictions."""
    alphas = problem.refit_grid if refit else problem.grid
    folds = list(KFold(FOLDS).split(problem.X))

    def fit_fold(fold):
        train, test = folds[fold]
        X, y, held_out = problem.X[train], problem.y[train], problem.X[test]
        gram = gram_or_false(X, repeated=True)
        products = y @ X
        _, coefs, _ = linear_model.lasso_path(X, y, alphas=alphas, precompute=gram)
        if not refit:
            return
        for used in coefs.T != 0:
            small = X[:, used].T @ X[:, used] if gram is False else gram[np.ix_(used, used)]
            coef = np.linalg.solve(small + 1e-8 * np.eye(len(small)), products[used])
            np.matmul(held_out[:, used], coef)

    sampler.loop(fit_fold, FOLDS)


def nodewise(problem):
    """The solves alone. A column is kept out of its own regression by zeroing it in place."""
    if np.isnan(problem.nodewise_alpha):
        raise NotImplementedError
    X = np.array(problem.X, order="F")
    p = X.shape[1]
    gram = gram_or_false(X, repeated=True)
    order = np.random.default_rng(0).permutation(p)

    def fit_node(i):
        j = order[i]
        y = X[:, j].copy()
        X[:, j] = 0
        products = None
        if gram is not False:
            row = gram[j].copy()
            gram[j] = gram[:, j] = 0
            products = np.where(np.arange(p) == j, 0, row)
        linear_model.lasso_path(
            X, y, alphas=[problem.nodewise_alpha], precompute=gram, Xy=products, check_input=False
        )
        X[:, j] = y
        if gram is not False:
            gram[j] = gram[:, j] = row

    sampler.loop(fit_node, p)


def largest_correlations(problem):
    """The global test as a NumPy user would write it, a hundred permutations at a time."""
    rng = np.random.default_rng(0)
    measure_columns(problem.X)

    def permute(_):
        copies = rng.permuted(np.tile(problem.y, (100, 1)), axis=1)
        abs(copies @ problem.X).max(axis=1)

    sampler.loop(permute, round(PERMUTATIONS / 100))


def permuted_first_steps(problem):
    """The null law of one step, where lassobook finds one for each."""
    rng = np.random.default_rng(0)
    gram = gram_or_false(problem.X, repeated=True)

    def permute(_):
        y = rng.permutation(problem.y)
        if gram is False:
            linear_model.lars_path(problem.X, y, max_iter=1)
        else:
            linear_model.lars_path_gram(
                y @ problem.X, gram, n_samples=len(y), max_iter=1, copy_Gram=False
            )

    sampler.loop(permute, PERMUTATIONS)


def sigma(problem):
    if problem.has_spare_rows:
        linalg.solve(problem.X.T @ problem.X, problem.y @ problem.X, assume_a="pos")
    else:
        fold_paths(problem)


def scikit_learn():
    """Its solver, called bare."""
    calls = calls_of(coordinate_descent)
    published = in_turn(fold_paths, nodewise)
    resampled = in_turn(calls["wild bootstrap"], nodewise)
    return calls | {
        "path": lars,
        "covariance test, given sigma": in_turn(lars),
        "covariance test": in_turn(lars, sigma, permuted_first_steps),
        "global test": largest_correlations,
        "Lasso": lasso_cv,
        "LassoOLS": partial(fold_paths, refit=True),
        "LassoPartialRidge": in_turn(fold_paths, calls["LassoPartialRidge, sparse"]),
        "DebiasedLasso": published,
        "DebiasedLasso, nodewise": published,
        "de-biased bootstrap": in_turn(fold_paths, resampled),
        "nodewise bootstrap": resampled,
    }


def scikit_learn_with_checks():
    """An ordinary loop over lasso_path."""
    solver = partial(coordinate_descent, check_input=True)
    return {"residual bootstrap": partial(error_bootstrap, solver, wild=False)}


# ---------------------------------------------------------------- the others


def estimator_solver(kind, X, repeated):
    X = np.asfortranarray(X)

    def solve(y, alpha, start):
        model = kind(alpha=alpha, fit_intercept=False, warm_start=start is not None)
        if start is not None:
            model.coef_ = start
            model.intercept_ = 0.0
        return model.fit(X, y).coef_

    return solve


def celer():
    from celer import Lasso, celer_path

    def paths(problem):  # celer's own LassoCV does not run on this scikit-learn
        alphas = problem.grid
        folds = [train for train, _ in KFold(FOLDS).split(problem.X)]

        def fit_fold(fold):
            train = folds[fold]
            celer_path(problem.X[train], problem.y[train], "lasso", alphas=alphas, tol=1e-4)

        sampler.loop(fit_fold, FOLDS)

    return calls_of(partial(estimator_solver, Lasso)) | {"Lasso": paths}


def skglm():
    from skglm import Lasso

    return calls_of(partial(estimator_solver, Lasso))


def hidimstat():
    from hidimstat import DesparsifiedLasso

    def debiased(problem):
        if np.isnan(problem.nodewise_alpha):
            raise NotImplementedError
        model = DesparsifiedLasso(
            estimator=linear_model.LassoCV(alphas=[problem.alpha], cv=2),
            model_x=linear_model.Lasso(problem.nodewise_alpha),
            preconfigure_model_x_path=False,
        )
        model.fit_importance(problem.X, problem.y)

    return {"DebiasedLasso": debiased, "DebiasedLasso, nodewise": debiased}


def statsmodels():
    from statsmodels.api import OLS, add_constant

    def robust_least_squares(problem):
        if not problem.has_spare_rows:
            raise NotImplementedError
        OLS(problem.y, add_constant(problem.X)).fit(cov_type="HC1").conf_int()

    return dict.fromkeys(["DebiasedLasso", "de-biased bootstrap"], robust_least_squares)


PEERS = {
    "scikit-learn": scikit_learn,
    "scikit-learn, with its input checks": scikit_learn_with_checks,
    "celer": celer,
    "skglm": skglm,
    "hidimstat": hidimstat,
    "statsmodels": statsmodels,
}
