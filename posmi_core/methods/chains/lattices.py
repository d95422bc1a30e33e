"""Forward-backward over a lattice of words: a sentence, or all that one edit can make of it.

It takes bigrams or trigrams, and skips the tags that a word cannot have. A node has a row for each
last tag and a column for the tag before it; with bigrams, one row and a column for each last tag.
"""

import math

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.chains.kernels import mixture
from posmi_core.numerics.lanes import inline, kernel
from posmi_core.support.private_apis.numba_vectors import LANES, load, store

NO_EDIT, SWAP, SWAP_OR_DELETE = range(3)
ARCS_PER_WORD = 6


@inline
def _arc(arcs: Ints, count: int, source: int, target: int, place: int) -> int:
    arcs[count, 0], arcs[count, 1], arcs[count, 2] = source, target, place
    return count + 1


@kernel
def _lay_arcs(words: Ints, edits: int, arcs: Ints) -> int:
    """Rows of source, target and the word's place, sorted by target. The last word is the end.

    With edits, node 3i is i words as written, 3i − 1 is midway through a swap, and 3i + 1 is
    after an edit. Equal neighbours are edited once, so that no string counts twice.
    """
    count, length = 0, len(words)
    for i in range(1, length + 2):
        if edits == NO_EDIT:
            count = _arc(arcs, count, i - 1, i, i - 1)
            continue
        swap = 2 <= i <= length and words[i - 1] != words[i - 2]
        if swap:
            count = _arc(arcs, count, 3 * i - 6, 3 * i - 1, i - 1)
        count = _arc(arcs, count, 3 * i - 3, 3 * i + (i > length), i - 1)
        count = _arc(arcs, count, 3 * i - 2, 3 * i + 1, i - 1)
        if swap:
            count = _arc(arcs, count, 3 * i - 1, 3 * i + 1, i - 2)
        if edits == SWAP_OR_DELETE and (i == 2 or (i > 2 and words[i - 2] != words[i - 3])):
            count = _arc(arcs, count, 3 * i - 6, 3 * i + 1, i - 1)
    return count


@inline
def _clear(table: Floats, row: int) -> None:
    for column in range(table.shape[1]):
        table[row, column] = 0


@kernel
def lattice_sums(
    rows: Ints,
    targets: Ints,
    offsets: Ints,
    edits: int,
    emit: Floats,
    peaks: Floats,
    ahead: Floats,
    behind: Floats,
    scratch: Floats,
    pairs: Floats,
    counts: Floats,
) -> float:
    """As `bigram_sums`, but with `peaks`, since the paths differ in their words."""
    tags, width, third = counts.shape[1] + 1, ahead.shape[1], len(scratch) // 3
    depth = len(ahead) // tags
    trigram, most = depth > 1, third // depth
    # push = alpha · ahead, and pull is its gradient. Once used, a node's alpha gives way to beta.
    alpha, push, pull = scratch[:third], scratch[third : 2 * third], scratch[2 * third :]
    live, sizes = np.empty((most, depth), np.int64), np.empty(most, np.int64)
    seen, scales = np.zeros(depth, np.bool_), np.empty(most)
    arcs, log_total = np.empty((ARCS_PER_WORD * most, 4), np.int64), 0.0
    for sentence in range(len(offsets) - 1):
        start, length = offsets[sentence], offsets[sentence + 1] - offsets[sentence]
        count = _lay_arcs(rows[start : start + length], edits, arcs)
        for arc in range(count):
            arcs[arc, 3] = rows[start + arcs[arc, 2]] if arcs[arc, 2] < length else len(emit) - 1
        end, stop = arcs[count - 1, 1], 0
        sizes[: end + 1], scales[: end + 1] = 0, -np.inf
        _clear(alpha, depth - 1)
        alpha[depth - 1, tags - 1], live[0, 0], sizes[0], scales[0] = 1, depth - 1, 1, 0
        for node in range(end + 1):
            first, mass = stop, 0.0 if node else 1.0
            while stop < count and arcs[stop, 1] == node:
                scales[node] = max(scales[node], scales[arcs[stop, 0]] + peaks[arcs[stop, 3]])
                stop += 1
            for arc in range(first, stop):
                source, row = arcs[arc, 0], arcs[arc, 3]
                if not sizes[source]:
                    continue
                factor = 1.0
                if stop - first > 1:
                    factor = math.exp(scales[source] + peaks[row] - scales[node])
                for tag in range(tags):
                    if emit[row, tag] > 0:
                        last_tag, weight = tag * trigram, factor * emit[row, tag]
                        if not seen[last_tag]:
                            seen[last_tag], live[node, sizes[node]] = True, last_tag
                            sizes[node] += 1
                            _clear(alpha, node * depth + last_tag)
                        for k in range(sizes[source]):
                            value = weight * push[source * depth + live[source, k], tag]
                            alpha[node * depth + last_tag, live[source, k] if trigram else tag] += (
                                value
                            )
                            mass += value
            if sizes[node]:
                scales[node] += math.log(mass)
            for k in range(sizes[node]):
                last_tag = live[node, k]
                line, seen[last_tag] = node * depth + last_tag, False
                _clear(pull, line)
                for at in range(0, width, LANES):
                    store(alpha, line, at, load(alpha, line, at) * (1 / mass))
                for at in range(0, width, LANES):
                    store(push, line, at, mixture(alpha, line, tags, ahead, last_tag * tags, at))
        log_total += scales[end]
        for node in range(end, -1, -1):
            for k in range(sizes[node]):
                line, square = node * depth + live[node, k], live[node, k] * tags
                if node == end:
                    alpha[line] = 1
                    continue
                for s in range(tags):
                    share = alpha[line, s]
                    if share > 0:
                        for at in range(0, width, LANES):
                            more = load(pull, line, at) * share
                            store(pairs, square + s, at, load(pairs, square + s, at) + more)
                for at in range(0, width, LANES):
                    store(alpha, line, at, mixture(pull, line, tags, behind, square, at))
            while stop and arcs[stop - 1, 1] == node:
                stop -= 1
                source, place, row = arcs[stop, 0], arcs[stop, 2], arcs[stop, 3]
                if not sizes[source]:
                    continue
                factor = math.exp(scales[source] + peaks[row] - scales[node])
                for tag in range(tags):
                    if emit[row, tag] > 0:
                        line, weight = node * depth + tag * trigram, factor * emit[row, tag]
                        posterior = 0.0
                        for k in range(sizes[source]):
                            value = weight * alpha[line, live[source, k] if trigram else tag]
                            pull[source * depth + live[source, k], tag] += value
                            posterior += value * push[source * depth + live[source, k], tag]
                        if place < length:
                            counts[targets[start + place], tag] += posterior
    return log_total
