"""What to assume of an unseen word: the mean of the known words that are spelled like it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.numerics.sparse import Sparse, incidence, numbered
from posmi_core.spelling.features import shape

LONGEST_ENDING = 4
SMOOTHING = 3  # a shorter ending's mean weighs as much as this many words with a longer one


def _spelling_groups(word: str) -> list[tuple[str, str]]:
    """The groups that a word is in: its shape, with ever more of its ending."""
    form, lower = shape(word), word.lower()
    sizes = range(min(LONGEST_ENDING, len(lower) - 1) + 1)
    return [(form, lower[len(lower) - size :]) for size in sizes]


class Backoff:
    """Extends a table of known words to unseen ones, by their shapes and endings.

    Each known word counts once, so the many rare ones, which unseen words resemble, decide.
    """

    def __init__(self, known: Sequence[str]) -> None:
        self._known = known

    @cached_property
    def _index(self) -> dict[str, int]:
        return numbered(self._known)

    @cached_property
    def _groups(self) -> tuple[Sparse, dict[tuple[str, str], int]]:
        members, names = incidence(map(_spelling_groups, self._known))
        return members.T.tocsr(), numbered(names)

    def rows(self, table: Floats, words: Sequence[str]) -> Floats:
        """A row for each word, from a table with one for each known word.

        A word that is known in lower case takes that row, with a little of those spelled like it.
        """
        if words is self._known:
            return table
        ids = np.array([self._index.get(word, -1) for word in words], dtype=np.intp)
        rows, unseen = table[ids], np.flatnonzero(ids < 0)
        if len(unseen):
            new = [words[i] for i in unseen.tolist()]
            lower = np.array([self._index.get(word.lower(), -1) for word in new])
            guess = self._guess(table, new)
            rows[unseen] = np.where(lower[:, None] < 0, guess, 0.75 * table[lower] + 0.25 * guess)
        return rows

    def _guess(self, table: Floats, words: list[str]) -> Floats:
        members, index = self._groups
        groups = np.full((len(words), LONGEST_ENDING + 1), -1)
        for row, word in zip(groups, words, strict=True):
            found = [index.get(name, -1) for name in _spelling_groups(word)]
            row[: len(found)] = found
        guess = np.tile(table.mean(0), (len(words), 1))
        for level in groups.T:
            used, places = np.unique(level[level >= 0], return_inverse=True)
            chosen = members[used]
            sums, sizes = (chosen @ table)[places], np.diff(chosen.indptr)[places, None]
            guess[level >= 0] = (sums + SMOOTHING * guess[level >= 0]) / (sizes + SMOOTHING)
        return guess
