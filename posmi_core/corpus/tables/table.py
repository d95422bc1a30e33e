"""A table: its header, a sample from which to judge its columns, and its rows."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import chain, islice, starmap
from operator import iadd

from posmi_core.corpus.files import SAMPLE_LINES, InputFile
from posmi_core.corpus.tables.dialects import SEPARATORS, Dialect, Record, RowBatch
from posmi_core.corpus.tables.frames import FrameFile
from posmi_core.corpus.tables.names import TAG_HEADERS, header_key
from posmi_core.support.errors import ChoiceError, quote

NUMBER = re.compile(r"-?\d[\d.-]*([eE][+-]\d+)?")
REMARK = re.compile(r":?-{3,}:?|\(\w.*\)|\[\w.*\]")  # Markdown's rule, or a unit in brackets
ESCAPED = re.compile(r"'[-=+@].", re.DOTALL)  # as posmi writes what would be a formula
ERROR = re.compile(
    r"#(¿NOMBRE|NAME|NOM|NOME|NAAM|NAMN|NAVN|NAZWA|NIMI|ИМЯ)\?|#(REF|VALUE|NUM|NULL|DIV/0)!"
)
UNTIDY = ("\0 ", " \0", "\t", "\r", "\n", "\0#", "'-", "'=", "'+", "'@")  # \0 is a cell's edge
ERROR_CAUSE = (
    "A spreadsheet takes a cell that begins with - or =, such as -ka, for a formula. Such cells "
    "are left out. Format the column as text, and type them again."
)


NumberedRow = tuple[int, list[str]]
"""A row's first line, and its cells."""


