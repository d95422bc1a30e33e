"""A finished run's record and last scores, stored apart from the run.

Experiments read these, so that a table keeps its figures when its runs are deleted.
"""

import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from posmi_core.store.layout import Layout
from posmi_core.store.records import METRICS, RunRecord, read_metrics, read_record
from posmi_core.store.versions import FORMAT, Record
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

FOLDER, FILE = "outcomes", "outcome.json"


class FinalScores(Record):
    run: RunRecord
    last: dict[str, int | float]  # the last row of its curves


def folder_of(layout: Layout, run_id: str) -> Path:
    """Where a run's final scores are stored, with those on held-out text."""
    return layout.root / FOLDER / run_id


def keep(layout: Layout, run_id: str) -> FinalScores:
    """Return a finished run's final scores, and store them if they are not stored yet."""
    folder, run_folder = folder_of(layout, run_id), layout.runs / run_id
    with suppress(OSError, PosmiError):
        return _stored(folder)
    record, rows = read_record(run_folder), read_metrics(run_folder / METRICS)
    scores = FinalScores(run=record, last=rows[-1] if rows else {"seconds": record.seconds})
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for path in layout.derived(run_id).glob("held-out-*.json"):  # where format 1 has them
            shutil.copy(path, folder)
        scores.save(folder / FILE)
    return scores


def keep_if_old(layout: Layout, run_id: str) -> None:
    """Store those of a run of an earlier format, whose experiments may not have done so."""
    with suppress(PosmiError):
        record = read_record(layout.runs / run_id)
        if record.format < FORMAT and record.state == "finished" and layout.grids.exists():
            keep(layout, run_id)


def kept(layout: Layout) -> dict[str, FinalScores]:
    """Return all the final scores that can be read, by run id, also those of deleted runs."""
    found = {}
    for folder in disk.subfolders(layout.root / FOLDER):
        with suppress(OSError, PosmiError):
            found[folder.name] = _stored(folder)
    return found


def _stored(folder: Path) -> FinalScores:
    return _load(path := folder / FILE, path.stat().st_mtime_ns)


@lru_cache(maxsize=8_192)
def _load(path: Path, changed: int) -> FinalScores:
    return FinalScores.load(path)
