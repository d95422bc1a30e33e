"""Which grids need which jobs. Two grids can share a cell, whose job runs while either needs it."""

import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from posmi_core.support.job_pool import JOBS, Job, Pool

_lock, _jobs_by_grid = threading.Lock(), dict[Path, set[Job]]()  # a grid is known by its file


def submit(grid: Path, work_by_key: Mapping[str, Callable[[Job], None]], pool: Pool) -> None:
    """Queue a grid's work. Where a job with the same key is under way, the grid shares that."""
    with _lock:
        jobs = {JOBS.submit(key, work, pool=pool) for key, work in work_by_key.items()}
        _jobs_by_grid[grid] = jobs | {job for job in jobs_of(grid) if job.active}


def jobs_of(grid: Path) -> set[Job]:
    return _jobs_by_grid.get(grid, set())


def stop(grid: Path) -> None:
    """Stop a grid's jobs, but for those that another grid needs.

    The stopped ones stay listed under this grid, so that it can wait for them to end.
    """
    with _lock:
        needed = {job for path, jobs in _jobs_by_grid.items() if path != grid for job in jobs}
        _jobs_by_grid[grid] = {job for job in jobs_of(grid) - needed if job.active}
        JOBS.stop(tuple(job.key for job in _jobs_by_grid[grid]))
