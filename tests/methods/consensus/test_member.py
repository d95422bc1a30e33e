"""The kernels against autograd, and the counted problem against its tokens."""

import numpy as np
import pytest
import torch
from scipy.special import log_softmax, softmax

from posmi_core.methods.consensus import features, kernels
from posmi_core.methods.consensus.gpu_members import DeviceContexts, DeviceLinear, GpuMembers
from posmi_core.methods.consensus.member import TYPE_WEIGHT, CpuMember
from posmi_core.methods.consensus.problem import Problem
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.numerics import lanes

TEMPERATURES = (0.5, 0.4, 0.3, 0, 0)


def parts(text, labels, window):
    settings = ConsensusSettings(clusters=labels, separate_punctuation=False)
    problem = Problem(text, settings, [window])
    shape = problem.words.features.shape[1], labels
    start = np.random.default_rng(labels).normal(0, 0.3, shape).astype(np.float32)
    context = problem.context.at_places(len(window))
    return problem, (problem.words, problem.counts, context, problem.windows[window], start)


def by_autograd(words, counts, context, contexts, start):
    """The weights, results and bound of a member that climbs its written-out objective."""
    of_words, of_context, neighbours = (
        torch.from_numpy(matrix.toarray()).double().to_sparse()
        for matrix in (words.features, context.features, contexts.neighbours)
    )
    pairs, counts = contexts.pairs, torch.from_numpy(counts[:, None]).double()
    starts = start, np.zeros((len(context.penalties), start.shape[1]))
    weights = [torch.tensor(x, dtype=torch.float64, requires_grad=True) for x in starts]
    averages = [torch.zeros(2, *x.shape, dtype=torch.float64) for x in starts]

    def total_entropy(sizes):
        return -(sizes * (sizes / sizes.sum()).log()).sum()

    for step, temperature in enumerate((*TEMPERATURES, None), 1):
        q, logits = (of_words @ weights[0]).softmax(1), of_context @ weights[1]
        normalisers = (logits[pairs.firsts] + logits[pairs.seconds]).logsumexp(1)
        scores = neighbours @ logits
        bound = total_entropy((counts * q).sum(0)) + (q * scores).sum()
        bound = bound - torch.from_numpy(pairs.counts).double() @ normalisers
        if temperature is None:
            break
        climbed = bound - TYPE_WEIGHT * total_entropy(q.sum(0))
        climbed = climbed - temperature * (counts * q * q.log()).sum()
        for linear, weight in zip((words, context), weights, strict=True):
            climbed = climbed - (torch.from_numpy(linear.penalties[:, None]) * weight**2).sum() / 2
        gradients = torch.autograd.grad(-climbed, weights)
        for *tables, rate in zip(weights, averages, gradients, (0.05, 0.03), strict=True):
            kernels.ADAM.descend(tables[0].detach(), *tables[1:], step, rate)
    return [x.detach() for x in (*weights, q, scores)], (bound / counts.sum()).item()


@pytest.mark.parametrize("window", [(-1, 1), (-1,), (1, 2)])
@pytest.mark.parametrize("labels", [2, 16, 17, 41])
def test_kernels_and_batches_take_the_steps_that_autograd_derives(short_corpus, labels, window):
    _, given = parts(short_corpus.text, labels, window)
    words, counts, context, contexts, start = given
    on_device = DeviceLinear(context, "cpu"), DeviceContexts(contexts, "cpu")
    starts = [start, -start, start[:, ::-1].copy()]
    member = CpuMember(*given)
    batch = GpuMembers(DeviceLinear(words, "cpu"), counts, *on_device, starts)
    for temperature in TEMPERATURES:
        member.step(0.05, 0.03, temperature)
        batch.step(0.05, 0.03, temperature)
    expected, bound = by_autograd(*given)
    for ours, weights in (
        (member, [side.weights[:, :labels] for side in (member.q, member.p)]),
        (batch, [side.weights[:, 0] for side in (batch.q, batch.p)]),
    ):
        for actual, wanted in zip((*weights, *ours.results()[0]), expected, strict=True):
            np.testing.assert_allclose(actual, wanted, rtol=1e-3, atol=5e-3)
        assert ours.bound() == pytest.approx(bound, abs=1e-3)
        np.testing.assert_array_equal(ours.labels(), ours.results()[0][0].argmax(1))
    for side in (member.q, member.p):
        assert np.abs(side.weights).max() > 0.1 and not side.weights[:, labels:].any()
    np.testing.assert_allclose(batch.results()[2][0][:, ::-1], expected[2], atol=5e-3)


