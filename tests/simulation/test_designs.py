import hashlib
import re
from itertools import permutations

import numpy as np
import pytest
from helpers import close
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from lassobook import sources
from lassobook.simulation import designs, gabor, liu_yu, metrics
from lassobook.simulation.housing import housing_design


@pytest.mark.parametrize(
    ("kind", "row"),
    [
        ("equal", [1, 0.6, 0.6, 0.6]),
        ("ar1", [1, 0.6, 0.36, 0.216]),
        ("block", [1, 0.6, 0, 0]),
        ("orthogonal", [1, 0, 0, 0]),
    ],
)
def test_covariances(kind, row):
    X = designs.gaussian(np.random.default_rng(0), 40_000, 4, kind, 0.6)
    assert abs(X[:, 0] @ X / len(X) - row).max() < 4 * np.sqrt(2 / len(X))


def test_housing_has_full_rank():
    X, y = housing_design()
    assert X.shape == (len(y), 243) == (1540, 243)
    assert np.linalg.matrix_rank((X - X.mean()) / X.std()) == 243


def test_a_scenario_has_the_stated_signal_to_noise_ratio():
    scenario = liu_yu.scenario("Housing", scores=False)
    rng = np.random.default_rng(0)
    signal = scenario.design.values @ scenario.beta
    assert np.count_nonzero(scenario.beta) == 71
    mean, error = metrics.mean_and_error(
        [np.mean((scenario.response(rng, 2) - signal) ** 2) for _ in range(200)]
    )
    assert abs(mean - signal.var() / 2) < 4 * error


def test_a_grating_excites_its_own_filter():
    rows, columns = np.mgrid[:128, :128] / 128
    angle = gabor.ANGLES[3]
    image = np.cos(2 * np.pi * 8 * (np.sin(angle) * rows + np.cos(angle) * columns))
    energies = gabor.features(image[None] + 5)[0]
    first = 8 * (1 + 4 + 16) + 3 * 64
    assert len(energies) == 10_921
    assert first <= energies[:-1].argmax() < first + 64
    close([energies[first + 27], energies[-1]], [0.5, 5], 1e-2)


def test_recordings_replace_the_stand_in(tmp_path):
    rng = np.random.default_rng(0)
    np.savez(tmp_path / "own.npz", images=rng.random((80, 64, 64)), response=rng.normal(size=80))
    scenario = liu_yu.scenario("fMRI", str(tmp_path / "own.npz"), scores=False)
    assert (scenario.design.shape, np.count_nonzero(scenario.beta)) == ((80, 2000), 46)
    np.savez(tmp_path / "bad.npz", images=rng.random((80, 64, 64)))
    with pytest.raises(ValueError, match="'response'"):
        liu_yu.scenario("fMRI", str(tmp_path / "bad.npz"))
    with pytest.raises(ValueError, match=r"recordings must be None or a \.npz file"):
        liu_yu.scenario("fMRI", str(tmp_path / "absent.npz"))


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 2), min_size=5, max_size=5))
def test_rediscovery_averages_over_ties(ranks):
    truth = np.array([1, -5, 0, 3, 2])
    counts = []
    for order in permutations(range(5)):
        ranked = sorted(order, key=ranks.__getitem__)
        counts.append([len(set(ranked[:k]) & set([1, 3, 4][:k])) for k in (1, 2, 3)])
    close(metrics.rediscovery(np.array(ranks), truth, 3), np.mean(counts, axis=0))


def test_summaries_match_closed_forms():
    sample = np.random.default_rng(0).exponential(size=40)
    close(metrics.ks_distance(np.array([0.1, 0.2, 0.9]), stats.uniform.cdf), 2 / 3 - 0.2)
    cross_products = np.outer(sample, sample)[~np.eye(40, dtype=bool)]
    close(metrics.corrected_squared_bias(sample), cross_products.mean())
    close(metrics.jackknife(metrics.leave_out(np.mean, sample)), [sample.mean(), stats.sem(sample)])


def test_data_match_their_checksums():
    listed = re.findall(r"^([0-9a-f]{64})  (\S+)$", sources.data("SHA256SUMS").read_text(), re.M)
    assert len(listed) == 17
    for digest, name in listed:
        assert hashlib.sha256(sources.data(name).read_bytes()).hexdigest() == digest


@pytest.mark.parametrize("bits", [np.random.PCG64, np.random.MT19937])
def test_a_large_design_uses_numpys_own_stream(bits):
    ours, numpys = np.random.Generator(bits(0)), np.random.Generator(bits(0))
    assert np.array_equal(designs.gaussian(ours, 300, 200), numpys.standard_normal((300, 200)))
    assert ours.random() == numpys.random()
