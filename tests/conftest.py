import os
import shutil
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

import posmi_core as posmi
from posmi_core.experiments.executors import LocalProcesses
from posmi_core.jobs.training import train_unlocked
from posmi_core.support.job_pool import JOBS
from tests.helpers import ROOT, SMALL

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
    os.fsync = lambda descriptor: None  # no test cuts the power
    paths = [str(ROOT / "tests" / "fakes"), *filter(None, [os.environ.get("PYTHONPATH")])]
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)  # for the processes that tests start


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker("browser")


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
def own_methods():
    """What the test registers is forgotten afterwards."""
    before = dict(posmi.METHODS.data)
    yield
    posmi.METHODS.data = before


@pytest.fixture(scope="session")
def short_corpus():
    return posmi.demo_corpus(sentences=30)


@pytest.fixture(scope="session")
def trained_once(corpus, tmp_path_factory):
    @cache
    def train(method, **settings):
        own = posmi.Workspace(tmp_path_factory.mktemp("trained"))
        return posmi.train(corpus, method, device="cpu", workspace=own, progress=False, **settings)

    return train


@pytest.fixture
def copy_of(workspace, trained_once):
    """Gives a run on the usual corpus, trained once, that is the test's own to change."""

    def copy(method, **settings):
        run = trained_once(method, **settings)
        shutil.copytree(run.layout.root, workspace.layout.root, dirs_exist_ok=True)
        return workspace.run(run.id)

    return copy


@pytest.fixture
def run(copy_of):
    return copy_of("variational", **SMALL)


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