@pytest.mark.parametrize("offsets", [(-1, 1), (1,), (-2, -1)])
def test_counted_pairs_give_the_cross_entropy_of_the_tokens(corpus, offsets):
    problem, given = parts(corpus.text, 5, offsets)
    member = CpuMember(*given)
    for _ in range(10):
        member.step(0.2, 0.2, 0.1)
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
    actual = member.p.cross_entropy(member.q.softmax)
    assert actual == pytest.approx(np.mean(losses), abs=1e-5)


@pytest.mark.parametrize("scale", [0.1, 10, 1e4])
def test_the_softmax_kernel_agrees_with_scipy_and_leaves_the_padding_empty(scale):
    logits, out, mask = lanes.table(50, 20), lanes.table(50, 20), lanes.table(1, 20)
    logits[:, :20], mask[:, :20] = np.random.default_rng(0).normal(-scale, scale, (50, 20)), 1
    kernels.softmax(logits, mask, out)
    np.testing.assert_allclose(out[:, :20], softmax(logits[:, :20], 1), rtol=1e-5, atol=1e-12)
    assert not out[:, 20:].any()


def test_merged_features_take_the_same_steps_in_fewer_weights(corpus):
    _, (words, counts, context, contexts, _) = parts(corpus.text, 5, (-1, 1))
    assert words.merged().features.shape[1] < 0.8 * words.features.shape[1]
    members = []
    for of_q, of_p in ((words, context), (words.merged(), context.merged())):
        first = (of_q.features.T > 0) @ np.random.default_rng(0).normal(0, 0.02, (len(counts), 5))
        members.append(CpuMember(of_q, counts, of_p, contexts, first.astype(np.float32)))
        for _ in range(5):
            members[-1].step(0.05, 0.05, 0.3)
    np.testing.assert_allclose(members[0].q.softmax, members[1].q.softmax, atol=0.01)
    assert np.ptp(members[0].q.softmax[:, :5]) > 0.3


def test_class_features_count_the_classes_of_each_words_neighbours(corpus):
    problem, _ = parts(corpus.text, 5, (1,))
    labels, following = np.arange(len(problem.counts)) % 3, problem.forms.shifted(1)
    inside, expected = following >= 0, np.zeros((len(labels), 3))
    np.add.at(expected, (problem.forms.tokens[inside], labels[following[inside]]), 1)
    classes = problem.class_features([labels]).at_places(1).features
    np.testing.assert_array_equal((problem.windows[1,].neighbours @ classes).toarray(), expected)


@pytest.mark.slow
def test_the_step_size_is_adams():
    weight = torch.zeros(1, dtype=torch.float64, requires_grad=True)
    adam = torch.optim.Adam([weight], 0.2, kernels.ADAM[:2], eps=0)
    first, second = kernels.ADAM[:2]
    ours = mean = square = 0
    for step, gradient in enumerate([1.0, -3.0, 0.5], 1):
        weight.grad = torch.tensor([gradient], dtype=torch.float64)
        adam.step()
        mean = first * mean + (1 - first) * gradient
        square = second * square + (1 - second) * gradient**2
        ours -= kernels.ADAM.step_size(0.2, step) * mean / square**0.5
    assert ours == pytest.approx(weight.item())
