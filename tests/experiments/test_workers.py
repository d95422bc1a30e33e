"""The processes in which cells train on this machine."""

import os
import subprocess
import sys

import psutil
import pytest
import torch

from posmi_core.experiments import executors
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.numerics.devices import cuda_gpus
from tests.helpers import ROOT, until


def test_workers_spread_over_the_gpus_and_a_killed_one_fails_its_cell_alone(
    workspace, corpus, processes, monkeypatch
):
    monkeypatch.setattr(executors, "cuda_gpus", lambda: ["2", "5"])
    settings = {"iterations": [10**8, 10**8 - 1, 5]}
    design = Design(methods=("bayesian-hmm",), seeds=1, settings=settings)
    (grid := draft_experiment([corpus], design).store(workspace)).start(executors.LocalProcesses(2))
    until(lambda: sum(run.progress.step > 0 for run in workspace.runs()) == 2)
    workers = [p for p in psutil.Process().children() if "worker" in p.cmdline()[-1]]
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


def test_on_windows_a_worker_gets_a_process_group_that_ctrl_c_spares(monkeypatch):
    asked = {}
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: asked.update(options))
    executors._Worker(None)
    assert asked["creationflags"] == 0x200


def test_a_worker_ends_with_its_parents_pipe():
    command = [sys.executable, "-m", "posmi_core.experiments.worker"]
    assert subprocess.run(command, input=b"", cwd=ROOT, timeout=120).returncode == 0
