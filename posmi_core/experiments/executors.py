"""Where a grid's cells train. An executor takes a stored, queued run and leaves it trained."""

import threading
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from posmi_core.jobs.training import train_unlocked
from posmi_core.numerics.devices import cuda_gpus
from posmi_core.numerics.threads import cores
from posmi_core.store.layout import Layout
from posmi_core.store.records import STOP
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError
from posmi_core.support.job_pool import JOBS, NICENESS, Job, Pool
from posmi_core.support.worker_process import WorkerProcess


class Executor(Protocol):
    pool: Pool  # of the threads that wait for it, one for each cell that it can take at once
    slots: int  # how many of those truly train at once

    def train(self, run: Run, job: Job) -> None:
        """The caller holds the run's lock. Returns early if the job is stopped."""


class LocalProcesses:
    """Trains cells in worker processes on this machine, which end when no cell is waiting.

    They write to the workspace themselves, so their runs show live.
    """

    def __init__(self, workers: int | None = None) -> None:
        if workers is not None and not 1 <= workers <= 256:
            raise PosmiError("The number of workers must be from 1 to 256.")
        self.slots = workers or cores()
        self.pool = Pool("local cells", self.slots)

    def train(self, run: Run, job: Job) -> None:
        if run.method.package is None:  # only this process has it
            train_unlocked(run, lambda: job.stopping)
            return
        gpus = cuda_gpus()
        with _lock:
            worker = _idle.pop() if _idle else _TrainingWorker(_least_used(gpus))
            _busy.append(worker)
        try:
            worker.train(run, job)
        finally:
            with _lock:
                _busy.remove(worker)
                _idle.append(worker)
                needless = [w for w in _idle if not JOBS.queued(self.pool) or not w.alive]
                _idle[:] = [w for w in _idle if w not in needless]
            for worker in needless:
                worker.close()


def _least_used(gpus: list[str]) -> str | None:
    return min(gpus, key=[worker.gpu for worker in _busy].count, default=None)


class _TrainingWorker(WorkerProcess):
    def __init__(self, gpu: str | None) -> None:
        """gpu: the only one that it will see."""
        super().__init__(NICENESS, {"CUDA_VISIBLE_DEVICES": gpu} if gpu else {})
        self.gpu = gpu

    def train(self, run: Run, job: Job) -> None:
        def pass_on_stop() -> None:
            if job.stopping:
                with suppress(OSError):
                    (run.folder / STOP).touch()

        self.call(_train_in_worker, str(run.layout.root), run.id, while_waiting=pass_on_stop)


def _train_in_worker(workspace: str, run_id: str) -> None:
    train_unlocked(Run(Layout(Path(workspace)), run_id))


_lock, _idle, _busy = threading.Lock(), list[_TrainingWorker](), list[_TrainingWorker]()


def executor_for(scheduler: str | None, workers: int | None = None) -> Executor:
    if scheduler is None:
        return LocalProcesses(workers)
    from posmi_core.experiments.cluster import DaskCluster

    return DaskCluster(scheduler, workers)
