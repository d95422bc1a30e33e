"""UMAP layouts of a run, computed by a job in a process of its own and then kept."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from posmi_core import disk
from posmi_core.analysis.projection import UMAP_FEWEST_WORDS
from posmi_core.corpus.text import Floats
from posmi_core.errors import PosmiError
from posmi_core.job_pool import JOBS, Job
from posmi_core.store.derived import word_vectors
from posmi_core.store.layout import PACKAGE_PARENT
from posmi_core.store.run import Run

ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


def _path(run: Run, words: int) -> Path:
    return run.layout.derived(run.id) / f"umap-{run.checkpoint()['step']}-{words}.safetensors"


def stored_umap(run: Run, words: int) -> Floats | None:
    """(words, 2) the layout of the commonest words, if it has been computed."""
    with suppress(PosmiError):
        return disk.load_arrays(_path(run, words))[0]["points"]
    return None


def umap_job(run: Run, words: int) -> Job | None:
    return JOBS.get(run.job_key(_path(run, words).name))


def start_umap(run: Run, words: int) -> Job:
    if words < UMAP_FEWEST_WORDS:
        raise PosmiError(f"UMAP needs at least {UMAP_FEWEST_WORDS} words. PCA works with fewer.")
    path = _path(run, words)
    return JOBS.submit(run.job_key(path.name), partial(_compute, word_vectors(run)[:words], path))


def wait_for_umap(run: Run, words: int) -> Floats:
    if (points := stored_umap(run, words)) is None:
        job = start_umap(run, words)
        job.wait()
        if (points := stored_umap(run, words)) is None:
            raise PosmiError(job.error or "The model changed while UMAP was computed. Try again.")
    return points


def _compute(vectors: Floats, path: Path, job: Job) -> None:
    if job.stopping:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        source, log = Path(folder, "vectors"), Path(folder, "log")
        disk.save_arrays(source, {"vectors": vectors}, durable=False)
        command = [
            sys.executable,
            "-m",
            "posmi_core.jobs.umap_process",
            str(source),
            str(path),
        ]
        with (
            log.open("wb") as output,
            subprocess.Popen(
                command,
                cwd=PACKAGE_PARENT,
                env=os.environ | ONE_THREAD,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            ) as process,
        ):
            while process.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.2)
                if job.stopping:
                    process.kill()
                    return
        if process.returncode:
            said = log.read_text(errors="replace").strip().splitlines()
            raise PosmiError(f"UMAP failed: {said[-1] if said else 'its process was killed.'}")
