"""Which sentences of a translation really translate the sentences that they stand beside.

A sentence should resemble its own translation more than it does those nearby: in length, and in
words that go together elsewhere. Where it does so no more than by chance for a long stretch, the
translation has slipped out of step, or is of another text.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import regex
from scipy.sparse import csr_array

from posmi_core.corpus.languages import language_title
from posmi_core.corpus.layers import Translation
from posmi_core.corpus.metadata import Strings
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, incidence, numbering

BEGINNING = regex.compile(r"([\p{L}\p{M}\p{N}]{1,4}|[?!:])[\p{L}\p{M}\p{N}]*")
MOST_WORDS = 1_500  # of each side, among which equivalents are sought
LEAST_ASSOCIATION = 8.0  # of two equivalents, in nats
RIVALS = (-4, -2, 2, 4)  # the places of the translations with which a sentence's own is compared
LENGTH_WEIGHT = 0.5
EXPECTED_WINS = 0.64  # a share of those comparisons between chance and a true translation's
CHANGE_COST = 3.5  # what the evidence must sum to for a stretch to count as out of step
LEAST_MATCHING = 30  # sentences: fewer may seem to match by chance, where the rest do not


class CheckedTranslation(NamedTuple):
    usable: Translation  # empty in the sentences that do not match
    notice: str  # empty if all of them do


_checked = WeakKeyDictionary[Translation, np.ndarray]()  # forms and grids plan many runs at once


def check_translation(text: Text, translation: Translation) -> CheckedTranslation:
    if (unmatched := _checked.get(translation)) is None:
        unmatched = _checked[translation] = _unmatched(text, translation.sentences)
    if not len(unmatched):
        return CheckedTranslation(translation, "")
    sentences, dropped = translation.sentences, set(unmatched.tolist())
    kept = Strings.of("" if at in dropped else sentences[at] for at in range(len(sentences)))
    name = " ".join(filter(None, ["The", language_title(translation.language), "translation"]))
    if kept.filled.any():
        notice = (
            f"{name} does not match the text in {len(unmatched):,} sentences, from about sentence "
            f"{unmatched[0] + 1:,} on, and is not used there. Look there for a sentence that is "
            "missing or extra."
        )
    else:
        notice = (
            f"{name} does not match the text, and is not used. It may be of another text, or out "
            "of step from near the start."
        )
    return CheckedTranslation(Translation(translation.language, kept), notice)


def _unmatched(text: Text, sentences: Strings) -> Ints:
    """The numbers of the translated sentences that lie in stretches which do not match."""
    numbers = np.flatnonzero(sentences.filled)
    if len(numbers) * EXPECTED_WINS <= CHANGE_COST:
        return numbers[:0]
    text, _ = text.select(numbers)
    translations = [sentences[number] for number in numbers.tolist()]
    beginnings, source_index = numbering(word.lower()[:4] for word in text.words)
    in_sentence = np.repeat(np.arange(len(numbers)), np.diff(text.offsets))
    source = count_pairs(in_sentence, beginnings[text.tokens], (len(numbers), len(source_index)))
    target, target_names = incidence(BEGINNING.findall(line.lower()) for line in translations)
    source, source_names = _commonest(source, list(source_index))
    target, target_names = _commonest(target, target_names)
    letters = np.array([len(word) + 1 for word in text.words])[text.tokens]
    lengths = np.log(np.bincount(in_sentence, letters)), np.log([len(t) for t in translations])
    wins = _wins(source, target, _same_names(source_names, target_names), *lengths)
    out_of_step = _out_of_step(wins)
    if out_of_step.any() and np.count_nonzero(~out_of_step) < LEAST_MATCHING:
        return numbers
    unmatched: Ints = numbers[out_of_step]
    return unmatched


def _commonest(counts: Sparse, names: Sequence[str]) -> tuple[Sparse, list[str]]:
    """Whether each sentence has each of the commonest words, and those words."""
    present = canonical(counts > 0)
    columns = np.argsort(-present.sum(0), kind="stable")[:MOST_WORDS]
    return canonical(present[:, columns]), [names[column] for column in columns.tolist()]


def _same_names(source_names: Sequence[str], target_names: Sequence[str]) -> Ints:
    """(2, P) the columns of words that both sides spell alike, as names and numbers are."""
    columns = {name: column for column, name in enumerate(target_names)}
    pairs = [(row, columns[name]) for row, name in enumerate(source_names) if name in columns]
    return np.array(pairs, np.intp).reshape(-1, 2).T


def _equivalents(source: Sparse, target: Sparse) -> Ints:
    """(2, P) each source word's most strongly associated target word, if there is one."""
    together, size = (source.T @ target).tocoo(), source.shape[0]
    expected = source.sum(0)[together.row] * target.sum(0)[together.col] / size
    surprise = together.data * np.log(together.data / expected) - together.data + expected
    strong = (together.data > np.maximum(1, expected)) & (surprise > LEAST_ASSOCIATION)
    rows, columns = together.row[strong], together.col[strong]
    order = np.argsort(-surprise[strong], kind="stable")
    best = order[np.unique(rows[order], return_index=True)[1]]
    return np.stack([rows[best], columns[best]])


def _wins(
    source: Sparse, target: Sparse, same: Ints, source_lengths: Floats, target_lengths: Floats
) -> Floats:
    """(S,) evidence that each sentence resembles its own translation more than its rivals.

    The even sentences are judged by the equivalents that the odd ones show, and the reverse.
    """
    size = source.shape[0]
    evidence, usual_ratio = np.zeros(size), np.median(source_lengths - target_lengths)
    for half in (0, 1):
        judged, others = np.arange(half, size, 2), np.arange(1 - half, size, 2)
        rows, columns = np.hstack([same, _equivalents(source[others], target[others])])
        rarity = np.log((size + 1) / source.sum(0)[rows].clip(min=1))
        left, right = _unit_rows(source[:, rows] * rarity), _unit_rows(target[:, columns] * rarity)
        resemblances = []
        for step in (0, *RIVALS):
            beside = (judged + step) % size
            shared_words = (left[judged] * right[beside]).sum(1)
            length_gap = abs(source_lengths[judged] - target_lengths[beside] - usual_ratio)
            resemblances.append(shared_words - LENGTH_WEIGHT * length_gap)
        margins = resemblances[0] - np.array(resemblances[1:])
        evidence[judged] = np.where(margins == 0, 0, (margins > 0) - EXPECTED_WINS).mean(0)
    return evidence


def _unit_rows(matrix: Sparse) -> Sparse:
    rows = csr_array(matrix)
    return canonical(rows * (1 / np.sqrt(rows.power(2).sum(1) + 1))[:, None])


def _out_of_step(evidence: Iterable[float]) -> np.ndarray:
    """(S,) the likeliest stretches against which the evidence speaks, by Viterbi's algorithm."""
    advantage, advantages = CHANGE_COST, []  # of being in step, over being out of it
    for value in evidence:
        advantage = min(CHANGE_COST, max(-CHANGE_COST, advantage)) + value
        advantages.append(advantage)
    out, states = advantage < 0, []
    for advantage in reversed(advantages):
        out = advantage < (CHANGE_COST if out else -CHANGE_COST)
        states.append(out)
    return np.array(states[::-1])
