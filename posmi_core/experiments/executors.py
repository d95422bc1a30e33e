"""Where a grid's cells train. An executor takes a stored, queued run and leaves it trained."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Protocol

from posmi_core.jobs.training import train_unlocked
from posmi_core.numerics.devices import cuda_gpus
from posmi_core.numerics.threads import cores
from posmi_core.store.layout import PACKAGE_PARENT
from posmi_core.store.records import ACTIVE, STOP
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError
from posmi_core.support.job_pool import JOBS, Job, Pool


class Executor(Protocol):
    pool: Pool  # of the threads that wait for it, one for each cell that it can take at once
    slots: int  # how many of those truly train at once

    def train(self, run: Run, job: Job) -> None:
        """The caller holds the run's lock. Returns early if the job is stopped."""


class LocalProcesses:
    """Workers share the workspace, so their runs show live. Each ends when no cell waits."""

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
            worker = _idle.pop() if _idle else _Worker(_least_used(gpus))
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


class _Worker:
    def __init__(self, gpu: str | None) -> None:
        """gpu: the only one that it will see."""
        self.gpu = gpu
        self._process = subprocess.Popen(
            [sys.executable, "-m", "posmi_core.experiments.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=PACKAGE_PARENT,
            env=os.environ | ({"CUDA_VISIBLE_DEVICES": gpu} if gpu else {}),
            # Ctrl-C is for the parent, which stops it in good order. The second is for Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def train(self, run: Run, job: Job) -> None:
        orders, answers = self._process.stdin, self._process.stdout
        assert orders and answers
        reader = threading.Thread(target=answers.readline)
        with suppress(OSError):  # it has died, which Windows reports as an invalid argument
            orders.write(json.dumps([str(run.layout.root), run.id]).encode() + b"\n")
            orders.flush()
        reader.start()
        while reader.is_alive():
            reader.join(0.1)
            if job.stopping:
                with suppress(OSError):
                    (run.folder / STOP).touch()
        if run.record.state in ACTIVE:
            self.close()
            raise PosmiError("Its process ended without a result. It may have run out of memory.")

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


_lock, _idle, _busy = threading.Lock(), list[_Worker](), list[_Worker]()


def executor_for(scheduler: str | None, workers: int | None = None) -> Executor:
    if scheduler is None:
        return LocalProcesses(workers)
    from posmi_core.experiments.cluster import DaskCluster

    return DaskCluster(scheduler, workers)
