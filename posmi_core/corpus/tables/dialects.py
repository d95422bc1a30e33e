"""How the lines of a text file are cut into cells: by which separator, and with what quoting."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from posmi_core.corpus.files import InputFile, Line, split_at_spaces

SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}
MOST_LINES = 1_000  # in one row
LINES_AT_ONCE = 256
QUOTED = r'"(?:[^"]|"")*+"'
FENCE = re.compile(r"```\w*\s*")  # around a table that was copied from Markdown
UNCLOSED = 'a quotation mark is not closed. As a word, it is """".'

Record = tuple[int, list[str], str]
"""A row's first line, its cells with any spaces around them, and its text as it was written."""
RowBatch = tuple[Sequence[int], list[list[str]]]
"""The first line of each of some rows, and their cells with any spaces around them."""

csv.field_size_limit(2**31 - 1)  # a sentence may have any length


class Dialect(NamedTuple):
    """What separates a table's cells, and whether they may stand in quotation marks."""

    separator: str
    quoted: bool = False

    @classmethod
    def of(cls, file: InputFile, separator: str) -> "Dialect":
        """Tabs have no quoting, and `"` is a word, unless a spreadsheet program saved the file."""
        if separator != "\t":
            return cls(separator, separator != " ")
        has_quotes = file.sheet is None and any('"' in block for block in file.blocks())
        return cls(separator, has_quotes and _tabs_are_quoted(file))

    @classmethod
    def of_one_column(cls, file: InputFile) -> "Dialect":
        """Return a dialect under which each row is one cell, whatever commas it holds."""
        for separator in ",;" * (file.sheet is None):
            one_cell = re.compile(rf'(?!"\n)\s*{QUOTED}\s*|[^"{separator}]*').fullmatch
            if all(one_cell(text) for *_, text in cls(separator, True).records(file.lines())):
                return cls(separator, True)
        return cls("\t")

    def records(
        self, lines: Iterable[Line], file: InputFile | None = None, later: Iterable[Line] = ()
    ) -> Iterator[Record]:
        """Cut lines into rows, without comments. A quoted cell may run on, also into `later` lines.

        If a quotation mark is never closed, the error of `file` is raised. Without a file, as for
        a sample that may be of another dialect, such lines are cut as if they had no quoting.
        """
        lines, spaced = iter(lines), self.separator == " "
        for number, line in lines:
            if line.startswith(("# ", "```")) and self._is_comment(line):
                continue
            if not (self.quoted and '"' in line):
                yield number, split_at_spaces(line) if spaced else line.split(self.separator), line
            elif rows := self._quoted_rows([line], self._is_padded("\n" + line)):
                yield number, rows[0], line
            elif record := self._wrapped_record(taken := [(number, line)], chain(lines, later)):
                yield record
            elif file:
                raise file.error(number, UNCLOSED)
            else:
                yield from Dialect(self.separator).records(taken)

    def batches(self, lines: Iterable[Line], file: InputFile | None = None) -> Iterator[RowBatch]:
        """The rows of `records`, many at a time, which is much faster."""
        lines = iter(lines)
        while batch := list(islice(lines, LINES_AT_ONCE)):
            numbers, texts = zip(*batch, strict=True)
            if rows := self._cut_at_once(texts):
                yield numbers, rows
            elif records := list(self.records(batch, file, later=lines)):
                yield [number for number, _, _ in records], [cells for _, cells, _ in records]

    def _cut_at_once(self, lines: Sequence[str]) -> list[list[str]] | None:
        """A row for each line, or None if some line has to be looked at by itself."""
        text = "\n".join(("", *lines))
        if self.separator == " " or "\n# " in text or "\n```" in text:
            return None
        if not (self.quoted and '"' in text):
            return list(map(str.split, lines, repeat(self.separator)))
        return None if self._is_padded(text) else self._quoted_rows(lines, padded=False)

    def _is_padded(self, text: str) -> bool:
        """Whether spaces may stand before a quoted cell, in lines that each follow a line feed."""
        return f'{self.separator} "' in text or "\n " in text

    def _quoted_rows(self, lines: Sequence[str], padded: bool) -> list[list[str]] | None:
        """A row for each line, or None if a quoted cell runs on: it then takes in the next line."""
        rows = list(csv.reader((*lines, ""), delimiter=self.separator, skipinitialspace=padded))
        return rows[:-1] if len(rows) > len(lines) else None

    def _is_comment(self, line: str) -> bool:
        """A `#` that has a tag beside it is a word."""
        if line.startswith("# "):
            return " = " in line if self.separator == " " else self.separator not in line
        return FENCE.fullmatch(line) is not None

    def _wrapped_record(self, taken: list[Line], rest: Iterator[Line]) -> Record | None:
        """Move lines from `rest` to `taken` until its open cell closes. None if it never does."""

        def texts() -> Iterator[str]:
            yield taken[0][1] + "\n"
            for pair in islice(rest, MOST_LINES):
                taken.append(pair)
                yield pair[1] + "\n"

        reader = csv.reader(texts(), delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            return taken[0][0], next(reader), "\n".join(line for _, line in taken)
        except csv.Error:
            return None


def _tabs_are_quoted(file: InputFile) -> bool:
    """Whether every quotation mark belongs to a quoted cell, and something needed the quotes."""
    needed, is_quoted = False, re.compile(QUOTED).fullmatch
    for *_, text in Dialect("\t", True).records(file.lines(whole=False)):
        if '"' in text:
            for column, cell in enumerate(cells := text.split("\t")):
                if '"' in cell:
                    if not is_quoted(cell) or ("\n" in cell and len(cells) == 1):
                        return False
                    needed |= column > 0 or any(mark in cell[1:-1] for mark in '",\n')
    return needed
