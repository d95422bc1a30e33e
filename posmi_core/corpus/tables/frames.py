"""A DataFrame in the place of a file, so that whatever reads a table reads it too."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from posmi_core.corpus.files import InputFile, Upload
from posmi_core.corpus.tables.dialects import LINES_AT_ONCE, RowBatch
from posmi_core.support.errors import ReadError

LISTS = (list, tuple, np.ndarray)
ROWS_AT_ONCE = 2**15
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

    def batches(self) -> Iterator[RowBatch]:
        """The rows with their cells as text. A missing value is an empty cell."""
        for start in range(0, len(self.frame), ROWS_AT_ONCE):
            block = self.frame.iloc[start : start + ROWS_AT_ONCE]
            cells = np.empty(block.shape, object)
            for at, (_, column) in enumerate(block.items()):
                cells[:, at] = _column_as_text(column)
            for at in range(0, len(cells), LINES_AT_ONCE):
                rows, first = cells[at : at + LINES_AT_ONCE].tolist(), FIRST_LINE + start + at
                yield range(first, first + len(rows)), rows


def _column_as_text(column: Any) -> np.ndarray:
    """Each distinct value is turned into text once, unless the column may hold lists."""
    if column.dtype == object:
        return np.array(list(map(_as_text, column.to_numpy(object, na_value=""))), object)
    codes, distinct = column.factorize()
    spelled: np.ndarray = np.array([*map(_as_text, distinct.tolist()), ""], object)[codes]
    return spelled


def _as_text(value: object) -> str:
    """A cell as a file has it. A whole float is an integer, since missing values make floats."""
    if isinstance(value, str):
        return value
    if isinstance(value, LISTS):
        return " ".join("_" if item is None else _as_text(item) or "_" for item in value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
