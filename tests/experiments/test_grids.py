import json
import shutil

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.experiments.cells import Cell
from posmi_core.experiments.executors import LocalProcesses
from posmi_core.experiments.grids import store_grid, stored_grids
from posmi_core.jobs.training import start_run
from posmi_core.model.planning import plan_run
from tests.helpers import ENDLESS, ROOT, SMALL, until


@pytest.fixture
def grid_of(workspace, corpus):
    workspace.add_corpus(corpus)

    def make(seeds, settings=SMALL, method="variational"):
        plans = [plan_run(corpus, method, settings | {"seed": seed}) for seed in seeds]
        return store_grid(workspace, "test", "", [Cell.of(p, seed=p.settings.seed) for p in plans])

    yield make
    for grid in stored_grids(workspace):
        grid.stop()
        grid.wait()


def finish(grid, executor=None):
    grid.start(executor)
    grid.wait()
    return grid.table()


@pytest.mark.slow
def test_cells_are_ordinary_runs_that_are_never_trained_twice(workspace, run, grid_of):
    first = finish(grid_of([0, 1]))
    assert first["run"][0] == run.id
    assert first["many_to_one"][1] == posmi.evaluate(workspace.run(first["run"][1])).many_to_one
    wider = finish(grid_of([0, 1, 2]))
    assert wider["run"].tolist()[:2] == first["run"].tolist() and len(workspace.runs()) == 3
    assert [len(grid.record.cells) for grid in stored_grids(workspace)] == [3, 2]


@pytest.mark.slow
def test_deleting_a_grid_spares_the_users_runs_and_other_grids(workspace, run, grid_of):
    kept, doomed = grid_of([1]), grid_of([0, 1, 2])
    shared = finish(doomed)["run"][1]
    table = doomed.table()
    doomed.delete()
    doomed.delete()
    assert {run.id for run in workspace.runs()} == {run.id, shared}
    assert stored_grids(workspace) == [kept]
    with pytest.raises(posmi.PosmiError, match="has been deleted"):
        doomed.start()
    (entry,) = workspace.trash()
    assert (entry.kind, entry.runs) == ("experiment", 1)
    workspace.restore(entry.id)
    assert stored_grids(workspace) == [doomed, kept] and doomed.table().equals(table)


@pytest.mark.slow
@pytest.mark.parametrize("doomed", [0, 1])
def test_deleting_a_grid_leaves_another_going_on_their_shared_cells(workspace, grid_of, doomed):
    grids = [grid_of([0], ENDLESS), grid_of([0, 1], ENDLESS)]
    for grid in grids:
        grid.start(LocalProcesses(2))
    until(lambda: sum(run.progress.step > 0 for run in workspace.runs()) == 2)
    grids.pop(doomed).delete()
    assert grids[0].active and set(grids[0].table()["state"]) == {"running"}
    assert len(workspace.runs()) == len(grids[0].record.cells)


@pytest.mark.slow
def test_figures_outlive_their_runs_and_their_corpus_stays_deleted(workspace, corpus, grid_of):
    grid, unfinished = grid_of([0, 1]), grid_of([0, 2])
    grid.start()
    grid.wait()
    scores = sorted(run.scores["many_to_one"] for run in workspace.runs())
    workspace.runs()[0].delete()
    workspace.delete_corpus(corpus.digest)
    workspace.empty_trash()
    table = finish(grid)
    assert sorted(table["many_to_one"]) == scores and table["run"].isna().all()
    assert set(table["state"]) == {"finished"} and (table["seconds"] > 0).all()
    with pytest.raises(posmi.PosmiError, match="a corpus of it has been deleted"):
        unfinished.start()
    assert workspace.corpora() == workspace.runs() == []


def test_so_do_those_of_format_1_that_nobody_has_looked_at(workspace):
    shutil.unpack_archive(ROOT / "tests/stored/format-1.zip", workspace.layout.root)
    expected = json.loads((workspace.layout.root / "expected.json").read_text())["experiments"]
    (grid,) = stored_grids(workspace)
    workspace.run(expected[grid.id][0][1]).delete()
    workspace.delete_corpus(grid.record.cells[0].corpus)
    workspace.empty_trash()
    assert grid.table()["many_to_one"].tolist() == [row[-1] for row in expected[grid.id]]


@pytest.mark.slow
def test_a_stopped_grid_goes_on_to_the_same_labels(workspace, corpus, grid_of, processes):
    settings = {"iterations": 1_500}  # of a method whose workers need not import torch
    grid = grid_of(range(3), settings, "hmm")
    grid.start(LocalProcesses(1))  # each takes seconds to start
    until(lambda: any(run.progress.step for run in workspace.runs()))
    grid.stop()
    grid.wait()
    assert "stopped" in set(grid.table()["state"]) and not grid.active
    table = finish(grid, LocalProcesses(1))
    assert set(table["state"]) == {"finished"} and len(workspace.runs()) == 3
    unbroken = posmi.train(corpus, "hmm", **settings)
    np.testing.assert_array_equal(workspace.run(table["run"][0]).labels(), unbroken.labels())


def test_a_failed_cell_shows_its_cause_and_the_rest_go_on(grid_of):
    grid = grid_of([0, 1])
    grid.record.cells[0].settings["clusters"] = 999
    table = finish(grid)
    assert table["state"].tolist() == ["failed", "finished"] and "word types" in table["error"][0]


@pytest.mark.slow
def test_a_users_run_does_not_wait_for_cells(workspace, corpus, grid_of):
    grid = grid_of(range(9), ENDLESS)
    grid.start()
    until(lambda: "running" in {run.state for run in workspace.runs()})
    _, job = start_run(workspace, plan_run(corpus, "variational", SMALL))
    assert job.wait(120) and job.state == "finished"
    workspace.delete_corpus(corpus.digest)
    assert not grid.active and workspace.runs() == workspace.corpora() == []
