"""Works out the shape of a table of words: its separator, its header and its columns."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from posmi_core.corpus.files import InputFile, Line
from posmi_core.corpus.formats.reader import split_at_spaces

SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}
HEADER_DEPTH = 12  # how many lines of title may stand above a header
MOST_WRAPPED = 1_000  # lines in one row
WIDEST_SPACED = 12  # columns under a header that only spaces separate

# Headers, in lower case with all but letters removed; the likeliest first.
WORD_HEADERS = ("word", "form", "token", "wordform", "words", "tokens", "text")
TAG_HEADERS = ("upos", "pos", "postag", "partofspeech", "goldtag", "tag", "tags", "xpos", "label")
SENTENCE_HEADERS = ("sentenceid", "sentid", "sentenceno", "sentencenumber", "sentence", "sent")

QUOTED = re.compile(r'"((?:[^"]|"")*)"')

Splitter = Callable[[str], list[str]]

csv.field_size_limit(2**31 - 1)  # a sentence may have any length


@dataclass(frozen=True)
class Table:
    separator: str
    split: Splitter
    width: int
    rows: list[list[str]]  # a sample of those below the header
    header: tuple[str, ...] = ()
    header_line: int = 0
    lines: tuple[int, ...] = ()  # where each of the rows begins
    quoted: bool = False

    def records(self, file: InputFile) -> Iterator[Line]:
        """Each row as it is written, and its first line. A quoted cell may hold line ends."""
        return _unwrapped(file.lines(), self.separator) if self.quoted else file.lines()

    def headed_by(self, depth: int) -> "Table":
        """The same with one of its rows for a header, and without those above that."""
        header, below = tuple(self.rows[depth]), slice(depth + 1, None)
        rows, lines = self.rows[below], self.lines[below]
        width, line = len(header), self.lines[depth]
        return Table(self.separator, self.split, width, rows, header, line, lines, self.quoted)

    def cells(self, column: int) -> list[str]:
        """Those of the sample that are not empty."""
        return [row[column] for row in self.rows if len(row) > column and row[column]]

    def name(self, column: int) -> str:
        """Its header if that is its own, or else its number."""
        name = self.header[column] if column < len(self.header) else ""
        own = name and not name.isdecimal() and self.header.count(name) == 1
        return name if own else str(column + 1)

    def named(self, asked: str) -> int | None:
        """The column that a user means by a header or a number."""
        if asked in [str(number + 1) for number in range(self.width)]:
            return int(asked) - 1
        for headers, name in ((self.header, asked), (map(str.lower, self.header), asked.lower())):
            if name in (names := list(headers)):
                return names.index(name)
        return self.column([header_key(asked) or asked])

    def samples(self) -> dict[str, str]:
        """The first cells of each column that has any, by its name."""
        columns = ((self.name(c), self.cells(c)[:6]) for c in range(min(self.width, 200)))
        return {name: " · ".join(x[:80] for x in cells)[:80] for name, cells in columns if cells}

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


def splitter(separator: str, quoted: bool) -> Splitter:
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


def _unwrapped(lines: Iterable[Line], separator: str) -> Iterator[Line]:
    opening, held = re.compile(rf'(?:^|{re.escape(separator)}) *"(?:[^"]|"")*+$'), list[Line]()
    for pair in lines:
        odd = '"' in pair[1] and pair[1].count('"') % 2
        if not held and not (odd and opening.search(pair[1])):
            yield pair
        elif held and odd:
            yield held[0][0], "\n".join(line for _, line in [*held, pair])
            held = []
        elif len(held) == MOST_WRAPPED:
            yield from [*held, pair]
            held = []
        else:
            held.append(pair)
    yield from held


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
    quoted = separator != " " and (separator != "\t" or _tabs_are_quoted(file))
    split, sample = splitter(separator, quoted), file.sample
    records = _unwrapped(sample, separator) if quoted else sample
    parsed = ((n, split(line)) for n, line in records if not is_comment(line, separator))
    rows = {number: row for number, row in parsed if any(row)}
    widths = Counter(map(len, rows.values()))
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    return Table(separator, split, width, list(rows.values()), lines=tuple(rows), quoted=quoted)


def _under_known_header(table: Table) -> Table | None:
    for depth, row in enumerate(table.rows[:HEADER_DEPTH]):
        keys = {header_key(cell) for cell in row}
        if not (keys & set(WORD_HEADERS) and keys & {*TAG_HEADERS, *SENTENCE_HEADERS}):
            continue
        # Tagged words above would be lost, so a header may follow only rows unlike its own.
        titled = all(sum(map(bool, above)) != len(row) for above in table.rows[:depth])
        headed = table.headed_by(depth)
        # A line of prose may have “text” and “sentence” in it too.
        prose = (
            len(row) > WIDEST_SPACED
            or row[-1].endswith((".", "!", "?"))
            or not (headed.rows and headed.regular)
        )
        if (titled or depth < 4) and not (table.separator == " " and prose):
            return headed
    return None


def parsings(file: InputFile) -> Iterator[Table]:
    """The rows under each separator that the file has, with no header."""
    for separator in SEPARATORS:
        if any(separator in line.strip(" ") for _, line in file.sample):
            yield _parse(file, separator)


def survey(file: InputFile) -> Table:
    """The table under the first separator that fits, or else as a single column."""
    tables = []
    for table in parsings(file):
        if file.layout.header is not False and (headed := _under_known_header(table)):
            return headed
        if table.separator == "\t" and table.width > 1:
            return table
        tables.append(table)
    fitting = [table for table in tables if table.width > 1 and table.regular]
    fitting.sort(key=lambda table: not table.has_tag_like_column)
    return fitting[0] if fitting else _parse(file, "\t")
