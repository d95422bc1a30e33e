"""A real Dask scheduler and two workers, on loopback."""

import json
import signal
import socket
import subprocess
import sys

import pytest
from distributed import Client

import posmi_core as posmi
from posmi_core.experiments import cluster, tables
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.experiments.executors import executor_for
from posmi_core.experiments.grids import run_grid, stored_grids
from posmi_core.support.errors import PosmiError
from tests.helpers import until
from tests.pages.conftest import no_components  # noqa: F401 (a fixture)
from tests.pages.visits import errors, labelled, visit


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


def follow_an_endless_cell(address, workspace, corpus):
    design = Design(methods=("bayesian-hmm",), seeds=1, settings={"iterations": 10**8})
    (grid := draft_experiment([corpus], design).store(workspace)).start(executor_for(address))
    until(lambda: grid.table()["done"][0] > 0)
    (run,) = workspace.runs()
    until(lambda: run.state == "running" and len({row["step"] for row in run.metrics()}) > 2)
    assert run.progress.scores and not run.has_model
    grid.stop()
    grid.wait()
    assert (run.state, run.progress.step, run.metrics()) == ("stopped", 0, [])


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_local_table(dask, workspace, corpus, tmp_path):
    dask("scheduler", "--port=0", f"--scheduler-file={(file := tmp_path / 'scheduler.json')}")
    until(lambda: file.exists() and file.read_text().endswith("}"))
    address = json.loads(file.read_text())["address"]
    workers = [dask("worker", address, "--nthreads=1", "--no-nanny") for _ in range(2)]
    workspace.add_corpus(corpus)
    app = visit("experiments")
    app.pills[0].set_value(["hmm", "kmeans"])
    labelled(app.text_input, "Settings").set_value("dictionary=gold cutoff=4")
    labelled(app.text_input, "Dask scheduler").set_value(address)
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2)
        workers[0].send_signal(signal.SIGSTOP)  # so that it is sure to be holding a cell
        labelled(app.run().button, "Run the experiment").click().run()
        (grid,) = stored_grids(workspace)
        until(lambda: (grid.table()["state"] == "finished").any())
        assert errors(app.run()) == [] and labelled(app.button, "Stop")
        assert any("of 6 runs have finished" in bar.proto.text for bar in app.get("progress"))
        workers[0].kill()
        grid.wait()
        assert len(client.nthreads()) == 1
        follow_an_endless_cell(address, posmi.Workspace(tmp_path / "endless"), corpus)
    design = Design(methods=("kmeans", "hmm"), settings={"dictionary": "gold", "cutoff": 4})
    draft = draft_experiment([corpus], design)
    cluster._client(address).close()
    local = run_grid(draft.store(posmi.Workspace(tmp_path / "local")), executor_for(None), False)
    theirs, ours = (
        tables.summarise(cells).drop(columns="seconds") for cells in (grid.table(), local)
    )
    assert theirs.equals(ours) and ours["seeds"].tolist() == [3, 3]
    assert errors(app.run()) == [] and not app.get("progress")
    shown = "".join(part.proto.body for part in app.get("html"))
    assert all(f"{r.many_to_one:.1f} ± {r.many_to_one_sd:.1f}" in shown for r in ours.itertuples())
    assert posmi.tag(workspace.run(grid.table()["run"][1]), "the")[0][0][1] == "DET"


@pytest.mark.slow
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
