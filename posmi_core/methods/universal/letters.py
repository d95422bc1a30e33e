"""What spelling shows of each word, in terms that name no letter."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.sparse import Sparse
from posmi_core.spelling.alternations import Families
from posmi_core.spelling.features import shape

SIGNS = {
    "punctuation": r"^\p{P}+$",
    "comma": r"^[,،、，፣]$",
    "question": r"^[?؟？፧]+$",
    "bracket": r"^[\p{Ps}\p{Pe}\p{Quotation_Mark}]+$",
    "symbol": r"^[\p{S}%‰#&@§]+$",
    "number": r"^\P{L}*\p{N}\P{L}*$",
    "digit": r"\p{N}",
    "capital": r"^\p{Lu}",
    "capitals": r"^\p{Lu}\P{Ll}+$",
    "hyphen": r"\p{L}\p{Pd}\p{L}",
    "apostrophe": r"^['’]\p{L}|\p{L}['’]$",
    "abbreviation": r"\p{L}\.",
}
PLAIN = regex.compile(r"[\p{Ll}\p{Lo}\p{M}]+")  # most words, which have none of those signs
WIDTH = 12  # letters are compared this far from either end
REACH = 3  # places in alphabetical order, to either side


def signs(words: Sequence[str]) -> dict[str, Floats]:
    """For each of SIGNS, 1 for the words that have it and 0 for the others."""
    rows = [row for row, word in enumerate(words) if not PLAIN.fullmatch(word)]
    searched, found = [words[row] for row in rows], np.zeros((len(SIGNS), len(words)), np.float32)
    for values, pattern in zip(found, SIGNS.values(), strict=True):
        values[rows] = list(map(bool, map(regex.compile(pattern).search, searched)))
    return dict(zip(SIGNS, found, strict=True))


class SharedLetters(NamedTuple):
    """Words that begin alike or, if they were reversed, that end alike."""

    links: Sparse  # (V, V) the more letters two words share, the heavier
    measures: dict[str, Floats]
    groups: dict[int, Ints]  # (V,) alike for the words that share so many letters


def _codes(words: Sequence[str]) -> Ints:
    return np.array([word[:WIDTH] for word in words], f"U{WIDTH}")[:, None].view(np.uint32)


def shared_letters(words: Sequence[str]) -> SharedLetters:
    order = np.lexsort((codes := _codes(words)).T[::-1])
    codes, size, back = codes[order], len(order), np.argsort(order)
    lengths = (codes > 0).sum(1)
    shared = np.logical_and.accumulate((codes[1:] == codes[:-1]) & (codes[1:] > 0), axis=1).sum(1)
    rows, columns, weights, common = [], [], [], shared
    for gap in range(1, REACH + 1):
        first = np.flatnonzero(common)
        rows += [order[first], order[first + gap]]
        columns += [order[first + gap], order[first]]
        weights += [common[first] ** 2] * 2
        common = np.minimum(common[:-1], shared[gap:])
    before, after = np.append(0, shared), np.append(shared, 0)
    most = np.maximum(before, after)
    measures = {
        "shared": most / lengths.clip(min=1),
        "rest": np.log1p(lengths - most),
        "stem of another": (after == lengths) & (np.roll(lengths, -1) > lengths),
        "another and more": (before == np.roll(lengths, 1)) & (before > 2) & (before < lengths),
    }
    groups = {letters: (before < letters).cumsum() - 1 for letters in (1, 2, 3, 5)}
    for letters, group in groups.items():
        measures[f"words with {letters} alike"] = np.log(np.bincount(group)[group])
    places = np.concatenate(rows), np.concatenate(columns)
    links = csr_array((np.concatenate(weights).astype(np.float32), places), (size, size))
    measures = {name: values[back].astype(np.float32) for name, values in measures.items()}
    return SharedLetters(links, measures, {size: ids[back] for size, ids in groups.items()})


def _surprise(words: Sequence[str]) -> dict[str, Floats]:
    """Names and loans have unusual letters, and pairs of letters."""
    codes = _codes(words).astype(np.int64)
    found, real = {}, codes > 0
    for name, keys in (("letters", codes), ("pairs", np.roll(codes, -1, 1) + (codes << 21))):
        distinct, counts = np.unique(keys[real], return_counts=True)
        logs = np.zeros(codes.shape)
        logs[real] = np.log(counts)[distinct.searchsorted(keys[real])]
        found[f"usual {name}"] = logs.sum(1) / real.sum(1).clip(min=1)
    return found


def _alternations(words: Sequence[str]) -> dict[str, Floats]:
    """How many alternations each word takes part in, as `walks` does beside `walked`."""
    families = Families(words)
    at_start = np.array([side for side, _, _ in families.kept], np.float32)
    alternations = families.of_own_words()[0]
    return {
        "alternating endings": np.log1p(alternations @ (1 - at_start)),
        "alternating beginnings": np.log1p(alternations @ at_start),
    }


class LetterFeatures(NamedTuple):
    signs: dict[str, Floats]  # 0 or 1
    measures: dict[str, Floats]  # each on a scale of its own
    beginnings: Sparse
    endings: Sparse
    stems: dict[str, Ints]  # (V,) alike for words that share several letters at one end
    affixes: dict[str, Ints]  # the same for one or two

    @classmethod
    def of(cls, words: Sequence[str]) -> "LetterFeatures":
        lowers, shapes = [word.lower() for word in words], list(map(shape, words))
        lengths = {"length": np.log(list(map(len, words)))}
        measures = _surprise(lowers) | lengths | _alternations(words)
        beginnings = shared_letters(lowers)
        endings = shared_letters([word[::-1] for word in lowers])
        cases, usual = Counter(lowers), Counter(shapes)
        for side, alike in (("beginning", beginnings), ("ending", endings)):
            measures |= {f"{side}: {name}": values for name, values in alike.measures.items()}
        others = {
            "two cases": np.array([cases[word] > 1 for word in lowers], np.float32),
            "rare shape": np.array([usual[kind] < len(words) / 20 for kind in shapes], np.float32),
        }
        stems = {"start": beginnings.groups[5], "end": endings.groups[5]}
        affixes = {"start": beginnings.groups[1], "end": endings.groups[1]}
        affixes |= {"two at the start": beginnings.groups[2], "two at the end": endings.groups[2]}
        return cls(signs(words) | others, measures, beginnings.links, endings.links, stems, affixes)
