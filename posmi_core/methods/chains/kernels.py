"""Forward-backward and Viterbi on one block of sentences.

With K tags, tag K is the boundary. `ahead` has a row for each history and a column for each next
tag, and `behind` is its transpose. A trigram's history (a, b) is row b · (K + 1) + a, so each last
tag has a square of its own, and `behind` transposes square by square. Vectors are scaled at each
word, which keeps float32 in range.
"""

import math
from typing import Any

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.lanes import exp, inline, kernel
from posmi_core.support.private_apis.numba_vectors import LANES, larger, load, spread, store, total

NEGLIGIBLE = 1e-12  # of a word's likeliest tag. Less counts as 0, and never becomes denormal.
NEVER = -1e30


@kernel
def exponentiate(logs: Floats, out: Floats, peaks: Floats) -> None:
    """out[r] · exp(peaks[r]) = exp(logs[r]), with 1 as each row's largest."""
    size = logs.shape[1]
    for row in range(len(logs)):
        peak = logs[row, 0]
        for tag in range(size):
            peak = max(peak, logs[row, tag])
        peaks[row] = peak
        for tag in range(out.shape[1]):
            out[row, tag] = logs[row, tag] - peak if tag < size else NEVER
    for row in range(len(logs)):
        for at in range(0, out.shape[1], LANES):
            store(out, row, at, larger(exp(larger(load(out, row, at), -60)) - NEGLIGIBLE, 0))


@inline
def mixture(weights: Floats, row: int, size: int, table: Floats, first: int, at: int) -> Any:
    """One vector of Σ_s weights[row, s] · table[first + s], in two chains that overlap."""
    even, odd = spread(0), spread(0)
    for s in range(0, size - 1, 2):
        even = even + load(table, first + s, at) * weights[row, s]
        odd = odd + load(table, first + s + 1, at) * weights[row, s + 1]
    if size % 2:
        even = even + load(table, first + size - 1, at) * weights[row, size - 1]
    return even + odd


@kernel
def bigram_sums(
    rows: Ints,
    targets: Ints,
    offsets: Ints,
    emit: Floats,
    ahead: Floats,
    behind: Floats,
    scratch: Floats,
    pairs: Floats,
    counts: Floats,
) -> float:
    """Σ ln Z. Adds posteriors to counts[targets], and to `pairs` the gradient for `ahead`."""
    size, width, half = counts.shape[1], ahead.shape[1], len(scratch) // 2
    alpha, pull = scratch[:half], scratch[half:]  # pull = emission · beta / scale
    scales, log_total, product = np.empty(half, np.float32), 0.0, 1.0
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        alpha[0], alpha[0, size] = 0, 1
        for i in range(1, length + 2):
            row, mass = rows[start + i - 1] if i <= length else len(emit) - 1, spread(0)
            for at in range(0, width, LANES):
                value = mixture(alpha, i - 1, size + (i == 1), ahead, 0, at) * load(emit, row, at)
                store(alpha, i, at, value)
                mass = mass + value
            product *= total(mass)
            scales[i] = np.float32(1) / total(mass)
            for at in range(0, width, LANES):
                store(alpha, i, at, load(alpha, i, at) * scales[i])
            if not 1e-200 < product < 1e200:
                log_total, product = log_total + math.log(product), 1.0
        pull[length + 1], pull[length + 1, size] = 0, scales[length + 1]
        for i in range(length, 0, -1):
            for at in range(0, width, LANES):
                beta = mixture(pull, i + 1, size + (i == length), behind, 0, at)
                store(pull, i, at, beta * (load(emit, rows[start + i - 1], at) * scales[i]))
                store(pull, 0, at, beta * load(alpha, i, at))
            target = targets[start + i - 1]
            for tag in range(size):
                counts[target, tag] += pull[0, tag]
        for at in range(0, width, LANES):
            for tag in range(size + 1):
                value = spread(0)
                for i in range(length + 1):
                    value = value + load(pull, i + 1, at) * alpha[i, tag]
                store(pairs, tag, at, load(pairs, tag, at) + value)
    return log_total + math.log(product)


@kernel
def best_paths(
    rows: Ints, offsets: Ints, emit: Floats, ahead: Floats, tags: int, scores: Floats, out: Ints
) -> None:
    """Viterbi. `emit` and `ahead` hold logarithms here, with NEVER for what is forbidden."""
    width, depth, edge = ahead.shape[1], len(ahead) // tags, tags - 1
    trigram = depth > 1
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        scores[: (length + 2) * depth] = NEVER  # by position, tag before (trigrams only) and tag
        scores[depth - 1, edge] = 0
        for i in range(length + 1):
            row = rows[start + i] if i < length else len(emit) - 1
            for a in range(depth):
                for b in range(tags):
                    score = scores[i * depth + a, b]
                    if score > NEVER / 2:
                        into = (i + 1) * depth + b * trigram
                        for at in range(0, width, LANES):
                            step = load(ahead, b * depth + a, at) + load(emit, row, at) + score
                            store(scores, into, at, larger(load(scores, into, at), step))
        last = edge
        before = int(scores[(length + 1) * depth : (length + 2) * depth, edge].argmax())
        for i in range(length, 0, -1):
            best, choice = -np.inf, 0
            for s in range(tags):
                a, b = (s, before) if trigram else (0, s)
                value = scores[i * depth + a, b] + ahead[b * depth + a, last]
                if value > best:
                    best, choice = value, s
            last, before = (before, choice) if trigram else (choice, 0)
            out[start + i - 1] = last
