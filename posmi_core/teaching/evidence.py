"""Answers, pins and a dictionary's entries, all as tokens with the clusters that they may have."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import BOUNDARY, Floats, Ints, Text
from posmi_core.model.corrections import Corrections
from posmi_core.model.fingerprints import EVERY_COPY, mark_tokens
from posmi_core.teaching.features import UNKNOWN, Tokens
from posmi_core.teaching.pupil import Pupil

TOKENS_OF_A_WORD, ROWS_OF_WORDS = 6, 1_500  # the more words there are, the fewer tokens of each
WORD_POWER = 0.5  # so many tokens of a word weigh as their number to this power
ABSENT_WEIGHT, MOST_ABSENT = 0.2, 20_000  # of words that the corpus lacks
MOST_ROWS = 120_000


class Evidence(NamedTuple):
    tokens: Tokens
    labels: Ints  # (B,) under all edits but the moves and pins, or -1 for a word with no sentence
    edited: Floats  # (B, C) the probabilities, likewise
    allowed: np.ndarray  # (B, C)
    weights: Floats  # (B,)
    pinned: np.ndarray  # (B,) whether it stands for a pin


def text_of(sentences: Sequence[Sequence[str]]) -> Text:
    (builder := CorpusBuilder(verbatim=True)).add((words, [""] * len(words)) for words in sentences)
    return builder.build("answers", ()).text


def _arrays(answers: dict[int, int]) -> tuple[Ints, Ints]:
    return np.array(list(answers), np.int64), np.array(list(answers.values()), np.int64)


def _elsewhere(corrections: Corrections) -> tuple[Text, Ints, Ints] | None:
    """The answered sentences that the corpus lacks, with the positions and their clusters."""
    if not (own := {words: one for words, one in corrections.elsewhere.items() if one}):
        return None
    text, parts = text_of(list(own)), list(map(_arrays, own.values()))
    positions = [start + places for start, (places, _) in zip(text.offsets, parts, strict=False)]
    return text, np.concatenate(positions), np.concatenate([clusters for _, clusters in parts])


def answered_marks(text: Text, corrections: Corrections) -> tuple[Ints, Ints]:
    """As a Lesson has them, in an order that says nothing of the text."""
    positions, clusters = _arrays(corrections.answers)
    marks = mark_tokens(text, positions)
    if other := _elsewhere(corrections):
        (more := mark_tokens(*other[:2]))[:, 1] = EVERY_COPY
        marks, clusters = np.vstack([marks, more]), np.append(clusters, other[2])
    order = np.lexsort(marks.T[::-1])
    return marks[order], clusters[order].astype(np.int16)


def _word_tokens(
    text: Text, corrections: Corrections
) -> tuple[Ints, np.ndarray, Floats, np.ndarray]:
    """A few tokens of each pinned or listed word: positions, and then as in Evidence."""
    targets = corrections.token_targets(text, moved=False)
    choices, listed = corrections.token_choices(text)
    decided = (targets >= 0) | (listed > 0)
    decided[list(corrections.answers)] = False
    positions = np.random.default_rng(0).permutation(np.flatnonzero(decided))
    positions = positions[np.argsort(text.tokens[positions], kind="stable")]
    _, first, counts = np.unique(text.tokens[positions], return_index=True, return_counts=True)
    most = int(np.clip(ROWS_OF_WORDS // max(1, len(counts)), 2, TOKENS_OF_A_WORD))
    kept = np.arange(len(positions)) - np.repeat(first, counts) < most
    positions, counts = positions[kept], counts.clip(max=most)
    own = targets[positions, None]
    allowed = np.where(own < 0, choices[listed[positions]], own == np.arange(choices.shape[1]))
    return positions, allowed, np.repeat(counts ** (WORD_POWER - 1), counts), own[:, 0] >= 0


def gather(pupil: Pupil, corrections: Corrections) -> Evidence:
    """Tokens that were checked before they were answered are left out."""
    text, unmoved = pupil.text, corrections.unmoved()
    one, index, parts = np.eye(len(corrections.names), dtype=bool), dict(text.index), []

    def add(
        own: Text,
        positions: Ints,
        allowed: np.ndarray,
        weights: Floats | float = 1,
        pinned: np.ndarray | bool = False,
    ) -> None:
        if own is text:
            ids, (labels, trained) = np.arange(len(text.words) + 1), pupil.at(positions)
        else:
            ids = np.array([*(index.setdefault(word, len(index)) for word in own.words), 0])
            labels, trained = Pupil(own, pupil.tagger).at(positions)
        ids[-1], (table, taken) = BOUNDARY, unmoved.token_routes(own)
        tokens = ids[own.tokens[positions]], ids[own.contexts(positions, 2)], trained
        edited = table[taken[positions], labels], unmoved.reroute(trained, table, taken[positions])
        each = (np.broadcast_to(value, len(positions)) for value in (weights, pinned))
        parts.append([*tokens, *edited, allowed, *each])

    answers = corrections.answers.items()
    positions, clusters = _arrays({at: c for at, c in answers if at not in corrections.checks})
    add(text, positions, one[clusters])
    if other := _elsewhere(corrections):
        add(*other[:2], one[other[2]])
    if corrections.pins or corrections.listed:
        add(text, *_word_tokens(text, corrections))
    by_word = corrections.listed | {word: [corrections.moves[word]] for word in corrections.pins}
    if absent := sorted(word for word in by_word if word not in text.index)[:MOST_ABSENT]:
        trained = pupil.tagger.word_posteriors(text_of([absent]))
        parts.append(
            [
                np.array([index.setdefault(word, len(index)) for word in absent]),
                np.full((len(absent), 4), UNKNOWN),
                trained,
                np.full(len(absent), -1),
                unmoved.reroute(trained, *unmoved.routes(absent)),
                np.array([one[by_word[word]].any(0) for word in absent]),
                np.full(len(absent), ABSENT_WEIGHT),
                np.array([word in corrections.pins for word in absent]),
            ]
        )
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    if len(columns[0]) > MOST_ROWS:
        rows = np.random.default_rng(0).permutation(len(columns[0]))[:MOST_ROWS]
        columns = [column[rows] for column in columns]
    own, around, trained, labels, edited, allowed, weights, pinned = columns
    words = tuple(index) if len(index) > len(text.words) else text.words
    tokens = Tokens(words, own, around, trained)
    return Evidence(tokens, labels, edited, allowed, weights.astype(np.float32), pinned)
