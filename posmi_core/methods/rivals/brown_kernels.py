"""Brown's merging, and the exchange of single words, on whole-number counts.

With f(n) = n ln n, merging two classes loses a sum of f(x) + f(y) − f(x + y) over their cells in
each row and column, and terms of their own. That sum is zero where x or y is, so a change to a
count has few consequences, and only the losses of the classes that it touches are redone.
"""

import math
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.lanes import inline, kernel

LOGS = np.log(np.arange(2**16).clip(min=1))
NOBODY = -1


class Window(NamedTuple):
    """The classes among which Brown's algorithm merges: M slots, each with a class or empty."""

    pairs: Ints  # (M, M) bigrams between admitted words
    sizes: Ints  # (M,) tokens
    ends: Ints  # (M,) the sum of a class's row and column
    overlaps: Floats  # (M, M) the sum described above
    losses: Floats  # (M, M) above the diagonal, and ∞ for no pair
    stale: Ints  # (M,) whether a class's losses need redoing

    @classmethod
    def empty(cls, slots: int) -> "Window":
        square, line = (slots, slots), np.zeros(slots, np.int64)
        tables = np.zeros(square), np.full(square, np.inf)
        return cls(np.zeros(square, np.int64), line, line.copy(), *tables, line.copy())


class Neighbours(NamedTuple):
    """A sparse matrix of bigram counts, by rows."""

    starts: Ints
    words: Ints
    counts: Ints


@inline
def _log(n: int, logs: Floats) -> float:
    return float(logs[n]) if n < len(logs) else math.log(n)


@inline
def _nlogn(n: int, logs: Floats) -> float:
    return n * _log(n, logs)


@kernel
def _change(window: Window, c: int, d: int, amount: int, logs: Floats) -> None:
    """Add an amount to the count of bigrams from class c to class d."""
    pairs, overlaps = window.pairs, window.overlaps
    old, new = pairs[c, d], pairs[c, d] + amount
    cell_change = _nlogn(new, logs) - _nlogn(old, logs)
    for x in range(len(pairs)):
        n = pairs[x, d]
        if n and x != c:
            overlaps[min(c, x), max(c, x)] += (
                cell_change - _nlogn(new + n, logs) + _nlogn(old + n, logs)
            )
        n = pairs[c, x]
        if n and x != d:
            overlaps[min(d, x), max(d, x)] += (
                cell_change - _nlogn(new + n, logs) + _nlogn(old + n, logs)
            )
    pairs[c, d] = new
    for x in (c, d):
        window.ends[x] += amount
        window.stale[x] = 1


@kernel
def _cheapest(window: Window, logs: Floats) -> tuple[int, int]:
    """The smaller class of the cheapest pair, then the larger. Ties go to the first pair."""
    pairs, sizes, ends, overlaps, losses, stale = window
    for x in np.flatnonzero(stale):
        for y in np.flatnonzero(sizes):
            if y == x or (y < x and stale[y]):
                continue
            c, d = int(min(x, y)), int(max(x, y))
            cc, cd, dc, dd = pairs[c, c], pairs[c, d], pairs[d, c], pairs[d, d]
            loss = overlaps[c, d] - _nlogn(cc + cd + dc + dd, logs)
            loss -= _nlogn(cc, logs) + _nlogn(cd, logs) + _nlogn(dc, logs) + _nlogn(dd, logs)
            loss += (
                _nlogn(cc + cd, logs)
                + _nlogn(dc + dd, logs)
                + _nlogn(cc + dc, logs)
                + _nlogn(cd + dd, logs)
            )
            loss += (ends[c] + ends[d]) * _log(sizes[c] + sizes[d], logs)
            losses[c, d] = loss - ends[c] * _log(sizes[c], logs) - ends[d] * _log(sizes[d], logs)
    stale[:] = 0
    least, first, second = np.inf, 0, 0
    for c in range(len(sizes)):
        for d in range(c + 1, len(sizes)):
            if losses[c, d] < least:
                least, first, second = losses[c, d], c, d
    return (first, second) if sizes[first] < sizes[second] else (second, first)


