"""Words by Unicode's rules (UAX #29), and what posmi adds to them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import regex
from unicode_segmentation_rs import split_word_bounds

from posmi_core.corpus.invisible import ZERO_WIDTH_SPACE, clean_text
from posmi_core.corpus.segmenting import scripts
from posmi_core.corpus.segmenting.abbreviations import (
    BEFORE_NUMBERS,
    DOTTED,
    KNOWN,
    is_abbreviation,
    is_initial,
)
from posmi_core.corpus.segmenting.addresses import address_spans
from posmi_core.corpus.splitting import Splitting

INSIDE = r"(?<=\w)['’\-‐‑־](?=\w)"
DOTS = regex.compile(r"(\.{2,})")
DOUBLE_MARKS = regex.compile(f"({scripts.ETHIOPIC_STOP}|፡-)")
LAST_TSHEG = regex.compile(rf"[{scripts.TSHEG}]++(?![\u0f40-\u0fbc])")
INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}]*")
WORD_TO_COME = regex.compile(r"\W{0,9}\w")
TYPED_QUOTES = regex.compile("<<|>>(?!>)")
SPANS_SPACES = re.compile("[\u0f00-\u0fff\u1200-\u139f\u2d80-\u2dde\uab01-\uab2e]")
"""Tibetan and Ethiopic, whose marks are judged together with what stands beyond a space."""
PLAIN_CHUNK = re.compile(r"""(["(]?)([A-Za-z0-9]++(?:['-][A-Za-z0-9]++)*+)([,;:?!.]?)([")]?)""")
"""A word in ASCII and the usual marks around it, which can be parted without Unicode's rules."""
MOST_REMEMBERED = 2**18  # chunks
JOINER = "_"  # the rules never break between it and a letter or digit


class UnicodeWordSplitter:
    """Splits words by Unicode's rules, with a few changes.

    Apostrophes and hyphens between letters stay inside a word, as do any extra word characters.
    A row of full stops is one token. A script without spaces is split only at spaces, or else
    into characters.
    """

    def __init__(self, extra: str, spaced: bool) -> None:
        listed = [regex.escape(character) for character in extra if not character.isspace()]
        self._joining = regex.compile("|".join([INSIDE, *listed, *[scripts.UNSPACED] * spaced]))
        self._dots_join = "." in extra

    def __call__(self, sentence: str) -> list[str]:
        if ".." not in sentence or self._dots_join:
            return self._split(sentence)
        parts = enumerate(DOTS.split(sentence))
        return [word for at, part in parts for word in ([part] if at % 2 else self._split(part))]

    def _split(self, text: str) -> list[str]:
        masked = self._joining.sub(JOINER, text)
        pieces = split_word_bounds(masked)
        if masked != text:
            pieces = [text[a:b] for a, b in pairwise(accumulate(map(len, pieces), initial=0))]
        return [
            piece.strip()
            for piece in pieces
            if piece != " " and (piece.isalpha() or not INVISIBLE.fullmatch(piece))
        ]


class WordSplitter:
    """Splits a sentence into words. Addresses and abbreviations stay whole."""

    def __init__(self, splitting: Splitting) -> None:
        self._extra = extra = splitting.word_characters
        self._plain = UnicodeWordSplitter(extra, spaced=True)
        self._tibetan = UnicodeWordSplitter(extra + scripts.TSHEG, spaced=True)
        self._unspaced = splitting.unspaced
        self._abbreviations = frozenset(splitting.abbreviations or ())
        self._may_take_stop = self._abbreviations | KNOWN | BEFORE_NUMBERS
        self._typed_quotes = splitting.version.knows_typed_marks and not {"<", ">"} & set(extra)
        self._marks_come_off = set(extra).isdisjoint('"(),;:?!.')
        self._split_chunk = lru_cache(MOST_REMEMBERED)(self._chunk)

    def __call__(self, sentence: str) -> list[str]:
        """The sentence's words. What stands between two spaces is split once, and remembered."""
        if not (is_ascii := sentence.isascii()):
            sentence = clean_text(sentence)
            if self._unspaced or SPANS_SPACES.search(sentence):
                return self._split(sentence)
        words, split_chunk = [], self._split_chunk
        for chunk in sentence.split(" "):
            if is_ascii and chunk.isalnum():
                words.append(chunk)
            elif (parts := split_chunk(chunk)) is None:
                return self._split(sentence)
            else:
                words += parts
        return words

    def _chunk(self, chunk: str) -> Sequence[str] | None:
        """The words of what stands between two spaces, or None if they depend on what follows."""
        if self._marks_come_off and (plain := PLAIN_CHUNK.fullmatch(chunk)):
            _, word, mark, _ = parts = plain.groups()
            if mark != "." or (len(word) > 1 and word not in self._may_take_stop):
                return tuple(filter(None, parts))
        if "." in chunk and any(
            stop[1] in BEFORE_NUMBERS or is_initial(stop[1]) for stop in DOTTED.finditer(chunk)
        ):
            return None
        return self._split(chunk)

    def _split(self, sentence: str) -> list[str]:
        words, done = list[str](), 0
        for start, stop in sorted(self._wholes(sentence)):
            if start >= done:
                words += [*self._between(sentence[done:start]), sentence[start:stop]]
                done = stop
        return words + self._between(sentence[done:])

    def _wholes(self, sentence: str) -> Iterator[tuple[int, int]]:
        """The spans that are one word each, though Unicode's rules would cut them."""
        if self._typed_quotes and ("<<" in sentence or ">>" in sentence):
            yield from (quote.span() for quote in TYPED_QUOTES.finditer(sentence))
        yield from address_spans(sentence)
        if not sentence.isascii():
            yield from (word.span() for word in scripts.GREEK_WHOLES.finditer(sentence))
        for stop in DOTTED.finditer(sentence):
            if is_abbreviation(stop, self._abbreviations) or (
                is_initial(stop[1]) and WORD_TO_COME.match(sentence, stop.end())
            ):
                yield stop.start(1), stop.end()

    def _between(self, text: str) -> list[str]:
        """The words of a stretch that has none of those spans, by the rules of its script."""
        if text.isascii():
            return self._plain(text)
        text = text.replace(ZERO_WIDTH_SPACE, " ")
        if self._unspaced:
            text = scripts.with_spaces(text)
        if any(mark in text for mark in scripts.TSHEG):
            return self._tibetan(LAST_TSHEG.sub(" ", text))
        if ("፡" in text or ":" in text) and not {"፡", ":"} & set(self._extra):
            parts = enumerate(DOUBLE_MARKS.split(scripts.WORDSPACE.sub(" ", text)))
            return [
                word
                for at, part in parts
                for word in ([part.replace(" ", "")] if at % 2 else self._plain(part))
            ]
        return self._plain(text)
