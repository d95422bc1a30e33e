import numpy as np
import pytest
import torch

from posmi_core.analysis.bias.estimates import BiasEstimate


def summaries(bias, noise, repeats=200):
    """Eight noisy copies of a known bias, in 50 dimensions, against the gradient (2, 0, ...)."""
    rng = np.random.default_rng(0)
    for _ in range(repeats):
        epsilons = BiasEstimate(2 * torch.eye(50, dtype=torch.float64)[0])
        for draw in rng.normal(np.pad(bias, (0, 48)), noise, (8, 50)):
            epsilons.add(torch.from_numpy(draw))
        yield epsilons.summary()


@pytest.mark.slow
def test_the_estimate_leaves_the_noise_out_and_its_band_covers_the_truth():
    rows = list(summaries([0.6, 0.8], 0.3))
    assert np.mean([row["one_partition"] for row in rows]) > 2
    assert np.mean([row["bias"] ** 2 for row in rows]) == pytest.approx(1, abs=0.05)
    assert 0.9 < np.mean([row["bias_low"] < 1 < row["bias_high"] for row in rows]) < 1
    assert np.mean([row["distinguishable"] for row in rows]) > 0.8


@pytest.mark.slow
def test_noise_alone_is_seldom_taken_for_bias():
    assert np.mean([row["distinguishable"] for row in summaries([0, 0], 1)]) < 0.03


def test_the_cosines_are_those_of_the_vectors():
    (row,) = summaries([0.6, 0.8], 1e-6, repeats=1)
    assert row["gradient_norm"] == 2
    assert row["cosine"] == pytest.approx(0.6, abs=1e-5)
    assert row["alignment"] == pytest.approx(1.4 / np.hypot(1.4, 0.8), abs=1e-5)
