"""The JSON files of a run."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, TypeAdapter

from posmi_core.analysis.edits import Edit
from posmi_core.workspace import storage

RunState = Literal["queued", "running", "finished", "stopped", "failed", "interrupted"]
ACTIVE: tuple[RunState, ...] = ("queued", "running")
WEAKLY_SUPERVISED, OUTSIDE_TEXT, EDITED = "weakly supervised", "outside text", "edited"
_ROW = TypeAdapter(dict[str, int | float])


def as_mark(marks: tuple[str, ...]) -> str:
    """For after a name."""
    return f" ({', '.join(marks)})" if marks else ""


class RunRecord(storage.Record):
    """What was asked for, and how it stands. `step` and below describe the stored model."""

    method: str
    method_version: int
    settings: dict[str, Any]
    corpus: str
    vectors: str | None = None
    dictionary: str | None = None
    device: str
    threads: int
    libraries: dict[str, str]
    created: datetime
    grid: str | None = None  # the grid that made it, if the user did not
    marks: tuple[str, ...] = ()  # what it has learned from, beyond its text
    parent: str | None = None  # the run of which it is a refit
    imported: bool = False
    names: tuple[str, ...] | None = None  # of the clusters, before any edit
    state: RunState = "queued"
    error: str | None = None
    step: int | None = None
    seconds: float = 0
    scores: dict[str, float] = {}  # noqa: RUF012 (pydantic copies defaults)


class Progress(storage.Record):
    """The latest news from training, which runs ahead of the stored model."""

    step: int = 0
    steps: int = 0
    phase: str = ""
    tokens_per_second: float | None = None
    seconds_left: float | None = None
    scores: dict[str, float] = {}  # noqa: RUF012
    cluster_tokens: tuple[int, ...] = ()
    top_words: tuple[tuple[str, ...], ...] = ()
    notes: dict[str, list[str]] = {}  # noqa: RUF012

    @property
    def stage(self) -> str:
        return self.phase or f"step {self.step:,} of {self.steps:,}"

    @property
    def fraction(self) -> float:
        return self.step / self.steps if self.steps else 0.0


class Entry(BaseModel):
    """One step of the user's, which is undone as a whole."""

    id: str
    made: datetime
    summary: str
    edits: list[Edit]


class EditLog(storage.Record):
    inherited: list[Edit] = []  # noqa: RUF012 (a refit's merges and pins, which cannot be undone)
    entries: list[Entry] = []  # noqa: RUF012
    scores: dict[str, float] = {}  # noqa: RUF012 (of the edited labels)

    def edits(self) -> list[Edit]:
        return [*self.inherited, *(edit for entry in self.entries for edit in entry.edits)]


def read_metrics(path: Path) -> list[dict[str, float]]:
    """The sound rows. The last may be half written, and damaged curves must not cost a run."""
    rows = []
    with suppress(OSError):
        for line in path.read_bytes().split(b"\n")[:-1]:
            with suppress(ValueError):
                if "step" in (row := _ROW.validate_json(line)):
                    rows.append(row)
    return rows


def append_metrics(path: Path, row: dict[str, float]) -> None:
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(row) + "\n")


def rewind_metrics(path: Path, step: int) -> None:
    """Forget what happened after a step, which training is about to repeat."""
    kept = [json.dumps(row) + "\n" for row in read_metrics(path) if row["step"] <= step]
    storage.write_text(path, "".join(kept))
