"""Collapsed Gibbs sampling for an HMM with Dirichlet priors.

Tags lie in one array, with two boundaries around each sentence. A history is the tag before, or
for trigrams a · K + b. Here K counts the boundary, which is the last tag.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.lanes import inline, kernel, raised
from posmi_core.support.private_apis.numba_vectors import (
    LANES,
    gather,
    larger,
    largest,
    load,
    spread,
    store,
    total,
)

HEADROOM = 1e14  # keeps the least weight that the priors allow within float32


class Counts(NamedTuple):
    """The counts of tag n-grams and of emissions in the current sample, all as int32."""

    grams: Ints  # (histories, K)
    histories: Ints  # (histories,)
    emitted: Ints  # (V, K − 1)
    totals: Ints  # (K − 1,)


class Priors(NamedTuple):
    alpha: float
    betas: Floats  # a table of lanes: each tag's β, then β times the number of words it may emit


@inline
def _count_token(tags: Ints, at: int, word: int, trigram: bool, counts: Counts, sign: int) -> None:
    size, tag = counts.grams.shape[1], tags[at]
    counts.emitted[word, tag] += sign
    counts.totals[tag] += sign
    for end in range(at, at + (3 if trigram and tags[at + 1] != size - 1 else 2)):
        history = tags[end - 2] * size * trigram + tags[end - 1]
        counts.grams[history, tags[end]] += sign
        counts.histories[history] += sign


@inline
def _weights(
    tags: Ints, at: int, word: int, t: int, trigram: bool, counts: Counts, priors: Priors
) -> Any:
    """P(tag | the other tags) at an uncounted place, up to a factor, for the tags from t on."""
    grams, histories, size, alpha = (
        counts.grams,
        counts.histories,
        counts.grams.shape[1],
        priors.alpha,
    )
    a, b, c, d, mass = (
        tags[at - 2] * trigram,
        tags[at - 1],
        tags[at + 1],
        tags[at + 2],
        size * alpha,
    )
    numerator = (
        gather(counts.emitted, word * (size - 1) + t, 1) + load(priors.betas, 0, t)
    ) * HEADROOM
    denominator = gather(counts.totals, t, 1) + load(priors.betas, 1, t)
    second = b * size * trigram + t
    numerator = numerator * (gather(grams, (a * size + b) * size + t, 1) + alpha)
    numerator = numerator * (gather(grams, second * size + c, size) + alpha)
    denominator = denominator * (gather(histories, second, 1) + mass)
    if trigram and c != size - 1:
        third = gather(grams, (t * size + c) * size + d, size * size) + alpha
        return numerator / denominator * (third / (gather(histories, t * size + c, size) + mass))
    return numerator / denominator


@inline
def _correction(tags: Ints, at: int, t: int, trigram: bool, counts: Counts, alpha: float) -> float:
    """The factor for the n-grams that the token itself has put back just before. It is 1 unless
    t is one of the two tags before."""
    grams, histories, size = counts.grams, counts.histories, counts.grams.shape[1]
    a, b, c, d, mass = tags[at - 2], tags[at - 1], tags[at + 1], tags[at + 2], size * alpha
    same, second = (b == t) & ((a == b) | (not trigram)), b * size * trigram + t
    numerator = 1 + (same & (t == c)) / (grams[second, c] + alpha)
    denominator = 1 + same / (histories[second] + mass)
    if trigram and b == c:
        numerator *= 1 + (((a == t) & (t == d)) + ((b == t) & (c == d))) / (
            grams[t * size + c, d] + alpha
        )
        denominator *= 1 + ((a == t) + (b == t)) / (histories[t * size + c] + mass)
    return float(numerator / denominator)


@inline
def _draw(weights: Floats, size: int, chance: float) -> int:
    """The tag at which the running sum of the weights passes `chance` of their total.

    The goal lies a little short, so that rounding cannot carry it past the last allowed tag.
    """
    lanes = spread(0)
    for t in range(0, weights.shape[1], LANES):
        lanes = lanes + load(weights, 0, t)
    goal, choice, mass = total(lanes) * (chance * (1 - 1e-5)), 0, 0.0
    for t in range(size - 1):
        mass += weights[0, t]
        choice += mass <= goal
    return choice


@kernel
def sweep_tokens(
    tags: Ints,
    places: Ints,
    tokens: Ints,
    allowed: Floats,
    choices: Ints,
    trigram: bool,
    counts: Counts,
    priors: Priors,
    power: float,
    chances: Floats,
    weights: Floats,
) -> None:
    """Draw a new tag for each token in turn.

    allowed: a table of lanes with a row of 0 and 1 for each word. choices: (V,) their sums.
    """
    size, width = len(counts.totals), weights.shape[1]
    for i in range(len(tokens)):
        at, word = places[i], tokens[i]
        if choices[word] == 1:
            continue
        _count_token(tags, at, word, trigram, counts, -1)
        for t in range(0, width, LANES):
            vector = _weights(tags, at, word, t, trigram, counts, priors)
            store(weights, 0, t, vector * load(allowed, word, t))
        a, b = tags[at - 2], tags[at - 1]
        if b < size:
            weights[0, b] *= _correction(tags, at, b, trigram, counts, priors.alpha)
            if trigram and a < size and a != b and b == tags[at + 1]:
                weights[0, a] *= _correction(tags, at, a, trigram, counts, priors.alpha)
        if power != 1:
            most = spread(0)
            for t in range(0, width, LANES):
                most = larger(most, load(weights, 0, t))
            for t in range(0, width, LANES):
                vector = raised(load(weights, 0, t), power, largest(most))
                store(weights, 0, t, vector * load(allowed, word, t))
        tags[at] = _draw(weights, size, chances[i])
        _count_token(tags, at, word, trigram, counts, 1)


@inline
def _count_grams(events: Ints, count: int, t: int, counts: Counts, sign: int) -> None:
    for e in range(count):
        history = events[e, 0] + t * events[e, 1]
        counts.grams[history, events[e, 2] + t * events[e, 3]] += sign
        counts.histories[history] += sign


@inline
def _word_events(tags: Ints, places: Ints, trigram: bool, size: int, events: Ints) -> int:
    """Each n-gram that holds one of the places, once. With tag t there, its history is
    events[e, 0] + t · events[e, 1], and its last tag is events[e, 2] + t · events[e, 3]."""
    count, done = 0, 0
    for at in places:
        tags[at] = -1
    for at in places:
        last = at + (2 if trigram and tags[at + 1] != size - 1 else 1)
        for end in range(max(at, done + 1), last + 1):
            a, b, c = tags[end - 2] * trigram, tags[end - 1], tags[end]
            events[count, 0], events[count, 1] = (
                max(a, 0) * size + max(b, 0),
                (a < 0) * size + (b < 0),
            )
            events[count, 2], events[count, 3] = max(c, 0), c < 0
            count += 1
        done = max(done, last)
    return count


@kernel
def sweep_words(
    tags: Ints,
    places: Ints,
    starts: Ints,
    allowed: Floats,
    choices: Ints,
    trigram: bool,
    counts: Counts,
    priors: Priors,
    power: float,
    chances: Floats,
    weights: Floats,
) -> None:
    """One tag for all of a word's tokens, which lie at places[starts[word] : starts[word + 1]]."""
    grams, histories, alpha = counts.grams, counts.histories, priors.alpha
    events = np.empty((3 * np.diff(starts).max(), 4), np.int32)
    size, mass = len(counts.totals), grams.shape[1] * alpha
    logs = np.empty(size)
    for word in range(len(choices)):
        if choices[word] == 1:
            continue
        word_places = places[starts[word] : starts[word + 1]]
        tag, n = tags[word_places[0]], len(word_places)
        count = _word_events(tags, word_places, trigram, grams.shape[1], events)
        _count_grams(events, count, tag, counts, -1)
        counts.emitted[word, tag] = 0
        counts.totals[tag] -= n
        most = -np.inf
        for t in range(size):
            if not allowed[word, t]:
                continue
            numerator, denominator, logs[t] = 1.0, 1.0, 0.0
            for e in range(count):
                history, last = events[e, 0] + t * events[e, 1], events[e, 2] + t * events[e, 3]
                numerator *= grams[history, last] + alpha
                denominator *= histories[history] + mass
                grams[history, last] += 1
                histories[history] += 1
                if e < n:  # there are more n-grams than tokens
                    numerator *= np.float64(priors.betas[0, t]) + e
                    denominator *= counts.totals[t] + np.float64(priors.betas[1, t]) + e
                if e % 8 == 7 or e == count - 1:
                    logs[t], numerator, denominator = (
                        logs[t] + math.log(numerator / denominator),
                        1.0,
                        1.0,
                    )
            _count_grams(events, count, t, counts, -1)
            most = max(most, logs[t])
        for t in range(size):
            weights[0, t] = math.exp(max((logs[t] - most) * power, -80)) if allowed[word, t] else 0
        tag = _draw(weights, size, chances[word])
        _count_grams(events, count, tag, counts, 1)
        counts.emitted[word, tag] = n
        counts.totals[tag] += n
        for at in word_places:
            tags[at] = tag


@kernel
def count_histogram(counts: Ints, by_column: bool, most: int) -> tuple[Ints, Ints, Ints]:
    """The cells above zero, as their column (or 0), their count and how many such there are."""
    groups = counts.shape[1] if by_column else 1
    small = np.zeros((groups, most), np.int64)
    large: list[tuple[int, Any, int]] = [(0, 0, 0)][:0]
    for row in range(len(counts)):
        for column in range(counts.shape[1]):
            n = int(counts[row, column])
            if n >= most:
                large.append((column * by_column, np.int64(n), 1))
            else:
                small[column * by_column, n] += 1
    for group in range(groups):
        for n in range(1, most):
            if small[group, n]:
                large.append((group, n, small[group, n]))
    found = np.array(large)
    return found[:, 0], found[:, 1], found[:, 2]
