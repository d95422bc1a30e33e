"""Sentences by Unicode's rules (UAX #29), and what posmi adds to them.

The rules are applied to a copy of the text, in which each mark that they would misjudge is replaced
by one that they judge rightly.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import regex
from unicode_segmentation_rs import unicode_sentences

from posmi_core.corpus.invisible import SOFT_HYPHEN, ZERO_WIDTH_SPACE, clean_text
from posmi_core.corpus.segmenting import scripts
from posmi_core.corpus.segmenting.abbreviations import (
    DOTTED,
    LEADING,
    Usage,
    is_abbreviation,
    is_initial,
    word_after,
)
from posmi_core.corpus.segmenting.addresses import ADDRESS, may_hold_address
from posmi_core.corpus.splitting import Splitting

LONG_PARAGRAPH = 2**16
LETTER, STOP, NO_STOP, BREAK = "A", "!", "_", "\n"  # in the copy
NARROWEST = 40  # characters, to which a text is taken to be wrapped on no other evidence

CLOSED = regex.compile(rf"(?r)[\p{{Sentence_Terminal}}…](?:\s?{scripts.CLOSERS}){{0,4}}\s*\Z")
STOPS = regex.compile(r"\p{Sentence_Terminal}+")
LONE_STOP = regex.compile(rf"(?<!\.)\.(?={scripts.CLOSERS}{{0,4}}\s)")
QUOTED_STOP = regex.compile(rf"[!?](?=[!?]{{0,4}}{scripts.CLOSERS}{{1,4}} \p{{Ll}})")
ITEM_NUMBER = regex.compile(r"(?<=^\s{0,9}\d{1,3})\.(?= )")
OPENING = regex.compile(r"(?<=[。！？][”’」』]?)[“‘\p{Ps}]")
UNSPACED = regex.compile(rf"{scripts.UNSPACED}|{scripts.TIBETAN}|[，。、]")


def unicode_split(paragraph: str, masked: str | None = None) -> list[str]:
    """The library leaves out sentences of punctuation alone. Here they join a neighbour."""
    masked, starts, end = masked or paragraph, [], 0
    for sentence in unicode_sentences(masked):
        starts.append(masked.index(sentence, end))
        end = starts[-1] + len(sentence)
    return [paragraph[start:stop] for start, stop in pairwise([0, *starts[1:], len(paragraph)])]


def in_paragraphs(pieces: Iterable[str], split: Callable[[str], list[str]]) -> Iterator[str]:
    """The sentences of pieces of text, of which a blank one ends a paragraph."""
    parts, size, limit = list[str](), 0, LONG_PARAGRAPH
    for piece in pieces:
        if not piece.strip():
            yield from split("".join(parts)) if parts else ()
            parts, size, limit = [], 0, LONG_PARAGRAPH
            continue
        parts.append(piece)
        if (size := size + len(piece)) > limit:
            *whole, unfinished = split("".join(parts))
            yield from whole
            parts, size, limit = [unfinished], len(unfinished), LONG_PARAGRAPH + 2 * len(unfinished)
    yield from split("".join(parts)) if parts else ()


def unicode_sentences_of(lines: Iterable[str]) -> Iterator[str]:
    """The first version of the rules: an empty line ends a sentence, and other ends are spaces."""
    return in_paragraphs((line + " " for line in lines), unicode_split)


def _as(character: str) -> Callable[[regex.Match[str]], str]:
    return lambda found: character * len(found[0])


class Sentences:
    """How a text's lines and capitals are meant is judged by a sample of it."""

    def __init__(self, splitting: Splitting, sample: str, usage: Usage) -> None:
        self._usage, self._unspaced = usage, splitting.unspaced
        self._abbreviations = frozenset(splitting.abbreviations or ())
        letters = "".join(regex.escape(c) for c in splitting.word_characters if STOPS.match(c))
        self._in_words = regex.compile(rf"[{letters}](?=\w)") if letters else None
        lines = [self._mask(line[:2_000].strip()) for line in sample.split("\n", 1_000)[:1_000]]
        stops, filled = sum(len(STOPS.findall(line)) for line in lines), sum(map(bool, lines))
        self.wrapped = 20 * stops >= filled and self._is_wrapped(lines)
        self._punctuated = 3 * stops >= filled
        self.ends_at_lines = not self.wrapped and any(
            line and after and not self._goes_on(line, after) and not CLOSED.search(line)
            for line, after in pairwise(lines)
        )

    def _is_wrapped(self, lines: list[str]) -> bool:
        """Whether lines that end within a sentence mostly do so for lack of room."""
        broken = [(a, b) for a, b in pairwise(lines) if a and b and not CLOSED.search(a)]
        if not broken:
            return False
        width = sorted(len(line) for line, _ in broken)[int(0.9 * len(broken))]
        longest_word = 1 if self._unspaced else 20
        needed = (len(a) + 1 + len(b[:longest_word].split()[0]) for a, b in broken)
        full = sum(size >= 0.85 * width for size in needed) >= 0.7 * len(broken)
        within = sum(len(unicode_split(line)) > 1 for line, _ in broken)
        closed = sum(bool(a and b) for a, b in pairwise(lines)) - len(broken)
        longer = sum(len(line) > 1.25 * width for line in lines)
        if not full or 10 * longer > len(lines):
            return False
        return 10 * within >= len(broken) or (width >= NARROWEST and closed <= len(broken))

    def _goes_on(self, line: str, after: str) -> bool:
        """Whether a sentence may run from one line into the next."""
        if self.wrapped or line.endswith(SOFT_HYPHEN):
            return True
        if CLOSED.search(self._own_stops(end := line[-40:].rstrip())):
            return end.rpartition(" ")[2].removesuffix(".") in LEADING
        first = word_after(after, 0)[:1]
        begun = self._usage.capitalised or end.endswith(",")
        return self._punctuated and begun and (first.islower() or first.isdigit())

    def __call__(self, lines: Iterable[str]) -> Iterator[str]:
        """Each has the space that follows it, if one does."""
        return in_paragraphs(
            self._pieces(lines), lambda text: unicode_split(text, self._mask(text))
        )

    def _pieces(self, lines: Iterable[str]) -> Iterator[str]:
        last = ""
        for line in lines:
            if last.strip():
                if not (line.strip() and self._goes_on(last, line)):
                    yield from (clean_text(last) + " ", "")
                elif last.endswith(SOFT_HYPHEN) or (
                    self._unspaced and UNSPACED.match(last[-1]) and UNSPACED.match(line)
                ):
                    yield clean_text(last)
                    line = line.lstrip()
                else:
                    yield clean_text(last) + " "
            last = line
        yield clean_text(last) + " "

    def _own_stops(self, text: str) -> str:
        if text.isascii():
            return text
        text = scripts.OWN_STOPS.sub(_as(STOP), text.replace(ZERO_WIDTH_SPACE, " "))
        text = OPENING.sub(LETTER, scripts.NO_STOPS.sub(NO_STOP, text))
        return scripts.UNWRITTEN_SHAD.sub(BREAK, text) if self._unspaced else text

    def _mask(self, text: str) -> str:
        masked = ADDRESS.sub(_as(LETTER), text) if may_hold_address(text) else text
        if self._in_words:
            masked = self._in_words.sub(NO_STOP, masked)
        parts, done = [], 0
        for stop in DOTTED.finditer(masked):
            word = stop[1]
            if is_abbreviation(stop, self._abbreviations) or is_initial(word):
                ends = self._usage.ends_sentence(word, word_after(text, stop.end()))
                parts += [masked[done : stop.start(1)], word.replace(".", NO_STOP)]
                parts.append(STOP if ends else NO_STOP)
                done = stop.end()
        masked = self._own_stops(ITEM_NUMBER.sub(NO_STOP, "".join(parts) + masked[done:], 1))
        if self._usage.capitalised:
            return QUOTED_STOP.sub(NO_STOP, masked)
        return LONE_STOP.sub(STOP, masked)
