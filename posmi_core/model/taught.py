"""A tagger that obeys a user's answers, and what was learned from them."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.tagger import Tagger
from posmi_core.model.corrections import Corrections, EditedTagger
from posmi_core.model.fingerprints import find_tokens
from posmi_core.model.lesson import STAYS, Lesson, Scorer

CELLS_AT_ONCE = 2**16  # tokens times tags
RULED_OUT = -1e4


class Reading:
    """An answer decides its token, and a pin its word. A dictionary narrows a word's choice.
    The lesson decides the rest."""

    def __init__(
        self, lesson: Lesson, known: tuple[str, ...], corrections: Corrections, text: Text
    ) -> None:
        self._lesson, self._corrections = lesson, corrections
        self._scorer = Scorer(lesson, known, text)
        self._routes, self._taken = corrections.token_routes(text)
        self._pinned = corrections.token_targets(text)
        self._choices, self._listed = corrections.token_choices(text)
        rows, positions = find_tokens(text, lesson.marks)
        self._answered = np.full(len(text), -1, np.int16)
        self._answered[positions] = lesson.answers[rows]
        self._members = (lesson.tags[:, None] == np.arange(len(lesson.fallback))).astype(np.float32)

    def decide(
        self, positions: Ints, labels: Ints, trained: Floats, obey: bool = True
    ) -> tuple[Ints, Floats]:
        """Labels and (B, C) probabilities, from those that the trained tagger gives some tokens.

        obey: whether an answer about a token decides it.
        """
        tags, members, taken = self._lesson.tags, self._members, self._taken[positions]
        before = self._routes[taken, labels]
        edited = self._corrections.reroute(trained, self._routes, taken)
        logits, listed = self._scorer.logits(positions, trained, edited), self._listed[positions]
        logits[(self._choices @ members == 0)[listed]] = RULED_OUT
        likely = softmax(logits, axis=1)
        shares = edited + 1e-9  # of each cluster, within its tag
        posteriors = shares * ((likely / (shares @ members)) @ members.T)
        after = np.where(tags == likely.argmax(1)[:, None], shares, -1).argmax(1).astype(np.int16)
        staying = (tags[before] == STAYS) & (listed == 0)
        after[staying], posteriors[staying] = before[staying], edited[staying]
        for given in (self._pinned[positions], self._answered[positions])[: 1 + obey]:
            rows = np.flatnonzero(given >= 0)
            after[rows], posteriors[rows] = given[rows], 0
            posteriors[rows, given[rows]] = 1
        return after, posteriors

    def blocks(self, trained: Iterator[tuple[Ints, Floats]]) -> Iterator[tuple[Ints, Floats]]:
        start, size = 0, max(1, CELLS_AT_ONCE // len(self._lesson.fallback))
        for labels, block in trained:
            for at in range(0, len(labels), size):
                own = labels[at : at + size]
                yield self.decide(start + at + np.arange(len(own)), own, block[at : at + size])
            start += len(labels)


class TaughtTagger(Tagger):
    def __init__(
        self, tagger: Tagger, corrections: Corrections, lesson: Lesson, known: tuple[str, ...]
    ) -> None:
        """known: the words of the lesson's tables."""
        self._tagger, self._edited = tagger, EditedTagger(tagger, corrections)
        self._parts, self.clusters = (lesson, known, corrections), len(corrections.names)

    def labelled_blocks(self, text: Text) -> Iterator[tuple[Ints, Floats]]:
        return Reading(*self._parts, text).blocks(self._tagger.labelled_blocks(text))

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        return (posteriors for _, posteriors in self.labelled_blocks(text))

    def labels(self, text: Text) -> Ints:
        return np.concatenate([labels for labels, _ in self.labelled_blocks(text)])

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._tagger.word_vectors(words)

    def notes(self) -> dict[str, list[str]]:
        return self._edited.notes()
