"""A grid is a stored list of cells. Each cell becomes an ordinary run, found again by content,
so a grid that was stopped, repeated or extended never trains a finished cell twice."""

import hashlib
import json
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel

from posmi_core.errors import PosmiError
from posmi_core.experiments.executors import Executor, LocalProcesses
from posmi_core.experiments.held_out import held_out_scores, score_held_out
from posmi_core.job_pool import JOBS, Job
from posmi_core.jobs.progress_bar import watch
from posmi_core.jobs.training import recording_failure
from posmi_core.methods import BUILT_IN, METHODS, stored_method
from posmi_core.methods.settings import FILE_SETTINGS
from posmi_core.model.planning import Plan, plan_run
from posmi_core.store.corpora import load_dictionary, load_vectors
from posmi_core.store.creation import create_run, reopen_run
from posmi_core.store.records import ACTIVE, RunRecord
from posmi_core.store.run import Run
from posmi_core.store.versions import Record
from posmi_core.store.workspace import Workspace

MOST_CELLS = 2_000


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _content(asked: "Cell | RunRecord") -> str:
    """What decides a run's result. Files count by their digests, and not by their names."""
    files = [asked.corpus, asked.vectors, asked.dictionary, *filter(None, [asked.registration])]
    return _content_of(asked.method, json.dumps(asked.settings), json.dumps(files))


@lru_cache(maxsize=8_192)
def _content_of(method: str, settings: str, files: str) -> str:
    """Settings that a stored run predates take their defaults."""
    values = json.loads(settings)
    if method in BUILT_IN:
        values = METHODS[method].settings.parse(values).model_dump()
    return _digest([method, {k: v for k, v in values.items() if k not in FILE_SETTINGS}, files])


class Cell(BaseModel):
    corpus: str
    method: str
    settings: dict[str, Any]
    device: str
    labels: dict[str, Any]  # its place in the grid, as columns of the table
    vectors: str | None = None
    dictionary: str | None = None
    held_out: str | None = None  # a corpus to score it on as well
    registration: str = ""  # as in its Method

    @classmethod
    def of(cls, plan: Plan, **labels: Any) -> "Cell":
        vectors, dictionary = plan.resources.vectors, plan.resources.dictionary
        return cls(
            corpus=plan.corpus.digest,
            method=plan.method.name,
            settings=plan.settings.model_dump(),
            device=plan.resources.device,
            labels=labels,
            registration=plan.method.registration,
            vectors=vectors.digest if vectors else None,
            dictionary=dictionary.digest if dictionary else None,
        )

    @cached_property
    def content(self) -> str:
        return _content(self)

    def plan(self, workspace: Workspace) -> Plan:
        """On one thread, so that each core can take a cell."""
        layout, method = workspace.layout, METHODS.get(self.method)
        if self.registration and self.registration != (method and method.registration):
            raise PosmiError(
                f"The method {self.method} was registered by a Python program. Train it from there."
            )
        return plan_run(
            workspace.corpus(self.corpus),
            self.method,
            self.settings,
            self.device,
            threads=1,
            vectors=load_vectors(layout.vectors(self.vectors)) if self.vectors else None,
            dictionary=load_dictionary(layout.dictionary(self.dictionary))
            if self.dictionary
            else None,
        )


class GridRecord(Record):
    study: str  # which kind of table it makes
    title: str
    created: datetime
    cells: list[Cell]
    command: str = ""  # that makes the same grid


