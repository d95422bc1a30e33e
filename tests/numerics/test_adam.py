import numpy as np
import pytest
import torch

from posmi_core.methods.network import compiled
from posmi_core.numerics.adam import Adam

both_ways = pytest.mark.parametrize("descend", [Adam().descend, compiled.descend])


@both_ways
def test_dense_steps_equal_torchs_adam(descend):
    start, *gradients = torch.from_numpy(np.random.default_rng(0).normal(size=(9, 5, 3))).float()
    weight, averages, expected = start.clone(), start.new_zeros(2, 5, 3), start.clone()
    optimiser = torch.optim.Adam([expected], lr=0.1)
    for step, gradient in enumerate(gradients, 1):
        descend(weight, averages, gradient, step, 0.1, None)
        expected.grad = gradient
        optimiser.step()
    torch.testing.assert_close(weight, expected, atol=2e-6, rtol=0)  # ε is scaled differently


@both_ways
def test_steps_on_rows_equal_torchs_sparse_adam(descend):
    rng = np.random.default_rng(0)
    start, *gradients = torch.from_numpy(rng.normal(size=(9, 5, 3))).float()
    weight, averages, expected = start.clone(), start.new_zeros(2, 5, 3), start.clone()
    optimiser = torch.optim.SparseAdam([expected], lr=0.1)
    for step, gradient in enumerate(gradients, 1):
        rows = torch.from_numpy(rng.permutation(5)[:2])
        descend(weight, averages, gradient[rows], step, 0.1, rows)
        expected.grad = torch.zeros_like(start).index_copy(0, rows, gradient[rows]).to_sparse(1)
        optimiser.step()
    torch.testing.assert_close(weight, expected, atol=1e-6, rtol=0)
