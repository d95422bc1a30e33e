"""The 17 universal part-of-speech tags of Universal Dependencies."""

MEANINGS = {
    "NOUN": "noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
    "PROPN": "proper noun",
    "PRON": "pronoun",
    "DET": "determiner",
    "ADP": "preposition or postposition",
    "AUX": "auxiliary or copula",
    "CCONJ": "coordinating conjunction",
    "SCONJ": "subordinating conjunction",
    "PART": "particle",
    "NUM": "numeral",
    "INTJ": "interjection",
    "SYM": "symbol",
    "X": "other",
    "PUNCT": "punctuation",
}

UPOS = tuple(MEANINGS)
"""Stored runs and weights number the tags in this order."""


def universal_tag(name: str) -> str | None:
    """The universal tag that a name spells in any letter case, if it spells one."""
    return name.upper() if name.upper() in MEANINGS else None
