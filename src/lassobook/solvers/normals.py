"""NumPy's own stream of normal draws, which numba makes up to three times as fast."""

import numpy as np

from .compiling import Array, kernel

MANY = 5000  # fewer do not repay the cost of handing the generator over


def standard_normal(rng: np.random.Generator, rows: int, columns: int) -> Array:
    """The same as ``rng.standard_normal((rows, columns))``."""
    if rows * columns < MANY or type(rng) is not np.random.Generator:
        return rng.standard_normal((rows, columns))
    draws = np.empty((rows, columns))
    with rng.bit_generator.lock:
        fill_with_normals(rng, draws.reshape(-1))
    return draws


@kernel
def fill_with_normals(rng: np.random.Generator, out: Array) -> None:
    """Overwrite `out`."""
    for i in range(len(out)):
        out[i] = rng.standard_normal()


@kernel
def autoregress(X: Array, rho: float) -> None:
    """Turn each row of independent draws into a stationary AR(1) series, in place."""
    fresh = np.sqrt(1 - rho**2)
    for i in range(X.shape[0]):
        for j in range(1, X.shape[1]):
            X[i, j] = rho * X[i, j - 1] + fresh * X[i, j]
