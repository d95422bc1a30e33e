"""Tables for people to read, and as files."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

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


def to_csv(table: pd.DataFrame) -> bytes:
    """CSV for a spreadsheet: marked as UTF-8, with an apostrophe before what would be a formula."""
    safe = table.map(_as_text).rename(columns=_as_text)
    return safe.to_csv(index=False, lineterminator="\n").encode("utf-8-sig")


def _as_text(cell: object) -> object:
    return (
        f"'{cell}"
        if isinstance(cell, str) and cell[1:] and cell.startswith(FORMULA_STARTS)
        else cell
    )
