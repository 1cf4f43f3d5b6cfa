"""The README's figures for speed are those of the recorded benchmark."""

import numpy as np

from lassobook import sources
from lassobook.site.speed import GOAL, OURS, Speed

README = " ".join((sources.root() / "README.md").read_text("utf-8").split())
SPEED = Speed()


def test_the_count_of_benchmarks():
    ratios = np.array([SPEED.ratio(*row) for row in SPEED.timings if SPEED.fastest_peer(*row)])
    assert f"In {np.sum(ratios >= GOAL)} of {len(ratios)} benchmarks" in README
    assert f"It is slower in {np.sum(ratios < 1)}." in README


def test_the_bootstraps_speed():
    row = ("fMRI", "residual bootstrap")
    checked = SPEED.ratio(*row, "scikit-learn, with its input checks")
    bare = SPEED.ratio(*row, "scikit-learn")
    assert SPEED.timings[row][OURS].seconds < 1
    assert f"take under a second. That is {checked:.0f} times" in README
    assert f"and {bare:.0f} times with its input checks turned off" in README
