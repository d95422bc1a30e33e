"""A real Dask scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys

import pytest
from distributed import Client

import posmi_core as posmi
from posmi_core.errors import PosmiError
from posmi_core.experiments import cluster, tables
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.experiments.executors import executor_for
from posmi_core.experiments.grids import run_grid
from tests.support import until


@pytest.fixture
def dask(tmp_path):
    processes = []

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address=127.0.0.1:0"]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_table(dask, workspace, corpus, tmp_path):
    dask("scheduler", "--port=0", f"--scheduler-file={(file := tmp_path / 'scheduler.json')}")
    until(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    workers = [dask("worker", address, "--nthreads=1", "--no-nanny") for _ in range(2)]
    design = Design(
        methods=("hmm", "kmeans"), seeds=3, settings={"dictionary": "gold", "cutoff": 4}
    )
    draft = draft_experiment([corpus], design)
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2)
        (grid := draft.store(workspace)).start(executor_for(address))
        until(lambda: all(client.processing().values()))
        workers[0].kill()
        grid.wait()
        assert len(client.nthreads()) == 1
    cluster._client(address).close()
    local = run_grid(draft.store(posmi.Workspace(tmp_path / "local")), executor_for(None), False)
    theirs, ours = (
        tables.summarise(cells).drop(columns="seconds") for cells in (grid.table(), local)
    )
    assert theirs.equals(ours) and ours["seeds"].tolist() == [3, 3]
    assert posmi.tag(workspace.run(grid.table()["run"][0]), "the")[0][0][1] == "DET"


def test_an_unreachable_scheduler_gets_a_clear_error_and_nothing_is_stored(
    workspace, corpus, monkeypatch
):
    monkeypatch.setattr(cluster, "CONNECTING", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(PosmiError, match="cannot be reached"):
            posmi.experiment(
                corpus, "brown", scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}"
            )
    assert workspace.corpora() == []
