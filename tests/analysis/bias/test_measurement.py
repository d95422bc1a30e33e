"""The oracle is plain autograd through the whole network in float64, a minibatch at a time."""

from itertools import pairwise

import numpy as np
import pytest
import torch

import posmi_core as posmi
from posmi_core.analysis.bias import gradients, measurement, partitions
from posmi_core.analysis.bias.measurement import Measurement
from posmi_core.analysis.bias.partitions import draw_partition
from posmi_core.analysis.bias.settings import PARAMETERS, BiasSettings
from posmi_core.methods.base import Resources
from posmi_core.methods.network import model
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.network.spelling import Spellings, alphabet_of
from posmi_core.methods.network.tagger import NetworkTagger
from tests.helpers import last, snapshots

TEXT = posmi.demo_corpus(sentences=9).text
N = len(TEXT)
CASES = [(2, "random"), (7, "random"), (N - 1, "random"), (2, "sentence"), (25, "sentence")]


@pytest.fixture(scope="module")
def tagger():
    trained = last(snapshots("variational", TEXT, clusters=4, dimension=6, iterations=90)).tagger()
    weights = {name: weight.double() for name, weight in trained.weights.items()}
    return NetworkTagger(TEXT, NetworkSettings(clusters=4, dimension=6), Resources(), weights, "")


@pytest.fixture(autouse=True, params=[2**17, 70], ids=["one group", "many pieces"])
def room(request, monkeypatch):
    monkeypatch.setattr(partitions, "FLOATS_AT_ONCE", request.param)
    monkeypatch.setattr(gradients, "MOST_KEPT", request.param)


def printed_objectives(q, p, joint=None):
    """Equations 7 and 4, the joint table's information, and the control."""
    pairs = p[:, :, None] * q[:, None, :]
    joint = pairs.mean(0) if joint is None else pairs.mean(0) + (joint - pairs.mean(0)).detach()
    q_mean, product = joint.sum(0), torch.outer(joint.sum(1), joint.sum(0))
    agreement = (q * p.log()).sum(1).mean()
    return [
        agreement - (q_mean * q_mean.log()).sum(),
        (pairs * pairs.log()).sum((1, 2)).mean() - (joint * product.log()).sum(),
        (joint * (joint / product).log()).sum(),
        agreement,
    ]


def oracle(tagger, parameters, partition, decay=0):
    """The whole corpus's objectives and gradients, then each minibatch's, and their shares."""
    weights = {name: weight.clone().requires_grad_() for name, weight in tagger.weights.items()}
    leaves = [weights[name] for name in tagger.classifiers().names(parameters)]
    packed = Spellings(TEXT.words, alphabet_of(TEXT.words)).pack(TEXT.tokens)
    around = model.context_rows(TEXT.contexts(np.arange(N), 2), len(TEXT.words))
    table, states = weights["words"], model.read_words(weights, packed)
    q = model.word_log_probabilities(weights, table[TEXT.tokens], states).exp()
    p = model.context_log_probabilities(weights, table[around]).exp()

    def both(positions, joint=None):
        values = printed_objectives(q[positions], p[positions], joint)
        grads = [torch.autograd.grad(-x, leaves, retain_graph=True) for x in values]
        flat = [torch.cat([part.flatten() for part in grad]) for grad in grads]
        return torch.stack(values).detach().numpy(), torch.stack(flat).numpy()

    batches, counts = [], 0
    for start, stop in pairwise(partition.bounds):
        own = partition.order[start:stop]
        counts = decay * counts + p[own].T @ q[own]
        batches.append(both(own, counts / counts.sum()))
    values, grads = map(np.stack, zip(*batches, strict=True))
    return *both(np.arange(N)), values, grads, np.diff(partition.bounds) / N


def measuring(tagger, **settings):
    return Measurement(tagger.classifiers(), TEXT, BiasSettings(**settings))


