"""The processes in which cells train on this machine."""

import os
import sys

import psutil
import pytest
import torch

from posmi_core.experiments import executors
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.numerics.devices import cuda_gpus
from tests.helpers import until


@pytest.mark.slow
def test_workers_spread_over_the_gpus_and_a_killed_one_fails_its_cell_alone(
    workspace, corpus, processes, monkeypatch
):
    monkeypatch.setattr(executors, "cuda_gpus", lambda: ["2", "5"])
    settings = {"iterations": [10**8, 10**8 - 1, 5]}
    design = Design(methods=("bayesian-hmm",), seeds=1, settings=settings)
    (grid := draft_experiment([corpus], design).store(workspace)).start(executors.LocalProcesses(2))
    until(lambda: sum(run.progress.step > 0 for run in workspace.runs()) == 2)
    workers = [p for p in psutil.Process().children() if p.environ().get("CUDA_VISIBLE_DEVICES")]
    assert sorted(worker.environ()["CUDA_VISIBLE_DEVICES"] for worker in workers) == ["2", "5"]
    if sys.platform == "linux":  # on Windows, a pipe there would hang the loading of libraries
        assert os.readlink(f"/proc/{workers[0].pid}/fd/0") == os.devnull
    workers[0].kill()
    until(lambda: grid.table()["state"][2] == "finished")
    grid.stop()
    grid.wait()
    assert sorted(grid.table()["state"]) == ["failed", "finished", "stopped"]
    assert "process ended" in grid.table()["error"].dropna().item()


@pytest.mark.parametrize(
    ("visible", "gpus"), [("", ["0", "1"]), ("3,GPU-7a,-1,0", ["3", "GPU-7a"])]
)
def test_only_the_visible_gpus_are_handed_out(monkeypatch, visible, gpus):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert cuda_gpus() == gpus
