"""A run's life: queued, trained, stopped, continued, crashed."""

import signal
import subprocess

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.jobs.training import continue_run, start_run
from posmi_core.model.planning import plan_run
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError
from posmi_core.support.job_pool import JOBS
from tests.helpers import ENDLESS, POSMI, ROOT, SMALL, as_tsv, flags, until

LONG = SMALL | {"iterations": 400}


def start(workspace, corpus, values, method="variational"):
    return start_run(workspace, plan_run(corpus, method, values, "cpu"))


def assert_as_if_unbroken(run, unbroken=None, **values):
    unbroken = unbroken or posmi.train(run.corpus, run.method.name, device="cpu", **values)
    assert run.state == "finished"
    np.testing.assert_equal(run.stored_state().arrays, unbroken.stored_state().arrays)
    np.testing.assert_array_equal(run.labels(), unbroken.labels())
    steps = [row["step"] for row in run.metrics()]
    assert steps == sorted(steps) and steps[-1] == run.progress.steps


def test_a_finished_run_has_curves_scores_and_early_weights(run):
    curves = {"batch_objective", "objective", "entropy", "cross_entropy", "clusters_used"}
    assert curves <= {key for row in run.metrics() for key in row}
    assert run.record.scores == posmi.evaluate(run).known()
    assert run.metrics()[-1]["many_to_one"] == run.record.scores["many_to_one"]
    np.testing.assert_array_equal(run.tagger().labels(run.corpus.text), run.labels())
    assert [run.stored_state(name).step for name in ("initial", "early", "model")] == [0, 6, 60]
    assert sum(run.progress.cluster_tokens) == len(run.corpus.text)
    with pytest.raises(PosmiError, match="finished already"):
        posmi.resume(run)


@pytest.mark.slow
def test_a_stopped_run_keeps_its_model_and_continues_to_the_same_result(workspace, corpus):
    values = LONG | {"embeddings": Upload("vectors.txt", b"the 1 2 3\ndog 3 2 1\n")}
    run, job = start(workspace, corpus, values)
    until(lambda: run.has_model)
    run.stop()
    job.wait()
    assert run.state == "stopped" and 0 < run.record.step < LONG["iterations"]
    assert len(posmi.tag(run, "the dog")[0]) == 2
    assert_as_if_unbroken(posmi.resume(run), **values)


@pytest.mark.slow
def test_a_consensus_stops_within_a_member_and_continues_to_the_same_result(workspace, corpus):
    values = {"effort": "quick", "iterations": 1_500}
    run, job = start(workspace, corpus, values, "consensus")
    until(lambda: run.has_model)
    run.stop()
    job.wait()
    assert run.state == "stopped" and run.confidence().shape == (len(corpus.text.words),)
    assert_as_if_unbroken(posmi.resume(run), **values)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "state"), [("SIGKILL", "interrupted"), ("SIGINT", "stopped")])
def test_a_run_survives_the_end_of_its_process(
    workspace, corpus, trained_once, tmp_path, name, state
):
    (file := tmp_path / "corpus.tsv").write_text(as_tsv(corpus))
    command = [*POSMI, "train", file, "--method=variational", "--device=cpu", *flags(LONG)]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        until(lambda: any(run.has_model and len(run.metrics()) > 2 for run in workspace.runs()))
        (run,) = workspace.runs()
        assert run.state == "running"
        process.send_signal(getattr(signal, name))
        assert "Traceback" not in process.communicate()[1]
    assert run.state == state
    assert_as_if_unbroken(posmi.resume(run), trained_once("variational", **LONG))


@pytest.mark.slow
def test_another_job_beside_a_run_changes_nothing(workspace, corpus):
    other, _ = start(workspace, corpus, ENDLESS | {"seed": 1})
    until(lambda: other.has_model)
    values = SMALL | {"dimension": 200}
    run = posmi.train(corpus, "variational", device="cpu", **values)
    with pytest.raises(PosmiError, match="training already"):
        continue_run(other)
    other.stop(wait=True)
    assert_as_if_unbroken(run, **values)


@pytest.mark.slow
def test_runs_queue_and_a_queued_one_can_be_stopped_or_take_over(workspace, corpus):
    busy = [start(workspace, corpus, ENDLESS)[0] for _ in range(JOBS.workers)]
    (dropped, _), (waiting, job) = (start(workspace, corpus, SMALL) for _ in range(2))
    assert dropped.state == waiting.state == "queued"
    dropped.stop()
    assert dropped.state == "stopped"
    with pytest.raises(PosmiError, match="no model yet"):
        dropped.labels()
    busy[0].delete()
    assert job.wait(60) and waiting.state == "finished"
    assert busy[0] not in workspace.runs() and not busy[0].folder.exists()
    assert posmi.resume(dropped).state == "finished"


@pytest.mark.slow
def test_a_failed_save_shows_its_cause_and_the_run_can_go_on(workspace, corpus, monkeypatch):
    def full_disk(arrays, path, metadata):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    workspace.add_corpus(corpus)
    with monkeypatch.context() as patch, pytest.raises(PosmiError, match="No space left"):
        patch.setattr(disk, "save_file", full_disk)
        posmi.train(corpus, "variational", device="cpu", **SMALL)
    (run,) = workspace.runs()
    assert (run.state, run.record.error) == (
        "failed",
        f"{run.model_path('initial')} could not be saved: No space left on device.",
    )
    assert not list(run.folder.glob("*.tmp"))
    assert_as_if_unbroken(posmi.resume(run), **SMALL)
