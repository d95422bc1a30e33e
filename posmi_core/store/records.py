"""The small files of a run: its record, name, progress and curves."""

import json
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from posmi_core.model.marks import with_edited
from posmi_core.store.versions import Record
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

RunState = Literal["queued", "running", "finished", "stopped", "failed", "interrupted"]
ACTIVE: tuple[RunState, ...] = ("queued", "running")
RECORD, NAME, PROGRESS, METRICS = "run.json", "name.txt", "progress.json", "metrics.jsonl"
STOP = "stop"
MAX_NAME_LENGTH = 120
_ROW = TypeAdapter(dict[str, int | float])


class RunRecord(Record):
    """What was asked for, and how it stands. `step` and below describe the stored model."""

    remedy = "Restore it from a backup, or delete the run."

    method: str
    method_version: int
    package: str | None = "posmi"  # which offers the method; None if a program registered it
    registration: str = ""  # tells apart what programs have registered under one name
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
    from_model_file: bool = False  # whether it was made of a model's file, which it then keeps
    names: tuple[str, ...] | None = None  # of the clusters, before any edit
    state: RunState = "queued"
    error: str | None = None
    step: int | None = None
    seconds: float = 0
    scores: dict[str, float] = {}  # noqa: RUF012 (pydantic copies defaults)

    @property
    def training_marks(self) -> tuple[str, ...]:
        """What its model has learned from. A refit has learned from its parent's edits."""
        return with_edited(self.marks, self.parent is not None)


class Progress(Record):
    """The latest report from training, which runs ahead of the stored model."""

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


def read_record(folder: Path) -> RunRecord:
    with disk.reading(path := folder / RECORD):
        return _decode(path.read_bytes(), path)


@lru_cache(maxsize=4_096)
def _decode(data: bytes, path: Path) -> RunRecord:
    """Lists read every record many times, and parsing it costs more than reading it."""
    return RunRecord.decode(data, path)


def checked_name(name: str, owner: str = "run") -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise PosmiError(f"A {owner}'s name needs 1 to {MAX_NAME_LENGTH} characters.")
    return name


def read_name(folder: Path) -> str:
    """Return a run's name, or its id if that is lost."""
    with suppress(OSError, ValueError, PosmiError):
        return checked_name((folder / NAME).read_text(encoding="utf-8"))
    return folder.name


def read_progress(folder: Path) -> Progress:
    """Return a run's progress, or an empty one if a power cut has lost it. It is not flushed."""
    with suppress(PosmiError):
        return Progress.load(folder / PROGRESS)
    return Progress()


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
    with disk.writing(path), path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(row) + "\n")


def rewind_metrics(path: Path, step: int) -> None:
    """Forget what happened after a step, which training is about to repeat."""
    write_metrics(path, [row for row in read_metrics(path) if row["step"] <= step])


def write_metrics(path: Path, rows: list[dict[str, float]]) -> None:
    disk.write_text(path, "".join(json.dumps(row) + "\n" for row in rows))
