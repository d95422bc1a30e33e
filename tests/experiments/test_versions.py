"""What was trained by a method's older version, once there is a newer one."""

import json
from dataclasses import replace

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.experiments.executors import LocalProcesses
from posmi_core.experiments.grids import run_grid, stored_grids
from posmi_core.jobs.training import start_run
from posmi_core.methods import METHODS
from posmi_core.model.planning import plan_run
from posmi_core.store.recorder import set_fields
from tests.helpers import until


@pytest.fixture
def upgrade(monkeypatch):
    def raise_version():
        newer, look_up = replace(METHODS["kmeans"], version=2), type(METHODS).__getitem__
        monkeypatch.setattr(
            type(METHODS),
            "__getitem__",
            lambda table, name: newer if name == "kmeans" else look_up(table, name),
        )

    return raise_version


@pytest.fixture
def grid(corpus, workspace):
    """As format 2 stores it."""
    posmi.experiment(corpus, ["kmeans", "brown"], seeds=2, workspace=workspace, progress=False)
    (path,) = workspace.layout.grids.glob("*.json")
    record = json.loads(path.read_text())
    for cell in record["cells"]:
        del cell["method_version"]
    path.write_text(json.dumps(record))
    return lambda: next(one for one in stored_grids(workspace) if one.id == path.stem)


def versions(grid, method):
    runs = grid.table().query("method == @method")["run"]
    return [grid.workspace.run(id).record.method_version for id in runs]


def test_a_finished_experiment_keeps_its_figures_and_a_repeat_trains_anew(
    grid, upgrade, corpus, workspace
):
    before = grid().table()
    upgrade()
    assert run_grid(grid(), LocalProcesses(), progress=False).equals(before)
    posmi.experiment(corpus, ["kmeans", "brown"], seeds=2, workspace=workspace, progress=False)
    assert len(workspace.runs()) == 6 and grid().table().equals(before)
    assert versions(stored_grids(workspace)[0], "kmeans") == [2, 2]


def test_an_unfinished_experiment_never_mixes_two_versions(grid, upgrade, workspace):
    cells = grid().table()
    set_fields(workspace.run(cells["run"][0]), state="stopped")
    upgrade()
    run_grid(grid(), LocalProcesses(), progress=False)
    assert (versions(grid(), "kmeans"), versions(grid(), "brown")) == ([2, 2], [1, 1])
    assert len(workspace.runs()) == 6
    grid().delete()
    assert workspace.runs() == []


@pytest.mark.slow
def test_a_stopped_run_of_an_older_version_ends_as_a_new_one_would(corpus, workspace, monkeypatch):
    monkeypatch.setattr("posmi_core.store.recorder.FIRST_CHECKPOINT", 0)
    values = {"effort": "quick", "iterations": 5, "clusters": 4}
    slow = plan_run(corpus, "consensus", values | {"iterations": 10**8}, "cpu")
    run, job = start_run(workspace, slow)
    until(lambda: run.has_model)
    run.stop(wait=True)
    job.wait()
    set_fields(run, method_version=1, settings=run.record.settings | values)
    posmi.resume(run, progress=False)
    fresh = posmi.train(corpus, device="cpu", workspace=workspace, progress=False, **values)
    assert (run.state, run.record.method_version) == ("finished", fresh.record.method_version)
    np.testing.assert_array_equal(run.labels(), fresh.labels())
    assert run.metrics()[-1]["step"] == fresh.metrics()[-1]["step"] == run.progress.steps
