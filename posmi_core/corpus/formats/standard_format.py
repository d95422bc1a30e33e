"""SIL's standard format, of Toolbox and Shoebox: a backslash and a marker begin each field."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from posmi_core.corpus.files import InputFile

MARKER = re.compile(r"[ \t\ufeff]*\\([^\s\\{}]+)(?:\s|$)")


class Field(NamedTuple):
    marker: str  # without its backslash
    written: str  # all after the marker and one space. A line feed parts the lines that it wraps to
    line: int
    last_line: int  # that is not blank

    @property
    def value(self) -> str:
        """The field's text on one line, with single spaces."""
        return " ".join(self.written.split())


def detect(file: InputFile) -> bool:
    marked = [MARKER.match(line) is not None for _, line in file.sample if line.strip()]
    return sum(marked) > 0.3 * len(marked) or (marked[0] and sum(marked) > 1)


def fields(file: InputFile) -> Iterator[Field]:
    """A file's fields, in order. Toolbox's header and any text above the first are left out."""
    marker, parts, first, last = "_", list[str](), 0, 0
    for number, line in file.lines():
        if found := MARKER.match(line):
            if marker[0] != "_":
                yield Field(marker, "\n".join(parts), first, last)
            marker, parts, first, last = found[1], [line[found.end() :]], number, number
        elif line.strip():
            parts.append(line)
            last = number
    if marker[0] != "_":
        yield Field(marker, "\n".join(parts), first, last)


def records(lines: Iterable[Field], markers: Collection[str]) -> Iterator[list[Field]]:
    """Group fields into records, each of which begins at one of these markers, or at the top."""
    record = list[Field]()
    for field in lines:
        if record and field.marker in markers:
            yield record
            record = []
        record.append(field)
    if record:
        yield record
