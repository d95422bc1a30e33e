"""Whether a run is training, and how it is stopped, whichever process trains it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from posmi_core.store.records import ACTIVE, STOP, RunState
from posmi_core.support.errors import PosmiError
from posmi_core.support.job_pool import JOBS

PATIENCE = 60  # seconds


def _lock(folder: Path, suffix: str, patience: float) -> BaseFileLock:
    path = folder.parents[1] / "locks" / f"{folder.name}{suffix}"
    return FileLock(path, timeout=patience, thread_local=False, poll_interval=0.005)


def training_lock(folder: Path, patience: float) -> BaseFileLock:
    """Return the lock that a job holds from when it is queued until it ends."""
    return _lock(folder, "", patience)


def editing_lock(folder: Path) -> BaseFileLock:
    return _lock(folder, ".edits", PATIENCE)


def job_key(folder: Path, task: str = "") -> str:
    return f"{folder}:{task}"


def true_state(folder: Path, recorded: Callable[[], RunState]) -> RunState:
    """An unfinished run whose lock nobody holds was interrupted."""
    if (state := recorded()) not in ACTIVE:
        return state
    try:
        with training_lock(folder, 0.005):  # another reader holds it only for an instant
            state = recorded()
    except Timeout:
        return state
    except OSError:  # nothing can be training on a disk that takes no lock
        pass
    return "interrupted" if state in ACTIVE else state


def _still_stopping(folder: Path) -> PosmiError:
    return PosmiError(f"The run {folder.name} is still stopping. Try again soon.")


def stop_training(folder: Path, state: Callable[[], RunState], wait: bool) -> None:
    if state() in ACTIVE:
        (folder / STOP).touch()
        JOBS.stop(job_key(folder, "train"))
    deadline = time.monotonic() + PATIENCE
    while wait and state() in ACTIVE:
        if time.monotonic() > deadline:
            raise _still_stopping(folder)
        time.sleep(0.05)


@contextmanager
def all_work_stopped(folder: Path) -> Iterator[None]:
    """Stop every job on a run, and hold its lock, so that its folder can be taken away."""
    (folder / STOP).touch()
    for job in JOBS.stop(job_key(folder)):
        job.wait(PATIENCE)
    try:
        with training_lock(folder, PATIENCE) as lock:
            yield
    except Timeout:
        raise _still_stopping(folder) from None
    for path in (lock.lock_file, editing_lock(folder).lock_file):
        Path(path).unlink(missing_ok=True)
