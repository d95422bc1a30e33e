"""How the lines of a text file are cut into cells: by which separator, and with what quoting."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import NamedTuple

from posmi_core.corpus.files import InputFile, Line

SEPARATORS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}
MOST_LINES = 1_000  # in one row
LINES_AT_ONCE = 128
QUOTED = r'"(?:[^"]|"")*+"'
FENCE = re.compile(r"```\w*\s*")  # around a table that was copied from Markdown
UNCLOSED = 'a quotation mark is not closed. As a word, it is """".'

Record = tuple[int, list[str], str]
"""A row's first line, its cells with any spaces around them, and its text as it was written."""

csv.field_size_limit(2**31 - 1)  # a sentence may have any length
_split_at_spaces = re.compile(r"[^ \t]+").findall


class Dialect(NamedTuple):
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

    def records(self, lines: Iterable[Line], file: InputFile | None = None) -> Iterator[Record]:
        """Cut lines into rows, without comments. A quoted cell may hold line ends.

        If a quotation mark is never closed, the error of `file` is raised. Without a file, as for
        a sample that may be of another dialect, such lines are cut as if they had no quoting.
        """
        return chain.from_iterable(self._batches(iter(lines), file))

    def _batches(self, lines: Iterator[Line], file: InputFile | None) -> Iterator[Iterable[Record]]:
        """Most lines have no quotation mark and no comment near them, and are cut much faster."""
        marks = ("\n# ", "\n```", *'"' * self.quoted)
        while batch := list(islice(lines, LINES_AT_ONCE)):
            numbers, texts = zip(*batch, strict=True)
            joined = "\n".join(("", *texts))
            if self.separator == " " or any(mark in joined for mark in marks):
                yield self._cut_one_by_one(iter(batch), lines, file)
            else:
                yield zip(
                    numbers, map(str.split, texts, repeat(self.separator)), texts, strict=True
                )

    def _cut_one_by_one(
        self, lines: Iterator[Line], later: Iterator[Line], file: InputFile | None
    ) -> Iterator[Record]:
        """later: the lines after these, into which a quoted cell may run on."""
        separator, quoted = self
        spaced, pending = separator == " ", list[str]()
        # These readers take one line at a time, and fail if a quoted cell asks for another.
        exact, padded = (self._reader(iter(pending.pop, None), skips) for skips in (False, True))
        padding = f'{separator} "'
        for number, line in lines:
            if line and line[0] in "#`" and self._is_comment(line):
                continue
            if not (quoted and '"' in line):
                yield number, _split_at_spaces(line) if spaced else line.split(separator), line
                continue
            pending.append(line)
            try:
                yield number, next(padded if padding in line or line[0] == " " else exact), line
            except IndexError:
                if record := self._wrapped_record(taken := [(number, line)], chain(lines, later)):
                    yield record
                elif file:
                    raise file.error(number, UNCLOSED) from None
                else:
                    yield from Dialect(separator).records(taken)

    def _reader(
        self, lines: Iterable[str], skips_spaces: bool, strict: bool = False
    ) -> Iterator[list[str]]:
        return csv.reader(
            lines, delimiter=self.separator, skipinitialspace=skips_spaces, strict=strict
        )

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

        reader = self._reader(texts(), skips_spaces=True, strict=True)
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
