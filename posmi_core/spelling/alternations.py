"""Affixes that alternate on one stem."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import diags_array, vstack

from posmi_core.corpus.text import Ints
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, numbering

LEAST_STEM, LONGEST_AFFIX, LARGEST_FAMILY, ALTERNATIONS = 3, 3, 50, 300
WORDS_AT_ONCE, SPLITS_AT_ONCE = 20_000, 100_000

Alternation = tuple[int, str, str]  # side (0 for the end), own affix, the other word's


def _splits(words: Sequence[str]) -> tuple[Ints, list[str], list[str]]:
    """Each way to cut each word: its row, the stem and the affix, which both begin with the side.

    A prefix is reversed, so that it too starts next to its stem.
    """
    rows, stems, affixes = list[int](), list[str](), list[str]()
    for side, spelled in (("0", words), ("1", [word[::-1] for word in words])):
        for size in range(LONGEST_AFFIX + 1):
            own = [row for row, word in enumerate(spelled) if len(word) >= LEAST_STEM + size]
            rows += own
            stems += [side + spelled[row][: -size or None] for row in own]
            affixes += [side + spelled[row][-size:] for row in own] if size else [side] * len(own)
    return np.array(rows, dtype=np.intp), stems, affixes


def _ids(names: list[str], index: dict[str, int]) -> Ints:
    """A name that the index lacks takes the id after its last."""
    return np.array([index.get(name, len(index)) for name in names], dtype=np.intp)


class Families:
    """Words that share a stem. That `walked` stands beside `walks` says more than its `-ed`."""

    def __init__(self, words: Iterable[str], kept: Iterable[Alternation] | None = None) -> None:
        self._lower_ids, lowers = numbering(map(str.lower, words))
        rows, stems, affixes = _splits(list(lowers))
        (stem_ids, self._stems), (affix_ids, self._affixes) = numbering(stems), numbering(affixes)
        self._splits, self._size = (rows, stem_ids, affix_ids), len(lowers)
        members = count_pairs(stem_ids, affix_ids, (len(self._stems) + 1, len(self._affixes) + 1))
        small = diags_array(np.diff(members.indptr) <= LARGEST_FAMILY, dtype=np.float32)
        members = canonical(small @ members)
        self.kept = self._commonest(members) if kept is None else list(kept)

        def matrix(names: list[str]) -> Sparse:
            shape = members.shape[1], len(names)
            return count_pairs(_ids(names, self._affixes), np.arange(len(names)), shape)

        self._members = members
        self._own = matrix([f"{side}{own}" for side, own, _ in self.kept])
        self._other = matrix([f"{side}{other}" for side, _, other in self.kept])

    def _commonest(self, members: Sparse) -> list[Alternation]:
        names, together = list(self._affixes), (members.T @ members).tocoo()
        starts = np.array([ord(name[1]) if name[1:] else -1 for name in names], dtype=np.int64)
        apart = np.flatnonzero((starts[together.row] != starts[together.col]) & (together.data > 1))
        best = apart[np.argsort(-together.data[apart], kind="stable")[:ALTERNATIONS]]
        pairs = zip(together.row[best].tolist(), together.col[best].tolist(), strict=True)
        return [(int(names[own][0]), names[own][1:], names[other][1:]) for own, other in pairs]

    def alternations(self, words: Sequence[str]) -> Sparse:
        """A row for each word, with 1 for each of `kept` that it has."""
        parts = (words[at : at + WORDS_AT_ONCE] for at in range(0, len(words), WORDS_AT_ONCE))
        return canonical(vstack([self._alternations([w.lower() for w in part]) for part in parts]))

    def _alternations(self, words: list[str]) -> Sparse:
        rows, stems, affixes = _splits(words)
        splits, kinds = self._found(_ids(stems, self._stems), _ids(affixes, self._affixes))
        return count_pairs(rows[splits], kinds, (len(words), len(self.kept)))

    def _found(self, stems: Ints, affixes: Ints) -> tuple[Ints, Ints]:
        """For each alternation that some splits take part in: which split, and which of `kept`."""
        useful = np.flatnonzero(np.diff(self._own.indptr)[affixes])
        others = self._members[stems[useful]] @ self._other
        found = self._own[affixes[useful]].multiply(others).tocoo()
        return useful[found.row], found.col

    def of_own_words(self) -> tuple[Sparse, Sparse]:
        """For the words that it was made of: their `alternations`, and the stems on which their
        endings alternate."""
        rows, stems, affixes = self._splits
        parts = [
            (at + splits, kinds)
            for at in range(0, len(rows) + 1, SPLITS_AT_ONCE)
            for own in [slice(at, at + SPLITS_AT_ONCE)]
            for splits, kinds in [self._found(stems[own], affixes[own])]
        ]
        splits, kinds = map(np.concatenate, zip(*parts, strict=True))
        at_end = np.array([side == 0 for side, _, _ in self.kept], dtype=bool)
        ends = np.unique(splits[at_end[kinds]])
        used, columns = np.unique(stems[ends], return_inverse=True)
        found = count_pairs(rows[splits], kinds, (self._size, len(self.kept)))
        shared = count_pairs(rows[ends], columns, (self._size, len(used)))
        return found[self._lower_ids], shared[self._lower_ids]
