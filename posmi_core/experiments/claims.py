"""Which grid wants which job. Grids can share a cell, whose job goes on while any wants it."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from posmi_core.support.job_pool import JOBS, Job, Pool

_lock, _claims = threading.Lock(), dict[Path, set[Job]]()  # by the grid's file


def submit(grid: Path, work: Mapping[str, Callable[[Job], None]], pool: Pool) -> None:
    """work: by its job's key. A job that is under way already is joined."""
    with _lock:
        jobs = {JOBS.submit(key, own, pool=pool) for key, own in work.items()}
        _claims[grid] = jobs | {job for job in claimed(grid) if job.active}


def claimed(grid: Path) -> set[Job]:
    return _claims.get(grid, set())


def release(grid: Path) -> None:
    """Stop the jobs that no other grid wants. They stay this one's, for it to wait for."""
    with _lock:
        others = {job for path, jobs in _claims.items() if path != grid for job in jobs}
        _claims[grid] = {job for job in claimed(grid) - others if job.active}
        JOBS.stop(tuple(job.key for job in _claims[grid]))
