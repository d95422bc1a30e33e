"""All that the learner needs of a corpus and a trained tagger, before any answer."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from posmi_core.corpus.layers import Layers
from posmi_core.corpus.morphology import is_lexical
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.context_vectors import context_vectors
from posmi_core.methods.tagger import Tagger
from posmi_core.model.decoding import Block
from posmi_core.numerics.sparse import count_pairs
from posmi_core.spelling.features import shape
from posmi_core.support.cache import ArrayCache

MOST_KEPT = 2**25  # probabilities, in memory
LANDMARKS, DIMENSION, EMBEDDING = 300, 48, 15
REACHES = {0.5: 1.0, 0.15: 0.5}  # the cosine over which likeness falls e times, and its weight
OTHER_SHAPE = 0.6  # what is left of the likeness of two words that differ in shape
COUNTED_SHARE = 0.3  # of a word's vector, that comes from its context counts


def _principal_components(rows: Floats, weights: Floats, count: int) -> Floats:
    """Project weighted rows on their `count` main axes, and give each the length 1."""
    axes = np.linalg.eigh((rows.T * weights.astype(np.float32)) @ rows)[1][:, ::-1][:, :count]
    return np.pad(unit_rows(rows @ axes), ((0, 0), (0, count - axes.shape[1])))


def word_means(text: Text, blocks: Iterable[Floats]) -> Floats:
    """Return (V, K) each word's mean row, from blocks that have a row for each token in turn."""
    sums, start = np.zeros((0, 0), np.float32), 0
    for block in blocks:
        if not start:
            sums = np.zeros((len(text.words), block.shape[1]), np.float32)
        types, ids = np.unique(text.tokens[start : start + len(block)], return_inverse=True)
        sums[types] += count_pairs(ids, np.arange(len(ids)), (len(types), len(ids))) @ block
        start += len(block)
    return (sums / text.counts[:, None]).astype(np.float32)


def _with_edge(table: Floats) -> Floats:
    return np.pad(table, ((0, 1), (0, 0)))


def _gloss_kinds(layers: Layers) -> Floats:
    """Return a row for each distinct gloss: the 17 universal tags that it points to.

    They are in the first 17 columns if it has a word, and in the last 17 if it has only labels.
    """
    from posmi_core.methods.universal.glosses import gloss_probabilities

    glosses = layers.glosses.values if layers.glosses else ()
    tags = gloss_probabilities(glosses, layers.gloss_language)
    has_word = np.array([is_lexical(gloss) for gloss in glosses])[:, None]
    return np.hstack([tags * has_word, tags * ~has_word])


class CorpusFeatures:
    """Tables of features, each with a row for each word and a last one for a sentence's edge."""

    def __init__(
        self,
        text: Text,
        tagger: Tagger,
        cache: ArrayCache | None = None,
        layers: Layers | None = None,
    ) -> None:
        self.text, self.tagger, self._cache = text, tagger, cache or ArrayCache()
        self._layers = layers or Layers()
        self.has_glosses = self._layers.glosses is not None

    @cached_property
    def _kept_blocks(self) -> list[Block] | None:
        fits = len(self.text) * self.tagger.clusters <= MOST_KEPT
        return list(self.tagger.labelled_blocks(self.text)) if fits else None

    def blocks(self) -> Iterator[Block]:
        """Yield the trained tagger's labels and probabilities for the whole text."""
        return iter(self._kept_blocks or self.tagger.labelled_blocks(self.text))

    def at(self, positions: Ints) -> Block:
        """Return the trained tagger's labels and probabilities for some tokens."""
        labels, start = np.zeros(len(positions), np.int16), 0
        rows = np.zeros((len(positions), self.tagger.clusters), np.float32)
        for block_labels, block in self.blocks():
            inside = np.flatnonzero((positions >= start) & (positions < start + len(block)))
            places = positions[inside] - start
            labels[inside], rows[inside] = block_labels[places], block[places]
            start += len(block)
        return labels, rows

    @cached_property
    def posteriors(self) -> Floats:
        """(V + 1, K) the mean of the trained tagger's probabilities over each word's tokens."""
        return _with_edge(word_means(self.text, (block for _, block in self.blocks())))

    def _cached_table(self, name: str, make: Callable[[], Floats]) -> Floats:
        table = self._cache.array(f"teaching-{name}", lambda: _with_edge(make()).astype(np.float16))
        return table.astype(np.float32)

    @cached_property
    def _kinds_by_gloss(self) -> Floats:
        return self._cache.array("teaching-gloss-kinds", lambda: _gloss_kinds(self._layers))

    def gloss_kinds_at(self, positions: Ints) -> Floats | None:
        """Return (B, 34) the kinds of some tokens' glosses, if the corpus has glosses."""
        glosses = self._layers.glosses
        return self._kinds_by_gloss[glosses.ids[positions]] if glosses else None

    @cached_property
    def gloss_kinds(self) -> Floats | None:
        """(V + 1, 34) the mean of `gloss_kinds_at` over each word's glossed tokens."""
        if not (glosses := self._layers.glosses):
            return None
        sizes = len(self.text.words), len(glosses.values)
        sums = count_pairs(self.text.tokens, glosses.ids, sizes) @ self._kinds_by_gloss
        return _with_edge(sums / sums.sum(1, keepdims=True).clip(min=1))

    @cached_property
    def _joined_vectors(self) -> Floats:
        """(V, D) the method's vectors beside those of context counts, which make other errors."""
        learned = unit_rows(self.tagger.word_vectors(self.text.words))
        counted = context_vectors(self.text)
        return np.hstack([learned * (1 - COUNTED_SHARE) ** 0.5, counted * COUNTED_SHARE**0.5])

    @cached_property
    def vectors(self) -> Floats:
        """(V + 1, DIMENSION) how each word is used."""
        weights = self.text.counts**0.5
        return self._cached_table(
            "vectors", lambda: _principal_components(self._joined_vectors, weights, DIMENSION)
        )

    @cached_property
    def embedding(self) -> Floats:
        """Short vectors, for products of a word with its neighbours. The edge has its own axis."""
        joined = np.hstack([self.vectors, self.posteriors])[:-1]
        short = _principal_components(joined, self.text.counts**0.75, EMBEDDING)
        table = np.pad(short, ((0, 1), (0, 1)))
        table[-1, -1] = 1
        return table.astype(np.float16).astype(np.float32)

    @cached_property
    def likeness(self) -> Floats:
        """Rows whose products say how alike two words are used: Nyström's features of a kernel."""
        return self._cached_table("likeness", self._likeness)

    def _likeness(self) -> Floats:
        text, vectors = self.text, self._joined_vectors
        shapes = pd.factorize(np.array(list(map(shape, text.words)), object))[0]
        draws = np.random.default_rng(0).exponential(size=len(shapes)) / text.counts**0.75
        landmarks = np.argsort(draws)[:LANDMARKS]

        def kernel(words: Ints) -> Floats:
            gaps = vectors[words] @ vectors[landmarks].T - 1
            near = sum(weight * np.exp(gaps / reach) for reach, weight in REACHES.items())
            alike = np.where(shapes[words, None] == shapes[landmarks], 1, np.float32(OTHER_SHAPE))
            return np.asarray(near * alike, np.float32)

        values, axes = np.linalg.eigh(kernel(landmarks).astype(np.float64))
        whitening = (axes[:, values > 1e-3] / np.sqrt(values[values > 1e-3])).astype(np.float32)
        parts = np.array_split(np.arange(len(shapes)), len(shapes) // 20_000 + 1)
        return np.concatenate([kernel(words) @ whitening for words in parts])
