"""What tables need of a finished run. It is kept apart, so that it outlives the run."""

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

OUTCOME = "outcome.json"


class Outcome(Record):
    run: RunRecord
    last: dict[str, int | float]  # row of its curves


def folder_of(run: Run) -> Path:
    """Its scores on held-out text lie here too."""
    return run.layout.root / "outcomes" / run.id


def keep(run: Run) -> Outcome:
    """Of a finished run. It is stored the first time, if the disk allows."""
    with suppress(OSError, PosmiError):
        return _stored(run)
    record, rows = run.record, run.metrics()
    outcome = Outcome(run=record, last=rows[-1] if rows else {"seconds": record.seconds})
    with suppress(OSError):
        folder_of(run).mkdir(parents=True, exist_ok=True)
        for path in run.layout.derived(run.id).glob("held-out-*.json"):  # where format 1 has them
            shutil.copy(path, folder_of(run))
        outcome.save(folder_of(run) / OUTCOME)
    return outcome


def kept(layout: Layout) -> dict[Run, Outcome]:
    """The readable ones, whether or not their runs are still there."""
    found = {}
    for id in disk.subfolder_names(layout.root / "outcomes"):
        with suppress(OSError, PosmiError):
            found[Run(layout, id)] = _stored(Run(layout, id))
    return found


def _stored(run: Run) -> Outcome:
    return _load(path := folder_of(run) / OUTCOME, path.stat().st_mtime_ns)


@lru_cache(maxsize=8_192)
def _load(path: Path, changed: int) -> Outcome:
    return Outcome.load(path)
