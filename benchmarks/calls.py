"""The timed calls, written once for lassobook and once for each Python peer.

A call takes a problem and returns a lasso fit to check, as (y, alpha, coef), or None. A peer's
long loop may return through `sampled`, which times part of it and scales up.
Columns arrive standardised and y centred, so the peers are spared that work where they can be.
"""

import time
from functools import partial

import numpy as np

STEPS = {"small": 4}  # and 16 on the other shapes
RESAMPLES, PAIRED, NODEWISE = 1000, 200, 0.1
skipped_seconds = [0.0]


def sampled(step, total, budget=1.0):
    """Run a loop for `budget` seconds, and book the time that the rest of it would take."""
    start = time.perf_counter()
    for done in range(1, total + 1):
        result, spent = step(done - 1), time.perf_counter() - start
        if spent > budget:
            break
    skipped_seconds[0] += spent * (total / done - 1)
    return result


def lassobook():
    import lassobook as lb

    published = partial(lb.DebiasedLasso, method="nodewise")

    def fit(kind, size="alpha", **options):
        def call(q):
            model = kind(getattr(q, size) if size else "cv", **options).fit(q.X, q.y)
            return (q.y, model.alpha_, model.coef_) if kind is lb.Lasso else None

        return call

    def path(q):
        found = lb.solution_path(q.X, q.y, max_steps=q.steps)
        return q.y, found.alphas[-1], found.coefs[-1]

    def resample(kind, resampling, count, *options):
        def call(q):
            model = kind(q.alpha, *options)
            result = lb.bootstrap(
                model, q.X, q.y, resampling, count, adjust=False, n_jobs=q.jobs, progress=False
            )
            if kind is lb.Lasso and resampling == "residual":  # the first resample, drawn again
                fitted = q.X @ result.coef
                rows = np.random.default_rng([0, 0]).integers(len(q.y), size=len(q.y))
                return fitted + (q.y - fitted)[rows], q.alpha, result.draws[0]

        return call

    return {
        "path": path,
        "covariance test": lambda q: lb.covariance_test(q.X, q.y, 1, max_steps=q.steps) and None,
        "Lasso, sparse": fit(lb.Lasso),
        "Lasso, dense": fit(lb.Lasso, "small_alpha"),
        "LassoOLS": fit(lb.LassoOLS),
        "LassoPartialRidge": fit(lb.LassoPartialRidge),
        "DebiasedLasso": fit(published, nodewise_alpha=NODEWISE),
        "Lasso, CV": fit(lb.Lasso, None),
        "LassoOLS, CV": fit(lb.LassoOLS, None),
        "LassoPartialRidge, CV": fit(lb.LassoPartialRidge, None),
        "DebiasedLasso, CV": fit(published, None, nodewise_alpha=NODEWISE),
        "DebiasedLasso, all automatic": fit(published, None),
        "residual bootstrap": resample(lb.Lasso, "residual", RESAMPLES),
        "wild bootstrap": resample(lb.Lasso, "wild", RESAMPLES),
        "paired bootstrap": resample(lb.Lasso, "paired", PAIRED),
        "de-biased bootstrap": resample(published, "wild", RESAMPLES, NODEWISE),
    }


def composed(solver):
    """The calls that any lasso solver gives. solver(X, repeated) returns solve(y, alpha, start)."""

    def lasso(q, size="alpha"):
        return q.y, getattr(q, size), solver(q.X, False)(q.y, getattr(q, size), None)

    def least_squares(q):
        np.linalg.lstsq(q.X[:, lasso(q)[2] != 0], q.y)

    def partial_ridge(q):
        from scipy.linalg import solve

        (n, p), ridge = q.X.shape, np.where(lasso(q)[2] == 0, 1.0, 1e-8)
        if p <= n:
            solve(q.X.T @ q.X + n * np.diag(ridge), q.X.T @ q.y, assume_a="pos")
        else:
            root = q.X / np.sqrt(ridge)
            q.X.T @ solve(root @ root.T + n * np.eye(n), q.y, assume_a="pos") / ridge

    def resample(q, wild):
        solve, rng, n = solver(q.X, True), np.random.default_rng(0), len(q.y)
        coef = solve(q.y, q.alpha, None)
        fitted = q.X @ coef
        errors = q.y - fitted

        def step(_):
            y = fitted + (
                errors * rng.standard_normal(n) if wild else errors[rng.integers(n, size=n)]
            )
            y -= y.mean()
            return y, q.alpha, solve(y, q.alpha, coef.copy())

        return sampled(step, RESAMPLES)

    def paired(q):
        coef, rng = lasso(q)[2], np.random.default_rng(0)

        def step(_):
            rows = rng.integers(len(q.y), size=len(q.y))
            X, y = q.X[rows], q.y[rows]
            X -= X.mean(axis=0)
            solver(X, False)(y - y.mean(), q.alpha, coef.copy())

        sampled(step, PAIRED)

    return {
        "Lasso, sparse": lasso,
        "Lasso, dense": partial(lasso, size="small_alpha"),
        "LassoOLS": least_squares,
        "LassoPartialRidge": partial_ridge,
        "residual bootstrap": partial(resample, wild=False),
        "wild bootstrap": partial(resample, wild=True),
        "paired bootstrap": paired,
    }


