import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from numba import njit
from scipy.special import softmax

from posmi_core.methods.chains import chain as chains
from posmi_core.methods.chains.chain import Chain
from posmi_core.numerics import lanes
from posmi_core.support.private_apis import numba_vectors
from tests.methods.oracles import log_total, neighbourhood, path_scores, variable

SENTENCES = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=4), min_size=1, max_size=3)


def random_chain(seed, size, history):
    rng = np.random.default_rng(seed)
    emissions = rng.normal(rng.normal(0, 20, (3, 1)), 2, (3, size))
    emissions[
        (rng.random((3, size)) < 0.3) & (emissions < emissions.max(1, keepdims=True))
    ] = -np.inf
    return rng.normal(3, 1.5, (size + 1,) * (history + 1)), emissions


def flat(sentences):
    return np.concatenate(sentences), np.cumsum([0, *map(len, sentences)])


@pytest.mark.slow
@pytest.mark.parametrize("history", [1, 2])
@given(SENTENCES, st.integers(0, 2), st.sampled_from([2, 3, 17]), st.integers(0, 99))
def test_sums_and_counts_agree_with_enumeration(history, sentences, edits, size, seed):
    sentences = [words[:2] for words in sentences] if size > 3 else sentences
    arrays = random_chain(seed, size, history)
    sums, tensors = Chain(*arrays).sums(*flat(sentences), edits), list(map(variable, arrays))
    total = sum(log_total(*tensors, neighbourhood(s, edits > 0, edits > 1)) for s in sentences)
    assert sums.log_total == pytest.approx(total.item(), abs=2e-4)
    for counts, expected in zip(sums[1:], torch.autograd.grad(total, tensors), strict=True):
        np.testing.assert_allclose(counts, expected, atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("history", [1, 2])
@given(SENTENCES, st.sampled_from([2, 3, 17]), st.integers(0, 99))
def test_both_decodings_agree_with_enumeration(history, sentences, size, seed):
    sentences = [words[:2] for words in sentences] if size > 3 else sentences
    transitions, emissions = random_chain(seed, size, history)
    chain, (rows, offsets) = Chain(transitions, emissions), flat(sentences)
    posteriors, best = chain.posteriors(rows, offsets), chain.best_paths(rows, offsets)
    for words, start in zip(sentences, offsets, strict=False):
        own, span = variable(emissions[words]), slice(start, start + len(words))
        paths, scores = path_scores(variable(transitions), own)
        assert scores[paths.index(tuple(best[span]))] > scores.max() - 1e-4
        np.testing.assert_allclose(
            posteriors[span], *torch.autograd.grad(scores.logsumexp(0), own), atol=1e-5
        )


@pytest.mark.parametrize(("history", "edits"), [(1, 0), (2, 0), (1, 2), (2, 2)])
def test_a_very_long_sentence_is_read_in_pieces_on_any_number_of_threads(history, edits):
    rows = np.random.default_rng(0).integers(3, size=20_500)
    chain = Chain(*random_chain(1, 3, history))
    cuts = np.append(np.arange(0, len(rows), chains.LONGEST_SENTENCE), len(rows))
    apart = [chain.sums(rows, cuts[at : at + 2], edits) for at in range(len(cuts) - 1)]
    for threads in (1, 3):
        whole = chain.sums(rows, cuts[[0, -1]], edits, threads)
        for part, pieces in zip(whole, zip(*apart, strict=True), strict=True):
            np.testing.assert_allclose(part, sum(pieces), rtol=1e-3)
    assert whole.emissions.sum() == pytest.approx(len(rows), rel=2e-3)


@njit
def raise_in_place(table, power):
    numba_vectors.store(
        table, 0, 0, lanes.raised(numba_vectors.load(table, 0, 0), power, table.max())
    )


@pytest.mark.slow
@given(st.floats(0.01, 100), st.floats(-60, 60), st.integers(0, 99))
def test_vector_powers_agree_with_numpy(power, scale, seed):
    logs = scale + np.random.default_rng(seed).normal(0, min(4, 4 / power), (1, 16))
    table = np.exp(logs, dtype=np.float32)
    raise_in_place(table, power)
    np.testing.assert_allclose(table / table.sum(), softmax(power * logs), rtol=1e-3)
