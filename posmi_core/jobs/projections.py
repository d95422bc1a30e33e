"""UMAP layouts of words, computed in a worker process. A run's layouts are stored with it.

umap-learn takes seconds to load in each process, and compiles for much longer after an install.
So there is one worker, which stays, and the app warms it up before any map is asked for.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np

from posmi_core.analysis import projection
from posmi_core.analysis.projection import UMAP_FEWEST_WORDS
from posmi_core.corpus.text import Floats
from posmi_core.corpus.vectors import unit_rows
from posmi_core.store.run import Run
from posmi_core.support.cache import ArrayCache
from posmi_core.support.errors import PosmiError
from posmi_core.support.job_pool import JOBS, Job, Pool
from posmi_core.support.worker_process import WorkerProcess

VERSION = 3  # a stored layout of another version is computed again
USUAL_WORDS = 5_000  # how many the Map page lays out at first
NICENESS = 15  # it gives way to training, too
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
POOL = Pool("layouts", 1)  # so that a map does not queue behind runs that are training
WARM_UP = "umap-warm-up"  # the key of that job
WARM_UP_WORDS = 2_100  # with under 2,000, umap-learn would skip some of its code


class _UmapWorker:
    """Starts its process on first use, and again if that has died."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: WorkerProcess | None = None

    def lay_out(self, units: Floats, while_waiting: Callable[[], None]) -> Floats:
        with self._lock, TemporaryDirectory() as folder:
            if self._process is None or not self._process.alive:
                self._process = WorkerProcess(NICENESS, ONE_THREAD)
            source, result = f"{folder}/units.npy", f"{folder}/points.npy"
            np.save(source, units.astype(np.float32))
            try:
                self._process.call(
                    projection.umap_file, source, result, while_waiting=while_waiting
                )
            except PosmiError as error:
                raise PosmiError(f"UMAP failed. {error}") from None
            points: Floats = np.load(result)
            return points


_worker = _UmapWorker()
_unsaved = ArrayCache()  # layouts that a full or read-only disk did not take


def umap_points(units: Floats) -> Floats:
    """(n, 2) the layout of some unit vectors. Waits for it, and stores nothing."""
    _check_size(len(units))
    return _worker.lay_out(units, lambda: None)


def warm_up() -> Job:
    """Have the worker lay out some random vectors, and so compile umap-learn."""
    units = unit_rows(np.random.default_rng(0).normal(size=(WARM_UP_WORDS, 8)))

    def work(job: Job) -> None:
        _worker.lay_out(units, job.end_if_stopping)

    return JOBS.submit(WARM_UP, work, pool=POOL)


def warming_up() -> bool:
    job = JOBS.get(WARM_UP)
    return job is not None and job.active


def stored_umap(run: Run, words: int) -> Floats | None:
    """(words, 2) the layout of a run's commonest words, if it has been computed."""
    step = run.checkpoint()["step"]
    arrays = run.cache(step).load(f"umap-{words}", VERSION)
    arrays = arrays or _unsaved.load(_job_key(run, step, words))
    return arrays["points"] if arrays else None


def umap_job(run: Run, words: int) -> Job | None:
    """The latest job of this process for that layout, whether or not it has ended."""
    return JOBS.get(_job_key(run, run.checkpoint()["step"], words))


def start_umap(run: Run, words: int) -> Job:
    _check_size(words)
    step = run.checkpoint()["step"]
    return JOBS.submit(_job_key(run, step, words), partial(_compute, run, step, words), pool=POOL)


def start_umap_after(run: Run, training: Job) -> None:
    """Lay out a run's usual map as soon as its training has finished."""

    def wait_and_start() -> None:
        training.wait()
        if training.state == "finished":
            with suppress(PosmiError):  # it has been deleted, or has too few words
                start_umap(run, min(USUAL_WORDS, len(run.corpus.text.words)))

    threading.Thread(target=wait_and_start, daemon=False).start()


def wait_for_umap(run: Run, words: int) -> Floats:
    """(words, 2) the stored layout, which is computed first if need be."""
    if (points := stored_umap(run, words)) is None:
        job = start_umap(run, words)
        job.wait()
        if (points := stored_umap(run, words)) is None:
            raise PosmiError(job.error or "The model changed while UMAP was computed. Try again.")
    return points


def _check_size(words: int) -> None:
    if words < UMAP_FEWEST_WORDS:
        raise PosmiError(f"UMAP needs at least {UMAP_FEWEST_WORDS} words. PCA works with fewer.")


def _job_key(run: Run, step: int, words: int) -> str:
    return run.job_key(f"umap-{step}-{words}")


def _compute(run: Run, step: int, words: int, job: Job) -> None:
    job.end_if_stopping()
    units = run.session.word_vectors[:words]
    if step != run.checkpoint()["step"]:  # training has gone on since this was queued
        return
    arrays = {"points": _worker.lay_out(units, job.end_if_stopping)}
    run.cache(step).save(f"umap-{words}", arrays, VERSION)
    if stored_umap(run, words) is None:
        _unsaved.save(job.key, arrays)
