"""The features that the members see of a word, and of a neighbour.

Each function gives columns, which have a name for every word, or the empty string.
"""

from collections.abc import Sequence

from posmi_core.spelling.features import shape

EDGE = "edge"  # the one feature of a position past the end of a sentence

Columns = list[list[str]]


def _affixes(words: Sequence[str], suffixes: int, prefixes: int, whole: bool) -> Columns:
    lowers, spare = [word.lower() for word in words], int(not whole)
    ends = [
        ["-" + w[-n:] if len(w) >= n + spare else "" for w in lowers]
        for n in range(1, suffixes + 1)
    ]
    return ends + [
        ["+" + w[:n] if len(w) >= n + spare else "" for w in lowers] for n in range(1, prefixes + 1)
    ]


def word_features(words: Sequence[str], whole: bool = True) -> Columns:
    """whole: a short word is its own affix, which ties it to the words that are built on it."""
    return [list(map(shape, words)), *_affixes(words, 4, 2, whole)]


def context_features(words: Sequence[str]) -> Columns:
    return [list(map(shape, words)), *_affixes(words, 3, 2, whole=False)]


def identities(words: Sequence[str]) -> Columns:
    return [["=" + word for word in words], ["_" + word.lower() for word in words]]


def alternation_name(number: int) -> str:
    return f"~{number}"
