"""A grid is a stored list of cells. Each cell becomes an ordinary run, found again by content,
so a grid that was stopped, repeated or extended never trains a finished cell twice."""

import time
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import field_validator, model_validator

from posmi_core.experiments import shared_jobs
from posmi_core.experiments.cells import Cell, content_key, grid_id, runs_by_content
from posmi_core.experiments.commands import recover_from_command
from posmi_core.experiments.executors import Executor, LocalProcesses
from posmi_core.experiments.held_out import held_out_scores, score_held_out
from posmi_core.jobs.progress_bar import watch
from posmi_core.jobs.training import recording_failure
from posmi_core.methods import METHODS
from posmi_core.model.marks import as_mark
from posmi_core.store import final_scores, trash
from posmi_core.store.creation import create_run, reopen_run
from posmi_core.store.records import ACTIVE, RunRecord
from posmi_core.store.run import Run
from posmi_core.store.versions import Record
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import PosmiError, quote
from posmi_core.support.job_pool import JOBS, Job

MOST_CELLS = 2_000


class GridRecord(Record):
    study: str  # which kind of table it makes
    title: str
    created: datetime
    cells: list[Cell]
    command: str = ""  # that makes the same grid
    notes: tuple[str, ...] = ()  # on what the command cannot carry
    imported: tuple[str, ...] = ()  # the ids of runs that join its table
    held_out: float = 0  # the share of each corpus that is scored apart
    details: tuple[str, ...] = ()  # phrases that tell it from a grid with the same title

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Formats 1 and 3 have the held-out share and the details only within the command."""
        if "details" in fields or "command" not in fields:
            return fields
        return fields | recover_from_command(fields["command"], fields["title"])

    @field_validator("cells")
    @classmethod
    def _each_once(cls, cells: list[Cell]) -> list[Cell]:
        """A grid of format 1 has a cell twice if it was given a value twice."""
        return list({cell.model_dump_json(): cell for cell in cells}.values())


@dataclass(frozen=True)
class Grid:
    workspace: Workspace
    id: str
    record: GridRecord

    def start(self, executor: Executor | None = None) -> None:
        """Queue what is unfinished. It trains beside the user's own runs, and holds none up."""
        if not self.exists:
            raise PosmiError(f"{quote(self.record.title)} has been deleted.")
        self._renew_outdated()
        cells, executor = self._unfinished(), executor or LocalProcesses()
        for cell in cells:
            if (job := JOBS.get(self._key(cell))) and job.stopping:
                job.wait()  # or it would pass for the new one
        work = {self._key(cell): partial(self._train, cell, executor) for cell in cells}
        shared_jobs.submit(self._path, work, executor.pool)

    def stop(self) -> None:
        """Stop its cells, which keep their models. Those that another grid needs go on."""
        shared_jobs.stop(self._path)

    def wait(self, timeout: float | None = None) -> bool:
        """Whether it has ended. The timeout is for each cell."""
        return all(job.wait(timeout) for job in shared_jobs.jobs_of(self._path))

    @property
    def active(self) -> bool:
        return any(job.active for job in shared_jobs.jobs_of(self._path))

    @property
    def exists(self) -> bool:
        return self._path.exists()

    def table(self) -> pd.DataFrame:
        """A row per cell: labels, run, state and any error; when finished, its last measures.

        A finished cell whose run has been deleted keeps all of these but the run.
        """
        records, rows = self.workspace.records(), []
        runs, gone = runs_by_content(records), runs_by_content(self._deleted_runs(records))
        for cell in self.record.cells:
            run, job = runs.get(cell.content), JOBS.get(self._key(cell))
            row: dict[str, Any] = {"run": None, "state": "not started", "error": None, "done": 0.0}
            if run and records[run].state == "finished":
                row |= _figures(run, cell) | {"run": run.id}
            elif cell.content in gone and not (job and job.active):
                row |= _figures(gone[cell.content], cell)
            elif run:
                row |= {"run": run.id, "state": run.state, "error": records[run].error}
                row |= {"done": run.progress.fraction}
            unscored = cell.held_out and not any(key.startswith("held_out") for key in row)
            if job and (row["state"] != "finished" or unscored) and (job.active or job.error):
                row |= {"state": job.state, "error": job.error}
            labels = cell.labels | ({"held_out": self.record.held_out} if cell.held_out else {})
            rows.append({"method": cell.method} | labels | row)
        return pd.DataFrame(rows)

    def show_beside(self, imported: Iterable[str]) -> None:
        """Say which imported runs join its table, by their ids."""
        if self.exists:
            self.record.imported = tuple(imported)
            self.record.save(self._path)

    def delete(self) -> None:
        """Move it to the trash with its runs, except the user's, edited and shared ones."""
        self.stop()
        self.wait()
        if not self.exists:
            return
        bin = trash.new_bin(self.workspace.layout)
        trash.put(self._path, bin)
        used = {cell.content for grid in stored_grids(self.workspace) for cell in grid.record.cells}
        ours = {cell.content for cell in self.record.cells} - used
        for content, run in runs_by_content(self.workspace.records()).items():
            made = run.record.grid == self.id or (content in ours and run.record.grid)
            if made and content not in used and not run.edits.entries:
                run.delete(bin)
        for run, record in self._deleted_runs(self.workspace.records()).items():
            with suppress(PosmiError):  # its settings may be damaged
                if content_key(record) in ours:
                    trash.put(final_scores.folder_of(run.layout, run.id), bin)

    @property
    def _path(self) -> Path:
        return self.workspace.layout.grids / f"{self.id}.json"

    def _renew_outdated(self) -> None:
        """An older version cannot be trained. If a method lacks a cell in one, all its cells move
        to today's, so that no row mixes two."""
        runs = runs_by_content(self.workspace.records())
        trained = {content for content, run in runs.items() if run.state == "finished"}
        lacking = {
            cell.method
            for cell in self._unfinished()
            if cell.outdated and cell.content not in trained
        }
        if lacking:
            self.record.cells = [
                Cell.model_validate(
                    cell.model_dump() | {"method_version": METHODS[cell.method].version}
                )
                if cell.method in lacking
                else cell
                for cell in self.record.cells
            ]
            self.record.save(self._path)

    def _unfinished(self) -> list[Cell]:
        """The cells to train, in order. A deleted run is among them if it can be trained anew."""
        records = self.workspace.records()
        runs, gone = runs_by_content(records), runs_by_content(self._deleted_runs(records))
        sizes = {record.digest: record.tokens for record in self.workspace.corpora()}

        def wanted(cell: Cell) -> bool:
            if (run := runs.get(cell.content)) and run.state == "finished":
                return bool(cell.held_out and not held_out_scores(run, cell.held_out))
            return (cell.corpus in sizes and not cell.outdated) or cell.content not in gone

        def priority(cell: Cell) -> tuple[int, float]:
            """A seed at a time fills the table early, and its longest first leaves no core idle."""
            method, tokens = METHODS.get(cell.method), sizes[cell.corpus]
            seconds = method.duration.estimate(cell.settings, tokens) if method else 0
            return cell.settings["seed"], -seconds

        cells = list(filter(wanted, self.record.cells))
        if {digest for cell in cells for digest in (cell.corpus, cell.held_out)} - {None, *sizes}:
            raise PosmiError(
                "It cannot go on, because a corpus of it has been deleted. "
                "Restore that from the trash, or add it again."
            )
        return sorted(cells, key=priority)

    def _deleted_runs(self, present: Container[Run]) -> dict[Run, RunRecord]:
        """The records of the finished runs that are no longer among those present."""
        layout = self.workspace.layout
        kept = {Run(layout, id): scores.run for id, scores in final_scores.kept(layout).items()}
        return {run: record for run, record in kept.items() if run not in present}

    def _key(self, cell: Cell) -> str:
        return self.workspace.job_key(cell.corpus, f"{cell.content} {cell.held_out}")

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
        if content_key(record) != cell.content:  # so the table would not find it
            raise PosmiError(
                f"Its run, {run.id}, has other settings than were asked for. The method's settings "
                "must stay the same when they are validated again."
            )
        if record.state == "finished":
            final_scores.keep(run.layout, run.id)
            if cell.held_out:
                score_held_out(run, self.workspace.corpus(cell.held_out))


