"""Means over the words that are used, or spelled, like each word.

A rare word has little evidence of its own, and borrows that of such words.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from posmi_core.corpus.morphology import WordStructure
from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.universal.graph import ROWS_AT_ONCE, ones_at
from posmi_core.numerics.sparse import Sparse, numbering

CLOSEST, CLOSE = 6, 60  # two numbers of words with the most similar vectors
CANDIDATES = 3_000  # words, among which those are sought
SHORT, LONG = 2, 4  # letters that stand for one affix and for all, in a word that is not cut
SHORTER_WEIGHT = 2  # the mean for a shorter affix weighs as much as this many words with a longer


def nearest_others(vectors: Floats, count: int) -> Ints:
    """(V, at most count) the other words with the most similar vectors, the most similar first.

    They are sought among the commonest words and a sample of the rest, to keep the time linear.
    """
    size, common = len(vectors), min(len(vectors), CANDIDATES // 2)
    sampled = np.arange(common, size, max(1, -(-(size - common) // common)))
    candidates = np.append(np.arange(common), sampled)
    count, found = min(count, len(candidates) - 1), []
    for start in range(0, size, ROWS_AT_ONCE):
        distances = -vectors[start : start + ROWS_AT_ONCE] @ vectors[candidates].T
        (itself,) = np.nonzero((candidates >= start) & (candidates < start + ROWS_AT_ONCE))
        distances[candidates[itself] - start, itself] = np.inf
        nearest = distances.argpartition(count, axis=1)[:, :count]
        order = np.take_along_axis(distances, nearest, 1).argsort(axis=1)
        found.append(candidates[np.take_along_axis(nearest, order, 1)].astype(np.int32))
    return np.concatenate(found)


def _affixes(word: str, structure: WordStructure | None) -> tuple[str, str, str, str]:
    """A word's first prefix, all its prefixes, its last suffix and all its suffixes."""
    if structure:
        prefixes, _, suffixes = structure
        return "".join(prefixes[:1]), "".join(prefixes), "".join(suffixes[-1:]), "".join(suffixes)
    lower = word.lower()
    return lower[:SHORT], lower[:LONG], lower[-SHORT:], lower[-LONG:]


class SimilarWords:
    def __init__(
        self, words: Sequence[str], vectors: Floats, structures: Mapping[int, WordStructure]
    ) -> None:
        """structures: the morphemes of the words that have been cut into any, by their numbers."""
        nearest, capitals = nearest_others(vectors, CLOSE), [word[0].isupper() for word in words]
        self._by_use = [ones_at(nearest[:, :count], len(words)) for count in (CLOSEST, CLOSE)]
        affixes = (_affixes(word, structures.get(number)) for number, word in enumerate(words))
        self._by_affix = list[Sparse]()  # each (V, G), with a 1 for the word's group
        for column in zip(*affixes, strict=True):
            groups, names = numbering(zip(capitals, column, strict=True))
            self._by_affix.append(ones_at(groups[:, None], len(names)))

    def means(self, table: Floats, tokens: np.ndarray) -> Iterator[Floats]:
        """Means of a (V, K) table over the closest words, close ones, and by prefix and by suffix.

        A word counts by the root of its (V,) tokens, and a mean fades to 0 where those are few.
        """
        weights = np.sqrt(tokens, dtype=np.float32)[:, None]
        weighted = np.hstack([weights * table, weights])
        for neighbours in self._by_use:
            sums = neighbours @ weighted
            yield sums[:, :-1] / (sums[:, -1:] + 1)
        for shorter_and_longer in (self._by_affix[:2], self._by_affix[2:]):
            mean = np.zeros_like(table)
            for groups in shorter_and_longer:
                sums = (groups @ (groups.T @ weighted) - weighted).clip(min=0)  # of the others
                mean = (sums[:, :-1] + SHORTER_WEIGHT * mean) / (sums[:, -1:] + SHORTER_WEIGHT)
            yield mean
