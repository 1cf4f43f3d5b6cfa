"""The timed calls, in lassobook. Each takes a Problem, and uses the defaults unless it says."""

from functools import partial

import numpy as np
from problem import PAIRED_RESAMPLES, RESAMPLES, Fit, classes, survival

import lassobook as lb


def path(problem):
    found = lb.solution_path(problem.X, problem.y, max_steps=problem.steps)
    return Fit(problem.y, found.alphas[-1], found.coefs[-1])


def covariance_test(problem, response=np.asarray, **options):
    lb.covariance_test(problem.X, response(problem.y), max_steps=problem.steps, **options)


def global_test(problem):
    lb.global_test(problem.X, problem.y)


def fit(kind, problem, alpha):
    model = kind(alpha).fit(problem.X, problem.y)
    return Fit(problem.y, model.alpha_, model.coef_) if kind is lb.Lasso else None


def sparse(kind):
    return lambda problem: fit(kind, problem, problem.alpha)


def dense(kind):
    return lambda problem: fit(kind, problem, problem.small_alpha)


def tuned(kind):
    return lambda problem: fit(kind, problem, "cv")


def debiased(problem, **options):
    lb.DebiasedLasso(**options).fit(problem.X, problem.y)


def bootstrap(resampling, count, n_jobs, problem):
    X, y = problem.X, problem.y
    result = lb.bootstrap(lb.Lasso(problem.alpha), X, y, resampling, count, n_jobs=n_jobs)
    if resampling != "residual":
        return None
    fitted = X @ result.coef
    first_rows = np.random.default_rng([0, 0]).integers(len(y), size=len(y))  # drawn again
    return Fit(fitted + (y - fitted)[first_rows], problem.alpha, result.draws[0])


def debiased_bootstrap(n_jobs, problem):
    lb.bootstrap(lb.DebiasedLasso(), problem.X, problem.y, n_jobs=n_jobs).to_frame()


def nodewise_bootstrap(n_jobs, problem):
    estimator = lb.DebiasedLasso(problem.alpha, problem.nodewise_alpha, method="nodewise")
    lb.bootstrap(estimator, problem.X, problem.y, "wild", RESAMPLES, adjust=False, n_jobs=n_jobs)


def decisions(problem):
    result = lb.bootstrap(lb.DebiasedLasso(), problem.X, problem.y)
    result.group_test(range(5))
    result.group_bound(range(5))
    result.relevance(0.1)
    result.rank_intervals()


def calls(n_jobs=1):
    return {
        "path": path,
        "covariance test, given sigma": partial(covariance_test, sigma=1),
        "covariance test": covariance_test,
        "logistic test": partial(covariance_test, response=classes, family="binomial"),
        "Cox test": partial(covariance_test, response=survival, family="cox"),
        "global test": global_test,
        "Lasso, sparse": sparse(lb.Lasso),
        "Lasso, dense": dense(lb.Lasso),
        "LassoOLS, sparse": sparse(lb.LassoOLS),
        "LassoPartialRidge, sparse": sparse(lb.LassoPartialRidge),
        "Lasso": tuned(lb.Lasso),
        "LassoOLS": tuned(lb.LassoOLS),
        "LassoPartialRidge": tuned(lb.LassoPartialRidge),
        "DebiasedLasso": debiased,
        "DebiasedLasso, nodewise": partial(debiased, method="nodewise"),
        "residual bootstrap": partial(bootstrap, "residual", RESAMPLES, n_jobs),
        "wild bootstrap": partial(bootstrap, "wild", RESAMPLES, n_jobs),
        "paired bootstrap": partial(bootstrap, "paired", PAIRED_RESAMPLES, n_jobs),
        "de-biased bootstrap": partial(debiased_bootstrap, n_jobs),
        "nodewise bootstrap": partial(nodewise_bootstrap, n_jobs),
        "de-biased bootstrap and decisions": decisions,
    }
