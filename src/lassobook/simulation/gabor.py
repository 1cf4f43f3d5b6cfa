"""Gabor energies of photographs, and a simulated voxel: a stand-in for Kay et al.'s fMRI data."""

import numpy as np
from PIL import Image

from .. import sources
from ..solvers.compiling import Array

FREQUENCIES = (1, 2, 4, 8, 16, 32)  # cycles an image; frequency f is sampled on an f x f grid
ANGLES = np.arange(8) * np.pi / 8
ONE_OCTAVE = 3 * np.sqrt(np.log(2) / 2) / np.pi  # the envelope's s.d., in wavelengths


def patches(rng: np.random.Generator, count: int = 1750, side: int = 128) -> Array:
    """Random grey crops of the bundled photographs, as a (count, side, side) array of bytes."""
    photographs = [
        np.asarray(Image.open(path)) for path in sorted(sources.data("photographs").glob("*.png"))
    ]
    crops = np.empty((count, side, side), np.uint8)
    for i in range(count):
        photograph = photographs[i % len(photographs)]
        top, left = (rng.integers(length - side + 1) for length in photograph.shape)
        crops[i] = photograph[top : top + side, left : left + side]
    return crops


def features(images: Array) -> Array:
    """The square roots of 10,920 Gabor energies, and the luminance, of (n, side, side) images.

    A filter with a round envelope is a product of one along the rows and one along the columns.
    """
    side = images.shape[1]
    pixels, bank = (np.arange(side) + 0.5) / side, []
    for f in FREQUENCIES:
        offsets = pixels - (np.arange(f)[:, None] + 0.5) / f
        envelope = np.exp(-0.5 * (offsets * f / ONE_OCTAVE) ** 2)
        envelope /= envelope.sum(axis=1, keepdims=True)
        for angle in ANGLES:
            bank.append(
                [
                    envelope * np.exp(2j * np.pi * f * along(angle) * offsets)
                    for along in (np.sin, np.cos)
                ]
            )
    blocks = []
    for first in range(0, len(images), 125):
        batch = images[first : first + 125].astype(float)
        luminance = batch.mean(axis=(1, 2))
        rows, energies = (batch - luminance[:, None, None]).reshape(-1, side), []
        for down, across in bank:
            half = (rows @ np.ascontiguousarray(across.T).view(float)).view(complex)
            energies.append(abs(down @ half.reshape(len(batch), side, -1)).reshape(len(batch), -1))
        blocks.append(np.column_stack([*energies, luminance]))
    return np.vstack(blocks)


def voxel(rng: np.random.Generator, X: Array, r2: float = 0.25) -> Array:
    """A noisy response that pools `features` near one place, frequency and orientation."""
    weights = []
    for f in FREQUENCIES:
        centres = (np.arange(f) + 0.5) / f
        place = np.exp(-((centres[:, None] - 0.4) ** 2 + (centres - 0.6) ** 2) / (2 * 0.08**2))
        tuning = np.exp(-0.5 * np.log2(f / 8) ** 2 + np.cos(2 * (ANGLES - np.pi / 4)))
        weights.append(np.outer(tuning, place.ravel() / f**2).ravel())
    signal = X[:, :-1] @ np.concatenate(weights)
    return signal / signal.std() + np.sqrt(1 / r2 - 1) * rng.standard_normal(len(X))


def most_correlated(X: Array, y: Array, count: int = 2000) -> Array:
    """The columns of X most correlated with y, in decreasing order."""
    spread = X.std(axis=0)
    strength = abs((y - y.mean()) @ X) / np.where(spread > 0, spread, np.inf)
    return X[:, np.argsort(-strength, kind="stable")[:count]]
