"""A class for a whole word, as a dictionary wants it: from its tokens, or else its spelling."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.tagger import Tagger
from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import Forget
from posmi_core.model.lesson import Lesson
from posmi_core.model.taught import Reading
from posmi_core.numerics.sparse import count_pairs
from posmi_core.teaching import learner
from posmi_core.teaching.pupil import Pupil

MOST_TOKENS = 100  # of a word, that are looked at
FOLDS, ROWS_AT_ONCE = 5, 2**14


class Classes(NamedTuple):
    """Of W words. Clusters with one name are one class."""

    names: list[str]  # (T,)
    shares: Floats  # (W, T)
    counts: Ints  # (W,) how many tokens each has
    examples: Ints  # (W,) the position of a token that is surely of its likeliest class, or -1


def _by_name(corrections: Corrections) -> tuple[list[str], Floats]:
    """The names, and (C, T) which each cluster has."""
    kinds, names = pd.factorize(np.array(corrections.names, object))
    return list(names), np.eye(len(names), dtype=np.float32)[kinds]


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
    own = owner[text.tokens[positions]]
    return np.compress(np.arange(len(own)) - np.searchsorted(own, own) < MOST_TOKENS, positions)


def _rows(
    pupil: Pupil, corrections: Corrections, lesson: Lesson | None, positions: Ints
) -> Iterator[Floats]:
    text, (labels, trained) = pupil.text, pupil.at(positions)
    reading = Reading(lesson, text.words, corrections, text) if lesson else None
    routes, taken = corrections.token_routes(text)
    for start in range(0, len(positions), ROWS_AT_ONCE):
        own = slice(start, start + ROWS_AT_ONCE)
        if reading:
            yield reading.decide(positions[own], labels[own], trained[own])[1]
        else:
            yield corrections.reroute(trained[own], routes, taken[positions[own]])


def in_texts(
    pupil: Pupil, corrections: Corrections, lesson: Lesson | None, owner: Ints, size: int
) -> Classes:
    """The mean over each word's tokens. owner: as `owners` gives it, for so many words."""
    text, (names, members) = pupil.text, _by_name(corrections)
    counts = np.bincount(owner[owner >= 0], text.counts[owner >= 0], size).astype(np.int64)
    shares, examples = np.zeros((size, len(names)), np.float32), np.full(size, -1)
    if len(positions := _sample(text, owner)):
        rows = np.concatenate([r @ members for r in _rows(pupil, corrections, lesson, positions)])
        own = owner[text.tokens[positions]]
        shares = count_pairs(own, np.arange(len(own)), (size, len(own))) @ rows
        shares /= counts.clip(1, MOST_TOKENS)[:, None]
        lengths = np.diff(text.offsets)[text.sentence_of(positions)]
        merit = rows[np.arange(len(own)), shares.argmax(1)[own]] - 0.01 * abs(lengths - 8)
        best = np.lexsort((-merit, own))
        words, first = np.unique(own[best], return_index=True)
        examples[words] = positions[best[first]]
    return Classes(names, shares, counts, examples)


def by_spelling(tagger: Tagger, corrections: Corrections, words: Sequence[str]) -> Classes:
    """Each as a sentence of its own. tagger: one that obeys these corrections."""
    names, members = _by_name(corrections)
    (builder := CorpusBuilder(verbatim=True)).add(([word], [""]) for word in words)
    shares = tagger.posteriors(builder.build().text) @ members
    return Classes(names, shares, np.zeros(len(words), np.int64), np.full(len(words), -1))


def held_out(pupil: Pupil, corrections: Corrections, words: Sequence[str]) -> Classes:
    """As `in_texts`, but each is judged by a lesson from the other words, without its own entry."""
    owner = owners(pupil.text, words, list(corrections.listed))
    folds = np.random.default_rng(0).permutation(len(words)) % FOLDS
    whole = in_texts(pupil, corrections, None, np.full(len(owner), -1), len(words))
    for fold in np.unique(folds).tolist():
        rows = np.flatnonzero(folds == fold)
        forget = Forget(words=[words[row] for row in rows.tolist()])
        rest = Corrections(
            corrections.first_names, [*corrections.edits, forget], corrections.casing
        )
        lesson = learner.learn(pupil, rest) if rest.taught else None
        own = np.where((owner >= 0) & (folds[owner] == fold), owner, -1)
        part = in_texts(pupil, rest, lesson, own, len(words))
        for all, some in zip(whole[1:], part[1:], strict=True):
            all[rows] = some[rows]
    return whole
