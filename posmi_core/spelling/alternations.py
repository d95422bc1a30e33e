"""Affixes that alternate on one stem."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from posmi_core.numerics.sparse import incidence

LEAST_STEM, LONGEST_AFFIX, LARGEST_FAMILY, ALTERNATIONS = 3, 3, 50, 300
Alternation = tuple[int, str, str]  # side (0 for the end), own affix, the other word's


def _splits(word: str) -> Iterable[tuple[int, str, str]]:
    """Side, stem and affix. A prefix is reversed, so that it too starts next to its stem."""
    for side, spelled in enumerate((word, word[::-1])):
        for cut in range(max(LEAST_STEM, len(word) - LONGEST_AFFIX), len(word) + 1):
            yield side, spelled[:cut], spelled[cut:]


class Families:
    """Words that share a stem. That `walked` stands beside `walks` says more than its `-ed`."""

    def __init__(self, words: Iterable[str], kept: Iterable[Alternation] | None = None) -> None:
        families: dict[tuple[int, str], list[str]] = defaultdict(list)
        for word in dict.fromkeys(map(str.lower, words)):
            for side, stem, affix in _splits(word):
                families[side, stem].append(affix)
        self._families = {k: own for k, own in families.items() if len(own) <= LARGEST_FAMILY}
        self.kept = self._commonest() if kept is None else list(kept)
        self._partners: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
        for number, (side, own, other) in enumerate(self.kept):
            self._partners[side, own][other] = f"~{number}"

    def _commonest(self) -> list[Alternation]:
        several = ((key[0], own) for key, own in self._families.items() if len(own) > 1)
        matrix, names = incidence([(side, affix) for affix in own] for side, own in several)
        together = (matrix.T @ matrix).tocoo()
        starts = np.array([ord(affix[0]) if affix else -1 for _, affix in names], dtype=np.int64)
        apart = np.flatnonzero((starts[together.row] != starts[together.col]) & (together.data > 1))
        best = apart[np.argsort(-together.data[apart], kind="stable")[:ALTERNATIONS]]
        pairs = zip(together.row[best].tolist(), together.col[best].tolist(), strict=True)
        return [(*names[own], names[other][1]) for own, other in pairs]

    def alternations(self, word: str) -> list[str]:
        return [
            partners[other]
            for side, stem, affix in _splits(word.lower())
            if (partners := self._partners.get((side, affix)))
            for other in self._families.get((side, stem), ())
            if other in partners
        ]
