"""Works out the shape of a table of words: its separator, its header and its columns."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from posmi_core.corpus.files import InputFile
from posmi_core.corpus.formats.reader import split_at_spaces

SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}
HEADER_DEPTH = 12  # how many lines of title may stand above a header
WIDEST_SPACED = 12  # columns under a header that only spaces separate

# Headers, in lower case with all but letters removed; the likeliest first.
WORD_HEADERS = ("word", "form", "token", "wordform", "words", "tokens", "text")
TAG_HEADERS = ("upos", "pos", "postag", "partofspeech", "goldtag", "tag", "tags", "xpos", "label")
SENTENCE_HEADERS = ("sentence", "sentenceid", "sentid", "sent", "sentenceno", "sentencenumber")

QUOTED = re.compile(r'"((?:[^"]|"")*)"')

Splitter = Callable[[str], list[str]]


@dataclass(frozen=True)
class Table:
    separator: str
    split: Splitter
    width: int
    rows: list[list[str]]  # a sample of those below the header
    header: tuple[str, ...] = ()
    header_line: int = 0

    def column(self, names: Iterable[str]) -> int | None:
        keys = [header_key(cell) for cell in self.header]
        return next((keys.index(name) for name in names if name in keys), None)

    @property
    def numbered(self) -> bool:
        """Whether the first column only counts the rows."""
        return (
            self.width > 2 and all(row[0].isdecimal() for row in self.rows) and len(self.rows) > 1
        )

    @property
    def regular(self) -> bool:
        """Whether most rows have the same number of cells."""
        return 3 * sum(len(row) == self.width for row in self.rows) >= 2 * len(self.rows)

    @property
    def has_tag_like_column(self) -> bool:
        """Whether the cells after the word are mostly short and in capitals, as tags are."""
        if self.separator != "\t" and len(self.rows) < self.width - 1:
            return False  # a line of prose, which may have an “I” or “A” anywhere
        full = [row[1 + self.numbered :] for row in self.rows if len(row) == self.width]
        for cells in zip(*full, strict=True):
            capitals = [c for c in cells if c.isascii() and c == c.upper() and " " not in c]
            lettered = sum(cell.isupper() for cell in capitals)
            if len(capitals) >= 0.8 * len(cells) and lettered >= 0.4 * len(cells):
                return True
        return False

    @property
    def has_repeating_column(self) -> bool:
        """Whether nearly every row is a word and one of a few values, in any case or script."""
        full = [row for row in self.rows if len(row) == self.width > 1]
        words, tags = ({row[column] for row in full} for column in (0, 1))
        return 10 * len(full) >= 9 * len(self.rows) and len(tags) < 0.8 * len(words)


def header_key(cell: str) -> str:
    return "".join(filter(str.isalpha, cell.lower()))


def is_comment(line: str, separator: str) -> bool:
    """A `#` that has a tag beside it is a word."""
    return line.startswith("# ") and (" = " in line if separator == " " else separator not in line)


def _splitter(separator: str, quoted: bool) -> Splitter:
    dialect = csv.reader([], delimiter=separator, skipinitialspace=separator != " ").dialect

    def split(line: str) -> list[str]:
        if quoted and '"' in line:
            try:
                cells = next(csv.reader([line], dialect))
            except csv.Error:
                cells = [line]
        else:
            cells = line.split(separator)
        padded = " " in line or (quoted and "\t" in line)
        return [cell.strip(" \t") for cell in cells] if padded else cells

    return split_at_spaces if separator == " " else split


def _tabs_are_quoted(file: InputFile) -> bool:
    """Tab-separated corpora have no quoting, unless a spreadsheet saved them.

    Then every quotation mark belongs to a quoted cell, and something needed the quotes.
    """
    if not any('"' in block for block in file.blocks()):
        return False
    needed = False
    for _, line in file.lines(whole=False):
        if '"' in line:
            for position, cell in enumerate(line.split("\t")):
                if '"' in cell:
                    if not (match := QUOTED.fullmatch(cell)):
                        return False
                    needed |= position > 0 or '"' in match[1] or "," in match[1]
    return needed


def _parse(file: InputFile, separator: str) -> Table:
    split = _splitter(separator, quoted=separator != "\t" or _tabs_are_quoted(file))
    lines = [(n, split(line)) for n, line in file.sample if not is_comment(line, separator)]
    lines = [(number, row) for number, row in lines if any(row)]
    for depth, (number, row) in enumerate(lines[:HEADER_DEPTH]):
        keys = {header_key(cell) for cell in row}
        below = [cells for _, cells in lines[depth + 1 :]]
        table = Table(separator, split, len(row), below, tuple(row), number)
        # Tagged words above would be lost, so a header may follow only rows unlike its own.
        titled = all(
            len([cell for cell in above if cell]) != len(row) for _, above in lines[:depth]
        )
        named = keys & set(WORD_HEADERS) and keys & {*TAG_HEADERS, *SENTENCE_HEADERS}
        # A line of prose may have “text” and “sentence” in it too.
        prose = (
            len(row) > WIDEST_SPACED
            or row[-1].endswith((".", "!", "?"))
            or not (below and table.regular)
        )
        if named and len(row) > 1 and (titled or depth < 4) and not (separator == " " and prose):
            return table
    rows = [row for _, row in lines]
    widths = Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return Table(separator, split, width, rows)


def survey(file: InputFile) -> Table:
    """The table under the first separator that fits, or else as a single column."""
    present = [s for s in SEPARATORS if any(s in line.strip(" ") for _, line in file.sample)]
    tables = []
    for separator in present:
        tables.append(table := _parse(file, separator))
        if table.header or (separator == "\t" and table.width > 1):
            return table
    fitting = [table for table in tables if table.width > 1 and table.regular]
    fitting.sort(key=lambda table: not table.has_tag_like_column)
    return fitting[0] if fitting else _parse(file, "\t")
