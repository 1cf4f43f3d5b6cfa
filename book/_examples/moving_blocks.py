"""The moving-block bootstrap, for errors that are correlated in time."""

import numpy as np

import lassobook as lb


class MovingBlocks(lb.Scheme):
    def __init__(self, length):
        self.length = length

    def draw(self, rng, count, units):
        """Row numbers, in runs that start at random."""
        runs = units // self.length + 1
        starts = rng.integers(units - self.length + 1, size=(count, runs, 1))
        return (starts + np.arange(self.length)).reshape(count, -1)[:, :units]

    def resample(self, draws, residuals, unit_of_row):
        centred = residuals - residuals.mean()
        return lb.Resampled(errors=centred[draws])
