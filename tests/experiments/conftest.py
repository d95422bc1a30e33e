from contextlib import suppress

import pytest

from posmi_core.experiments.executors import LocalProcesses
from posmi_core.jobs.training import train_unlocked


@pytest.fixture
def processes():
    """For a test whose cells train in worker processes, each of which takes seconds to start."""


@pytest.fixture(autouse=True)
def threads_for_processes(request, monkeypatch):
    def train(executor, run, job):
        with suppress(Exception):  # the run's record has the cause
            train_unlocked(run, lambda: job.stopping)

    if "processes" not in request.fixturenames:
        monkeypatch.setattr(LocalProcesses, "train", train)
