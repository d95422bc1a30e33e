"""One cluster for each word, as a Tagger. An unseen word is judged by spelling and neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.context_vectors import context_vectors
from posmi_core.methods.rivals.tables import count_transitions, normalised, within
from posmi_core.methods.state import State, Stored
from posmi_core.methods.tagger import Tagger
from posmi_core.spelling.backoff import Backoff
from posmi_core.support.errors import PosmiError

CELLS_AT_ONCE = 2**21


@dataclass(frozen=True)
class WordModel(Stored):
    shapes = {"labels": "V", "vectors": "VD", "pairs": "TT"}  # noqa: RUF012

    labels: Ints  # (V,)
    measures: dict[str, float]
    vectors: Floats | None = None  # (V, D), if the method has its own
    notes: dict[str, list[str]] | None = None
    pairs: Ints | None = None  # (K + 1, K + 1) how often one cluster follows another

    def with_pairs(self, text: Text, clusters: int) -> "WordModel":
        """With its counts of cluster bigrams, which a run of format 1 takes from its corpus."""
        if self.pairs is not None:
            return self
        if not len(text):
            raise PosmiError("This model needs its corpus, which is damaged. Add the corpus again.")
        pairs = count_transitions(self.labels[text.tokens], text.offsets, clusters)
        return replace(self, pairs=pairs.astype(np.int32))


class WordTagger(Tagger):
    def __init__(
        self, text: Text, model: WordModel, clusters: int, dictionary: TagDictionary | None
    ) -> None:
        self.clusters, self._backoff = clusters, Backoff(text.words)
        if not 0 <= model.labels.min() <= model.labels.max() < clusters:
            raise ValueError("A word has no cluster.")
        self._text, self._model, self._dictionary = text, model, dictionary

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        by_word, unseen = self.word_posteriors(text), self._text.ids_of(text.words) < 0
        likeliest = np.append(by_word.argmax(1), self.clusters)
        size = CELLS_AT_ONCE // self.clusters
        for start in range(0, len(text), size):
            tokens = text.tokens[start : start + size]
            block, places = by_word[tokens], np.flatnonzero(unseen[tokens])
            if len(places):
                before, after = likeliest[text.contexts(start + places, 1)].T
                fit = self._affinities[before, :-1] * self._affinities.T[after, :-1]
                block[places] = normalised(block[places] * fit, 1)
            yield block

    def labels(self, text: Text) -> Ints:
        ids = self._text.ids_of(text.words)
        if (ids < 0).any():
            return super().labels(text)
        labels: Ints = self._model.labels[ids].astype(np.int16)[text.tokens]
        return labels

    def word_posteriors(self, text: Text) -> Floats:
        certain = np.eye(self.clusters, dtype=np.float32)[self._model.labels]
        rows = self._backoff.rows(certain, text.words)
        return normalised(within(self._dictionary, text.words, rows), 1)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        learned = self._model.vectors
        vectors = context_vectors(self._text) if learned is None else learned.astype(np.float32)
        return self._backoff.rows(vectors, words)

    def measure(self) -> dict[str, float]:
        return self._model.measures

    def notes(self) -> dict[str, list[str]]:
        return self._model.notes or {}

    def portable(self, order: Ints) -> State:
        model = self._model.with_pairs(self._text, self.clusters)
        vectors = None if model.vectors is None else model.vectors[order]
        return State(0, replace(model, labels=model.labels[order], vectors=vectors).arrays())

    @cached_property
    def _affinities(self) -> Floats:
        """(K + 1, K + 1) how many times likelier than by chance one cluster follows another."""
        pairs = np.asarray(self._model.with_pairs(self._text, self.clusters).pairs) + 0.5
        affinities: Floats = pairs * pairs.sum() / np.outer(pairs.sum(1), pairs.sum(0))
        return affinities
