"""The kernels against autograd, and the counted problem against its tokens."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import log_softmax, softmax

from posmi_core.methods.consensus import features, kernels
from posmi_core.methods.consensus.member import CpuMember, cross_entropy
from posmi_core.methods.consensus.problem import Problem
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.consensus.torch_member import TorchMember
from posmi_core.numerics import lanes


def parts(text, labels, offsets):
    problem = Problem(text, ConsensusSettings(clusters=labels, separate_punctuation=False))
    shape = problem.words.features.shape[1], labels
    start = np.random.default_rng(labels).normal(0, 0.3, shape).astype(np.float32)
    return problem, (problem.words, problem.counts, problem.view(offsets), start)


@pytest.mark.parametrize("offsets", [(-1, 1), (-1,), (1, 2)])
@pytest.mark.parametrize("labels", [2, 16, 17, 41])
def test_the_kernels_take_the_steps_that_autograd_derives(corpus, labels, offsets):
    _, given = parts(corpus.text, labels, offsets)
    ours, oracle = CpuMember(*given), TorchMember(*given, "cpu")
    for heat in (0.5, 0.4, 0.3, 0, 0):
        ours.step(0.05, heat)
        oracle.step(0.05, heat)
    for own, other in ((ours.q, oracle.q), (ours.p, oracle.p)):
        np.testing.assert_allclose(own.weights[:, :labels], other.weights, atol=2e-3)
        assert np.abs(own.weights).max() > 0.1 and not own.weights[:, labels:].any()
    for own, other in zip(ours.result(), oracle.result(), strict=True):
        np.testing.assert_allclose(own, other, rtol=1e-3, atol=5e-3)
    assert ours.bound() == pytest.approx(oracle.bound(), abs=1e-3)


@pytest.mark.parametrize("offsets", [(-1, 1), (1,), (-2, -1)])
def test_counted_pairs_give_the_cross_entropy_of_the_tokens(corpus, offsets):
    problem, given = parts(corpus.text, 5, offsets)
    member = CpuMember(*given)
    for _ in range(10):
        member.step(0.2, 0.1)
    tables = np.split(member.p.weights[:, :5].astype(float), len(offsets))
    weights = [dict(zip(problem.context_names, table, strict=True)) for table in tables]
    forms, losses = problem.forms, []
    for start, stop in forms.spans():
        for here in range(start, stop):
            logits = np.zeros(5)
            for offset, table in zip(offsets, weights, strict=True):
                names = [features.EDGE]
                if start <= here + offset < stop:
                    word = forms.words[form := forms.tokens[here + offset]]
                    columns = features.context_features([word])
                    columns += features.identities([word]) * int(forms.counts[form] >= 3)
                    names = [name for (name,) in columns]
                logits += sum(table.get(name, 0) for name in names)
            losses.append(-member.q.softmax[forms.tokens[here], :5] @ log_softmax(logits))
    actual = cross_entropy(given[2], member.p, member.q.softmax)
    assert actual == pytest.approx(np.mean(losses), abs=1e-5)


@pytest.mark.parametrize("scale", [0.1, 10, 1e4])
def test_the_softmax_kernel_agrees_with_scipy_and_leaves_the_padding_empty(scale):
    logits, out, mask = lanes.table(50, 20), lanes.table(50, 20), lanes.table(1, 20)
    logits[:, :20], mask[:, :20] = np.random.default_rng(0).normal(-scale, scale, (50, 20)), 1
    kernels.softmax(logits, mask, out)
    np.testing.assert_allclose(out[:, :20], softmax(logits[:, :20], 1), rtol=1e-5, atol=1e-12)
    assert not out[:, 20:].any()


def test_merged_features_take_the_same_steps_in_fewer_weights(corpus):
    _, (words, counts, view, _) = parts(corpus.text, 5, (-1, 1))
    merged = replace(view, linear=view.linear.merged)
    assert words.merged.features.shape[1] < 0.8 * words.features.shape[1]
    members = []
    for linear, own in ((words, view), (words.merged, merged)):
        first = (linear.features.T > 0) @ np.random.default_rng(0).normal(0, 0.02, (len(counts), 5))
        members.append(CpuMember(linear, counts, own, first.astype(np.float32)))
        for _ in range(5):
            members[-1].step(0.05, 0.3)
    np.testing.assert_allclose(members[0].q.softmax, members[1].q.softmax, atol=0.01)
    assert np.ptp(members[0].q.softmax[:, :5]) > 0.3


def test_classes_reach_the_context_and_not_the_word(corpus):
    problem, _ = parts(corpus.text, 5, (1,))
    labels = np.arange(len(problem.counts)) % 3
    informed, size = problem.with_classes([labels]), len(problem.context_names)
    view, following = informed.view((1,)), problem.forms.shifted(1)
    expected = np.zeros((len(labels), 3))
    np.add.at(
        expected, (problem.forms.tokens[following >= 0], labels[following[following >= 0]]), 1
    )
    np.testing.assert_array_equal(
        (view.neighbours @ view.linear.features).toarray()[:, size:], expected
    )
    assert informed.words is problem.words and problem.view((1,)).linear.features.shape[1] == size


def test_the_step_size_is_adams():
    weight = torch.zeros(1, dtype=torch.float64, requires_grad=True)
    adam, (first, second) = (
        torch.optim.Adam([weight], 0.2, kernels.ADAM[:2], eps=0),
        kernels.ADAM[:2],
    )
    ours = mean = square = 0
    for step, gradient in enumerate([1.0, -3.0, 0.5], 1):
        weight.grad = torch.tensor([gradient], dtype=torch.float64)
        adam.step()
        mean = first * mean + (1 - first) * gradient
        square = second * square + (1 - second) * gradient**2
        ours -= kernels.ADAM.step_size(0.2, step) * mean / square**0.5
    assert ours == pytest.approx(weight.item())
