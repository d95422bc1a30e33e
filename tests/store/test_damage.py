"""Damage is noticed and named, and costs no more than the part that it hit."""

import io
import json
from zipfile import ZipFile

import numpy as np
import pytest
from safetensors.numpy import save

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.store import log_format
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError
from tests.helpers import reloaded, small

TEXT = "the zorble walked ."


@pytest.fixture
def run(corpus):
    return posmi.train(corpus, "brown", name="mine")


def flip(path, place=-50):
    data = bytearray(path.read_bytes())
    data[place] ^= 1
    path.write_bytes(data)


def test_a_changed_byte_in_a_model_is_never_used(run):
    posmi.tag(run, TEXT)
    flip(run.model_path(), 8 + int.from_bytes(run.model_path().read_bytes()[:8], "little"))
    for use in (
        lambda: posmi.tag(run, TEXT),
        lambda: posmi.export(run, "run"),
        lambda: posmi.export(run, "model"),
    ):
        with pytest.raises(PosmiError, match=r"model\.safetensors is damaged.* train it again"):
            use()


@pytest.mark.parametrize("name", ["run.json", "model.safetensors"])
def test_a_damaged_run_is_not_said_to_be_absent(run, name):
    (run.folder / name).write_text("{")
    with pytest.raises(PosmiError, match=f"{name} is damaged"):
        posmi.tag(posmi.load_run("mine"), TEXT)


def test_a_model_tags_without_its_name_its_curves_or_its_corpus(workspace, corpus, run, tmp_path):
    expected = posmi.tag(posmi.train(corpus, "brown", workspace=posmi.Workspace(tmp_path)), TEXT)
    for name in ("name.txt", "metrics.jsonl", "frames.jsonl", "progress.json"):
        (run.folder / name).write_bytes(b"\xff")
    flip(workspace.layout.corpora / corpus.digest / "tokens.safetensors")
    assert posmi.tag(run, TEXT) == reloaded(run).tag(TEXT) == expected
    assert run.name == run.id
    with pytest.raises(PosmiError, match=r"tokens\.safetensors is damaged.* Add the same corpus"):
        posmi.evaluate(run)
    assert workspace.add_corpus(corpus) and posmi.evaluate(run).known() == run.scores


@pytest.mark.parametrize(
    ("damage", "kept"),
    [
        (lambda log: log[:30], ""),
        (lambda log: log[:-40], "AB"),
        (lambda log: log.replace('"cluster": 0', '"cluster": 2'), "BC"),
        (lambda log: log.replace('"B"', '"B'), "AC"),
        (lambda log: "\n".join(line for line in log.split("\n") if '"B"' not in line), "AC"),
    ],
)
def test_a_damaged_log_gives_its_sound_steps_and_no_export_until_the_loss_is_accepted(
    workspace, run, tmp_path, damage, kept
):
    path, size = run.folder / "edits.json", len(run.cluster_names)
    for edit in ({"name": {0: "A"}}, {"add": "B"}, {"add": "C"}):
        posmi.edit(run, **edit)
    path.write_text(damaged := damage(path.read_text()))
    with pytest.warns(UserWarning, match=r"edits\.json is damaged"):
        names = posmi.load_run("mine").cluster_names
    assert "".join(filter(str.isalpha, names)) == kept
    assert "C" not in kept or names.index("C") == size + 1
    assert workspace.runs() == [run] and workspace.problems() == [warning := run.warning]
    for hiding in (run.model, lambda: posmi.export(run, "tsv"), lambda: posmi.refit(run)):
        with pytest.raises(PosmiError, match="--accept-loss"):
            hiding()
    archive = Upload("a", posmi.export(run, "run"))
    assert "is damaged" in posmi.import_run(archive, workspace=posmi.Workspace(tmp_path)).warning
    posmi.edit(run, accept_loss=True)
    (aside,) = run.folder.glob("*.damaged")
    assert workspace.problems() == [] and aside.read_text() == damaged and aside.name in warning
    assert run.model().cluster_names == names
    assert any(aside.name in step.summary for step in run.edits.entries)


def test_no_changed_character_of_a_log_changes_the_edits_unnoticed(run):
    posmi.edit(run, name={0: "A"}, move={"dog": 1})
    data, log = (path := run.folder / "edits.json").read_bytes(), run.edits
    laid_out = json.dumps(json.loads(data), indent=2).encode()
    assert log_format.decode(laid_out, path, log.names, None).damage is None
    for at in range(len('{"format": 4'), len(data)):
        changed = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
        found = log_format.decode(changed, path, log.names, None)
        assert found.damage or found.log.entries == log.entries


def with_arrays(archive, arrays, values):
    """As format 1 has them, with no checksum to give a change away."""
    with ZipFile(io.BytesIO(archive)) as old, ZipFile(data := io.BytesIO(), "w") as new:
        for name in old.namelist():
            model = name.endswith("/model.safetensors")
            new.writestr(
                name, save(arrays, {"values": json.dumps(values)}) if model else old.read(name)
            )
    return Upload("changed.posmi", data.getvalue())


@pytest.mark.slow
@pytest.mark.parametrize("method", ["consensus", "variational", "kmeans", "crf-autoencoder"])
def test_an_import_refuses_any_array_with_nan_or_of_the_wrong_length(workspace, method):
    run = posmi.train(posmi.demo_corpus(20), method, clusters=4, **small(method))
    archive, (arrays, values) = posmi.export(run, "run"), disk.load_arrays(run.model_path())
    for name, array in arrays.items():
        changes = (
            [] if array.dtype == np.uint8 else [array[:-1], np.concatenate([array, array[:1]])]
        )
        if array.dtype.kind == "f":
            changes.append(array.copy())
            changes[-1].flat[-1] = np.nan
        for changed in changes:
            with pytest.raises(PosmiError, match="damaged"):
                posmi.import_run(with_arrays(archive, arrays | {name: changed}, values))
    assert workspace.runs() == [run]
    assert posmi.tag(posmi.import_run(with_arrays(archive, arrays, values)), TEXT) == posmi.tag(
        run, TEXT
    )
