"""Gabor energies of photographs, and a simulated voxel: a stand-in for Kay et al.'s fMRI data."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from .. import sources
from ..fitting.threads import blocks
from ..solvers.compiling import Array

FREQUENCIES = (1, 2, 4, 8, 16, 32)  # cycles an image; frequency f is sampled on an f x f grid
ANGLES = np.arange(8) * np.pi / 8
ONE_OCTAVE = 3 * np.sqrt(np.log(2) / 2) / np.pi  # the envelope's s.d., in wavelengths
IMAGES_AT_ONCE = 125


def patches(rng: np.random.Generator, count: int = 1750, side: int = 128) -> Array:
    """Random grey crops of the bundled photographs, as a (count, side, side) array of bytes."""
    files = sorted(sources.data("photographs").glob("*.png"))
    photographs = [np.asarray(Image.open(file)) for file in files]
    crops = np.empty((count, side, side), np.uint8)
    for i in range(count):
        photograph = photographs[i % len(photographs)]
        top, left = (rng.integers(length - side + 1) for length in photograph.shape)
        crops[i] = photograph[top : top + side, left : left + side]
    return crops


class Filter(NamedTuple):
    """Gabor filters at one frequency and angle, with a row for each of their centres.

    A filter with a round envelope is a product of one down the image and one across it.
    """

    down: Array
    across: Array


def filter_bank(side: int) -> list[Filter]:
    """By frequency, then by angle."""
    pixels = (np.arange(side) + 0.5) / side
    bank = []
    for f in FREQUENCIES:
        offsets = pixels - (np.arange(f)[:, None] + 0.5) / f
        envelope = np.exp(-0.5 * (offsets * f / ONE_OCTAVE) ** 2)
        envelope /= envelope.sum(axis=1, keepdims=True)
        for angle in ANGLES:
            down = envelope * np.exp(2j * np.pi * f * np.sin(angle) * offsets)
            across = envelope * np.exp(2j * np.pi * f * np.cos(angle) * offsets)
            bank.append(Filter(down, across))
    return bank


def features(images: Array) -> Array:
    """The square roots of 10,920 Gabor energies, and the luminance, of (n, side, side) images."""
    bank = filter_bank(images.shape[1])
    batches = blocks(len(images), IMAGES_AT_ONCE)
    return np.vstack([_features(images[batch].astype(float), bank) for batch in batches])


def _features(images: Array, bank: list[Filter]) -> Array:
    count, side, _ = images.shape
    luminance = images.mean(axis=(1, 2))
    rows = (images - luminance[:, None, None]).reshape(-1, side)
    energies = []
    for down, across in bank:
        # The rows are real, so one real product gives both parts of the complex one.
        filtered = (rows @ np.ascontiguousarray(across.T).view(float)).view(complex)
        energies.append(abs(down @ filtered.reshape(count, side, -1)).reshape(count, -1))
    return np.column_stack([*energies, luminance])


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
