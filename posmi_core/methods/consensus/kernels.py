"""The inner loops of a member's step, on tables from `lanes.table`, with the GIL released.

A sparse matrix arrives as the three arrays of its CSR form. `mask` is one row, with 1 in
the real labels and 0 in the padding.
"""

import math
from typing import Any

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.adam import Adam
from posmi_core.numerics.lanes import exp, inline, kernel
from posmi_core.support.private_apis.numba_vectors import (
    LANES,
    larger,
    largest,
    load,
    spread,
    sqrt,
    store,
    total,
)

MOST_LOGIT = 30.0  # either way; keeps products of two powers clear of overflow and denormals
ROWS_AT_ONCE = 128  # of a softmax, whose passes then stay in the fastest cache
ADAM = Adam(0.9, 0.99, 1e-3)


@inline
def _narrow_product(starts: Ints, columns: Ints, values: Floats, dense: Floats, i: int) -> Any:
    """sparse[i] @ dense, where that is one vector wide, as it is for most tag sets."""
    summed = spread(0)
    for j in range(np.uint32(starts[i]), np.uint32(starts[i + 1])):
        summed = summed + values[j] * load(dense, columns[j], 0)
    return summed


@inline
def _row_product(
    starts: Ints, columns: Ints, values: Floats, dense: Floats, i: int, out: Floats, to: int
) -> None:
    """out[to] = sparse[i] @ dense. Three vectors at a time, so that waits for memory overlap."""
    width = out.shape[1]
    wide = width - width % (3 * LANES)
    entries = range(np.uint32(starts[i]), np.uint32(starts[i + 1]))  # no test for negatives
    for lane in range(0, wide, 3 * LANES):
        first = second = third = spread(0)
        for j in entries:
            first = first + values[j] * load(dense, columns[j], lane)
            second = second + values[j] * load(dense, columns[j], lane + LANES)
            third = third + values[j] * load(dense, columns[j], lane + 2 * LANES)
        store(out, to, lane, first)
        store(out, to, lane + LANES, second)
        store(out, to, lane + 2 * LANES, third)
    for lane in range(wide, width, LANES):
        first = spread(0)
        for j in entries:
            first = first + values[j] * load(dense, columns[j], lane)
        store(out, to, lane, first)


@kernel
def product(starts: Ints, columns: Ints, values: Floats, dense: Floats, out: Floats) -> None:
    if out.shape[1] == LANES:
        for i in range(len(out)):
            store(out, i, 0, _narrow_product(starts, columns, values, dense, i))
        return
    for i in range(len(out)):
        _row_product(starts, columns, values, dense, i, out, i)


@kernel
def powers(logits: Floats, mask: Floats, out: Floats) -> None:
    """A softmax that is not normalised, for logits that a penalty keeps small."""
    for i in range(len(out)):
        for lane in range(0, out.shape[1], LANES):
            held = 0 - larger(0 - larger(load(logits, i, lane), -MOST_LOGIT), -MOST_LOGIT)
            store(out, i, lane, load(mask, 0, lane) * exp(held))


@inline
def _softmax(logits: Floats, mask: Floats, out: Floats, width: int) -> None:
    """In three passes, so that no row waits for its own maximum or sum."""
    for start in range(0, len(out), ROWS_AT_ONCE):
        rows = range(start, min(start + ROWS_AT_ONCE, len(out)))
        for i in rows:
            most = spread(-1e30)
            for lane in range(0, width, LANES):
                most = larger(most, load(logits, i, lane) + (load(mask, 0, lane) - 1) * 1e30)
            top = largest(most)
            for lane in range(0, width, LANES):
                below = (load(logits, i, lane) - top) * load(mask, 0, lane)
                store(out, i, lane, larger(below, -MOST_LOGIT))
        for lane in range(0, width, LANES):
            for i in rows:
                store(out, i, lane, load(mask, 0, lane) * exp(load(out, i, lane)))
        for i in rows:
            summed = spread(0)
            for lane in range(0, width, LANES):
                summed = summed + load(out, i, lane)
            scale = 1 / total(summed)
            for lane in range(0, width, LANES):
                store(out, i, lane, load(out, i, lane) * scale)


@kernel
def softmax(logits: Floats, mask: Floats, out: Floats) -> None:
    if out.shape[1] == LANES:
        _softmax(logits, mask, out, LANES)  # whose loops over lanes the compiler removes
    else:
        _softmax(logits, mask, out, out.shape[1])


