"""What each release stored opens whole in this one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.store.versions import FORMAT
from posmi_core.support.errors import PosmiError
from tests.helpers import as_tsv
from tests.stored.make import (
    NEW_TEXT,
    additions,
    experiments,
    facts,
    model_facts,
    more_additions,
    posteriors,
)

RELEASED = sorted(int(path.stem.split("-")[1]) for path in Path(__file__).parent.glob("*.zip"))
pytestmark = pytest.mark.parametrize("format", RELEASED)


@pytest.fixture
def expected(workspace, format):
    shutil.unpack_archive(Path(__file__).with_name(f"format-{format}.zip"), workspace.layout.root)
    return json.loads((workspace.layout.root / "expected.json").read_text())


def assert_as_stored(run, stored, stored_posteriors):
    found = facts(run)
    found["settings"] = {key: found["settings"][key] for key in stored["settings"]}  # may be more
    if run.corrections.taught:  # today's learner learns from its answers, each of which still holds
        labels, answers = np.array(found["labels"].split(), int), run.corrections.answers
        assert labels[list(answers)].tolist() == list(answers.values())
        assert np.mean(labels == np.array(stored["labels"].split(), int)) > 0.5
        assert found["scores"].keys() >= stored["scores"].keys()
        found |= {key: stored[key] for key in ("labels", "scores")}
    elif stored_posteriors:
        np.testing.assert_allclose(posteriors(run), stored_posteriors, atol=2e-3)
    assert found == stored


@pytest.mark.slow
def test_corpora_runs_edits_and_experiments_open_as_they_were(workspace, expected, format):
    assert workspace.problems() == []
    corpora = {one.digest: as_tsv(workspace.corpus(one.digest)) for one in workspace.corpora()}
    assert corpora == expected["corpora"] and experiments(workspace) == expected["experiments"]
    assert [run.id for run in workspace.runs()] == list(expected["runs"])
    for run in workspace.runs():
        assert_as_stored(run, *expected["runs"][run.id])
    assert format < 3 or additions(workspace) == expected["additions"]
    assert format < 4 or more_additions(workspace) == expected["more additions"]


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_changed_byte_is_noticed_in_every_format(workspace, expected):
    run = workspace.run(expected["exported"][0])
    data = bytearray(run.model_path().read_bytes())
    data[-1] ^= 1
    run.model_path().write_bytes(data)
    assert run.record.format == FORMAT
    with pytest.raises(PosmiError, match="is damaged"):
        posmi.export(run, "run")
    log = run.folder / "edits.json"
    log.write_text(log.read_text().replace('"Nom"', '"Non"'))
    assert "edits.json is damaged" in run.warning


def test_model_files_and_the_trash_open_as_they_were(workspace, expected, format):
    assert ("models" in expected) == ("trash" in expected) == (format > 1)
    for method, id in expected.get("models", {}).items():
        model = posmi.load_model(workspace.layout.root / "models" / method)
        stored, stored_posteriors = expected["runs"][id]
        assert list(model.cluster_names) == stored["about"][3]
        if stored_posteriors:
            np.testing.assert_allclose(
                model.tagger().posteriors(NEW_TEXT), stored_posteriors, atol=2e-3
            )
    assert ("taught models" in expected) == (format > 3)
    for name, stored in expected.get("taught models", {}).items():
        found = model_facts(posmi.load_model(workspace.layout.root / name))
        assert json.loads(json.dumps(found)) == stored
    trash = workspace.trash()
    assert sorted([one.kind, one.name, one.runs] for one in trash) == sorted(
        expected.get("trash", [])
    )
    for entry in trash:
        workspace.restore(entry.id)
    assert len(workspace.runs()) == len(expected["runs"]) + sum(entry.runs for entry in trash)
