"""What each release stored opens whole in this one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.store.versions import FORMAT
from tests.stored.make import experiments, facts, posteriors
from tests.support import as_tsv

pytestmark = pytest.mark.parametrize("format", range(1, FORMAT + 1))


@pytest.fixture
def expected(workspace, format):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{format}.zip"), workspace.layout.root)
    return json.loads((workspace.layout.root / "expected.json").read_text())


def assert_as_stored(run, stored, stored_posteriors):
    found = facts(run)
    found["settings"] = {key: found["settings"][key] for key in stored["settings"]}  # may be more
    assert found == stored
    if stored_posteriors:
        np.testing.assert_allclose(posteriors(run), stored_posteriors, atol=2e-3)


def test_corpora_runs_edits_and_experiments_open_as_they_were(workspace, expected):
    assert workspace.problems() == []
    corpora = {one.digest: as_tsv(workspace.corpus(one.digest)) for one in workspace.corpora()}
    assert corpora == expected["corpora"] and experiments(workspace) == expected["experiments"]
    assert [run.id for run in workspace.runs()] == list(expected["runs"])
    for run in workspace.runs():
        assert_as_stored(run, *expected["runs"][run.id])


def test_work_goes_on_from_where_it_was(workspace, expected, tmp_path):
    (stopped,) = (run for run in workspace.runs() if run.state == "stopped")
    assert posmi.resume(stopped).state == "finished"
    id, conllu = expected["exported"]
    elsewhere = posmi.Workspace(tmp_path / "elsewhere")
    copy = posmi.import_run(workspace.layout.root / "exported.posmi", workspace=elsewhere)
    for run in (workspace.run(id), copy):
        assert_as_stored(run, *expected["runs"][id])
        assert posmi.export(run, "conllu").decode() == conllu
        posmi.undo(run)
        assert posmi.refit(run).cluster_names == run.cluster_names
