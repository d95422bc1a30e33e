import os

import pytest
from hypothesis import HealthCheck, settings

import posmi_core as posmi
from posmi_core.experiments.executors import LocalProcesses
from posmi_core.job_pool import JOBS
from posmi_core.jobs.training import train_unlocked
from tests.support import SMALL

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_configure():
    """The app's jobs give way to other programs. Tests beside them must not count as such."""
    if hasattr(os, "nice"):
        os.nice(19)


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Every test has a workspace of its own, which is also the default one."""
    monkeypatch.setenv("POSMI_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("POSMI_DEBUG", raising=False)
    workspace = posmi.Workspace()
    yield workspace
    for job in JOBS.stop(str(workspace.layout.root)):
        job.wait()
    for run in workspace.runs():
        run.stop(wait=True)


@pytest.fixture(scope="session")
def corpus():
    return posmi.demo_corpus(sentences=150)


@pytest.fixture
def run(corpus):
    return posmi.train(corpus, "variational", device="cpu", progress=False, **SMALL)


@pytest.fixture
def own_methods():
    """What the test registers is forgotten afterwards."""
    before = dict(posmi.METHODS.data)
    yield
    posmi.METHODS.data = before


@pytest.fixture
def cells_in_process(monkeypatch):
    """For a test that needs a grid, and is not about its worker processes."""
    monkeypatch.setattr(
        LocalProcesses, "train", lambda self, run, job: train_unlocked(run, lambda: job.stopping)
    )
