"""A finished run's record and last scores, stored apart from the run.

Experiments read these, so that a table keeps its figures when its runs are deleted.
"""

import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from posmi_core.store.layout import Layout
from posmi_core.store.records import RunRecord
from posmi_core.store.run import Run
from posmi_core.store.versions import Record
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError

FILE = "outcome.json"


class FinalScores(Record):
    run: RunRecord
    last: dict[str, int | float]  # the last row of its curves


def folder_of(run: Run) -> Path:
    """Where a run's final scores are stored, with those on held-out text."""
    return run.layout.root / "outcomes" / run.id


def keep(run: Run) -> FinalScores:
    """Return a finished run's final scores, and store them if they are not stored yet."""
    with suppress(OSError, PosmiError):
        return _stored(run)
    record, rows = run.record, run.metrics()
    scores = FinalScores(run=record, last=rows[-1] if rows else {"seconds": record.seconds})
    with suppress(OSError):
        folder_of(run).mkdir(parents=True, exist_ok=True)
        for path in run.layout.derived(run.id).glob("held-out-*.json"):  # where format 1 has them
            shutil.copy(path, folder_of(run))
        scores.save(folder_of(run) / FILE)
    return scores


def kept(layout: Layout) -> dict[Run, FinalScores]:
    """Return all the final scores that can be read, also those of deleted runs."""
    found = {}
    for id in disk.subfolder_names(layout.root / "outcomes"):
        with suppress(OSError, PosmiError):
            found[Run(layout, id)] = _stored(Run(layout, id))
    return found


def _stored(run: Run) -> FinalScores:
    return _load(path := folder_of(run) / FILE, path.stat().st_mtime_ns)


@lru_cache(maxsize=8_192)
def _load(path: Path, changed: int) -> FinalScores:
    return FinalScores.load(path)
