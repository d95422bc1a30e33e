"""Scripture in Unified Standard Format Markers. A verse is a sentence."""

import re
from collections.abc import Iterator
from itertools import islice

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import FileContents
from posmi_core.corpus.formats.sizing import refuse_long
from posmi_core.corpus.formats.transcripts import SAMPLE, Utterance, as_written

MARKER = re.compile(r"\\\+?([A-Za-z]+)([\d]*(?:-[se\d]\w*)?)(?:(\*)| ?)|\\(\*)")
NUMBER = re.compile(r"\s*[^\s\\]*")
VERSE = re.compile(r"\\v\s+\d")
BOOK = re.compile(r"\s*\\id\s+[A-Z1-4][A-Z\d]{2}(\s|$)")

# Paragraphs that go on with the verse.
BODY = "p m po pr cls pmo pm pmc pmr pi mi nb pc ph b q qr qc qm qd lh li lf lim tr th thr tc tcr"
# Paragraphs that are not the text: identification, introductions, titles, headings and labels.
APART = (
    "id usfm ide sts rem restore h toc toca imt is ip ipi im imi ipq imq ipr ipc iq ib ili iot io "
    "iex imte ie mt mte ms mr s sr r d sp sd cl cp cd qa lit periph"
)
# Spans that are not the text: notes, cross-references, figures, and other numbers for a verse.
NOTES = "f fe ef efe x ex fig rq ca va vp cat ndx pro"
# What \fm holds: all up to its end, or a sign such as † if it is left unclosed.
FOOTNOTE_MARK = re.compile(r"[^\\]*(?=\\\+?fm\*)|[^\w\s\\]*")
# Any other marker only styles its text, which is kept.
KINDS = {marker: kind for kind in (BODY, APART, NOTES) for marker in kind.split()}


def detect(file: InputFile) -> bool:
    """Whether a file is USFM. Verses in a Toolbox file would have fields of text below them."""
    lines = [line for _, line in file.sample if line.strip()]
    if any(
        line.startswith(("\\tx ", "\\t ", "\\mb ", "\\ref ", "\\lx ", "\\_sh ")) for line in lines
    ):
        return False
    versed = any(VERSE.search(line) for line in lines) and lines[0].lstrip().startswith("\\")
    return versed or BOOK.match(lines[0]) is not None or file.name.lower().endswith(".usfm")


class _Verses:
    """Gathers the text of each verse from a book's lines."""

    def __init__(self) -> None:
        self.book, self.chapter, self.verse, self.parts = "", "", "", list[str]()
        self.in_body, self.in_sidebar, self.note = False, False, ""

    def finished(self) -> Utterance[int]:
        text, self.parts = "".join(self.parts).replace("~", " ").replace("//", " "), []
        place = ":".join(filter(None, (self.chapter, self.verse)))
        return Utterance(text.split(), [], f"{self.book} {place}".strip(), {}, 0)

    def add(self, text: str) -> None:
        if self.in_body and (self.verse or self.chapter) and not (self.note or self.in_sidebar):
            self.parts.append(text)

    def take(self, line: str) -> Iterator[Utterance[int]]:
        done, milestone = 0, False
        for found in MARKER.finditer(line):
            text, name, done = line[done : found.start()], found[1], found.end()
            closes = found[3] or found[4]
            self.add(text.partition("|")[0] if closes or milestone else text)  # then attributes
            milestone = not closes and found[2].endswith(("-s", "-e"))
            if closes:
                self.note = "" if name == self.note else self.note
            elif name in ("id", "c", "v"):
                yield self.finished()
                written = NUMBER.findall(line[done : done + 40])[0]
                self._begin(name, written.strip())
                done += len(written)
            elif name in ("esb", "esbe"):
                self.in_sidebar = name == "esb"
            elif KINDS.get(name) == NOTES:
                self.note = self.note or name
            elif name == "fm" and (mark := FOOTNOTE_MARK.match(line, done)):
                self.add(" " * ("*" not in line[mark.end() : mark.end() + 5]))
                done = mark.end()
            elif name in KINDS and not milestone:
                self.in_body, self.note = KINDS[name] == BODY, ""
                self.parts.append(" ")
        self.add((line[done:].partition("|")[0] if milestone else line[done:]) + " ")

    def _begin(self, marker: str, number: str) -> None:
        self.in_body, self.note, self.verse = marker == "v", "", number * (marker == "v")
        if marker == "id":
            self.book, self.chapter = number, ""
        elif marker == "c":
            self.chapter = number


def without_markers(text: str) -> str:
    """A piece of a verse without its markers, its numbers and its notes."""
    if "\\" not in text:
        return text
    verses = _Verses()
    verses.in_body, verses.verse = True, "1"
    pieces = [*verses.take(text), verses.finished()]
    return " ".join(word for piece in pieces for word in piece.words)


def verses_of(file: InputFile) -> Iterator[Utterance[int]]:
    """Each verse, split at its spaces, with a reference such as `MRK 1:2`."""
    verses = _Verses()
    for _, line in file.lines():
        yield from verses.take(line)
    yield verses.finished()


def read(file: InputFile, tag_column: str | None) -> FileContents:
    refuse_long(file, (len(verse.words) for verse in verses_of(file)))
    sample = [" ".join(verse.words) for verse in islice(verses_of(file), SAMPLE)]
    note = "Each verse is a sentence. Introductions, headings, notes and references are left out."
    return as_written(verses_of(file), sample, file, [note])
