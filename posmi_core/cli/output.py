"""Results, on standard output."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """A table's rows, with None for what is missing."""
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    return [{str(key): value for key, value in row.items()} for row in rows]


def _cell(value: Any, float_format: str = ".2f") -> str:
    if isinstance(value, float):
        return format(value, float_format)
    text = "-" if value is None else str(value)
    return "".join(c if c >= " " else "\N{REPLACEMENT CHARACTER}" for c in text)


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_fields(
    fields: Mapping[str, Any], as_json: bool, meanings: Mapping[str, str] | None = None
) -> None:
    """Print a line for each field. `meanings` has an explanation to print beside some of them."""
    if as_json:
        print_json(fields)
    else:
        cells = {key: _cell(value) for key, value in fields.items()}
        explained = {key: words for key, words in (meanings or {}).items() if key in cells}
        width = max((len(cells[key]) for key in explained), default=0)
        for key, words in explained.items():
            cells[key] = f"{cells[key]:{width}}  {words}"
        _print_aligned([[key, cell] for key, cell in cells.items()])


def print_rows(rows: Sequence[Mapping[str, Any]], as_json: bool, float_format: str = ".2f") -> None:
    if as_json:
        print_json(rows)
    elif rows:
        cells = ([_cell(value, float_format) for value in row.values()] for row in rows)
        _print_aligned([list(rows[0]), *cells])


def _print_aligned(rows: list[list[str]]) -> None:
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        print("  ".join(cells).rstrip())


def print_sentences(sentences: Iterable[str], total: int) -> None:
    """With a progress bar when they go to a file and someone is watching."""
    if sys.stderr.isatty() and not sys.stdout.isatty():
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        with Progress(console=console, transient=True, redirect_stdout=False) as bar:
            sys.stdout.writelines(bar.track(sentences, total, description="Writing"))
    else:
        sys.stdout.writelines(sentences)
    sys.stdout.flush()


def working(message: str) -> AbstractContextManager[object]:
    """A spinner on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(message)
