"""A class for a whole word, as a dictionary wants it: from its tokens, or else its spelling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.model.corrections import labels_of_clusters
from posmi_core.model.edits import Forget
from posmi_core.model.model import Model
from posmi_core.numerics.sparse import count_pairs
from posmi_core.teaching.evidence import text_of
from posmi_core.teaching.session import Session

MOST_TOKENS = 100  # of a word, that are looked at
FOLDS = 5


class WordClasses(NamedTuple):
    """How the tokens of W words are labelled. Clusters with one name are one class."""

    names: list[str]  # (T,)
    shares: Floats  # (W, T)
    counts: Ints  # (W,) how many tokens each has
    examples: Ints  # (W,) the position of a token that is surely of its likeliest class, or -1


def owners(text: Text, words: Sequence[str], others: Sequence[str] = ()) -> Ints:
    """(V,) which of these words each of the text's is, or -1.

    `Kiru` is `kiru`, unless it is one of these words or of the others in its own right.
    """
    index = dict.fromkeys(others, -1) | {word: at for at, word in enumerate(words)}
    return np.array([index.get(word, index.get(word.lower(), -1)) for word in text.words], np.int64)


def _sample(text: Text, owner: Ints) -> Ints:
    """Positions of each word's tokens, with a word's together."""
    positions = np.random.default_rng(0).permutation(np.flatnonzero((owner >= 0)[text.tokens]))
    positions = positions[np.argsort(owner[text.tokens[positions]], kind="stable")]
    words = owner[text.tokens[positions]]
    rank_in_word = np.arange(len(words)) - np.searchsorted(words, words)
    return np.compress(rank_in_word < MOST_TOKENS, positions)


def in_texts(session: Session, owner: Ints, size: int) -> WordClasses:
    """Average over each word's tokens. owner: as `owners` gives it, for `size` words."""
    text, (names, members) = session.text, labels_of_clusters(session.names)
    counts = np.bincount(owner[owner >= 0], text.counts[owner >= 0], size).astype(np.int64)
    shares, examples = np.zeros((size, len(names)), np.float32), np.full(size, -1)
    if len(positions := _sample(text, owner)):
        rows, words = session.labelling.at(positions)[1] @ members, owner[text.tokens[positions]]
        shares = count_pairs(words, np.arange(len(words)), (size, len(words))) @ rows
        shares /= counts.clip(1, MOST_TOKENS)[:, None]
        lengths = np.diff(text.offsets)[text.sentence_of(positions)]
        merit = rows[np.arange(len(words)), shares.argmax(1)[words]] - 0.01 * abs(lengths - 8)
        best = np.lexsort((-merit, words))
        found, first = np.unique(words[best], return_index=True)
        examples[found] = positions[best[first]]
    return WordClasses(names, shares, counts, examples)


def by_spelling(model: Model, words: Sequence[str]) -> Floats:
    """Return (W, T) the shares of each word, when it is tagged as a sentence of its own."""
    members = labels_of_clusters(model.cluster_names)[1]
    return np.asarray(model.tagger().posteriors(text_of([[word] for word in words])) @ members)


def held_out(session: Session, words: Sequence[str]) -> WordClasses:
    """As `in_texts`, but each word is judged by what the others teach, without its own entry."""
    owner = owners(session.text, words, list(session.corrections.listed))
    folds = np.random.default_rng(0).permutation(len(words)) % FOLDS
    whole = in_texts(session, np.full(len(owner), -1), len(words))
    for fold in np.unique(folds).tolist():
        rows = np.flatnonzero(folds == fold)
        without = session.trial([Forget(words=[words[row] for row in rows.tolist()])])
        in_fold = np.where((owner >= 0) & (folds[owner] == fold), owner, -1)
        part = in_texts(without, in_fold, len(words))
        for column, part_column in zip(whole[1:], part[1:], strict=True):
            column[rows] = part_column[rows]
    return whole
