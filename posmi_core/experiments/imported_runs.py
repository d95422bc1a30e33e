"""Imported runs as rows of an experiment's table. They are never trained or deleted with it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import pandas as pd

from posmi_core.experiments.cells import Cell
from posmi_core.experiments.grids import Grid
from posmi_core.methods import IMPORTED
from posmi_core.model.marks import as_mark
from posmi_core.store.records import RunRecord
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError, quote


def _obstacle(record: RunRecord, corpora: set[str]) -> str | None:
    """Why a run cannot be a row in a table about these corpora, or None if it can."""
    if not record.imported:
        return "it was not imported. Add its method to the experiment instead"
    if record.corpus not in corpora:
        return "it labels another text than the experiment trains on"
    return None if record.state == "finished" else "it was exported before it had finished"


def candidates(grid: Grid) -> list[Run]:
    """Return the imported runs that could be shown in a grid's table, oldest first."""
    corpora, records = {cell.corpus for cell in grid.record.cells}, grid.workspace.records()
    return [run for run in reversed(records) if not _obstacle(records[run], corpora)]


def checked_ids(runs: Iterable[Run], cells: Sequence[Cell]) -> tuple[str, ...]:
    ids, corpora = list[str](), {cell.corpus for cell in cells}
    for run in dict.fromkeys(runs):
        if obstacle := _obstacle(run.record, corpora):
            raise PosmiError(f"The run {quote(run.name)} cannot join the table: {obstacle}.")
        ids.append(run.id)
    return tuple(ids)


def imported_runs(grid: Grid) -> list[Run]:
    """Return the grid's imported runs that have not been deleted."""
    wanted = grid.record.imported
    return [run for run in candidates(grid) if run.id in wanted] if wanted else []


def _row_name(run: Run) -> str:
    """Runs whose names differ only in a number in brackets count as seeds of one method."""
    name = re.sub(r" \(\d+\)$", "", run.name)
    return name if name.startswith(IMPORTED) else f"{IMPORTED} {name}"


def with_imported_runs(grid: Grid, cells: pd.DataFrame) -> pd.DataFrame:
    """Add a row for each imported run to a grid's table. Those rows have no training time."""
    places = {cell.corpus: cell.labels for cell in grid.record.cells}
    rows, seeds = [], Counter[tuple[str, str]]()
    for run in imported_runs(grid):
        record, name = run.record, _row_name(run)
        labels = {
            "variant": name,
            "seed": seeds[name, record.corpus],
            "mark": as_mark(record.marks),
        }
        facts = {"method": record.method, "run": run.id, "state": "finished", "done": 1.0}
        rows.append(places[record.corpus] | labels | facts | record.scores)
        seeds[name, record.corpus] += 1
    return pd.concat([cells, pd.DataFrame(rows)], ignore_index=True) if rows else cells
