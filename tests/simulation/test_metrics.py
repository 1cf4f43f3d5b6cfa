"""Monte Carlo errors, against their closed forms."""

import numpy as np
import pytest

from lassobook.simulation import metrics


def test_a_quantiles_error_is_steady_and_right():
    rng = np.random.default_rng(0)
    errors = [
        metrics.jackknife(metrics.resampled(np.median, rng.uniform(size=1000)))[1]
        for _ in range(60)
    ]
    exact = 0.5 / np.sqrt(1000)
    assert np.mean(errors) == pytest.approx(exact, abs=3 * np.std(errors) / np.sqrt(60))
    assert np.std(errors) < 0.25 * exact  # the bootstrap's is of the order of 1000 ** -0.25