def _figures(run: Run, cell: Cell) -> dict[str, Any]:
    """The columns of a finished run, with its scores from before any edit."""
    record = (final := final_scores.keep(run.layout, run.id)).run
    versions = ", ".join(f"{name} {version}" for name, version in record.libraries.items())
    facts = {"state": "finished", "done": 1.0, "versions": versions, "device": record.device}
    if record.marks:  # what it did learn from, whatever its cell was planned with
        facts["mark"] = as_mark(record.marks)
    held_out = held_out_scores(run, cell.held_out) if cell.held_out else {}
    return facts | final.last | record.scores | held_out


def run_grid(grid: Grid, executor: Executor, progress: bool) -> pd.DataFrame:
    """Train to the end, and return the grid's table. Ctrl-C saves and stops the cells."""

    def status() -> tuple[float, str]:
        cells = grid.table()
        return cells["done"].mean(), f"{(cells['state'] == 'finished').sum()} of {len(cells)} runs"

    grid.start(executor)
    try:
        watch(grid.wait, "experiment", status, progress)
    finally:
        grid.stop()
        grid.wait()
    return grid.table()


def store_grid(
    workspace: Workspace, study: str, title: str, cells: Iterable[Cell], **fields: Any
) -> Grid:
    record = GridRecord(
        study=study, title=title, created=datetime.now(UTC), cells=list(cells), **fields
    )
    grid = Grid(workspace, grid_id(study, record.cells), record)
    workspace.layout.grids.mkdir(parents=True, exist_ok=True)
    record.save(grid._path)
    return grid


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
