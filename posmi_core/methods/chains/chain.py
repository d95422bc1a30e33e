"""A linear chain of tags, whose score is a sum of transition and emission scores.

An HMM's scores are log-probabilities, and a CRF's are free.
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.chains import kernels, lattices
from posmi_core.numerics import lanes
from posmi_core.numerics.threads import in_parallel

LONGEST_SENTENCE = 1_000  # a longer one is read in pieces, which bounds the memory of a lattice
TOKENS_AT_ONCE = 8_192  # transitions are counted in float32 within a block, and float64 across
LEAST_TRANSITION = -23.0  # below the likeliest, in nats, so that every sentence has a path


def pieces(offsets: Ints) -> Ints:
    """Sentence offsets, with each sentence longer than LONGEST_SENTENCE cut into pieces."""
    long = np.flatnonzero(np.diff(offsets) > LONGEST_SENTENCE)
    cuts = [np.arange(offsets[s], offsets[s + 1], LONGEST_SENTENCE)[1:] for s in long]
    return np.sort(np.concatenate([offsets, *cuts])).astype(np.int64)


def blocks(offsets: Ints, tokens: int) -> Iterator[Ints]:
    """Runs of whole sentences with about so many tokens, each as its own offsets."""
    firsts = np.searchsorted(offsets, np.arange(offsets[0], offsets[-1], tokens))
    for first, last in pairwise(np.unique([*firsts, len(offsets) - 1]).tolist()):
        yield offsets[first : last + 1]


class PathSums(NamedTuple):
    """The log of the total weight of all paths, and its gradient, the expected counts."""

    log_total: float
    transitions: Floats
    emissions: Floats


class Chain:
    def __init__(self, transitions: Floats, emissions: Floats) -> None:
        """transitions: (K + 1, K + 1), or a cube for trigrams. Tag K is the boundary.

        emissions: (R, K), with −∞ where a row cannot have a tag.
        """
        self._shape, (rows, self._size) = transitions.shape, emissions.shape
        if self._shape not in ((self._size + 1,) * 2, (self._size + 1,) * 3):
            raise ValueError("The transitions and the emissions differ in their tags.")
        tags, self._top = self._size + 1, float(transitions.max())
        factors = np.exp((transitions - self._top).clip(min=LEAST_TRANSITION))
        squares = factors.reshape(-1, tags, tags).swapaxes(0, 1).reshape(-1, tags, tags)
        self._depth = len(squares)
        self._ahead, self._behind = (lanes.table(self._depth * tags, tags) for _ in range(2))
        self._ahead[:, :tags] = squares.reshape(-1, tags)
        self._behind[:, :tags] = squares.swapaxes(1, 2).reshape(-1, tags)
        self._emit, self._peaks = lanes.table(rows + 1, tags), np.zeros(rows + 1)
        kernels.exponentiate(np.ascontiguousarray(emissions, np.float32), self._emit, self._peaks)
        self._emit[-1, self._size] = 1  # the last row ends each sentence
        self._peaks += self._top

    def sums(
        self, rows: Ints, offsets: Ints, edits: int = lattices.NO_EDIT, threads: int = 1
    ) -> PathSums:
        """rows: (N,) each token's row of the emissions. edits: add these variants of a sentence."""
        rows, offsets = rows.astype(np.int32, copy=False), pieces(offsets)
        shards = list(blocks(offsets, max(TOKENS_AT_ONCE, -(-len(rows) // threads))))
        work = partial(self._sums, rows, rows, len(self._emit) - 1, edits)
        first, *others = in_parallel(work, shards, len(shards))
        return PathSums(*(sum(parts[1:], parts[0]) for parts in zip(first, *others, strict=True)))

    def posteriors(self, rows: Ints, offsets: Ints) -> Floats:
        """(N, K) the probability of each tag at each token, by forward-backward."""
        rows, places = rows.astype(np.int32, copy=False), np.arange(len(rows), dtype=np.int32)
        sums = self._sums(rows, places, len(rows), lattices.NO_EDIT, pieces(offsets))
        return sums.emissions.astype(np.float32)

    def best_paths(self, rows: Ints, offsets: Ints) -> Ints:
        """(N,) the tags of each sentence's best path, by Viterbi."""
        offsets, labels, tags = pieces(offsets), np.empty(len(rows), np.int16), self._size + 1
        emit, ahead = (
            np.log(table, out=np.full_like(table, kernels.NEVER), where=table > 0)
            for table in (self._emit, self._ahead)
        )
        scores = self._scratch(offsets, 1)
        kernels.best_paths(rows.astype(np.int32), offsets, emit, ahead, tags, scores, labels)
        return labels

    def _scratch(self, offsets: Ints, per_word: int) -> Floats:
        nodes = per_word * (int(np.diff(offsets).max()) + 2)
        return lanes.table(nodes * self._depth, self._size + 1)

    def _sums(self, rows: Ints, targets: Ints, height: int, edits: int, offsets: Ints) -> PathSums:
        tags, plain = self._size + 1, self._depth == 1 and not edits
        counts, gradient = np.zeros((height, self._size)), np.zeros(self._ahead.shape)
        pairs, log_total = lanes.table(*self._ahead.shape), 0.0
        scratch = self._scratch(offsets, 2 if plain else 9 if edits else 3)
        tables = self._ahead, self._behind, scratch, pairs, counts
        for block in blocks(offsets, TOKENS_AT_ONCE):
            if plain:
                log_total += kernels.bigram_sums(rows, targets, block, self._emit, *tables)
                log_total += self._peaks[rows[block[0] : block[-1]]].sum()
                log_total += self._top * (len(block) - 1)
            else:
                log_total += lattices.lattice_sums(
                    rows, targets, block, edits, self._emit, self._peaks, *tables
                )
            gradient += pairs
            pairs[:] = 0
        expected = (gradient * self._ahead)[:, :tags].reshape(tags, -1, tags).swapaxes(0, 1)
        return PathSums(float(log_total), expected.reshape(self._shape), counts)