@dataclass(frozen=True)
class Grid:
    workspace: Workspace
    id: str
    record: GridRecord

    def start(self, executor: Executor | None = None) -> None:
        """Queue what is unfinished. It trains beside the user's own runs, and holds none up."""
        runs, executor = runs_by_content(self.workspace.records()), executor or LocalProcesses()
        sizes = {record.digest: record.tokens for record in self.workspace.corpora()}

        def turn(cell: Cell) -> tuple[int, float]:
            """A seed at a time fills the table early, and its longest first leaves no core idle."""
            method, tokens = METHODS.get(cell.method), sizes.get(cell.corpus, 0)
            seconds = method.duration.estimate(cell.settings, tokens) if method else 0
            return cell.settings["seed"], -seconds

        for cell in sorted(self.record.cells, key=turn):
            run = runs.get(cell.content)
            if (
                not run
                or run.state != "finished"
                or (cell.held_out and not held_out_scores(run, cell.held_out))
            ):
                JOBS.submit(
                    self._key(cell), partial(self._train, cell, executor), pool=executor.pool
                )

    def stop(self) -> None:
        """Cells that are training keep their models, and go on from there at the next start."""
        JOBS.stop(tuple(map(self._key, self.record.cells)))

    def wait(self, timeout: float | None = None) -> bool:
        """Whether it has ended. The timeout is for each cell."""
        return all(job.wait(timeout) for job in self._jobs())

    @property
    def active(self) -> bool:
        return any(job.active for job in self._jobs())

    def table(self) -> pd.DataFrame:
        """A row per cell: labels, run, state and any error; when finished, its last measures."""
        records, rows = self.workspace.records(), []
        runs = runs_by_content(records)
        for cell in self.record.cells:
            run, job = runs.get(cell.content), JOBS.get(self._key(cell))
            row = {"run": None, "state": "not started", "error": None, "done": 0.0}
            if run:
                record = records[run]
                state = record.state if record.state == "finished" else run.state
                row = {"run": run.id, "state": state, "error": record.error}
                row |= (
                    _outcome(run) if row["state"] == "finished" else {"done": run.progress.fraction}
                )
                row |= held_out_scores(run, cell.held_out) if cell.held_out else {}
            if job and (row["state"] != "finished" or cell.held_out) and (job.active or job.error):
                row |= {"state": job.state, "error": job.error}
            rows.append({"method": cell.method} | cell.labels | row)
        return pd.DataFrame(rows)

    def delete(self) -> None:
        """With its runs, but for the user's own, the edited ones and another grid's."""
        self.stop()
        self.wait()
        _path(self.workspace, self.id).unlink(missing_ok=True)
        kept = {cell.content for grid in stored_grids(self.workspace) for cell in grid.record.cells}
        ours = {cell.content for cell in self.record.cells} - kept
        for content, run in runs_by_content(self.workspace.records()).items():
            if content in ours and run.record.grid and not run.edits.entries:
                run.delete()

    def _key(self, cell: Cell) -> str:
        return self.workspace.job_key(cell.corpus, cell.content + (cell.held_out or ""))

    def _jobs(self) -> list[Job]:
        return [job for cell in self.record.cells if (job := JOBS.get(self._key(cell)))]

    def _train(self, cell: Cell, executor: Executor, job: Job) -> None:
        job.end_if_stopping()
        run, lock = runs_by_content(self.workspace.records()).get(cell.content), None
        while run and run.state in ACTIVE:  # someone else is training it
            job.end_if_stopping()
            time.sleep(0.2)
        if run is None:
            run, lock = create_run(self.workspace, cell.plan(self.workspace), grid=self.id)
        elif run.state != "finished":
            lock = reopen_run(run)
        if lock:
            with recording_failure(run, lock):
                executor.train(run, job)
        if (record := run.record).error:
            raise PosmiError(record.error)
        if cell.held_out and record.state == "finished":
            score_held_out(run, self.workspace.corpus(cell.held_out))


@lru_cache(maxsize=4_096)
def _outcome(run: Run) -> dict[str, Any]:
    """Of a finished run, as it was trained."""
    record, rows = run.record, run.metrics()
    versions = ", ".join(f"{name} {version}" for name, version in record.libraries.items())
    last = rows[-1] if rows else {"seconds": record.seconds}
    return {"done": 1.0, "versions": versions, **last, **record.scores}


def run_grid(grid: Grid, executor: Executor, progress: bool) -> pd.DataFrame:
    """Train to the end, and return the grid's table. Ctrl-C saves and stops the cells."""

    def news() -> tuple[float, str]:
        cells = grid.table()
        return cells["done"].mean(), f"{(cells['state'] == 'finished').sum()} of {len(cells)} runs"

    grid.start(executor)
    try:
        watch(grid.wait, "experiment", news, progress)
    finally:
        grid.stop()
        grid.wait()
    return grid.table()


def runs_by_content(records: dict[Run, RunRecord]) -> dict[str, Run]:
    """Of several runs with one content, the oldest that has finished."""
    found: dict[str, Run] = {}
    for run, record in records.items():
        if (
            not (record.parent or record.imported)
            and record.method_version
            == stored_method(record.method, record.package, record.method_version).version
        ):
            with suppress(PosmiError):  # its settings may be damaged
                if (content := _content(record)) not in found or record.state == "finished":
                    found[content] = run
    return found


def _path(workspace: Workspace, id: str) -> Path:
    return workspace.layout.grids / f"{id}.json"


def store_grid(
    workspace: Workspace, study: str, title: str, cells: Iterable[Cell], command: str = ""
) -> Grid:
    record = GridRecord(
        study=study, title=title, created=datetime.now(UTC), cells=list(cells), command=command
    )
    unset = {"registration"}  # as format 1 has it, so that a repeated grid keeps its id
    id = _digest(
        [study, [c.model_dump(exclude=None if c.registration else unset) for c in record.cells]]
    )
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
