"""Lines of morphemes, glosses and classes, as one string for each word: `ye=m`, `3PL=REAL`."""

import re
from collections.abc import Iterable, Sequence

import regex

BREAKS = "-="  # before or after an affix, and a clitic
PLACEHOLDERS = frozenset({"", "_", "-", "?", "??", "???", "*", "***"})
"""What stands on an interlinear line where there is nothing to say."""

is_word = regex.compile(r"[\p{L}\p{N}]").search
split_at_breaks = re.compile(r"(?<=[^-=])[-=](?=[^-=])").split
"""Splits `ye=m` into `ye` and `m`. A break at the edge, as in `-kon`, stays."""

Groups = list[list[str]]
"""For each word of a line, the items that stand under it."""


def joined(items: Sequence[str]) -> str:
    """One word's items with a break between each two: `esi`, `-pö` and `kon` give `esi-pö-kon`."""
    if len(items) == 1:
        return "" if items[0] in PLACEHOLDERS else items[0]
    if all(item.strip(BREAKS) in PLACEHOLDERS for item in items):
        return ""
    word = items[0]
    for item in items[1:]:
        bare_word, bare_item = word.rstrip(BREAKS), item.lstrip(BREAKS)
        breaks = word[len(bare_word) :] + item[: len(item) - len(bare_item)]
        word = bare_word + ("=" if "=" in breaks else "-") + bare_item
    return word


def joined_glosses(glosses: Sequence[str], morphemes: Sequence[str]) -> str:
    """One word's glosses, with the breaks of its morphemes if there is a gloss for each."""
    glosses = [".".join(gloss.split()) for gloss in glosses]
    if len(glosses) == len(morphemes):
        glosses = list(map(_with_breaks_of, glosses, morphemes))
    return joined(glosses)


def _with_breaks_of(gloss: str, morpheme: str) -> str:
    """`PST` under `=pö` becomes `=PST`. `in-law` under one morpheme becomes `in.law`."""
    bare = morpheme.strip(BREAKS)
    if not bare or not gloss.strip(BREAKS) or "-" in bare or "=" in bare:
        return gloss or "***"
    before, _, after = morpheme.partition(bare)
    return before + gloss.strip(BREAKS).replace("-", ".") + after


def as_class(written: str) -> str:
    """A part of speech as it is written, or the empty string for a placeholder such as `***`."""
    return "" if written in PLACEHOLDERS else written


def aligned(words: Sequence[str], tags: Sequence[str]) -> list[str] | None:
    """A tag for each word, if there are as many, with or without the lone punctuation."""
    groups = _placed(words, [[tag] for tag in tags])
    return None if groups is None else [as_class(group[0]) if group else "" for group in groups]


def look_like_classes(pairs: Iterable[tuple[str, str]]) -> bool:
    """Whether the words' tags are too few to be their glosses."""
    tagged = [(word, tag) for word, tag in pairs if tag]
    words, tags = ({pair[side] for pair in tagged} for side in (0, 1))
    return 0 < len(tags) <= max(30, 0.6 * len(words))


def _placed(words: Sequence[str], groups: Groups) -> Groups | None:
    """A group for each word, if there are as many, with or without the lone punctuation."""
    if len(groups) == len(words):
        return groups
    if len(groups) != sum(is_word(word) is not None for word in words):
        return None
    rest = iter(groups)
    return [next(rest) if is_word(word) else [] for word in words]


def grouped_by_breaks(words: Sequence[str], items: Sequence[str]) -> Groups | None:
    """The items of each word, where a break joins an item to its neighbour: `m- esi -yan`.

    Returns None if that does not give as many groups as there are words.
    """
    if len(items) == len(words):
        return [[item] for item in items]
    groups = Groups()
    for item in items:
        if groups and (item[0] in BREAKS or groups[-1][-1][-1] in BREAKS):
            groups[-1].append(item)
        else:
            groups.append([item])
    return _placed(words, groups) or _placed(words, [[item] for item in items])


def grouped_like(morphemes: Groups | None, glosses: Sequence[str]) -> Groups | None:
    """The glosses of each word, if there is one for each morpheme."""
    if not morphemes or sum(map(len, morphemes)) != len(glosses):
        return None
    rest = iter(glosses)
    return [[next(rest) for _ in group] for group in morphemes]


def of_groups(
    length: int, morphemes: Groups | None, glosses: Groups | None
) -> tuple[list[str], list[str]]:
    """The morphemes and the gloss of each of `length` words. They are empty where unknown."""
    nothing: Groups = [[]] * length
    morphemes, glosses = morphemes or nothing, glosses or nothing
    return list(map(joined, morphemes)), list(map(joined_glosses, glosses, morphemes))


def by_order(
    words: Sequence[str], morphemes: Sequence[str], glosses: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The morphemes and the gloss of each word, from the items of two lines below the words.

    A line whose items cannot be matched with the words gives empty strings.
    """
    morphemes, glosses = [item or "_" for item in morphemes], [item or "_" for item in glosses]
    by_word = grouped_by_breaks(words, morphemes)
    glossed = grouped_like(by_word, glosses) or grouped_by_breaks(words, glosses)
    return of_groups(len(words), by_word, glossed)
