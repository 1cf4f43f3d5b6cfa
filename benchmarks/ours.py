"""The timed calls, in lassobook. Each takes a Problem."""

from functools import partial

import numpy as np
from problem import NODEWISE_ALPHA, PAIRED_RESAMPLES, RESAMPLES, Fit

import lassobook as lb

Published = partial(lb.DebiasedLasso, method="nodewise")
PublishedAtFixedNodewise = partial(Published, nodewise_alpha=NODEWISE_ALPHA)


def path(problem):
    found = lb.solution_path(problem.X, problem.y, max_steps=problem.steps)
    return Fit(problem.y, found.alphas[-1], found.coefs[-1])


def covariance_test(problem):
    lb.covariance_test(problem.X, problem.y, sigma=1, max_steps=problem.steps)


def fit(kind, problem, alpha):
    model = kind(alpha).fit(problem.X, problem.y)
    return Fit(problem.y, model.alpha_, model.coef_) if kind is lb.Lasso else None


def sparse(kind):
    return lambda problem: fit(kind, problem, problem.alpha)


def dense(kind):
    return lambda problem: fit(kind, problem, problem.small_alpha)


def tuned(kind):
    return lambda problem: fit(kind, problem, "cv")


def bootstrap(kind, resampling, count, n_jobs, problem):
    X, y = problem.X, problem.y
    options = {"adjust": False, "n_jobs": n_jobs, "progress": False}
    result = lb.bootstrap(kind(problem.alpha), X, y, resampling, count, **options)
    if resampling != "residual":
        return None
    fitted = X @ result.coef
    first_rows = np.random.default_rng([0, 0]).integers(len(y), size=len(y))  # drawn again
    return Fit(fitted + (y - fitted)[first_rows], problem.alpha, result.draws[0])


def calls(n_jobs=1):
    return {
        "path": path,
        "covariance test": covariance_test,
        "Lasso, sparse": sparse(lb.Lasso),
        "Lasso, dense": dense(lb.Lasso),
        "LassoOLS": sparse(lb.LassoOLS),
        "LassoPartialRidge": sparse(lb.LassoPartialRidge),
        "DebiasedLasso": sparse(PublishedAtFixedNodewise),
        "Lasso, CV": tuned(lb.Lasso),
        "LassoOLS, CV": tuned(lb.LassoOLS),
        "LassoPartialRidge, CV": tuned(lb.LassoPartialRidge),
        "DebiasedLasso, CV": tuned(PublishedAtFixedNodewise),
        "DebiasedLasso, all automatic": tuned(Published),
        "residual bootstrap": partial(bootstrap, lb.Lasso, "residual", RESAMPLES, n_jobs),
        "wild bootstrap": partial(bootstrap, lb.Lasso, "wild", RESAMPLES, n_jobs),
        "paired bootstrap": partial(bootstrap, lb.Lasso, "paired", PAIRED_RESAMPLES, n_jobs),
        "de-biased bootstrap": partial(
            bootstrap, PublishedAtFixedNodewise, "wild", RESAMPLES, n_jobs
        ),
    }
