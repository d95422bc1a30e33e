"""UMAP layouts of a run, computed by a job and then kept."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from posmi_core.analysis import umap
from posmi_core.corpus.text import Floats
from posmi_core.numerics.threads import single_blas
from posmi_core.store.derived import word_vectors
from posmi_core.store.run import Run
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError
from posmi_core.support.job_pool import JOBS, Job, Pool

VERSION = 2  # the first stored no number
POOL = Pool("layouts", 1)  # so that a map does not wait for runs that are training


class Stored(NamedTuple):
    points: Floats  # (words, 2)
    current: bool  # or else it is from a posmi that packed the clusters more tightly


def _path(run: Run, words: int) -> Path:
    return run.layout.derived(run.id) / f"umap-{run.checkpoint()['step']}-{words}.safetensors"


def stored_umap(run: Run, words: int) -> Stored | None:
    """The layout of the commonest words, if it has been computed."""
    with suppress(PosmiError):
        arrays, version = disk.load_arrays(_path(run, words))
        return Stored(arrays["points"], version is not None)
    return None


def umap_job(run: Run, words: int) -> Job | None:
    return JOBS.get(run.job_key(_path(run, words).name))


def start_umap(run: Run, words: int) -> Job:
    if words < umap.FEWEST_WORDS:
        raise PosmiError(f"UMAP needs at least {umap.FEWEST_WORDS} words. PCA works with fewer.")
    path = _path(run, words)
    work = partial(_compute, word_vectors(run)[:words], path)
    return JOBS.submit(run.job_key(path.name), work, pool=POOL)


def wait_for_umap(run: Run, words: int) -> Floats:
    if (stored := stored_umap(run, words)) is None:
        job = start_umap(run, words)
        job.wait()
        if (stored := stored_umap(run, words)) is None:
            raise PosmiError(job.error or "The model changed while UMAP was computed. Try again.")
    return stored.points


def _compute(vectors: Floats, path: Path, job: Job) -> None:
    job.end_if_stopping()
    path.parent.mkdir(parents=True, exist_ok=True)
    with single_blas():
        points = umap.umap(vectors, job.end_if_stopping)
    disk.save_arrays(path, {"points": points}, VERSION)
