"""A grid is a stored list of cells. Each cell becomes an ordinary run, found again by content,
so a grid that was stopped, repeated or extended never trains a finished cell twice."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel

from posmi_core.errors import PosmiError
from posmi_core.methods import find_method
from posmi_core.workspace import storage
from posmi_core.workspace.jobs import JOBS, Job
from posmi_core.workspace.launch import create_run, reopen_run
from posmi_core.workspace.planning import Plan, plan_run
from posmi_core.workspace.records import ACTIVE
from posmi_core.workspace.run import Run
from posmi_core.workspace.store import Workspace
from posmi_core.workspace.training import train_run

MOST_CELLS = 2_000


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _content(corpus: str, method: str, settings: Mapping[str, Any]) -> str:
    """What decides a run's result. Settings that a stored run predates take their defaults."""
    return _digest([corpus, method, find_method(method).settings.parse(settings).model_dump()])


class Cell(BaseModel):
    corpus: str
    method: str
    settings: dict[str, Any]
    device: str
    labels: dict[str, Any]  # its place in the grid, as columns of the table

    @classmethod
    def of(cls, plan: Plan, **labels: Any) -> "Cell":
        return cls(
            corpus=plan.corpus.digest,
            method=plan.method.name,
            settings=plan.settings.model_dump(),
            device=plan.resources.device,
            labels=labels,
        )

    @property
    def content(self) -> str:
        return _content(self.corpus, self.method, self.settings)


class GridRecord(storage.Record):
    study: str  # which kind of table it makes
    title: str
    created: datetime
    cells: list[Cell]


@dataclass(frozen=True)
class Grid:
    workspace: Workspace
    id: str
    record: GridRecord

    def start(self) -> None:
        """Queue what is unfinished. Other jobs go ahead of cells that have not begun."""
        runs = _runs_by_content(self.workspace)
        for cell in self.record.cells:
            if not (run := runs.get(cell.content)) or run.state != "finished":
                JOBS.submit(self._key(cell), partial(self._train, cell), patient=True)

    def stop(self) -> None:
        """Cells that are training keep their models, and go on from there at the next start."""
        for cell in reversed(self.record.cells):  # the queue first, lest a freed worker take one
            JOBS.stop(self._key(cell))

    def wait(self) -> None:
        for job in self._jobs():
            job.wait()

    @property
    def active(self) -> bool:
        return any(job.active for job in self._jobs())

    def table(self) -> pd.DataFrame:
        """A row per cell: labels, run, state and any error; when finished, its last measures."""
        runs, rows = _runs_by_content(self.workspace), []
        for cell in self.record.cells:
            run, job = runs.get(cell.content), JOBS.get(self._key(cell))
            row = {"run": None, "state": "not started", "error": None, "done": 0.0}
            if run:
                row = {"run": run.id, "state": run.state, "error": run.record.error}
                row["done"] = run.progress.fraction
                row |= run.metrics()[-1] if row["state"] == "finished" else {}
            if job and row["state"] != "finished" and (job.active or job.error):
                row |= {"state": job.state, "error": job.error}
            rows.append({"method": cell.method} | cell.labels | row)
        return pd.DataFrame(rows)

    def delete(self) -> None:
        """With the runs that grids made for it, but not the user's own or another grid's."""
        self.stop()
        self.wait()
        _path(self.workspace, self.id).unlink(missing_ok=True)
        kept = {cell.content for grid in stored_grids(self.workspace) for cell in grid.record.cells}
        ours = {cell.content for cell in self.record.cells} - kept
        for content, run in _runs_by_content(self.workspace).items():
            if content in ours and run.record.grid:
                run.delete()

    def _key(self, cell: Cell) -> str:
        return self.workspace.job_key(cell.corpus, cell.content)

    def _jobs(self) -> list[Job]:
        return [job for cell in self.record.cells if (job := JOBS.get(self._key(cell)))]

    def _train(self, cell: Cell, job: Job) -> None:
        job.end_if_stopping()
        if run := _runs_by_content(self.workspace).get(cell.content):
            if run.state not in (*ACTIVE, "finished"):
                train_run(run, reopen_run(run), job)
        else:
            corpus = self.workspace.corpus(cell.corpus)
            plan = plan_run(corpus, cell.method, cell.settings, cell.device)
            train_run(*create_run(self.workspace, plan, grid=self.id), job)


def _runs_by_content(workspace: Workspace) -> dict[str, Run]:
    """Of several runs with one content, the oldest that has finished."""
    found: dict[str, Run] = {}
    for run in workspace.runs():
        with suppress(PosmiError):  # it may be deleted at any moment
            record = run.record
            content = _content(record.corpus, record.method, record.settings)
            current = record.method_version == run.method.version and not (
                record.vectors or record.parent or record.imported
            )
            if current and (content not in found or record.state == "finished"):
                found[content] = run
    return found


def _path(workspace: Workspace, id: str) -> Path:
    return workspace.layout.grids / f"{id}.json"


def store_grid(workspace: Workspace, study: str, title: str, cells: Iterable[Cell]) -> Grid:
    record = GridRecord(study=study, title=title, created=datetime.now(UTC), cells=list(cells))
    id = _digest([study, [cell.model_dump() for cell in record.cells]])
    workspace.layout.grids.mkdir(parents=True, exist_ok=True)
    record.save(_path(workspace, id))
    return Grid(workspace, id, record)


def check_cell_count(count: int) -> None:
    if not 1 <= count <= MOST_CELLS:
        raise PosmiError(f"A grid needs from 1 to {MOST_CELLS:,} runs, and this has {count:,}.")


def stored_grids(workspace: Workspace) -> list[Grid]:
    """The readable grids, newest first."""
    grids = []
    for path in workspace.layout.grids.glob("[!.]*.json"):
        with suppress(PosmiError):
            grids.append(Grid(workspace, path.stem, GridRecord.load(path)))
    return sorted(grids, key=lambda grid: grid.record.created, reverse=True)
