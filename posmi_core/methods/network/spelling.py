"""Lays words out, character by character, as the LSTMs read them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Ints

MAX_CHARACTERS = 48
"""Each LSTM reads at most this much of a word: the part that it would read last."""

WORDS_AT_ONCE = 256  # keeps the LSTM's gates in the processor's cache


def _code_points(words: Sequence[str]) -> Ints:
    return np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), dtype="<i4")


def alphabet_of(words: Sequence[str]) -> Ints:
    """The distinct code points, in order."""
    return np.unique(_code_points(words))


class Packed(NamedTuple):
    """W words in the layout of `char_lstm`."""

    characters: Ints  # (C,) the distinct character ids that they use
    rows: Ints  # (P, 2) which of those each direction reads at each position
    sizes: list[int]
    places: Ints  # (W,) where each word went when they were sorted by length


class Spellings:
    """The character ids of some words. Ids follow the alphabet; one past it means unknown."""

    def __init__(self, words: Sequence[str], alphabet: Ints) -> None:
        points = _code_points(words)
        found = np.searchsorted(alphabet, points)
        self._ids = np.where(alphabet.take(found, mode="clip") == points, found, len(alphabet))
        lengths = np.fromiter(map(len, words), dtype=np.int64, count=len(words))
        self._ends = lengths.cumsum()
        self._starts = self._ends - lengths
        self.lengths = lengths.clip(max=MAX_CHARACTERS)

    def chunks(self, words: Ints) -> Iterator[Ints]:
        """Indices into `words`, in groups of like length that are quick to read together."""
        by_length = self.lengths[words].argsort(kind="stable")
        for start in range(0, len(words), WORDS_AT_ONCE):
            yield by_length[start : start + WORDS_AT_ONCE]

    def pack(self, words: Ints) -> Packed:
        order = np.argsort(-self.lengths[words], kind="stable")
        lengths = self.lengths[words[order]]
        reading = np.arange(lengths[0])[:, None] < lengths  # (T, W)
        step, column = np.nonzero(reading)
        word, left = words[order][column], lengths[column] - step
        read = self._ids[np.stack([self._ends[word] - left, self._starts[word] + left - 1], 1)]
        characters, rows = np.unique(read, return_inverse=True)
        return Packed(characters, rows, reading.sum(1).tolist(), order.argsort())
