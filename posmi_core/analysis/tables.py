"""Tables for people to read, and as files."""

import io
import os
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from posmi_core.model.corrections import cluster_title
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

MOST_SHEET_ROWS = 2**20 - 1
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def with_names(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Add a column `name` after `cluster`, unless every cluster goes by its number."""
    if "cluster" not in table or all(name == str(number) for number, name in enumerate(names)):
        return table
    table, place = table.copy(deep=False), list(table).index("cluster") + 1
    table.insert(
        place, "name", np.array(names, dtype=object)[table["cluster"]], allow_duplicates=True
    )
    return table


def distinct_titles(names: Sequence[str]) -> tuple[str, ...]:
    """The clusters' names. If any two are the same, each name has its number before it."""
    if len(set(names)) == len(names):
        return tuple(names)
    return tuple(cluster_title(number, name) for number, name in enumerate(names))


def to_csv(table: pd.DataFrame) -> bytes:
    """CSV for a spreadsheet: marked as UTF-8, with an apostrophe before what would be a formula."""
    safe = table.map(_as_text).rename(columns=_as_text)
    return safe.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def to_xlsx(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Every string is written as a string, so none becomes a formula, a link or a number."""
    from xlsxwriter import Workbook

    if max(map(len, sheets.values())) > MOST_SHEET_ROWS:
        raise PosmiError(f"A spreadsheet holds at most {MOST_SHEET_ROWS:,} rows. Export CSV.")
    with Workbook(data := io.BytesIO(), {"constant_memory": True}) as book:
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, list(table), book.add_format({"bold": True}))
            for row, cells in enumerate(table.itertuples(index=False), 1):
                for column, cell in enumerate(cells):
                    write = sheet.write_string if isinstance(cell, str) else sheet.write
                    write(row, column, cell)
            sheet.set_column(0, table.shape[1] - 1, 16)
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, len(table), table.shape[1] - 1)
    return data.getvalue()


def write_table(table: pd.DataFrame, file: str | os.PathLike[str], sheet: str) -> None:
    """Write a table as xlsx if the file's name ends so, and otherwise as CSV."""
    is_xlsx = os.fspath(file).lower().endswith(".xlsx")
    disk.write_output(file, [to_xlsx({sheet: table}) if is_xlsx else to_csv(table)])


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and len(cell) > 1 and cell.startswith(FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
