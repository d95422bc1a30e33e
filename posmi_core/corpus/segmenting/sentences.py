"""Sentences by Unicode's rules (UAX #29), and what posmi adds to them.

The rules are applied to a copy of the text, in which each mark that they would misjudge is replaced
by one that they judge rightly.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import regex
from unicode_segmentation_rs import unicode_sentences

from posmi_core.corpus.invisible import SOFT_HYPHEN, ZERO_WIDTH_SPACE, clean_text
from posmi_core.corpus.segmenting import scripts
from posmi_core.corpus.segmenting.abbreviations import (
    DOTTED,
    LEADING,
    CapitalsAndStops,
    is_abbreviation,
    is_initial,
    word_after,
)
from posmi_core.corpus.segmenting.addresses import address_spans
from posmi_core.corpus.splitting import Splitting

LONG_PARAGRAPH = 2**16
LETTER, STOP, NO_STOP, BREAK, CLOSER = "A", "!", "_", "\n", ")"  # in the copy
NARROWEST = 40  # characters, to which a text is taken to be wrapped on no other evidence

CLOSED = regex.compile(rf"(?r)[\p{{Sentence_Terminal}}…](?:\s?{scripts.CLOSERS}){{0,4}}\s*\Z")
STOPS = regex.compile(r"\p{Sentence_Terminal}+")
LONE_STOP = regex.compile(rf"(?<!\.)\.(?={scripts.CLOSERS}{{0,4}}\s)")
QUOTED_STOP = regex.compile(rf"[!?](?=[!?]{{0,4}}{scripts.CLOSERS}{{1,4}} \p{{Ll}})")
ITEM_NUMBER = regex.compile(r"\s{0,9}\d{1,3}\.(?= )")
OPENING = regex.compile(r"(?<=[。！？][”’」』]?)[“‘\p{Ps}]")
TYPED_CLOSERS = regex.compile(rf"(?<=\p{{Sentence_Terminal}}{scripts.CLOSERS}{{0,3}})(?:>| >>)+")
ONE_SENTENCE = re.compile(r"[ \"-\-/->@-~]*+[.!?]? ?")  # in ASCII, with no stop but at its end
UNSPACED = regex.compile(rf"{scripts.UNSPACED}|{scripts.TIBETAN}|[，。、]")


def unicode_split(paragraph: str, masked: str | None = None) -> list[str]:
    """A paragraph's sentences, found in its masked copy. Lone punctuation joins a neighbour."""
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


def _as(character: str) -> Callable[[regex.Match[str]], str]:
    return lambda found: character * len(found[0])


class SentenceSplitter:
    """Splits lines into sentences. A sample shows how the text uses line ends and capitals."""

    def __init__(self, splitting: Splitting, sample: str, usage: CapitalsAndStops) -> None:
        self._usage, self._unspaced = usage, splitting.unspaced
        self._typed_quotes = splitting.version.knows_typed_marks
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
        end = line[-40:].rstrip()
        is_plainly_closed = end.isascii() and end.endswith((".", "!", "?"))
        if is_plainly_closed or CLOSED.search(self._with_known_stops(end)):
            return end.rpartition(" ")[2].removesuffix(".") in LEADING
        first = word_after(after, 0)[:1]
        begun = self._usage.capitalised or end.endswith(",")
        return self._punctuated and begun and (first.islower() or first.isdigit())

    def __call__(self, lines: Iterable[str]) -> Iterator[str]:
        """The sentences of these lines, each with the space that follows it, if one does."""
        return in_paragraphs(self._pieces(lines), self._split)

    def _split(self, paragraph: str) -> list[str]:
        if ONE_SENTENCE.fullmatch(paragraph):
            return [paragraph]
        return unicode_split(paragraph, self._mask(paragraph))

    def _pieces(self, lines: Iterable[str]) -> Iterator[str]:
        """Each line with what joins it to the next, and an empty string after a paragraph."""
        last = ""
        for line in lines:
            if last.strip():
                if not (line.strip() and self._goes_on(last, line)):
                    yield clean_text(last) + " "
                    yield ""
                elif last.endswith(SOFT_HYPHEN) or (
                    self._unspaced and UNSPACED.match(last[-1]) and UNSPACED.match(line)
                ):
                    yield clean_text(last)
                    line = line.lstrip()
                else:
                    yield clean_text(last) + " "
            last = line
        yield clean_text(last) + " "

    def _with_known_stops(self, text: str) -> str:
        """The text, with marks that Unicode's rules know in place of those that they misjudge."""
        if self._typed_quotes and ">" in text:
            text = TYPED_CLOSERS.sub(_as(CLOSER), text)
        if text.isascii():
            return text
        text = scripts.SCRIPT_STOPS.sub(_as(STOP), text.replace(ZERO_WIDTH_SPACE, " "))
        text = OPENING.sub(LETTER, scripts.NO_STOPS.sub(NO_STOP, text))
        return scripts.UNWRITTEN_SHAD.sub(BREAK, text) if self._unspaced else text

    def _mask(self, text: str) -> str:
        """A copy of the same length, whose stops are those that end sentences."""
        parts, done = list[str](), 0
        for start, end in address_spans(text):
            parts += [text[done:start], LETTER * (end - start)]
            done = end
        masked = "".join(parts) + text[done:]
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
        masked = "".join(parts) + masked[done:]
        if item := ITEM_NUMBER.match(masked):
            masked = item[0][:-1] + NO_STOP + masked[item.end() :]
        masked = self._with_known_stops(masked)
        if self._usage.capitalised:
            return QUOTED_STOP.sub(NO_STOP, masked) if "!" in masked or "?" in masked else masked
        return LONE_STOP.sub(STOP, masked)
