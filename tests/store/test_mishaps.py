"""Crashes, bad disks, and work that is deleted or goes wrong under way."""

import shutil
import subprocess
import sys

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.experiments.designs import Design, draft_experiment
from posmi_core.jobs import projections
from posmi_core.jobs.training import start_run
from posmi_core.methods.network import compiled
from posmi_core.model.planning import plan_run
from posmi_core.support.errors import PosmiError
from tests.helpers import ENDLESS, POSMI, ROOT, as_tsv, flags, until

OWN_MOUNTS = ("unshare", "--map-root-user", "--mount")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it forks, and mounts file systems")
@pytest.mark.parametrize(("mishap", "cases"), [("killed", 20), ("full", 10), ("read_only", 5)])
def test_nothing_that_was_stored_is_lost(tmp_path, mishap, cases):
    (folder := tmp_path / "disks").mkdir()
    prefix = () if mishap == "killed" else OWN_MOUNTS
    trial = [*prefix, "mount", "-t", "tmpfs", "none", folder]
    if prefix and (not shutil.which("unshare") or subprocess.run(trial).returncode):
        pytest.skip("this system does not let a test mount a disk of its own")
    command = [*prefix, sys.executable, "-m", "tests.store.mishaps", mishap, folder]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) >= cases


@pytest.mark.slow
def test_a_corpus_can_be_deleted_under_a_run_a_grid_a_projection_and_a_command(
    workspace, corpus, run, tmp_path, processes
):
    kept = posmi.train(posmi.demo_corpus(20), "kmeans")
    (file := tmp_path / "corpus.tsv").write_text(as_tsv(corpus))
    command = [*POSMI, "train", file, "--method=hmm", *flags({"iterations": 10**8})]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        until(lambda: len(workspace.runs()) == 3)
        jobs = [
            projections.start_umap(run, 50),
            start_run(workspace, plan_run(corpus, "variational", ENDLESS, "cpu"))[1],
        ]
        design = Design.parse({"methods": ["bayesian-hmm"], "settings": {"iterations": 10**7}})
        (grid := draft_experiment([corpus], design).store(workspace)).start()
        until(lambda: len(workspace.runs()) > 4)
        workspace.delete_corpus(corpus.digest)
        said = process.communicate()[1]
    assert "Traceback" not in said and "Unexpected" not in said
    assert not grid.active and not any(job.active for job in jobs)
    assert workspace.runs() == [kept] and workspace.problems() == []
    assert [record.digest for record in workspace.corpora()] == [kept.corpus.digest]
    assert [path.name for path in (workspace.layout.root / "derived").iterdir()] == [kept.id]


@pytest.mark.slow
def test_an_objective_that_turns_nan_fails_the_run_and_keeps_its_checkpoint(
    workspace, corpus, monkeypatch
):
    descend = compiled.descend

    def poisoned(weight, *arguments):
        descend(weight, *arguments)
        if workspace.runs()[0].has_model:
            weight.fill_(float("nan"))

    with monkeypatch.context() as patch, pytest.raises(PosmiError, match="finite number at step"):
        patch.setattr(compiled, "descend", poisoned)
        posmi.train(corpus, "variational", device="cpu", **ENDLESS)
    (run,) = workspace.runs()
    assert run.state == "failed" and "lower learning rate" in run.record.error
    assert np.isfinite(run.tagger().posteriors(corpus.text)).all()
    assert np.isfinite([value for row in run.metrics() for value in row.values()]).all()
