"""What was learned from a user's answers: weights over a tagger's own probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.state import Stored
from posmi_core.numerics.sparse import Sparse, incidence, numbered
from posmi_core.spelling.backoff import Backoff
from posmi_core.spelling.features import affixes, shape

AROUND = (-2, -1, 1, 2)  # as `Text.contexts` has them
YIELDS, STAYS = -1, -2
"""In place of a tag's number: a cluster that gives way to the user's tags, and one of which no
answer has said anything yet."""

FLOOR = 0.02  # added to the tagger's probabilities, so that no tag is ruled out
EDGE = "edge"


@dataclass(frozen=True)
class Lesson(Stored):
    """V words and then a sentence's edge; K trained clusters, C edited ones and T tags."""

    shapes = {  # noqa: RUF012
        "tags": "C",
        "fallback": "T",
        "confusions": "KT",
        "tables": "VPT",
        "names": "F",
        "weights": "FQT",
        "embedding": "VD",
        "mixing": "DET",
        "special": "A",
        "tensors": "AET",
        "marks": "NQ",
        "answers": "N",
    }

    tags: Ints  # (C,) clusters with one name are one tag
    fallback: Floats  # (T,) how the probability of clusters that yield is shared out
    trust: float  # the weight of the tagger's own log probabilities
    confusions: Floats  # (K, T) the weights of those probabilities
    tables: Floats  # (V + 1, 5, T) logits from a word, and from it at each place AROUND
    names: list[str]  # of `spelling` features
    weights: Floats  # (F, 3, T) theirs in the word, its left neighbour and its right
    embedding: Floats  # (V + 1, D)
    mixing: Floats  # (D, 2 D, T) of a word's embedding with those of its two neighbours
    special: list[str]  # the words, in lower case, that have such weights of their own
    tensors: Floats  # (A, 2 D, T)
    marks: Ints  # (N, 3) the answered tokens, as `mark_tokens` gives them
    answers: Ints  # (N,) their clusters

    def reordered(self, order: Ints) -> "Lesson":
        rows = np.append(order, len(order))
        return replace(self, tables=self.tables[rows], embedding=self.embedding[rows])


def _features(word: str) -> list[str]:
    return ["=" + word, "~" + word.lower(), shape(word), *affixes(word, 4, 4)]


@lru_cache(maxsize=3)
def spelling(words: tuple[str, ...]) -> tuple[Sparse, dict[str, int]]:
    """A row of features for each word and for the edge, and each feature's column."""
    matrix, names = incidence([*map(_features, words), [EDGE]])
    return matrix, numbered(names)


@lru_cache(maxsize=2)
def _backoff(known: tuple[str, ...]) -> Backoff:
    return Backoff(known)


def rows_for(words: Sequence[str], known: tuple[str, ...], table: Floats) -> Floats:
    """From a table with a row for each known word and for the edge, one for other words."""
    table = table.astype(np.float32, copy=False)
    if words is known:
        return table
    rows = _backoff(known).rows(table[:-1].reshape(len(known), -1), words)
    return np.concatenate([rows.reshape(-1, *table.shape[1:]), table[-1:]])


def pool(tags: Ints, fallback: Floats) -> Floats:
    """(C, T) from the probabilities of clusters to those of tags."""
    shares = np.where(tags[:, None] < 0, fallback, tags[:, None] == np.arange(len(fallback)))
    return shares.astype(np.float32)


class Scorer:
    """A lesson at work on one text."""

    def __init__(self, lesson: Lesson, known: tuple[str, ...], text: Text) -> None:
        self._lesson, self._text = lesson, text
        matrix, index = spelling(text.words)
        columns = np.array([index.get(name, -1) for name in lesson.names], np.intp)
        weights = lesson.weights[columns >= 0].astype(np.float32)
        spelled = matrix[:, columns[columns >= 0]]
        self._tables = rows_for(text.words, known, lesson.tables).copy()
        for slot, place in enumerate((0, 1 + AROUND.index(-1), 1 + AROUND.index(1))):
            self._tables[:, place] += spelled @ weights[:, slot]
        self._embedding = rows_for(text.words, known, lesson.embedding)
        special = numbered(lesson.special)
        self._special = np.array([special.get(word.lower(), -1) for word in text.words])
        self._tensors = lesson.tensors.astype(np.float32)

    def logits(self, positions: Ints, trained: Floats, edited: Floats) -> Floats:
        """(B, T) from the (B, K) probabilities before any edit, and the (B, C) after."""
        lesson, words = self._lesson, self._text.tokens[positions]
        around = self._text.contexts(positions, 2)
        logits: Floats = lesson.trust * np.log(edited @ pool(lesson.tags, lesson.fallback) + FLOOR)
        logits += trained @ lesson.confusions + self._tables[words, 0]
        for place, ids in enumerate(around.T, 1):
            logits += self._tables[ids, place]
        beside = self._embedding[around[:, 1:3]].reshape(len(words), 1, -1)
        types, ids = np.unique(words, return_inverse=True)
        tensors = np.tensordot(self._embedding[types], lesson.mixing, 1)
        own = self._special[types]
        tensors[own >= 0] += self._tensors[own[own >= 0]]
        logits += (beside @ tensors[ids])[:, 0]
        return logits
