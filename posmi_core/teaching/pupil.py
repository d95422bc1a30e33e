"""A trained tagger on its own corpus, with all that can be worked out before any answer."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.context_vectors import context_vectors
from posmi_core.methods.tagger import Tagger
from posmi_core.numerics.sparse import count_pairs
from posmi_core.spelling.features import shape

MOST_KEPT = 2**25  # probabilities, in memory
LANDMARKS, DIMENSION, EMBEDDING = 300, 48, 15
REACHES = {0.5: 1.0, 0.15: 0.5}  # the cosine over which likeness falls e times, and its weight
OTHER_SHAPE, COUNTED_SHARE = 0.6, 0.3

Remember = Callable[[str, Callable[[], np.ndarray]], np.ndarray]


def _leading(rows: Floats, weights: Floats, count: int) -> Floats:
    """The rows along their `count` main axes, with length 1."""
    axes = np.linalg.eigh((rows.T * weights.astype(np.float32)) @ rows)[1][:, ::-1][:, :count]
    return np.pad(unit_rows(rows @ axes), ((0, 0), (0, count - axes.shape[1])))


def word_means(text: Text, blocks: Iterator[Floats]) -> Floats:
    """(V, K) the mean of each word's rows."""
    sums, start = np.zeros((1, 1), np.float32), 0
    for block in blocks:
        words = text.tokens[start : (start := start + len(block))]
        types, ids = np.unique(words, return_inverse=True)
        if len(sums) < len(text.words) or sums.shape[1] < block.shape[1]:
            sums = np.zeros((len(text.words), block.shape[1]), np.float32)
        sums[types] += count_pairs(ids, np.arange(len(ids)), (len(types), len(ids))) @ block
    return (sums / text.counts[:, None]).astype(np.float32)


class Pupil:
    """Its tables have a row for each word, and a last one for the edge of a sentence."""

    def __init__(
        self, text: Text, tagger: Tagger, remember: Remember = lambda name, make: make()
    ) -> None:
        """remember: gives a costly array, by a name and a way to make it."""
        self.text, self.tagger, self._remember = text, tagger, remember

    @cached_property
    def _kept(self) -> list[tuple[Ints, Floats]] | None:
        small = len(self.text) * self.tagger.clusters <= MOST_KEPT
        return list(self.tagger.labelled_blocks(self.text)) if small else None

    def blocks(self) -> Iterator[tuple[Ints, Floats]]:
        return iter(self._kept) if self._kept else self.tagger.labelled_blocks(self.text)

    def at(self, positions: Ints) -> tuple[Ints, Floats]:
        """The trained tagger's labels and probabilities for some tokens."""
        labels, start = np.zeros(len(positions), np.int16), 0
        rows = np.zeros((len(positions), self.tagger.clusters), np.float32)
        for own, block in self.blocks():
            inside = np.flatnonzero((positions >= start) & (positions < start + len(own)))
            places = positions[inside] - start
            labels[inside], rows[inside] = own[places], block[places]
            start += len(own)
        return labels, rows

    @cached_property
    def posteriors(self) -> Floats:
        """(V + 1, K)"""
        return np.pad(
            word_means(self.text, (block for _, block in self.blocks())), ((0, 1), (0, 0))
        )

    def _table(self, name: str, make: Callable[[], Floats]) -> Floats:
        table = self._remember(name, lambda: np.pad(make(), ((0, 1), (0, 0))).astype(np.float16))
        return table.astype(np.float32)

    @cached_property
    def _joined(self) -> Floats:
        """(V, D) the method's vectors beside those of context counts, which err otherwise."""
        own = unit_rows(self.tagger.word_vectors(self.text.words))
        counted = context_vectors(self.text)
        return np.hstack([own * (1 - COUNTED_SHARE) ** 0.5, counted * COUNTED_SHARE**0.5])

    @cached_property
    def vectors(self) -> Floats:
        return self._table(
            "vectors", lambda: _leading(self._joined, self.text.counts**0.5, DIMENSION)
        )

    @cached_property
    def embedding(self) -> Floats:
        """Short vectors, for products of a word with its neighbours. The edge has an axis."""
        joined = np.hstack([self.vectors, self.posteriors])[:-1]
        table = np.pad(_leading(joined, self.text.counts**0.75, EMBEDDING), ((0, 1), (0, 1)))
        table[-1, -1] = 1
        return table.astype(np.float16).astype(np.float32)

    @cached_property
    def likeness(self) -> Floats:
        """Rows whose products say how alike two words are used: Nyström's features of a kernel."""
        return self._table("likeness", self._likeness)

    def _likeness(self) -> Floats:
        text, vectors = self.text, self._joined
        shapes = pd.factorize(np.array(list(map(shape, text.words)), object))[0]
        keys = np.random.default_rng(0).exponential(size=len(shapes)) / text.counts**0.75
        marks = np.argsort(keys)[:LANDMARKS]

        def kernel(rows: Ints) -> Floats:
            gaps = vectors[rows] @ vectors[marks].T - 1
            near = sum(weight * np.exp(gaps / reach) for reach, weight in REACHES.items())
            alike = np.where(shapes[rows, None] == shapes[marks], 1, np.float32(OTHER_SHAPE))
            return np.asarray(near * alike, np.float32)

        values, axes = np.linalg.eigh(kernel(marks).astype(np.float64))
        whitening = (axes[:, values > 1e-3] / np.sqrt(values[values > 1e-3])).astype(np.float32)
        parts = np.array_split(np.arange(len(shapes)), len(shapes) // 20_000 + 1)
        return np.concatenate([kernel(rows) @ whitening for rows in parts])
