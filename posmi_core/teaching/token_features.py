"""Tokens as rows of features, and a regression's weights for those as tables by word."""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.weights import AROUND, rows_for, spelling_matrix
from posmi_core.numerics.sparse import Sparse, canonical, numbered
from posmi_core.teaching.corpus_features import CorpusFeatures

UNKNOWN = -2
"""In place of the neighbours of a word that has no sentence."""

# How much each kind of feature counts towards the likeness of two tokens.
IMPORTANCE = {
    "likeness": 1.0,
    "trained": 0.7,
    "beside": 0.08,
    "beside trained": 0.05,
    "farther": 0.01,
    "pairs": 0.15,
    "frequent pairs": 0.13,
    "word": 0.3,
    "lower": 0.8,
    "shape": 0.12,
    "suffix": 0.1,
    "prefix": 0.08,
    "beside lower": 0.05,
    "beside shape": 0.01,
    "beside suffix": 0.01,
}
OF_ONE_WORD = "word", "lower", "frequent pairs"
# The kind of a spelling feature, by the first character of its name.
KINDS = {"=": "word", "~": "lower", "s": "shape", "-": "suffix", "+": "prefix", "e": "lower"}
MOST_FREQUENT = 2**15  # words with pair weights of their own, times tags


class Tokens(NamedTuple):
    spellings: tuple[str, ...]  # the corpus's words, and then any others
    words: Ints  # (B,) indices into spellings
    around: Ints  # (B, 4) the same, BOUNDARY or UNKNOWN
    trained: Floats  # (B, K) the trained tagger's probabilities


def tokens_at(corpus: CorpusFeatures, positions: Ints) -> Tokens:
    text, trained = corpus.text, corpus.at(positions)[1]
    return Tokens(text.words, text.tokens[positions], text.contexts(positions, 2), trained)