@kernel
def merge_cheapest(window: Window, logs: Floats) -> tuple[int, int]:
    """Merge the pair that loses least. Returns the emptied slot, and the one that grew."""
    gone, kept = _cheapest(window, logs)
    for x in range(len(window.sizes)):
        for c, d in ((gone, x), (x, gone)):
            amount = window.pairs[c, d]
            if amount:
                _change(window, c, d, -amount, logs)
                _change(window, kept if c == gone else c, kept if d == gone else d, amount, logs)
    window.sizes[kept] += window.sizes[gone]
    window.sizes[gone], window.stale[gone], window.stale[kept] = 0, 0, 1
    window.overlaps[gone], window.overlaps[:, gone] = 0, 0
    window.losses[gone], window.losses[:, gone] = np.inf, np.inf
    return gone, kept


@kernel
def fill(window: Window, pairs: Ints, logs: Floats) -> None:
    """Put the bigram counts of some classes into an empty window."""
    for c in range(len(pairs)):
        for d in np.flatnonzero(pairs[c]):
            _change(window, c, int(d), pairs[c, d], logs)


@inline
def _root(parents: Ints, word: int) -> int:
    while parents[word] != word:
        parents[word] = parents[parents[word]]
        word = parents[word]
    return word


@kernel
def admit(
    window: Window,
    words: Ints,
    counts: Ints,
    after: Neighbours,
    before: Neighbours,
    parents: Ints,
    slots: Ints,
    roots: Ints,
    logs: Floats,
) -> None:
    """Give each word the empty slot, then merge if none is left.

    parents: (V,) a tree for each class. slots: (V,) each root's slot. roots: each slot's root.
    """
    by_slot = np.zeros(len(roots), np.int64)
    for word in words:
        slot = window.sizes.argmin()
        slots[word], roots[slot], window.sizes[slot], window.stale[slot] = (
            slot,
            word,
            counts[word],
            1,
        )
        for side, neighbours in enumerate((after, before)):
            for at in range(neighbours.starts[word], neighbours.starts[word + 1]):
                if neighbours.words[at] <= word - side:  # a word beside itself counts once
                    by_slot[slots[_root(parents, neighbours.words[at])]] += neighbours.counts[at]
            for x in np.flatnonzero(by_slot):
                _change(
                    window, int(x if side else slot), int(slot if side else x), by_slot[x], logs
                )
                by_slot[x] = 0
        if word >= len(roots) - 1:
            gone, kept = merge_cheapest(window, logs)
            parents[roots[gone]] = roots[kept]


@kernel
def exchange(labels: Ints, pairs: Ints, after: Neighbours, before: Neighbours, logs: Floats) -> int:
    """Put each word in turn in its best class, and count those that moved."""
    size, moved = len(pairs), 0
    rows, columns, by_class = pairs.sum(1), pairs.sum(0), np.zeros((2, size), np.int64)
    for word in range(len(labels)):
        by_class[:], loop, old = 0, 0, labels[word]
        for side, neighbours in enumerate((after, before)):
            for at in range(neighbours.starts[word], neighbours.starts[word + 1]):
                if neighbours.words[at] == word:
                    loop = neighbours.counts[at]
                else:
                    by_class[side, labels[neighbours.words[at]]] += neighbours.counts[at]
        right, left = by_class[0], by_class[1]
        met, out, into = np.flatnonzero(right + left), right.sum() + loop, left.sum() + loop
        best, most = old, -np.inf
        for sign in (-1, 1):  # lift it out, choose, and put it back
            for c in range(size if sign == 1 else 0):
                gain = _nlogn(pairs[c, c] + right[c] + left[c] + loop, logs) - _nlogn(
                    pairs[c, c], logs
                )
                gain += _nlogn(rows[c], logs) - _nlogn(rows[c] + out, logs)
                gain += (
                    _nlogn(columns[c], logs) - _nlogn(columns[c] + into, logs) + 1e-6 * (c == old)
                )
                for x in met:
                    if x != c:
                        gain += _nlogn(pairs[c, x] + right[x], logs) - _nlogn(pairs[c, x], logs)
                        gain += _nlogn(pairs[x, c] + left[x], logs) - _nlogn(pairs[x, c], logs)
                if gain > most:
                    best, most = c, gain
            for x in met:
                pairs[best, x] += sign * right[x]
                pairs[x, best] += sign * left[x]
            pairs[best, best] += sign * loop
            rows[best] += sign * out
            columns[best] += sign * into
        labels[word] = best
        moved += best != old
    return moved
