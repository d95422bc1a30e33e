"""What a word's spelling shows, as named features. They are the same in every language."""

import unicodedata
from functools import cache
from itertools import groupby, islice

import regex

PUNCTUATION = regex.compile(r"\p{P}+")
SHAPE_RUNS = 4


@cache
def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if category in ("Lu", "Ll"):
        return category
    if category[0] == "L":
        return unicodedata.name(character, "?").replace("-", " ").split()[0]  # its script
    return category[0]


def shape(word: str) -> str:
    """The kinds of character in a word's first few runs of one kind, such as `shape Lu Ll`."""
    if word.isascii() and word.isalpha():  # as most words are, in many corpora
        if word.islower():
            return "shape Ll"
        if word.istitle() and len(word) > 1:
            return "shape Lu Ll"
    return "shape " + " ".join(kind for kind, _ in islice(groupby(map(_kind, word)), SHAPE_RUNS))


def affixes(word: str, suffixes: int, prefixes: int) -> list[str]:
    """A word's affixes up to these lengths, in lower case. Each is shorter than the word."""
    lower = word.lower()
    names = ["-" + lower[-size:] for size in range(1, min(suffixes + 1, len(lower)))]
    return names + ["+" + lower[:size] for size in range(1, min(prefixes + 1, len(lower)))]


def signs(word: str) -> list[str]:
    """An initial capital, a hyphen and a digit, each as present or absent."""
    found = word[0].isupper(), "-" in word, any(map(str.isdigit, word))
    return [
        f"{name} {sign}" for name, sign in zip(("capital", "hyphen", "digit"), found, strict=True)
    ]


def classic_features(word: str) -> list[str]:
    """The signs and the last one to three letters, as the rival methods' papers have them."""
    return [*signs(word), *("-" + word[-size:] for size in range(1, min(3, len(word)) + 1))]
