"""The exact solution path of the lasso, SCAD and MCP."""

from typing import Any

import numpy as np

from ...checks import check_count
from ...fitting.homotopy import Homotopy
from ..data import Data, Weights, standardise
from .curved_result import curved_in_units
from .families import follow_likelihood, is_gaussian, model_of
from .path_result import STATUS, SolutionPath
from .penalties import pieces_of


def solution_path(
    X: Any,
    y: Any,
    penalty: str = "lasso",
    gamma: float | None = None,
    max_steps: int | None = None,
    *,
    family: str = "gaussian",
    penalty_weights: Any = None,
    standardize: bool = True,
    fit_intercept: bool = True,
) -> SolutionPath:
    """Follow the minimiser of RSS / (2n) + penalty exactly, from the empty model down.

    Ties and duplicated columns are allowed. Where the minimiser is not unique, the path keeps to
    one whose active columns are linearly independent. Every knot is checked against the
    optimality conditions, and the path ends before the first that misses them by a millionth of
    its penalty (or by 1e-12 of the first knot's, if that is more).

    Parameters
    ----------
    X : array, DataFrame or Design of shape (n, p)
    y : array of shape (n,)
        For "binomial" it takes two values, and the chance of the larger is modelled. For "cox" its
        shape is (n, 2): the time, then 1 for an event or 0 if the time is censored.
    penalty : "lasso", "scad" or "mcp"
        A SCAD or MCP path is followed for as long as it is a strict local minimum.
    gamma : float, optional
        SCAD's a (above 2, by default 3.7) or MCP's gamma (above 1, by default 3).
    max_steps : int, optional
        Stop after this many changes of the active set.
    family : "gaussian", "binomial" or "cox"
        Logistic regression and Cox's model put -loglik / n in place of RSS / (2n), and take only
        the lasso. Tied times follow Breslow's rule. Their paths curve between knots, and end at the
        first knot whose fit separates the outcomes. If only some rows can be separated, they end
        at 1e-5 of the first penalty, or sooner if rounding error requires.
    penalty_weights : array of shape (p,), optional
        Column j has the penalty alpha * penalty_weights[j]. 0 leaves it unpenalised, so that it is
        in the model from the start, and infinity keeps it out.
    standardize : bool
        Apply the penalty to columns scaled to mean square 1.
    fit_intercept : bool
        Cox's model has none either way.

    Returns
    -------
    SolutionPath

    References
    ----------
    Efron, Hastie, Johnstone and Tibshirani (2004). Least angle regression. *The Annals of
    Statistics* 32, 407-499.

    Fan and Li (2001). Variable selection via nonconcave penalized likelihood and its oracle
    properties. *Journal of the American Statistical Association* 96, 1348-1360.

    Zhang (2010). Nearly unbiased variable selection under minimax concave penalty. *The Annals of
    Statistics* 38, 894-942.

    Examples
    --------
    >>> import lassobook as lb
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> lb.solution_path(X, y, max_steps=4).to_frame()["feature"].tolist()
    ['bmi', 's5', 'bp', 's3']
    """
    if not is_gaussian(family, penalty, gamma):
        predictors, likelihood = model_of(X, y, family, fit_intercept)
        weights = predictors.weights(penalty_weights, standardize)
        path = follow_likelihood(predictors, likelihood, weights, max_steps)
        return curved_in_units(path, predictors, family)
    data = standardise(X, y, fit_intercept=fit_intercept)
    weights = data.weights(penalty_weights, standardize)
    return in_units(follow(data, weights, penalty, gamma, max_steps), data, penalty)


def follow(
    data: Data, weights: Weights, penalty: str, gamma: float | None, max_steps: int | None
) -> Homotopy:
    """The path on the standardised scale."""
    return Homotopy(
        data.columns,
        data.y,
        weights.values,
        pieces=pieces_of(penalty, gamma),
        standardize=weights.standardize,
        max_steps=None if max_steps is None else check_count(max_steps, "max_steps", 1),
    )


def in_units(path: Homotopy, data: Data, penalty: str) -> SolutionPath:
    """The path as the user gets it."""
    used, standardised = path.coefs()
    compact = standardised * data.units.per_coefficient(used)
    coefs = np.zeros((len(compact), data.columns.p))
    coefs[:, used] = compact
    return SolutionPath(
        alphas=data.units.to_y(path.knots.alphas),
        coefs=coefs,
        intercepts=data.units.intercept(compact, used),
        features=data.names,
        penalty=penalty,
        family="gaussian",
        status=STATUS[path.status],
        _scale=data.units.x_scale,
        _penalised=path.weights > 0,
    )
