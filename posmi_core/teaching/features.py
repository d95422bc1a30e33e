"""Tokens as rows of features, and weights for those features as the parts of a Lesson."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.lesson import AROUND, rows_for, spelling
from posmi_core.numerics.sparse import Sparse, canonical, numbered
from posmi_core.teaching.pupil import Pupil

UNKNOWN = -2
"""In place of the neighbours of a word that has no sentence."""

# How much each kind of feature counts towards the likeness of two tokens.
WEIGHTS = {
    "likeness": 1.0,
    "trained": 0.7,
    "beside": 0.08,
    "beside trained": 0.05,
    "farther": 0.01,
    "mixing": 0.15,
    "special": 0.13,
    "word": 0.3,
    "lower": 0.8,
    "shape": 0.12,
    "suffix": 0.1,
    "prefix": 0.08,
    "beside lower": 0.05,
    "beside shape": 0.01,
    "beside suffix": 0.01,
}
KINDS = {"=": "word", "~": "lower", "s": "shape", "-": "suffix", "+": "prefix", "e": "lower"}
MOST_SPECIAL = 2**15  # words times tags


class Tokens(NamedTuple):
    words: tuple[str, ...]  # the pupil's, and then any others
    own: Ints  # (B,) indices into words
    around: Ints  # (B, 4) the same, BOUNDARY or UNKNOWN
    trained: Floats  # (B, K) the trained tagger's probabilities


def tokens_at(pupil: Pupil, positions: Ints) -> Tokens:
    text = pupil.text
    around, trained = text.contexts(positions, 2), pupil.at(positions)[1]
    return Tokens(text.words, text.tokens[positions], around, trained)


def _scale(kind: str) -> np.float32:
    return np.float32(WEIGHTS.get(kind, 0) ** 0.5)


class Features:
    """The rows of some tokens, in a `dense` part and a `sparse` one."""

    def __init__(self, pupil: Pupil, tokens: Tokens, tags: int = 1) -> None:
        self._pupil, self._tokens = pupil, tokens
        near = np.hstack(
            [_scale("beside") * pupil.vectors, _scale("beside trained") * pupil.posteriors]
        )
        far = _scale("farther") * pupil.embedding
        self._tables = [pupil.likeness, *(near if abs(at) == 1 else far for at in AROUND)]
        used, ids = np.unique(np.column_stack([tokens.own, tokens.around]), return_inverse=True)
        ids = ids.reshape(len(tokens.own), -1)
        embedding = self._rows(pupil.embedding, used)
        beside = embedding[ids[:, 2:4]].reshape(len(ids), -1)
        self._widths = [table.shape[1] for table in self._tables]
        self._widths += [tokens.trained.shape[1], embedding.shape[1] * beside.shape[1]]
        self.dense = np.empty((len(ids), sum(self._widths)), np.float32)
        *places, trained, mixing = np.split(self.dense, np.cumsum(self._widths)[:-1], axis=1)
        for place, table, column in zip(places, self._tables, ids.T, strict=True):
            place[:] = self._rows(table, used)[column]
        places[0] *= _scale("likeness")
        trained[:] = _scale("trained") * tokens.trained
        own = _scale("mixing") * embedding[ids[:, 0]]
        for axis, part in zip(own.T, np.split(mixing, len(own.T), axis=1), strict=True):
            part[:] = axis[:, None] * beside
        self.sparse = canonical(hstack([*self._spelled(), self._by_word(beside, tags)]))

    def _rows(self, table: Floats, ids: Ints) -> Floats:
        known, words = self._pupil.text.words, self._tokens.words
        rows: Floats = table[np.where(ids < len(known), ids, -1)] * (ids != UNKNOWN)[:, None]
        if len(new := np.flatnonzero(ids >= len(known))):
            rows[new] = rows_for([words[i] for i in ids[new].tolist()], known, table)[:-1]
        return rows

    def _spelled(self) -> list[Sparse]:
        """For the word and its two neighbours. Only the features that these tokens have."""
        tokens, (matrix, index), parts = self._tokens, spelling(self._tokens.words), []
        names = list(index)
        self._columns: list[tuple[list[str], Floats]] = []
        for prefix, ids in zip(
            ("", "beside ", "beside "), (tokens.own, *tokens.around.T[1:3]), strict=True
        ):
            rows = matrix[ids]
            rows.data *= np.repeat(ids != UNKNOWN, np.diff(rows.indptr))
            columns = np.unique(rows.indices[rows.data > 0])
            by_kind = {start: _scale(prefix + kind) for start, kind in KINDS.items()}
            scales = np.array([by_kind[names[at][0]] for at in columns.tolist()], np.float32)
            columns, scales = columns[scales > 0], scales[scales > 0]
            self._columns.append(([names[at] for at in columns.tolist()], scales))
            parts.append(part := rows[:, columns])
            part.data *= scales[part.indices]
        return parts

    def _by_word(self, beside: Floats, tags: int) -> Sparse:
        """The neighbours again, in columns of each word's own, unless the corpus has it once."""
        words, own, counts = self._tokens.words, self._tokens.own, self._pupil.text.counts
        types, ids = np.unique(own, return_inverse=True)
        repeated = [at for at in types.tolist() if at < len(counts) and counts[at] > 1]
        lowers = list(dict.fromkeys(words[at].lower() for at in repeated))
        self._special = sorted(lowers[: MOST_SPECIAL // tags])
        index, width = numbered(self._special), beside.shape[1]
        blocks = np.array([index.get(words[at].lower(), -1) for at in types.tolist()])[ids]
        columns = blocks[blocks >= 0, None] * width + np.arange(width)
        starts = np.append(0, np.cumsum(blocks >= 0) * width)
        values = _scale("special") * beside[blocks >= 0]
        return csr_array((values.ravel(), columns.ravel(), starts), (len(own), len(index) * width))

    def products(self) -> Floats:
        """(B, B) how alike the tokens are."""
        products: Floats = self.dense @ self.dense.T + (self.sparse @ self.sparse.T).toarray()
        return products

    def lesson_parts(self, dense: Floats, sparse: Floats) -> dict[str, Any]:
        """From weights for each column and tag."""
        *places, trained, mixing = np.split(dense, np.cumsum(self._widths)[:-1])
        places[0] = _scale("likeness") * places[0]
        tables = [table @ weights for table, weights in zip(self._tables, places, strict=True)]
        *spelled, special = np.split(sparse, np.cumsum([len(own) for own, _ in self._columns]))
        index = numbered(sorted({name for own, _ in self._columns for name in own}))
        weights = np.zeros((len(index), len(spelled), tags := dense.shape[1]), np.float16)
        for slot, (names, scales) in enumerate(self._columns):
            weights[_numbers(names, index), slot] = spelled[slot] * scales[:, None]
        size = self._pupil.embedding.shape[1]
        return {
            "confusions": _scale("trained") * trained,
            "tables": np.stack(tables, axis=1).astype(np.float16),
            "names": list(index),
            "weights": weights,
            "embedding": self._pupil.embedding.astype(np.float16),
            "mixing": _scale("mixing") * mixing.reshape(size, 2 * size, tags),
            "special": self._special,
            "tensors": (_scale("special") * special).reshape(-1, 2 * size, tags).astype(np.float16),
        }


def _numbers(names: Sequence[str], index: dict[str, int]) -> Ints:
    return np.array([index[name] for name in names], np.intp)
