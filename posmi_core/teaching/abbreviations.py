"""Whether two spellings are the same tag: surely, or only perhaps."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

USUAL_ABBREVIATIONS = {
    "noun": "n",
    "verb": "v, vb",
    "adjective": "adj",
    "adverb": "adv",
    "proper noun": "propn, nprop, prop n, n prop, proper name",
    "pronoun": "pro, pron",
    "determiner": "det",
    "article": "art",
    "demonstrative": "dem",
    "adposition": "adp",
    "preposition": "prep",
    "postposition": "post, postp",
    "auxiliary": "aux, auxiliary verb",
    "copula": "cop",
    "conjunction": "conj",
    "connective": "conn",
    "coordinating conjunction": "cconj, coordconn, coordinating connective",
    "subordinating conjunction": "sconj, subordconn, subordinating connective",
    "particle": "part, prt, ptcl",
    "numeral": "num",
    "quantifier": "quant",
    "classifier": "clf",
    "interjection": "intj, interj",
    "ideophone": "ideo, ideoph",
    "transitive verb": "vt, v tr, v t",
    "intransitive verb": "vi, v intr, v itr, v i",
    "symbol": "sym",
    "punctuation": "punct, punc",
}
_FULL_NAMES = {
    short: name for name, shorts in USUAL_ABBREVIATIONS.items() for short in shorts.split(", ")
}
KINDS_OF = {"preposition": "adposition", "postposition": "adposition", "article": "determiner"}


@lru_cache(maxsize=4_096)
def spelling_key(tag: str) -> str:
    """Return what is left of a tag in any letter case or width, with a final . or ? or without."""
    folded = unicodedata.normalize("NFKC", tag).casefold()
    bare = folded.rstrip(".?")
    return bare if bare[-1:].isalpha() else folded


@lru_cache(maxsize=4_096)
def full_name(tag: str) -> str:
    """Return the name that a usual abbreviation stands for, or else the tag's `spelling_key`."""
    key = spelling_key(tag)
    return _FULL_NAMES.get(" ".join(key.replace(".", " ").split()), key)


def likely_meant(tag: str, names: Iterable[str]) -> str | None:
    """Return a name that the tag may be short for, long for, a kind of, or a misspelling of."""
    full = full_name(tag)

    def is_alike(name: str) -> bool:
        other = full_name(name)
        if full in USUAL_ABBREVIATIONS and other in USUAL_ABBREVIATIONS:
            return other in (full, KINDS_OF.get(full))
        short, long = sorted((full, other), key=len)
        if len(short) < 2 or not short.isalpha() or short[0] != long[0]:
            return False
        return sorted(short) == sorted(long) or _has_in_order(long, short)

    return min(filter(is_alike, names), key=len, default=None)


def _has_in_order(word: str, letters: str) -> bool:
    rest = iter(word)
    return all(letter in rest for letter in letters)