@dataclass(frozen=True)
class Table:
    """A file's rows and columns. Only the sample is in memory, and `rows` reads the rest."""

    file: InputFile
    dialect: Dialect
    width: int  # that of the header, or else of most rows
    sample: list[list[str]]  # the first rows below the header that are not empty
    sample_lines: list[int]  # where each of those begins
    header: tuple[str, ...] = ()
    header_line: int = 0
    units_line: int = 0  # that of a row below the header that only describes the columns

    @classmethod
    def of(cls, file: InputFile, dialect: Dialect) -> "Table":
        """Read a sample of a file's rows, and take none of them for a header."""
        batches = file.batches() if isinstance(file, FrameFile) else dialect.batches(file.sample)
        numbered = islice(chain.from_iterable(starmap(zip, batches)), SAMPLE_LINES)
        stripped = ((line, _stripped(cells)) for line, cells in numbered)
        rows = {line: row for line, row in stripped if any(row)}
        widths = Counter(map(len, rows.values()))
        width = max(widths, key=lambda width: (widths[width], width), default=1)
        table = cls(file, dialect, width, list(rows.values()), list(rows))
        if isinstance(file, FrameFile):
            return replace(table, width=len(file.header), header=file.header, header_line=1)
        return table

    def headed_by(self, depth: int) -> "Table":
        """Return the table with this row of its sample for a header, and without those above."""
        header, line = tuple(self.sample[depth]), self.sample_lines[depth]
        rows, lines = self.sample[depth + 1 :], self.sample_lines[depth + 1 :]
        table = Table(self.file, self.dialect, len(header), rows, lines, header, line)
        below = replace(table, sample=rows[1:], sample_lines=lines[1:])
        if len(rows) > 1 and len(header) > 1 and below._has_units(rows[0]):
            return replace(below, units_line=lines[0])
        return table

    def _has_units(self, row: list[str]) -> bool:
        """Whether a row has nothing but remarks, and words over columns of numbers."""
        return all(
            REMARK.fullmatch(cell)
            or (self.cells(at) and are_numbers(self.cells(at)) and not NUMBER.fullmatch(cell))
            for at, cell in enumerate(row)
            if cell
        )

    @property
    def separator(self) -> str:
        return self.dialect.separator

    @cached_property
    def keys(self) -> list[str]:
        """Each column's header as `header_key` spells it, or an empty string."""
        return list(map(header_key, self.header)) or [""] * self.width

    def column(self, names: Iterable[str]) -> int | None:
        """Return the column that has the first of these headers."""
        return next((self.keys.index(name) for name in names if name in self.keys), None)

    def named(self, asked: str) -> int | None:
        """Return the column that a user means by a header, or by a number from 1."""
        widest = len(self.header) or max(map(len, self.sample), default=1)
        if asked in map(str, range(1, widest + 1)):
            return int(asked) - 1
        for headers, name in ((self.header, asked), (map(str.lower, self.header), asked.lower())):
            if name in (names := list(headers)):
                return names.index(name)
        return self.column([header_key(asked) or asked])

    def name(self, column: int) -> str:
        """Return a column's header if that tells it from the others, or else its number."""
        name = self.header[column] if column < len(self.header) else ""
        is_distinct = name and not name.isdecimal() and self.header.count(name) == 1
        return name if is_distinct else str(column + 1)

    def cells(self, column: int) -> list[str]:
        """Return a column's cells in the sample, without the empty ones."""
        return [row[column] for row in self.sample if len(row) > column and row[column]]

    def previews(self) -> dict[str, str]:
        """Return the first cells of each column that has any, by its name."""
        columns = ((self.name(c), self.cells(c)[:6]) for c in range(min(self.width, 200)))
        return {name: " · ".join(x[:80] for x in cells)[:80] for name, cells in columns if cells}

    def choice(self, cause: str, line: int | None = None) -> ChoiceError:
        """Return an error that lists the columns for the user to choose from."""
        return ChoiceError(self.file.name, line, cause, self.previews())

    def shown(self, row: list[str]) -> str:
        """Return a row as a message quotes it."""
        return quote(self.separator.join(row))

    @property
    def header_notes(self) -> list[str]:
        notes = [f"Line {self.header_line} is a header."] if self.header else []
        if self.units_line:
            notes.append(f"Line {self.units_line} is taken for a part of it.")
        return notes

    def records(self) -> Iterator[Record]:
        """Every row of a text file as it is written, from the top."""
        return self.dialect.records(self.file.lines(), self.file)

    def _batches(self) -> Iterator[RowBatch]:
        if isinstance(self.file, FrameFile):
            return self.file.batches()
        return self.dialect.batches(self.file.lines(), self.file)

    def rows(self, text: int | None = None, needed: int = 0) -> Iterator[NumberedRow]:
        """Each row below the header with its first line. All are at least as wide as the table.

        A spreadsheet's errors become empty cells, and the file's warnings then name their lines.
        text: the column of the words. A row that has only whitespace or an error there is left out.
        needed: if set, a row is refused that has fewer cells, or more than the table's width.
        """
        return chain.from_iterable(self._row_batches(text, needed))

    def _row_batches(self, text: int | None, needed: int) -> Iterator[Iterable[NumberedRow]]:
        """Most batches need no tidying, and their rows pass without being looked at one by one."""
        width, top = max(self.width, (text or 0) + 1), max(self.header_line, self.units_line)
        repeated = list(self.header) if width > 1 else []  # where files were joined
        left_out = defaultdict[str, list[int]](list)  # the lines, by the end of their note
        for lines, rows in self._batches():
            first = bisect_right(lines, top)
            lines, rows = lines[first:], rows[first:]
            for at, cells in enumerate(rows):
                if len(cells) != width:
                    self._check_width(lines[at], cells, width, needed)
                    cells += [""] * (width - len(cells))
            numbered = zip(lines, rows, strict=True)
            if repeated in rows or _may_be_untidy(rows):
                tidied = ((n, self._tidied(n, cells, text, left_out)) for n, cells in numbered)
                yield [(line, row) for line, row in tidied if row and row != repeated]
            else:
                yield numbered
        for warning in (f"{_lines(lines)} {what}" for what, lines in left_out.items()):
            if warning not in self.file.warnings:  # the rows may be read twice
                self.file.warn(warning)

    def _check_width(self, line: int, cells: list[str], width: int, needed: int) -> None:
        """Refuse a row that lacks a needed cell or has one too many, unless those are empty."""
        if needed and "".join(cells if len(cells) < needed else cells[width:]).strip():
            advice = " A cell that holds the separator needs quotation marks around it."
            raise self.file.error(
                line,
                f"expected {self.width} columns separated by {SEPARATORS[self.separator]} but "
                f"found {len(cells)} in {self.shown(cells)}.{advice * (len(cells) > self.width)}",
            )

    def _tidied(
        self, line: int, cells: list[str], text: int | None, left_out: dict[str, list[int]]
    ) -> list[str] | None:
        """Return a row without padding, escapes and errors; or None if it has lost its text."""
        row = _stripped(cells)
        if text is not None and cells[text] and not row[text] and any(row):
            left_out["only whitespace in place of a word, which is left out."].append(line)
            return None
        for column, cell in enumerate(row):
            if cell[:1] == "'":
                row[column] = self._unescaped(column, cell)
            elif cell[:1] == "#" and ERROR.fullmatch(cell):
                left_out[f"the spreadsheet error {cell}. {ERROR_CAUSE}"].append(line)
                if column == text:
                    return None
                row[column] = ""
        return row

    def _unescaped(self, column: int, cell: str) -> str:
        """Take the apostrophe off `'-ka` where posmi may have put it. Elsewhere it is a letter."""
        if not ESCAPED.match(cell):
            return cell
        if not self.header:
            return cell[column > 0 :]
        is_tag = column < self.width and self.keys[column] in (*TAG_HEADERS, "posmitag")
        return cell[is_tag or self.column(("probability", "scope")) is not None :]

    @property
    def numbered(self) -> bool:
        """Whether the first column only counts the rows."""
        rows = self.sample
        return self.width > 2 and len(rows) > 1 and all(row[0].isdecimal() for row in rows)

    @property
    def is_tabbed(self) -> bool:
        return self.separator == "\t" and self.width > 1

    @property
    def regular(self) -> bool:
        """Whether most rows have the same number of cells."""
        return 3 * sum(len(row) == self.width for row in self.sample) >= 2 * len(self.sample)

    @property
    def has_tag_like_column(self) -> bool:
        """Whether the cells after the word are mostly short and in capitals, as tags are."""
        if self.separator != "\t" and len(self.sample) < self.width - 1:
            return False  # a line of prose, which may have an “I” or “A” anywhere
        after_word = 1 + self.numbered
        full = [row[after_word:] for row in self.sample if len(row) == self.width]
        for cells in zip(*full, strict=True):
            capitals = [c for c in cells if c.isascii() and c == c.upper() and " " not in c]
            lettered = sum(cell.isupper() for cell in capitals)
            if len(capitals) >= 0.8 * len(cells) and lettered >= 0.4 * len(cells):
                return True
        return False

    @property
    def has_repeating_column(self) -> bool:
        """Whether nearly every row is a word and one of a few values, in any case or script."""
        full = [row for row in self.sample if len(row) == self.width > 1]
        words, tags = ({row[column] for row in full} for column in (0, 1))
        return 10 * len(full) >= 9 * len(self.sample) and len(tags) < 0.8 * len(words)


