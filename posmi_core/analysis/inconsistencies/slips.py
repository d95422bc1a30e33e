"""The probability that each token's tag is a slip, judged by all the other tokens.

A token has some thirty contexts, such as its word, its last letters and the tags on either side.
Each context counts the tags of its other tokens, so no token vouches for itself and no folds are
needed. A log-linear model weighs those counts. Along with it, EM learns which tags this annotation
tends to give in place of which, so that a likely confusion needs less evidence than an odd one.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import softmax

from posmi_core.corpus.text import UNTAGGED, Corpus, Floats, Ints
from posmi_core.numerics.sparse import Sparse, numbering
from posmi_core.numerics.threads import single_blas
from posmi_core.spelling.features import shape

Progress = Callable[[float], object]
"""Is told the share of the work that is done."""

CANDIDATES = 8  # tags that are weighed for a token, of which the first is its given one
BLOCK, TRAINING_TOKENS = 5_000, 15_000
FREQUENCY_BANDS = (1, 4)  # a word's other tokens: none, a few or more. Each has its own weights.
FIRST_WEIGHT, PENALTY = 0.1, 3.0  # the mean and the precision of the weights' prior
FIRST_SLIP_RATE, ROUNDS, STEPS = 0.01, 3, 20


class Suspects(NamedTuple):
    """For each token that has a tag: how likely that is wrong, and the likeliest other tag."""

    positions: Ints
    probabilities: Floats
    suggestions: Ints


def _joined(*parts: Ints) -> Ints:
    """A number for each combination of some numbers, none of which is negative."""
    joined = parts[0]
    for part in parts[1:]:
        joined = pd.factorize(joined.astype(np.int64) * (int(part.max()) + 1) + part)[0]
    return joined.astype(np.int32)


def _contexts(corpus: Corpus, given: Ints) -> Iterator[tuple[Ints, bool]]:
    """(N,) each token's context, and whether that counts each word once rather than each token.

    The first four are the strongest: the word, its ending, its frame and its shape.
    """
    text = corpus.text

    def of_word(describe: Callable[[str], str]) -> Ints:
        return numbering(map(describe, text.words))[0][text.tokens]

    def ending(size: int) -> Ints:
        return of_word(lambda word: word.lower()[-size:])

    def beginning(size: int) -> Ints:
        return of_word(lambda word: word.lower()[:size])

    def beside(values: Ints, offset: int) -> Ints:
        """0 beyond the sentence."""
        return replace(text, tokens=values).shifted(offset) + 1

    word, last_two, tags = of_word(str.lower), ending(2), given.astype(np.int32) + 1
    before, after = beside(tags, -1), beside(tags, 1)
    is_first, everywhere = (before == 0).astype(np.int8), np.zeros(len(text), np.int32)
    word_shape = _joined(of_word(shape), is_first)
    yield from ((word, False), (last_two, True), (_joined(before, after), False))
    for context in (word_shape, *map(ending, (1, 3, 4)), *map(beginning, (1, 2, 3, 5)), everywhere):
        yield context, True
    for context in (everywhere, _joined(text.tokens, is_first), _joined(word, before, after)):
        yield context, False
    for offset, tag in ((-1, before), (1, after)):
        neighbour = beside(word, offset)
        for context in (tag, neighbour, beside(last_two, offset), _joined(word, neighbour)):
            yield context, False
        for other in (beside(tags, 2 * offset), word, last_two, word_shape):
            yield _joined(tag, other), False
    if glosses := corpus.layers.glosses:
        yield from ((glosses.ids, False), (_joined(word, glosses.ids), False))


class _TagsByContext:
    """The tags in each context of the T tokens that have one. Those are numbered from 0 here."""

    def __init__(self, contexts: Iterator[tuple[Ints, bool]], positions: Ints, tags: Ints) -> None:
        self.tags, self.size = tags, int(tags.max()) + 1
        self._prior = (np.bincount(tags) / len(tags) + 1e-6).astype(np.float32)
        chosen = [(context[positions].astype(np.int32), by_word) for context, by_word in contexts]
        word_counts = np.bincount(chosen[0][0])[chosen[0][0]]
        self.bands = np.digitize(word_counts - 1, FREQUENCY_BANDS)
        weights = {False: np.ones(len(tags)), True: 1 / word_counts}
        self._tables: list[tuple[Ints, Floats, Sparse, Floats]] = []  # ids, weights, counts, totals
        for ids, by_word in chosen:
            table = csr_array((weights[by_word], (ids, tags)), (int(ids.max()) + 1, self.size))
            self._tables.append((ids, weights[by_word], table, table.sum(1)))

    def _candidates(self, tokens: Ints) -> Ints:
        """(B, C) the given tag, then the likeliest others by naive Bayes on four contexts."""
        given = np.arange(len(tokens)), self.tags[tokens]
        scores = np.tile(-3 * np.log(self._prior), (len(tokens), 1))
        for power, (ids, weights, table, _) in zip((2, 1, 1, 1), self._tables, strict=False):
            counts = table[ids[tokens]].toarray()
            counts[given] -= weights[tokens]
            scores += power * np.log(counts.clip(min=0) + 0.3 * self._prior)
        scores[given] = np.inf
        return np.argsort(-scores, axis=1, kind="stable")[:, :CANDIDATES]

    def evidence(self, tokens: Ints) -> tuple[Ints, Floats]:
        """(B, C) candidate tags, and (B, C, F) three measures of each in each of its contexts."""
        candidates = self._candidates(tokens)
        priors, measures = self._prior[candidates], list[Floats]()
        for ids, weights, table, totals in self._tables:
            rows = np.repeat(ids[tokens], candidates.shape[1])
            counts = np.asarray(table[rows, candidates.ravel()]).reshape(candidates.shape)
            counts[:, 0] -= weights[tokens]
            counts = counts.clip(min=0).astype(np.float32)
            others = (totals[ids[tokens]] - weights[tokens]).astype(np.float32)[:, None]
            measures += [np.log1p(counts / priors) / 3, counts / (others + 1), np.log1p(counts) / 2]
        stacked = np.stack(measures, axis=-1)
        return candidates, stacked - stacked.mean(1, keepdims=True)


def _tag_probabilities(evidence: Floats, weights: Floats, bands: Ints) -> Floats:
    """(B, C) the probability of each candidate, whatever tag was given. weights: (bands, F)."""
    flat = evidence.reshape(-1, evidence.shape[2])
    in_every_band = (flat @ weights.T.astype(flat.dtype)).reshape(*evidence.shape[:2], -1)
    probabilities: Floats = softmax(in_every_band[np.arange(len(bands)), :, bands], axis=1)
    return probabilities


def penalised_loss(
    flat_weights: Floats, evidence: Floats, bands: Ints, given_if_true: Floats
) -> tuple[float, Floats]:
    """The negative log probability of the given tags and of the weights, and its gradient.

    given_if_true: (B, C) the probability of a token's given tag if each candidate is the true one.
    """
    weights = flat_weights.reshape(len(FREQUENCY_BANDS) + 1, -1)
    expected = _tag_probabilities(evidence, weights, bands)
    joint = expected * given_if_true
    likelihoods = joint.sum(1, keepdims=True)
    errors = np.zeros((len(weights), *expected.shape), evidence.dtype)  # (bands, B, C)
    errors[bands, np.arange(len(bands))] = expected - joint / likelihoods
    gradient = errors.reshape(len(weights), -1) @ evidence.reshape(-1, evidence.shape[2])
    distance = flat_weights - FIRST_WEIGHT
    loss = -np.log(likelihoods).sum() + PENALTY / 2 * distance @ distance
    return float(loss), gradient.ravel() + PENALTY * distance


def _true_tag_posteriors(expected: Floats, candidates: Ints, confusions: Floats) -> Floats:
    joint = expected * confusions[candidates, candidates[:, :1]]
    posteriors: Floats = joint / joint.sum(1, keepdims=True)
    return posteriors


def _learn_confusions(expected: Floats, candidates: Ints, size: int, steps: int = 10) -> Floats:
    """(K, K) the probability that a true tag (row) is given as each tag (column), by EM."""
    prior_counts = np.full((size, size), 1 / size)
    np.fill_diagonal(prior_counts, 1 / FIRST_SLIP_RATE)
    confusions: Floats = prior_counts / prior_counts.sum(1, keepdims=True)
    cells = (candidates * size + candidates[:, :1]).ravel()
    for _ in range(steps):
        posteriors = _true_tag_posteriors(expected, candidates, confusions)
        counts = prior_counts + np.bincount(cells, posteriors.ravel(), size**2).reshape(size, size)
        confusions = counts / counts.sum(1, keepdims=True)
    return confusions


def _learn_weights(counts: _TagsByContext, progress: Progress) -> Floats:
    """(bands, F), from a sample of the tokens."""
    tokens = np.random.default_rng(0).permutation(len(counts.tags))[:TRAINING_TOKENS]
    (candidates, evidence), bands = counts.evidence(tokens), counts.bands[tokens]
    weights = np.full((len(FREQUENCY_BANDS) + 1, evidence.shape[2]), FIRST_WEIGHT)
    expected = np.zeros(candidates.shape)
    for done in range(ROUNDS):
        confusions = _learn_confusions(expected, candidates, counts.size, 10 if done else 0)
        data = evidence, bands, confusions[candidates, candidates[:, :1]]
        options = {"maxiter": STEPS}
        result = minimize(  # type: ignore[call-overload]
            penalised_loss, weights.ravel(), data, "L-BFGS-B", jac=True, options=options
        )
        weights = result.x.reshape(weights.shape)
        expected = _tag_probabilities(evidence, weights, bands).astype(np.float64)
        progress((done + 1) / ROUNDS)
    return weights


def suspect_tags(corpus: Corpus, tags: Ints, progress: Progress) -> Suspects:
    """tags: (N,) with UNTAGGED for a token that has none."""
    positions = np.flatnonzero(tags != UNTAGGED)
    used, dense_tags = np.unique(tags[positions], return_inverse=True)
    if len(used) < 2:
        return Suspects(positions[:0], np.zeros(0), positions[:0])
    contexts = _contexts(corpus, tags)
    counts = _TagsByContext(contexts, positions, dense_tags)
    training_share = 1 / (1 + len(positions) / (4 * TRAINING_TOKENS))
    candidate_blocks, expected_blocks = [], []
    with single_blas():
        weights = _learn_weights(counts, lambda done: progress(done * training_share))
        for start in range(0, len(positions), BLOCK):
            tokens = np.arange(start, min(start + BLOCK, len(positions)))
            block, evidence = counts.evidence(tokens)
            candidate_blocks.append(block)
            expected_blocks.append(_tag_probabilities(evidence, weights, counts.bands[tokens]))
            progress(training_share + (1 - training_share) * (tokens[-1] + 1) / len(positions))
    candidates, expected = np.vstack(candidate_blocks), np.vstack(expected_blocks)
    confusions = _learn_confusions(expected, candidates, counts.size)
    others = _true_tag_posteriors(expected, candidates, confusions)[:, 1:]
    suggestions = candidates[np.arange(len(others)), 1 + others.argmax(1)]
    return Suspects(positions, others.sum(1), used[suggestions])
