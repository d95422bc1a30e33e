"""The inner loops of a member's step, on tables from `lanes.table`, with the GIL released.

A sparse matrix arrives as the three arrays of its CSR form. `mask` is one row, with 1 in
the real labels and 0 in the padding.
"""

import math

import numpy as np

from posmi_core.compat.numba_vectors import LANES, larger, largest, load, spread, sqrt, store, total
from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.adam import Adam
from posmi_core.numerics.lanes import exp, inline, kernel

LEAST_LOGIT = -30.0  # below the largest; keeps products of probabilities clear of denormals
ADAM = Adam(0.9, 0.99, 1e-3)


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
    for i in range(len(out)):
        _row_product(starts, columns, values, dense, i, out, i)


@kernel
def softmax(logits: Floats, mask: Floats, out: Floats) -> None:
    for i in range(len(out)):
        most, summed = spread(-1e30), spread(0)
        for lane in range(0, out.shape[1], LANES):
            most = larger(most, load(logits, i, lane) + (load(mask, 0, lane) - 1) * 1e30)
        top = largest(most)
        for lane in range(0, out.shape[1], LANES):
            real = load(mask, 0, lane)
            powers = real * exp(larger((load(logits, i, lane) - top) * real, LEAST_LOGIT))
            store(out, i, lane, powers)
            summed = summed + powers
        scale = 1 / total(summed)
        for lane in range(0, out.shape[1], LANES):
            store(out, i, lane, load(out, i, lane) * scale)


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
    heat: float,
    scores: Floats,
) -> None:
    """Turn each word's summed context logits, in `scores`, into the gradient of its own."""
    for i in range(len(q)):
        mean = spread(0)
        for lane in range(0, q.shape[1], LANES):
            entropies = load(log_shares, 0, lane) + heat * load(logits, i, lane)
            slope = load(scores, i, lane) - counts[i] * entropies + load(prior, 0, lane)
            store(scores, i, lane, slope)
            mean = mean + load(q, i, lane) * slope
        centre = total(mean)
        for lane in range(0, q.shape[1], LANES):
            store(scores, i, lane, load(q, i, lane) * (load(scores, i, lane) - centre))


@kernel
def subtract_predictions(
    starts: Ints, columns: Ints, counts: Floats, sides: Floats, out: Floats
) -> None:
    """For each pair of context rows, take its count times p from both of its rows of `out`.

    sides: the softmax of each row alone. p is the normalised product of two, with no exp.
    """
    width = out.shape[1]
    for a in range(len(starts) - 1):
        if width == LANES:
            first, own = load(sides, a, 0), spread(0)
            for j in range(starts[a], starts[a + 1]):
                both = first * load(sides, columns[j], 0)
                p = both * (counts[j] / total(both))
                own = own + p
                store(out, columns[j], 0, load(out, columns[j], 0) - p)
            store(out, a, 0, load(out, a, 0) - own)
            continue
        for j in range(starts[a], starts[a + 1]):
            b, summed = columns[j], spread(0)
            for lane in range(0, width, LANES):
                summed = summed + load(sides, a, lane) * load(sides, b, lane)
            scale = counts[j] / total(summed)
            for lane in range(0, width, LANES):
                p = load(sides, a, lane) * load(sides, b, lane) * scale
                store(out, a, lane, load(out, a, lane) - p)
                store(out, b, lane, load(out, b, lane) - p)


@kernel
def log_normalisers(
    starts: Ints, columns: Ints, counts: Floats, logits: Floats, sides: Floats
) -> float:
    """The sum over all tokens of log Σ_z exp(the context's logit for z)."""
    result, tops = 0.0, sides[:, 0].astype("float64")
    for a in range(len(sides)):
        best = sides[a].argmax()
        tops[a] = logits[a, best] - math.log(sides[a, best])
    for a in range(len(starts) - 1):
        for j in range(starts[a], starts[a + 1]):
            b, summed = columns[j], spread(0)
            for lane in range(0, sides.shape[1], LANES):
                summed = summed + load(sides, a, lane) * load(sides, b, lane)
            result += counts[j] * (math.log(total(summed)) + tops[a] + tops[b])
    return result


@kernel
def ascend(
    starts: Ints,
    columns: Ints,
    ones: Floats,
    d_logits: Floats,
    penalties: Floats,
    weights: Floats,
    means: Floats,
    squares: Floats,
    size: float,
) -> None:
    """An Adam step up features.T @ d_logits − penalties · weights, a feature at a time."""
    gradients = np.empty((1, weights.shape[1]), dtype=np.float32)
    for i in range(len(weights)):
        _row_product(starts, columns, ones, d_logits, i, gradients, 0)
        for lane in range(0, weights.shape[1], LANES):
            weight = load(weights, i, lane)
            gradient = load(gradients, 0, lane) - weight * penalties[i]
            mean = ADAM.first * load(means, i, lane) + (1 - ADAM.first) * gradient
            square = ADAM.second * load(squares, i, lane) + (1 - ADAM.second) * gradient * gradient
            store(means, i, lane, mean)
            store(squares, i, lane, square)
            store(weights, i, lane, weight + size * mean / (sqrt(square) + ADAM.epsilon))
