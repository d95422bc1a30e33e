"""The features that the members see of a word, and of a neighbour."""

from posmi_core.spelling.alternations import Families
from posmi_core.spelling.features import affixes, shape

EDGE = "edge"  # the one feature of a position past the end of a sentence


def word_features(word: str, families: Families) -> list[str]:
    return [shape(word), *affixes(word, 4, 2), *families.alternations(word)]


def context_features(word: str) -> list[str]:
    return [shape(word), *affixes(word, 3, 0)]


def identities(word: str) -> list[str]:
    return ["=" + word, "_" + word.lower()]


def is_identity(name: str) -> bool:
    return name[0] in "=_"