def scikit_learn(checks=False):
    """Its solver called bare; or, with `checks`, as in an ordinary loop over lasso_path."""
    from sklearn.linear_model import LassoCV, lars_path, lasso_path
    from sklearn.model_selection import KFold

    def wants_gram(X, repeated):
        return X.shape[1] <= 5000 if repeated else len(X) > 20 * X.shape[1]

    def solver(X, repeated):
        gram = X.T @ X if wants_gram(X, repeated) else False
        X = np.asfortranarray(X) if gram is False else X

        def solve(y, alpha, start):
            products = None if gram is False else y @ X
            options = {
                "precompute": gram,
                "Xy": products,
                "coef_init": start,
                "check_input": checks,
            }
            return lasso_path(X, y, alphas=[alpha], **options)[1][:, 0]

        return solve

    def tune(q):
        model = LassoCV(cv=10, eps=1e-2, precompute=wants_gram(q.X, True), fit_intercept=False).fit(
            q.X, q.y
        )
        return q.y, model.alpha_, model.coef_

    def fold_paths(q, refit=False):
        alphas = abs(q.y @ q.X).max() / len(q.y) * np.logspace(0, -2, 50)
        folds = list(KFold(10).split(q.X))

        def step(fold):
            X, y, held = q.X[folds[fold][0]], q.y[folds[fold][0]], q.X[folds[fold][1]]
            gram, products = X.T @ X if wants_gram(X, True) else False, y @ X
            supports = lasso_path(X, y, alphas=alphas, precompute=gram)[1].T != 0
            for used in supports if refit else ():
                small = X[:, used].T @ X[:, used] if gram is False else gram[np.ix_(used, used)]
                held[:, used] @ np.linalg.solve(small + 1e-8 * np.eye(len(small)), products[used])

        sampled(step, 10)

    def path(q):
        X = q.X - q.X.mean(axis=0)
        X /= np.sqrt(np.einsum("ij,ij->j", X, X) / len(X))
        alphas, _, coefs = lars_path(X, q.y, max_iter=q.steps, method="lasso", copy_X=False)
        return q.y, alphas[-1], coefs[:, -1]

    def nodewise(q):
        """The solves alone. A column is kept out of its own regression by zeroing it in place."""
        X, p = np.array(q.X, order="F"), q.X.shape[1]
        gram, order = (
            X.T @ X if wants_gram(X, True) else False,
            np.random.default_rng(0).permutation(p),
        )

        def step(i):
            j, products = order[i], None
            y, X[:, j] = X[:, j].copy(), 0
            if gram is not False:
                row = gram[j].copy()
                gram[j] = gram[:, j] = 0
                products = np.where(np.arange(p) == j, 0, row)
            lasso_path(X, y, alphas=[NODEWISE], precompute=gram, Xy=products, check_input=False)
            X[:, j] = y
            if gram is not False:
                gram[j] = gram[:, j] = row

        sampled(step, p)

    calls = composed(solver)
    if checks:
        return {"residual bootstrap": calls["residual bootstrap"]}
    return calls | {
        "path": path,
        "covariance test": lambda q: path(q) and None,
        "DebiasedLasso": nodewise,
        "LassoOLS, CV": partial(fold_paths, refit=True),
        "DebiasedLasso, CV": lambda q: fold_paths(q) or nodewise(q),
        "LassoPartialRidge, CV": lambda q: fold_paths(q) or calls["LassoPartialRidge"](q),
        "Lasso, CV": tune,
        "de-biased bootstrap": lambda q: calls["wild bootstrap"](q) and nodewise(q),
    }


def estimator_solver(kind):
    def solver(X, repeated):
        X = np.asfortranarray(X)

        def solve(y, alpha, start):
            model = kind(alpha=alpha, fit_intercept=False, warm_start=start is not None)
            if start is not None:
                model.coef_, model.intercept_ = start, 0.0
            return model.fit(X, y).coef_

        return solve

    return solver


def celer():
    from celer import Lasso, celer_path
    from sklearn.model_selection import KFold

    def tune(q):  # the paths alone: celer's own LassoCV does not run on this scikit-learn
        alphas = abs(q.y @ q.X).max() / len(q.y) * np.logspace(0, -2, 100)
        folds = [train for train, _ in KFold(10).split(q.X)]
        sampled(
            lambda k: celer_path(q.X[folds[k]], q.y[folds[k]], "lasso", alphas=alphas, tol=1e-4), 10
        )

    calls = composed(estimator_solver(Lasso))
    return calls | {"Lasso, CV": tune}


def skglm():
    from skglm import Lasso

    return composed(estimator_solver(Lasso))


def hidimstat():
    from hidimstat import DesparsifiedLasso
    from sklearn.linear_model import Lasso, LassoCV

    def debiased(q):
        models = {"estimator": LassoCV(alphas=[q.alpha], cv=2), "model_x": Lasso(NODEWISE)}
        DesparsifiedLasso(**models, preconfigure_model_x_path=False).fit_importance(q.X, q.y)

    return {"DebiasedLasso": debiased}


IMPLEMENTATIONS = {
    "lassobook": lassobook,
    "scikit-learn": scikit_learn,
    "scikit-learn, with its input checks": partial(scikit_learn, checks=True),
    "celer": celer,
    "skglm": skglm,
    "hidimstat": hidimstat,
}