class TokenFeatures:
    """A row for each token, in two parts.

    `dense` has the vectors of the word and of its four neighbours, the trained probabilities, and
    the products of the word's embedding with those of the two beside it.
    `sparse` has the spelling of those three words, and the two beside it again for a frequent word.
    """

    def __init__(
        self, corpus: CorpusFeatures, tokens: Tokens, tag_count: int = 1, reach: float = 1
    ) -> None:
        """reach: multiplies the importance of the features that different words have in common."""
        self._corpus, self._tokens, self._reach = corpus, tokens, reach
        near = [
            self._scale("beside") * corpus.vectors,
            self._scale("beside trained") * corpus.posteriors,
        ]
        by_distance = {1: np.hstack(near), 2: self._scale("farther") * corpus.embedding}
        self._tables = [corpus.likeness, *(by_distance[abs(offset)] for offset in AROUND)]
        used, windows = np.unique(
            np.column_stack([tokens.words, tokens.around]), return_inverse=True
        )
        windows = windows.reshape(len(tokens.words), -1)  # (B, 5) indices into used
        embedding = self._rows(corpus.embedding, used)
        beside = embedding[windows[:, 2:4]].reshape(len(windows), -1)

        self._widths = [table.shape[1] for table in self._tables]
        self._widths += [tokens.trained.shape[1], embedding.shape[1] * beside.shape[1]]
        self.dense = np.empty((len(windows), sum(self._widths)), np.float32)
        *places, trained, pairs = np.split(self.dense, np.cumsum(self._widths)[:-1], axis=1)
        for place, table, words in zip(places, self._tables, windows.T, strict=True):
            place[:] = self._rows(table, used)[words]
        places[0] *= self._scale("likeness")
        trained[:] = self._scale("trained") * tokens.trained
        axes = (self._scale("pairs") * embedding[windows[:, 0]]).T
        for axis, products in zip(axes, np.split(pairs, len(axes), axis=1), strict=True):
            products[:] = axis[:, None] * beside

        self._spelling_columns: list[tuple[list[str], Floats]] = []  # their names and scales
        neighbours = tokens.around.T[1:3]
        spelling = [self._spelling("", tokens.words)]
        spelling += [self._spelling("beside ", words) for words in neighbours]
        self.sparse = canonical(hstack([*spelling, self._frequent_pairs(beside, tag_count)]))

    def _scale(self, kind: str) -> np.float32:
        reach = 1 if kind in OF_ONE_WORD else self._reach
        return np.float32((reach * IMPORTANCE.get(kind, 0)) ** 0.5)

    def _rows(self, table: Floats, ids: Ints) -> Floats:
        """Look words up in a table. One that the corpus lacks gets a row by its spelling."""
        known, spellings = self._corpus.text.words, self._tokens.spellings
        rows: Floats = table[np.where(ids < len(known), ids, -1)] * (ids != UNKNOWN)[:, None]
        if len(new := np.flatnonzero(ids >= len(known))):
            rows[new] = rows_for([spellings[i] for i in ids[new].tolist()], known, table)[:-1]
        return rows

    def _spelling(self, place: str, words: Ints) -> Sparse:
        """Return a column for each spelling feature that these words have, and note its name."""
        matrix, column_of = spelling_matrix(self._tokens.spellings)
        names, rows = list(column_of), matrix[words]
        rows.data *= np.repeat(words != UNKNOWN, np.diff(rows.indptr))
        columns = np.unique(rows.indices[rows.data > 0])
        scale_of = {start: self._scale(place + kind) for start, kind in KINDS.items()}
        scales = np.array([scale_of[names[at][0]] for at in columns.tolist()], np.float32)
        columns, scales = columns[scales > 0], scales[scales > 0]
        self._spelling_columns.append(([names[at] for at in columns.tolist()], scales))
        scaled: Sparse = rows[:, columns]
        scaled.data *= scales[scaled.indices]
        return scaled

    def _frequent_pairs(self, beside: Floats, tag_count: int) -> Sparse:
        """Return the neighbours' embeddings again, in a block of columns for each repeated word."""
        spellings, counts = self._tokens.spellings, self._corpus.text.counts
        types, type_of = np.unique(self._tokens.words, return_inverse=True)
        repeated = [at for at in types.tolist() if at < len(counts) and counts[at] > 1]
        lower_case = list(dict.fromkeys(spellings[at].lower() for at in repeated))
        self._frequent_words = sorted(lower_case[: MOST_FREQUENT // tag_count])
        block_of, width = numbered(self._frequent_words), beside.shape[1]
        type_blocks = np.array([block_of.get(spellings[at].lower(), -1) for at in types.tolist()])
        blocks = type_blocks[type_of]
        columns = blocks[blocks >= 0, None] * width + np.arange(width)
        row_starts = np.append(0, np.cumsum(blocks >= 0) * width)
        values = self._scale("frequent pairs") * beside[blocks >= 0]
        shape = len(blocks), len(block_of) * width
        return csr_array((values.ravel(), columns.ravel(), row_starts), shape)

    def products(self) -> Floats:
        """Return (B, B) how alike the tokens are."""
        products: Floats = self.dense @ self.dense.T + (self.sparse @ self.sparse.T).toarray()
        return products

    def weight_tables(self, dense: Floats, sparse: Floats) -> dict[str, Any]:
        """Turn a weight for each column and tag into the fields of `LearnedWeights`."""
        tag_count, size = dense.shape[1], self._corpus.embedding.shape[1]
        *places, trained, pairs = np.split(dense, np.cumsum(self._widths)[:-1])
        places[0] = self._scale("likeness") * places[0]
        word_logits = [table @ weights for table, weights in zip(self._tables, places, strict=True)]

        ends = np.cumsum([len(names) for names, _ in self._spelling_columns])
        *spelling, frequent = np.split(sparse, ends)
        row_of = numbered(sorted({name for names, _ in self._spelling_columns for name in names}))
        spelling_weights = np.zeros((len(row_of), len(spelling), tag_count), np.float16)
        for slot, (names, scales) in enumerate(self._spelling_columns):
            rows = np.array([row_of[name] for name in names], np.intp)
            spelling_weights[rows, slot] = spelling[slot] * scales[:, None]
        frequent = (self._scale("frequent pairs") * frequent).reshape(-1, 2 * size, tag_count)
        return {
            "cluster_weights": self._scale("trained") * trained,
            "word_logits": np.stack(word_logits, axis=1).astype(np.float16),
            "spelling_features": list(row_of),
            "spelling_weights": spelling_weights,
            "embedding": self._corpus.embedding.astype(np.float16),
            "pair_weights": self._scale("pairs") * pairs.reshape(size, 2 * size, tag_count),
            "frequent_words": self._frequent_words,
            "frequent_pair_weights": frequent.astype(np.float16),
        }