def candidate_tables(file: InputFile) -> Iterator[Table]:
    """The file as a table without a header, under each separator that its first lines have."""
    for separator in SEPARATORS:
        if any(separator in line.strip(" ") for _, line in file.sample):
            yield Table.of(file, Dialect.of(file, separator))


def are_numbers(cells: list[str]) -> bool:
    """Whether all are numbers but for a few, such as a spreadsheet's n/a."""
    return 4 * sum(NUMBER.fullmatch(cell) is not None for cell in cells) >= 3 * len(cells)


def share_of_phrases(cells: list[str]) -> float:
    return sum(" " in cell for cell in cells) / max(1, len(cells))


def cell_of(row: list[str], column: int | None) -> str:
    """Return a cell, or an empty string if there is no such column or the row ends before it."""
    return row[column] if column is not None and column < len(row) else ""


def _may_be_untidy(rows: list[list[str]]) -> bool:
    """Whether any cell may have padding, an escape or a spreadsheet's error."""
    text = "\0" + "\0".join(reduce(iadd, rows, list[str]())) + "\0"
    # A search for one character is much faster than for two, and usually rules the sign out.
    return any(sign.strip("\0'") in text and sign in text for sign in UNTIDY)


def _stripped(cells: list[str]) -> list[str]:
    """A line end at a cell's start stays, since it shows that a quotation mark was a word."""
    return [cell.lstrip(" \t").rstrip(" \t\r\n") for cell in cells]


def _lines(numbers: list[int]) -> str:
    """Begin a sentence about some lines: “Lines 3 and 6 hold”."""
    numbers = list(dict.fromkeys(numbers))
    *others, last = [
        *map(str, numbers[:10]),
        *[f"{len(numbers) - 10:,} more"] * (len(numbers) > 10),
    ]
    return f"Lines {', '.join(others)} and {last} hold" if others else f"Line {last} holds"
