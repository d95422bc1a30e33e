"""A DataFrame in the place of a file, so that whatever reads a table reads it too."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from posmi_core.corpus.files import InputFile, Upload
from posmi_core.corpus.tables.dialects import Record
from posmi_core.support.errors import ReadError

LISTS = (list, tuple, np.ndarray)
ROWS_AT_ONCE = 2**13
FIRST_LINE = 2  # the rows are numbered as they would be in a spreadsheet, below the header


class FrameFile(InputFile):
    """Its text is the header alone, which is enough to show that it has no other format."""

    def __init__(self, frame: Any) -> None:
        named = [name for name in frame.index.names if name is not None and name not in frame]
        self.frame = frame.reset_index(named) if named else frame
        self.header = tuple(str(name).strip() for name in self.frame.columns)
        super().__init__(Upload("The table", "\t".join(self.header).encode()))

    def error(self, line: int | None, cause: str) -> ReadError:
        row = f", row {line - FIRST_LINE + 1:,}" if line and line >= FIRST_LINE else ""
        return ReadError(self.name + row, None, cause)

    def records(self) -> Iterator[Record]:
        """Each row with its cells as text. A missing value is an empty cell."""
        for start in range(0, len(self.frame), ROWS_AT_ONCE):
            block = self.frame.iloc[start : start + ROWS_AT_ONCE]
            columns = [_column_as_text(column) for _, column in block.items()]
            cells = map(list, zip(*columns, strict=True))
            texts = map(",".join, zip(*columns, strict=True))
            yield from zip(count(FIRST_LINE + start), cells, texts)


def _column_as_text(column: Any) -> list[str]:
    values = column.to_numpy(object, na_value="").tolist()
    is_plain = set(map(type, values)) <= {str, int}
    return list(map(str if is_plain else _as_text, values))


def _as_text(value: object) -> str:
    """A column of integers has floats in it if any is missing."""
    if isinstance(value, LISTS):
        return " ".join(map(_as_text, value))
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