@kernel
def weighted_sum(weights: Floats, rows: Floats, out: Floats) -> None:
    """out[0] = weights @ rows. Rare words come last, and are added first to lose less."""
    for lane in range(0, out.shape[1], LANES):
        summed = spread(0)
        for i in range(len(rows) - 1, -1, -1):
            summed = summed + weights[i] * load(rows, i, lane)
        store(out, 0, lane, summed)


@kernel
def word_gradient(
    logits: Floats,
    q: Floats,
    counts: Floats,
    log_shares: Floats,
    prior: Floats,
    temperature: float,
    scores: Floats,
) -> None:
    """Turn each word's summed context logits, in `scores`, into the gradient of its own."""
    for i in range(len(q)):
        mean = spread(0)
        for lane in range(0, q.shape[1], LANES):
            entropies = load(log_shares, 0, lane) + temperature * load(logits, i, lane)
            slope = load(scores, i, lane) - counts[i] * entropies + load(prior, 0, lane)
            store(scores, i, lane, slope)
            mean = mean + load(q, i, lane) * slope
        centre = total(mean)
        for lane in range(0, q.shape[1], LANES):
            store(scores, i, lane, load(q, i, lane) * (load(scores, i, lane) - centre))


@inline
def _normaliser(sides: Floats, first: int, second: int, width: int) -> Any:
    summed = spread(0)
    for lane in range(0, width, LANES):
        summed = summed + load(sides, first, lane) * load(sides, second, lane)
    return total(summed)


@inline
def _subtract_predictions(
    firsts: Ints, seconds: Ints, counts: Floats, sides: Floats, out: Floats, width: int
) -> None:
    for pair in range(len(counts)):
        a, b = firsts[pair], seconds[pair]
        scale = counts[pair] / _normaliser(sides, a, b, width)
        for lane in range(0, width, LANES):
            predicted = load(sides, a, lane) * load(sides, b, lane) * scale
            store(out, a, lane, load(out, a, lane) - predicted)
            store(out, b, lane, load(out, b, lane) - predicted)


@kernel
def subtract_predictions(
    firsts: Ints, seconds: Ints, counts: Floats, sides: Floats, out: Floats
) -> None:
    """For each pair of context rows, take its count times p from both of its rows of `out`.

    sides: the `powers` of each row alone. p is the normalised product of two, with no exp.
    """
    if out.shape[1] == LANES:
        _subtract_predictions(firsts, seconds, counts, sides, out, LANES)
    elif out.shape[1] == 3 * LANES:  # as for the 45 tags of the Penn Treebank
        _subtract_predictions(firsts, seconds, counts, sides, out, 3 * LANES)
    else:
        _subtract_predictions(firsts, seconds, counts, sides, out, out.shape[1])


@kernel
def log_normalisers(firsts: Ints, seconds: Ints, counts: Floats, sides: Floats) -> float:
    """The sum over all tokens of log Σ_z exp(the context's logit for z)."""
    result = 0.0
    for pair in range(len(counts)):
        normaliser = _normaliser(sides, firsts[pair], seconds[pair], sides.shape[1])
        result += counts[pair] * math.log(np.float64(normaliser))
    return result


@inline
def _adam(
    gradient: Any, weights: Floats, means: Floats, squares: Floats, i: int, lane: int, size: float
) -> None:
    mean = ADAM.first * load(means, i, lane) + (1 - ADAM.first) * gradient
    square = ADAM.second * load(squares, i, lane) + (1 - ADAM.second) * gradient * gradient
    store(means, i, lane, mean)
    store(squares, i, lane, square)
    store(weights, i, lane, load(weights, i, lane) + size * mean / (sqrt(square) + ADAM.epsilon))


@kernel
def ascend(
    starts: Ints,
    columns: Ints,
    values: Floats,
    d_logits: Floats,
    penalties: Floats,
    weights: Floats,
    means: Floats,
    squares: Floats,
    size: float,
) -> None:
    """An Adam step up features.T @ d_logits − penalties · weights, a feature at a time."""
    if weights.shape[1] == LANES:
        for i in range(len(weights)):
            gradient = _narrow_product(starts, columns, values, d_logits, i)
            gradient = gradient - load(weights, i, 0) * penalties[i]
            _adam(gradient, weights, means, squares, i, 0, size)
        return
    gradients = np.empty((1, weights.shape[1]), dtype=np.float32)
    for i in range(len(weights)):
        _row_product(starts, columns, values, d_logits, i, gradients, 0)
        for lane in range(0, weights.shape[1], LANES):
            gradient = load(gradients, 0, lane) - load(weights, i, lane) * penalties[i]
            _adam(gradient, weights, means, squares, i, lane, size)
