"""Words by Unicode's rules (UAX #29), and what posmi adds to them."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

import regex
from unicode_segmentation_rs import split_word_bounds

from posmi_core.corpus.invisible import ZERO_WIDTH_SPACE, clean_text
from posmi_core.corpus.segmenting import scripts
from posmi_core.corpus.segmenting.abbreviations import DOTTED, is_abbreviation, is_initial
from posmi_core.corpus.segmenting.addresses import ADDRESS, may_hold_address
from posmi_core.corpus.splitting import Splitting

INSIDE = r"(?<=\w)['’\-‐‑־](?=\w)"
DOTS = regex.compile(r"(\.{2,})")
DOUBLE_MARKS = regex.compile(f"({scripts.ETHIOPIC_STOP}|፡-)")
LAST_TSHEG = regex.compile(rf"[{scripts.TSHEG}]++(?![\u0f40-\u0fbc])")
INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}]*")
WORD_TO_COME = regex.compile(r"\W{0,9}\w")
JOINER = "_"  # the rules never break between it and a letter or digit


class UnicodeWords:
    """The first version of the rules.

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


class Words:
    """Addresses and abbreviations stay whole, and each script has its own way between words."""

    def __init__(self, splitting: Splitting) -> None:
        self._extra = extra = splitting.word_characters
        self._plain = UnicodeWords(extra, spaced=True)
        self._tibetan = UnicodeWords(extra + scripts.TSHEG, spaced=True)
        self._unspaced = splitting.unspaced
        self._abbreviations = frozenset(splitting.abbreviations or ())

    def __call__(self, sentence: str) -> list[str]:
        sentence, words, done = clean_text(sentence), [], 0
        for start, stop in sorted(self._wholes(sentence)):
            if start >= done:
                words += [*self._between(sentence[done:start]), sentence[start:stop]]
                done = stop
        return words + self._between(sentence[done:])

    def _wholes(self, sentence: str) -> Iterator[tuple[int, int]]:
        if may_hold_address(sentence):
            yield from (address.span() for address in ADDRESS.finditer(sentence))
        if not sentence.isascii():
            yield from (word.span() for word in scripts.GREEK_WHOLES.finditer(sentence))
        for stop in DOTTED.finditer(sentence):
            if is_abbreviation(stop, self._abbreviations) or (
                is_initial(stop[1]) and WORD_TO_COME.match(sentence, stop.end())
            ):
                yield stop.start(1), stop.end()

    def _between(self, text: str) -> list[str]:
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
