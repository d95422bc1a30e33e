import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.experiments.grids import Cell, store_grid, stored_grids
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run
from tests.support import ENDLESS, SMALL, until


@pytest.fixture
def grid_of(workspace, corpus):
    workspace.add_corpus(corpus)

    def make(seeds, settings=SMALL):
        plans = [plan_run(corpus, "variational", settings | {"seed": seed}) for seed in seeds]
        return store_grid(workspace, "test", "", [Cell.of(p, seed=p.settings.seed) for p in plans])

    yield make
    for grid in stored_grids(workspace):
        grid.stop()
        grid.wait()


def finish(grid):
    grid.start()
    grid.wait()
    return grid.table()


def test_cells_are_ordinary_runs_that_are_never_trained_twice(workspace, run, grid_of):
    first = finish(grid_of([0, 1]))
    assert first["run"][0] == run.id
    assert first["many_to_one"][1] == posmi.evaluate(workspace.run(first["run"][1])).many_to_one
    wider = finish(grid_of([0, 1, 2]))
    assert wider["run"].tolist()[:2] == first["run"].tolist() and len(workspace.runs()) == 3
    assert [len(grid.record.cells) for grid in stored_grids(workspace)] == [3, 2]


def test_deleting_a_grid_spares_the_users_runs_and_other_grids(workspace, run, grid_of):
    kept, doomed = grid_of([1]), grid_of([0, 1, 2])
    shared = finish(doomed)["run"][1]
    doomed.delete()
    assert {run.id for run in workspace.runs()} == {run.id, shared}
    assert stored_grids(workspace) == [kept]


def test_a_stopped_grid_goes_on_to_the_same_labels(workspace, corpus, grid_of):
    settings = SMALL | {"iterations": 400}
    grid = grid_of(range(3), settings)
    grid.start()
    until(lambda: any(run.progress.step for run in workspace.runs()))
    grid.stop()
    grid.wait()
    assert "stopped" in set(grid.table()["state"]) and not grid.active
    table = finish(grid)
    assert set(table["state"]) == {"finished"} and len(workspace.runs()) == 3
    unbroken = posmi.train(corpus, "variational", **settings)
    np.testing.assert_array_equal(workspace.run(table["run"][0]).labels(), unbroken.labels())


def test_a_failed_cell_shows_its_cause_and_the_rest_go_on(grid_of):
    grid = grid_of([0, 1])
    grid.record.cells[0].settings["clusters"] = 999
    table = finish(grid)
    assert table["state"].tolist() == ["failed", "finished"] and "word types" in table["error"][0]


def test_a_users_run_does_not_wait_for_cells(workspace, corpus, grid_of):
    grid = grid_of(range(9), ENDLESS)
    grid.start()
    until(lambda: "running" in {run.state for run in workspace.runs()})
    _, job = start_run(workspace, plan_run(corpus, "variational", SMALL))
    assert job.wait(120) and job.state == "finished"
    workspace.delete_corpus(corpus.digest)
    assert not grid.active and workspace.runs() == workspace.corpora() == []
