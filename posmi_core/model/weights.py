"""What was learned from a user's answers: a softmax regression over a tagger's probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.state import Stored
from posmi_core.numerics.sparse import Sparse, incidence, numbered
from posmi_core.spelling.backoff import Backoff
from posmi_core.spelling.features import affixes, shape

AROUND = (-2, -1, 1, 2)  # the offsets of a token's neighbours, as `Text.contexts` has them

# What a cluster has in place of a tag's number, if the regression never predicts it:
REPLACED = -1  # its tokens are shared out among the user's tags
UNTOUCHED = -2  # no answer was about its tokens, which therefore keep their label

FLOOR = 0.02  # added to the tagger's probabilities, so that no tag is ruled out
EDGE = "edge"


@dataclass(frozen=True)
class LearnedWeights(Stored):
    """For V words and then a sentence's edge; K trained clusters, C edited ones and T tags."""

    shapes = {  # noqa: RUF012
        "tags": "C",
        "fallback": "T",
        "cluster_weights": "KT",
        "word_logits": "VPT",
        "spelling_features": "F",
        "spelling_weights": "FQT",
        "embedding": "VD",
        "pair_weights": "DET",
        "frequent_words": "A",
        "frequent_pair_weights": "AET",
        "answered_tokens": "NQ",
        "answered_clusters": "N",
        "entry_words": "L",
        "entry_logits": "LT",
    }

    tags: Ints  # (C,) each cluster's tag, REPLACED or UNTOUCHED. Clusters with one name share one
    fallback: Floats  # (T,) how the probability of clusters without a tag is shared out
    prior_weight: float  # of the tagger's own log probabilities
    cluster_weights: Floats  # (K, T) of the tagger's probabilities, as features
    word_logits: Floats  # (V + 1, 5, T) from a word as the token, and at each offset AROUND it
    spelling_features: list[str]
    spelling_weights: Floats  # (F, 3, T) for the word, its left neighbour and its right
    embedding: Floats  # (V + 1, D)
    pair_weights: Floats  # (D, 2 D, T) of a word's embedding times those of its two neighbours
    frequent_words: list[str]  # in lower case; they have pair weights of their own too
    frequent_pair_weights: Floats  # (A, 2 D, T)
    answered_tokens: Ints  # (N, 3) as `token_keys` gives them
    answered_clusters: Ints  # (N,)
    entry_words: list[str]  # that a dictionary lists, or that another language's file hints at
    entry_logits: Floats  # (L, T) what each one's entry adds to the logits of its tokens

    def answered_words(self) -> list[str]:
        """Return the words that it has learned from, each of which has a feature to itself."""
        return [feature[1:] for feature in self.spelling_features if feature[0] == "="]

    def reordered(self, order: Ints) -> "LearnedWeights":
        """Return the weights for the same words in another order, given by their ids."""
        rows = np.append(order, len(order))
        return replace(self, word_logits=self.word_logits[rows], embedding=self.embedding[rows])


def _spelling_features(word: str) -> list[str]:
    return ["=" + word, "~" + word.lower(), shape(word), *affixes(word, 4, 4)]


@lru_cache(maxsize=3)
def spelling_matrix(words: tuple[str, ...]) -> tuple[Sparse, dict[str, int]]:
    """Return a row of features for each word and for the edge, and each feature's column."""
    matrix, names = incidence([*map(_spelling_features, words), [EDGE]])
    return matrix, numbered(names)


@lru_cache(maxsize=2)
def _backoff(known: tuple[str, ...]) -> Backoff:
    return Backoff(known)


def rows_for(words: Sequence[str], known: tuple[str, ...], table: Floats) -> Floats:
    """From a table with a row for each known word and for the edge, make one for other words."""
    table = table.astype(np.float32, copy=False)
    if words is known:
        return table
    rows = _backoff(known).rows(table[:-1].reshape(len(known), -1), words)
    return np.concatenate([rows.reshape(-1, *table.shape[1:]), table[-1:]])


def tag_shares(tags: Ints, fallback: Floats) -> Floats:
    """Return the (C, T) matrix that turns probabilities of clusters into those of tags."""
    shares = np.where(tags[:, None] < 0, fallback, tags[:, None] == np.arange(len(fallback)))
    return shares.astype(np.float32)


class TokenScorer:
    """Gives the logits of the tags for the tokens of one text."""

    def __init__(self, weights: LearnedWeights, known: tuple[str, ...], text: Text) -> None:
        """known: the words for which the weights have rows."""
        self._weights, self._text = weights, text
        matrix, column_of = spelling_matrix(text.words)
        columns = np.array([column_of.get(f, -1) for f in weights.spelling_features], np.intp)
        spelling_weights = weights.spelling_weights[columns >= 0].astype(np.float32)
        spellings = matrix[:, columns[columns >= 0]]
        self._word_logits = rows_for(text.words, known, weights.word_logits).copy()
        for slot, place in enumerate((0, 1 + AROUND.index(-1), 1 + AROUND.index(1))):
            self._word_logits[:, place] += spellings @ spelling_weights[:, slot]
        self._embedding = rows_for(text.words, known, weights.embedding)
        frequent = numbered(weights.frequent_words)
        self._frequent_rows = np.array([frequent.get(word.lower(), -1) for word in text.words])
        self._frequent_pair_weights = weights.frequent_pair_weights.astype(np.float32)

    def logits(self, positions: Ints, trained: Floats, edited: Floats) -> Floats:
        """Return (B, T) from the (B, K) probabilities before any edit, and the (B, C) after."""
        weights, words = self._weights, self._text.tokens[positions]
        around = self._text.contexts(positions, 2)
        prior = edited @ tag_shares(weights.tags, weights.fallback)
        logits: Floats = weights.prior_weight * np.log(prior + FLOOR)
        logits += trained @ weights.cluster_weights + self._word_logits[words, 0]
        for place, neighbours in enumerate(around.T, 1):
            logits += self._word_logits[neighbours, place]

        # Each word has a (2 D, T) matrix, by which its tag depends on its two neighbours.
        types, type_of = np.unique(words, return_inverse=True)
        matrices = np.tensordot(self._embedding[types], weights.pair_weights, 1)
        frequent = self._frequent_rows[types]
        matrices[frequent >= 0] += self._frequent_pair_weights[frequent[frequent >= 0]]
        beside = self._embedding[around[:, 1:3]].reshape(len(words), 1, -1)
        logits += (beside @ matrices[type_of])[:, 0]
        return logits