@pytest.mark.slow
@pytest.mark.parametrize("parameters", PARAMETERS)
@pytest.mark.parametrize(("size", "batching", "decay"), [(7, "random", 0), (2, "sentence", 0.8)])
def test_epsilon_is_the_autograd_difference(tagger, parameters, size, batching, decay):
    partition = draw_partition(TEXT, size, batching, np.random.default_rng(0))
    _, full, _, grads, shares = oracle(tagger, parameters, partition, decay)
    ours = measuring(tagger, parameters=parameters, moving_average=decay)
    np.testing.assert_allclose(ours.full_gradient, full, rtol=0, atol=1e-10)
    expected = full - np.tensordot(shares, grads, 1)
    assert np.abs(expected[2]).max() > 1e-4
    np.testing.assert_allclose(ours.epsilon(partition), expected, rtol=0, atol=1e-10)


@pytest.mark.parametrize("parameters", ["q-output", "q"])
@pytest.mark.parametrize(("size", "batching"), CASES)
def test_both_closed_forms_equal_the_autograd_difference(tagger, parameters, size, batching):
    partition = draw_partition(TEXT, size, batching, np.random.default_rng(1))
    _, full, _, grads, shares = oracle(tagger, parameters, partition)
    expected = (full - np.tensordot(shares, grads, 1))[:2]
    assert np.abs(expected).max(1).min() > 1e-4
    closed = measuring(tagger, parameters=parameters).closed_forms(partition)
    np.testing.assert_allclose(closed, expected, rtol=0, atol=1e-10)
    np.testing.assert_allclose(closed[0], closed[1], rtol=0, atol=1e-10)


def test_noise_and_the_values_bias_match_their_definitions(tagger, monkeypatch):
    monkeypatch.setattr(measurement, "NOISE_SAMPLE", 12)
    ours, squares, gaps = measuring(tagger, partitions=3), [], []
    for partition, sample in ours.partitions(20):
        value, full, values, grads, shares = oracle(tagger, "q-output", partition)
        squares += [*((grads[sample] - np.tensordot(shares, grads, 1)) ** 2).sum(2)]
        gaps.append(shares @ values - value)
    rows, _ = ours.at(20)
    for key, expected in (
        ("noise", np.sqrt(np.mean(squares, 0))),
        ("value", value),
        ("value_bias", np.mean(gaps, 0)),
        ("gradient_norm", np.linalg.norm(full, axis=1)),
    ):
        np.testing.assert_allclose([row[key] for row in rows], expected, atol=1e-10)


@pytest.mark.slow
@pytest.mark.parametrize("batching", ["random", "sentence"])
def test_the_controls_are_zero_and_the_objectives_are_not(tagger, batching):
    ours = measuring(tagger, parameters="all", batching=batching)
    *biased, control = ours.at(7)[0]
    assert all(row["distinguishable"] and row["bias"] > 1e-3 for row in biased)
    for row in (control, *ours.at(N)[0]):
        assert row["bias"] < 1e-14 and not row["distinguishable"] and row["cosine"] is None
    assert control["noise"] > 1e-3 and all(row["noise"] < 1e-14 for row in ours.at(N)[0])


def test_the_variational_bias_on_ps_own_parameters_is_zero(tagger):
    variational, brown, *_ = measuring(tagger, parameters="p").at(7)[0]
    assert variational["bias"] < 1e-14 and brown["bias"] > 1e-4
    assert variational["theorem"] is None


def test_marginals_spread_about_the_true_shares_and_close_in_on_them(tagger):
    ours, true = measuring(tagger), tagger.posteriors(TEXT).mean(0)
    for size, spread in ((4, True), (N, False)):
        clusters = ours.at(size)[1]
        np.testing.assert_allclose([row["share"] for row in clusters], true)
        for row in clusters:
            assert row["q05"] - 1e-9 <= row["share"] <= row["q95"] + 1e-9
            assert (row["q95"] - row["q05"] > 0.05) == (row["absent"] > 0) == spread
