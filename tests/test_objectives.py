from itertools import product
from math import log

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from posmi_core.objectives import OBJECTIVES, joint_brown, moments, pooled, variational


@st.composite
def batches(draw):
    size, labels = draw(st.integers(1, 7)), draw(st.integers(2, 4))
    logits = 2 * np.random.default_rng(draw(st.integers(0, 999))).normal(size=(2, size, labels))
    return tuple(torch.from_numpy(logits).log_softmax(2))


def by_definition(q, p):
    """The three objectives, term by term."""
    n, k = q.shape
    q_hat, p_hat = q.sum(0) / n, p.sum(0) / n
    tokens, pairs = range(n), list(product(range(k), repeat=2))
    joint = {(z, y): sum(p[i, z] * q[i, y] for i in tokens) / n for z, y in pairs}
    return {
        "variational": -sum(q_hat[z] * log(q_hat[z]) for z in range(k))
        + sum(q[i, z] * log(p[i, z]) for i in tokens for z in range(k)) / n,
        "generalized-brown": sum(
            p[i, z] * q[i, y] * log(p[i, z] * q[i, y] / (p_hat[z] * q_hat[y])) / n
            for i in tokens
            for z, y in pairs
        ),
        "joint-brown": sum(j * log(j / (p_hat[z] * q_hat[y])) for (z, y), j in joint.items()),
    }


@given(batches())
def test_objectives_equal_their_definitions(batch):
    expected = by_definition(*(part.exp().numpy() for part in batch))
    actual = {name: objective(moments(*batch)).item() for name, objective in OBJECTIVES.items()}
    assert actual == pytest.approx(expected, abs=1e-12)


@given(batches())
def test_the_variational_objective_is_a_lower_bound_on_mutual_information(batch):
    q = batch[0].exp().numpy()  # every token has a context of its own
    information = (q * np.log(q / q.mean(0))).sum() / len(q)
    assert variational(moments(*batch)) <= information + 1e-12
    assert variational(moments(batch[0], batch[0])).item() == pytest.approx(information, abs=1e-12)


def test_joint_brown_on_hard_clusters_is_their_mutual_information():
    labels = np.random.default_rng(0).integers(4, size=(2, 50))
    log_q, log_p = (200 * torch.eye(4, dtype=torch.float64)[labels]).log_softmax(2)
    assert joint_brown(moments(log_q, log_p)).item() == pytest.approx(mutual_info_score(*labels))


@given(batches(), st.integers(1, 4))
def test_pieces_pool_to_the_whole(batch, size):
    pieces = zip(*(part.split(size) for part in batch), strict=True)
    actual = pooled((len(q), moments(q, p)) for q, p in pieces)
    torch.testing.assert_close(tuple(actual), tuple(moments(*batch)))


@pytest.mark.parametrize("objective", OBJECTIVES.values())
def test_leading_axes_are_separate_batches(objective):
    log_q, log_p = torch.from_numpy(np.random.default_rng(0).normal(size=(2, 3, 6, 4))).log_softmax(
        3
    )
    one_by_one = [objective(moments(q, p)) for q, p in zip(log_q, log_p, strict=True)]
    torch.testing.assert_close(objective(moments(log_q, log_p)), torch.stack(one_by_one))


@pytest.mark.parametrize("objective", OBJECTIVES.values())
def test_a_cluster_with_no_mass_leaves_value_and_gradient_finite(objective):
    logits = torch.tensor([[500.0, 0, -500], [0, 500, -500]], requires_grad=True)
    value = objective(moments(logits.log_softmax(1), logits.log_softmax(1)))
    value.backward()
    assert value.isfinite() and logits.grad.isfinite().all()
