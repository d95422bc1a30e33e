"""What becomes of characters that cannot be seen, in every format.

Those that only steer the display are dropped: direction marks, soft hyphens, word joiners and
byte-order marks. A zero-width space separates words. Those that belong to a spelling stay: the
joiner and the non-joiner, variation selectors, and the Mongolian vowel separator.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex

BYTE_ORDER_MARK, SOFT_HYPHEN, ZERO_WIDTH_SPACE = "\ufeff", "\xad", "\u200b"
DISPLAY = "\xad\u061c\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff"

_ANY = re.compile(f"[{DISPLAY}\u200b-\u200d]")
_DISPLAY = re.compile(f"[{DISPLAY}]+")
_WHOLE_CELL = rf'(?<![^\t,;| "])[{DISPLAY}]++(?=[\t,;|/_])'
_BROKEN_WORD = rf"(?<=\w){SOFT_HYPHEN}$"
_IN_A_LINE = regex.compile(
    rf"(?:{_WHOLE_CELL}|{_BROKEN_WORD})(*SKIP)(*FAIL)|^[{DISPLAY}\u200b-\u200d\s]++$|[{DISPLAY}]+"
)
_BETWEEN_JOINED_FILES = regex.compile(rf"(?<=\p{{Terminal_Punctuation}}){BYTE_ORDER_MARK}(?=\w)")
# After a virama, a last non-joiner chooses the letter's form.
_IDLE_JOINER = regex.compile(
    r"^[\u200c\u200d]+|(?<=\u200c)\u200c+|(?<![\p{ccc=Virama}\u200c])\u200c++$"
)


def has_invisible(text: str) -> bool:
    return not text.isascii() and _ANY.search(text) is not None


def clean_line(line: str) -> str:
    """A line of any file, before it is parsed.

    A cell with nothing else in it is left to `clean_word`, so that the columns stay in place, and
    a soft hyphen at the end to whatever joins the lines.
    """
    if not has_invisible(line):
        return line
    return _IN_A_LINE.sub("", _BETWEEN_JOINED_FILES.sub(" ", line))


def clean_text(text: str) -> str:
    """Running text, without the characters that only steer its display."""
    if text.isascii() or not _ANY.search(text):
        return text
    return _DISPLAY.sub("", _BETWEEN_JOINED_FILES.sub(" ", text))


class SkippedToken(NamedTuple):
    """A token of invisible characters alone, which is left out of the corpus."""

    sentence: int  # of its file, from 1
    token: int  # of its sentence, from 1
    word: str


def describe_skipped(skipped: Sequence[SkippedToken]) -> str:
    """A warning that says which tokens were left out."""
    places = [
        f"token {token} of sentence {sentence:,} ({unicodedata.name(word[0], 'blank').lower()})"
        for sentence, token, word in skipped[:5]
    ]
    more = f", and {len(skipped) - 5:,} more" * (len(skipped) > 5)
    return f"Skipped, since they hold only invisible characters: {', '.join(places)}{more}."


def clean_word(word: str) -> str:
    """A word or a tag. It is empty if there was nothing to see."""
    if not has_invisible(word):
        return word
    return _IDLE_JOINER.sub("", _DISPLAY.sub("", word).replace(ZERO_WIDTH_SPACE, "").strip(" "))
