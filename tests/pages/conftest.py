"""Spares the tests of the pages what only a browser, or a user who stays, would gain from."""

import pytest

from posmi_core.analysis.projection import pca
from tests.helpers import SMALL


@pytest.fixture(autouse=True)
def no_components(monkeypatch):
    """posmi has none, and each visit would search every installed package for them."""
    scan = "streamlit.components.v2.manifest_scanner.scan_component_manifests"
    monkeypatch.setattr(scan, list)


@pytest.fixture(autouse=True)
def no_warming_up(monkeypatch):
    """The app would load its kernels and start UMAP, for pages that nobody opens."""
    monkeypatch.setattr("pages.widgets.frame._warm_up", lambda: None)


@pytest.fixture(autouse=True)
def no_idle_waits(monkeypatch):
    """A page would pause for the browser, and AppTest would wake each millisecond to look at it."""

    def wait(runner, timeout):
        runner._script_thread.join(timeout)
        if not runner.script_stopped():
            runner.request_stop()
            raise TimeoutError("The page was never finished.")

    monkeypatch.setattr("pages.widgets.pacing.PAUSE", 0)
    monkeypatch.setattr("streamlit.testing.v1.local_script_runner.require_widgets_deltas", wait)


@pytest.fixture(autouse=True)
def maps_without_a_process(monkeypatch):
    """`tests/jobs` tries the worker that lays them out."""
    lay_out = "posmi_core.jobs.projections._worker.lay_out"
    monkeypatch.setattr(lay_out, lambda units, while_waiting: pca(units))


@pytest.fixture
def run(copy_of):
    """It has few clusters, since each has a card and a name to draw."""
    return copy_of("variational", clusters=4, **SMALL)
