"""Affixes that alternate on one stem, as -s and -ed do in `walks` and `walked`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import diags_array, vstack

from posmi_core.corpus.text import Ints
from posmi_core.numerics.sparse import KeyIndex, Sparse, canonical, count_pairs, numbering

LEAST_STEM, LONGEST_AFFIX, LARGEST_FAMILY, ALTERNATIONS = 3, 3, 50, 300
WORDS_AT_ONCE, SPLITS_AT_ONCE = 20_000, 100_000
CHARACTER_BITS = 21  # of a code point, so that an affix and its side fit in one 64-bit key

Alternation = tuple[int, str, str]
"""The side (0 for a word's end, 1 for its start), the word's affix, and the other word's affix.

A prefix is spelled backwards, so that it too starts next to its stem.
"""


class _Splits(NamedTuple):
    """Every way to cut some words into a stem and an affix. Equal strings have equal keys."""

    words: Ints  # (S,) which word is cut
    stems: Ints  # (S,) 64-bit hashes
    affixes: Ints  # (S,) as `_affix_key` gives them


def _affix_key(side: int, affix: str) -> int:
    """The side is the lowest bit, and the characters follow it, each one above its code point."""
    return side + sum((ord(c) + 1) << (1 + CHARACTER_BITS * at) for at, c in enumerate(affix))


def _affix(key: int) -> str:
    codes = ((key >> (1 + CHARACTER_BITS * at)) % 2**CHARACTER_BITS for at in range(LONGEST_AFFIX))
    return "".join(chr(code - 1) for code in codes if code)


def _scrambled(values: Ints) -> Ints:
    """Spread each 64-bit value over all the bits, as the generator SplitMix64 does."""
    values = (values ^ (values >> 30)) * 0xBF58476D1CE4E5B9
    values = (values ^ (values >> 27)) * 0x94D049BB133111EB
    return values ^ (values >> 31)


def _split(words: Sequence[str]) -> _Splits:
    """Cut all the words at once. A stem's hash is the sum of its characters', each scrambled with
    its place, so one running sum over all the words gives the hash of every stem."""
    lengths = np.fromiter(map(len, words), np.intp, len(words))
    encoded = "".join(words).encode("utf-32-le", "surrogatepass")
    forwards = np.frombuffer(encoded, "<u4").astype(np.uint64) + 1
    parts = []
    for side, codes in enumerate((forwards, forwards[::-1])):
        direction = slice(None, None, -1 if side else 1)
        sizes = lengths[direction]
        places = np.arange(len(codes)) - np.repeat(sizes.cumsum() - sizes, sizes)
        hashes = _scrambled((places.astype(np.uint64) << 32) + (codes << 1) + side)
        running = np.append(np.uint64(0), hashes.cumsum())
        ends = sizes.cumsum()[direction]
        for size in range(LONGEST_AFFIX + 1):
            rows = np.flatnonzero(lengths >= LEAST_STEM + size)
            cuts, affixes = ends[rows] - size, np.full(len(rows), side, np.uint64)
            for at in range(size):
                affixes += codes[cuts + at] << (1 + CHARACTER_BITS * at)
            parts.append((rows, running[cuts] - running[ends[rows] - lengths[rows]], affixes))
    return _Splits(*map(np.concatenate, zip(*parts, strict=True)))


class Families:
    """Words that share a stem. That `walked` stands beside `walks` says more than its `-ed`."""

    def __init__(self, words: Iterable[str], kept: Iterable[Alternation] | None = None) -> None:
        """kept: the alternations to look for. By default, the commonest among these words."""
        self._lower_ids, lowers = numbering(map(str.lower, words))
        splits, self._size = _split(list(lowers)), len(lowers)
        self._stems, self._affixes = KeyIndex(splits.stems), KeyIndex(splits.affixes)
        self._split_words = splits.words
        shape = len(self._stems) + 1, len(self._affixes) + 1  # the last of each is the unknown one
        affixes_by_stem = count_pairs(self._stems.ids, self._affixes.ids, shape)
        small = diags_array(np.diff(affixes_by_stem.indptr) <= LARGEST_FAMILY, dtype=np.float32)
        self._affixes_by_stem = canonical(small @ affixes_by_stem)
        self.kept = self._commonest() if kept is None else list(kept)

        def by_affix(keys: list[int]) -> Sparse:
            ids = self._affixes.find(np.array(keys, np.uint64))
            return count_pairs(ids, np.arange(len(keys)), (shape[1], len(keys)))

        self._first = by_affix([_affix_key(side, first) for side, first, _ in self.kept])
        self._second = by_affix([_affix_key(side, second) for side, _, second in self.kept])

    def _commonest(self) -> list[Alternation]:
        """The pairs of affixes that share the most stems, and differ from their first letter on."""
        keys = self._affixes.keys
        together = (self._affixes_by_stem.T @ self._affixes_by_stem).tocoo()
        initials = (keys >> 1) % 2**CHARACTER_BITS
        differing = initials[together.row] != initials[together.col]
        candidates = np.flatnonzero(differing & (together.data > 1))
        best = candidates[np.argsort(-together.data[candidates], kind="stable")[:ALTERNATIONS]]
        pairs = zip(
            keys[together.row[best]].tolist(), keys[together.col[best]].tolist(), strict=True
        )
        return [(first % 2, _affix(first), _affix(second)) for first, second in pairs]

    def alternations(self, words: Sequence[str]) -> Sparse:
        """A row for each word, with 1 for each of `kept` that it has."""
        parts = (words[at : at + WORDS_AT_ONCE] for at in range(0, len(words), WORDS_AT_ONCE))
        return canonical(vstack([self._alternations([w.lower() for w in part]) for part in parts]))

    def _alternations(self, words: list[str]) -> Sparse:
        rows, stems, affixes = _split(words)
        splits, kinds = self._matches(self._stems.find(stems), self._affixes.find(affixes))
        return count_pairs(rows[splits], kinds, (len(words), len(self.kept)))

    def _matches(self, stems: Ints, affixes: Ints) -> tuple[Ints, Ints]:
        """For each alternation that some splits take part in: which split, and which of `kept`."""
        useful = np.flatnonzero(np.diff(self._first.indptr)[affixes])
        others = self._affixes_by_stem[stems[useful]] @ self._second
        found = self._first[affixes[useful]].multiply(others).tocoo()
        return useful[found.row], found.col

    def of_own_words(self) -> tuple[Sparse, Sparse]:
        """For the words that it was made of: their `alternations`, and a matrix of words by the
        stems on which their endings alternate."""
        rows, stems, affixes = self._split_words, self._stems.ids, self._affixes.ids
        shared = np.flatnonzero(np.diff(self._affixes_by_stem.indptr)[stems] > 1)
        parts = []
        for some in np.array_split(shared, 1 + len(shared) // SPLITS_AT_ONCE):
            splits, kinds = self._matches(stems[some], affixes[some])
            parts.append((some[splits], kinds))
        splits, kinds = map(np.concatenate, zip(*parts, strict=True))
        at_end = np.array([side == 0 for side, _, _ in self.kept], dtype=bool)
        endings = np.flatnonzero(np.bincount(splits[at_end[kinds]]))
        used, columns = np.unique(stems[endings], return_inverse=True)
        found = count_pairs(rows[splits], kinds, (self._size, len(self.kept)))
        by_stem = count_pairs(rows[endings], columns, (self._size, len(used)))
        return found[self._lower_ids], by_stem[self._lower_ids]
