"""Sentences and words by Unicode's rules (UAX #29), with three additions.

Apostrophes and hyphens between letters stay inside a word, as do any extra word characters. A row
of full stops is one token. A script without spaces is split only at spaces, if the text has them.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

import regex
from unicode_segmentation_rs import split_word_bounds, unicode_sentences

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}ー]"
INSIDE = r"(?<=\w)['’\-‐‑־](?=\w)"
DOTS = regex.compile(r"(\.{2,})")
INVISIBLE = regex.compile(r"[\s\p{Cc}\p{Cf}]*")
JOINER = "_"  # the rules never break between it and a letter or digit
LONG_PARAGRAPH, LONGEST_WORD = 2**16, 6


def lacks_spaces(sample: str) -> bool:
    """Whether much of it is in long runs of a script that is written without spaces."""
    runs = regex.findall(f"{UNSPACED}+", sample)
    long = sum(len(run) for run in runs if len(run) > LONGEST_WORD)
    return 4 * long > len(sample) or (4 * sum(map(len, runs)) > len(sample) and " " not in sample)


def sentences(lines: Iterable[str]) -> Iterator[str]:
    """An empty line ends a sentence, and other line ends count as spaces."""
    parts, size, limit = list[str](), 0, LONG_PARAGRAPH
    for line in lines:
        parts.append(line)
        size += len(line) + 1
        if not line.strip():
            yield from _split_paragraph(" ".join(parts))
            parts, size, limit = [], 0, LONG_PARAGRAPH
        elif size > limit:
            *whole, unfinished = _split_paragraph(" ".join(parts))
            yield from whole
            parts, size, limit = [unfinished], len(unfinished), LONG_PARAGRAPH + 2 * len(unfinished)
    yield from _split_paragraph(" ".join(parts))


def _split_paragraph(paragraph: str) -> list[str]:
    """The library leaves out sentences of punctuation alone. Here they join a neighbour."""
    starts, end = [], 0
    for sentence in unicode_sentences(paragraph):
        starts.append(paragraph.index(sentence, end))
        end = starts[-1] + len(sentence)
    return [paragraph[start:stop] for start, stop in pairwise([0, *starts[1:], len(paragraph)])]


class WordSplitter:
    def __init__(self, extra: str = "", spaced: bool = True) -> None:
        """extra: characters to treat as letters. spaced: trust the text's spaces in any script."""
        listed = [regex.escape(character) for character in extra if not character.isspace()]
        self._joining = regex.compile("|".join([INSIDE, *listed, *[UNSPACED] * spaced]))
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
