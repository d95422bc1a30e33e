"""Tables as files."""

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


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
