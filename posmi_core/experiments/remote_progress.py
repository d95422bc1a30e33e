"""A run's progress and curves, on their way from a worker that shares no disk with us."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypedDict

from posmi_core.store.records import METRICS, PROGRESS
from posmi_core.support import disk

EVERY = 1.0  # seconds


class ProgressUpdate(TypedDict):
    progress: str  # the whole of the progress file
    kept: int  # how many characters of the curves stay as they were
    curves: str  # what follows them


def _read(path: Path) -> str:
    with suppress(OSError, ValueError):
        return path.read_text(encoding="utf-8")
    return ""


@contextmanager
def reporting(folder: Path, send: Callable[[ProgressUpdate], None]) -> Iterator[None]:
    """Send what changes in a run's folder, until the block ends."""
    ended = threading.Event()

    def report() -> None:
        progress, curves = None, ""
        while not ended.wait(0 if progress is None else EVERY):
            now, rows = _read(folder / PROGRESS), _read(folder / METRICS)
            if (now, rows) != (progress, curves):
                kept = len(curves) * rows.startswith(curves)
                send({"progress": now, "kept": kept, "curves": rows[kept:]})
                progress, curves = now, rows

    (thread := threading.Thread(target=report, daemon=True)).start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def write_update(folder: Path, update: ProgressUpdate) -> None:
    """Bring the files in a run's folder up to date with what its worker has sent."""
    curves = _read(folder / METRICS)[: update["kept"]] + update["curves"]
    disk.write_text(folder / METRICS, curves, durable=False)
    disk.write_text(folder / PROGRESS, update["progress"], durable=False)


def current_state(folder: Path) -> ProgressUpdate:
    """An update that would restore a run's progress and curves to what they are now."""
    return {"progress": _read(folder / PROGRESS), "kept": 0, "curves": _read(folder / METRICS)}
