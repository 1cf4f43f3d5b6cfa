"""Random designs and error laws."""

import numpy as np

from ..checks import check_choice
from ..solvers.compiling import Array
from ..solvers.normals import autoregress, standard_normal

KINDS = ("orthogonal", "independent", "equal", "ar1", "block")


def unit_norm(X: Array) -> Array:
    """Scale each column to Euclidean norm 1."""
    return X / np.sqrt(np.einsum("ij,ij->j", X, X))


def gaussian(  # noqa: PLR0917  (a released signature)
    rng: np.random.Generator,
    n: int,
    p: int,
    kind: str = "independent",
    rho: float = 0.0,
    block: int | None = None,
) -> Array:
    """An (n, p) design with N(0, 1) entries and independent rows.

    `kind` is "independent"; "equal" (all correlations rho); "ar1" (rho to the power of the
    distance); "block" (rho within blocks of `block` columns, by default two halves); or
    "orthogonal" (exactly orthogonal columns of mean square 1).
    """
    check_choice(kind, "kind", KINDS)
    X = standard_normal(rng, n, p)
    if kind == "orthogonal":
        if p > n:
            raise ValueError(f"An orthogonal design needs p <= n, not p={p} and n={n}.")
        return np.linalg.qr(X).Q * np.sqrt(n)
    if kind == "ar1":
        autoregress(X, float(rho))
    elif kind in ("equal", "block"):
        width = p if kind == "equal" else block or (p + 1) // 2
        block_of = np.arange(p) // width
        shared = rng.standard_normal((n, block_of[-1] + 1))
        X *= np.sqrt(1 - rho)
        X += np.sqrt(rho) * (shared if width == p else shared[:, block_of])
    return X


def fan_song(rng: np.random.Generator, n: int, p: int, s: int, decoys: int = 50) -> Array:
    """Fan and Song's design: the last `decoys` columns lean on the first s."""
    X = standard_normal(rng, n, p)
    shared = X[:, :s] @ (-1.0) ** np.arange(s) / 5
    X[:, p - decoys :] = shared[:, None] + np.sqrt(25 - s) / 5 * X[:, p - decoys :]
    return X


def error_scales(rng: np.random.Generator, n: int) -> Array:
    """Liu and Yu's standard deviations, uniform on [1, 3], rescaled to a mean variance of 1."""
    scales = rng.uniform(1, 3, n)
    return scales / np.sqrt(np.mean(scales**2))


def skewed_errors(rng: np.random.Generator, scales: Array) -> Array:
    """Centred chi-square errors on one degree of freedom, with the given standard deviations."""
    return scales * (rng.standard_normal(len(scales)) ** 2 - 1) / np.sqrt(2)
