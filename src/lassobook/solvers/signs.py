"""Least squares under sign constraints: the inner step of both the lasso and its path."""

from typing import NamedTuple

from . import cholesky
from .cholesky import Factor
from .compiling import Array, in_place


class Signed(NamedTuple):
    """Minimise x'Gx/2 - rhs'x, where a `constrained` x[j] must have `sign[j]` or be zero."""

    x: Array
    rhs: Array
    sign: Array
    constrained: Array


@in_place
def settle(signed: Signed, factor: Factor, size: int, eager: bool) -> int:
    """Solve on the factor's columns, dropping those of the wrong sign; return how many are left.

    A careful pass moves x toward the solution of Gx = rhs and drops the first column to reach
    zero, which always lowers the objective. An `eager` one drops all of the wrong sign at once.
    """
    x, rhs, sign, constrained = signed
    columns, solution = factor.columns, factor.work
    while True:
        cholesky.solve(factor, size, rhs)
        step = 2.0  # the share of the way at which the first column reaches zero
        first = -1
        for i in range(size - 1, -1, -1):
            j = columns[i]
            if constrained[j] and solution[i] * sign[j] <= 0:
                share = x[j] / (x[j] - solution[i]) if x[j] * sign[j] > 0 else 0.0
                if share < step:
                    step = share
                    first = i
                if eager:
                    x[j] = 0.0
                    cholesky.remove(factor, size, i)
                    size -= 1
        if first < 0:
            for i in range(size):
                x[columns[i]] = solution[i]
            return size
        if not eager:
            for i in range(size):
                x[columns[i]] += step * (solution[i] - x[columns[i]])
            x[columns[first]] = 0.0
            cholesky.remove(factor, size, first)
            size -= 1
