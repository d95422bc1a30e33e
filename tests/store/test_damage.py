"""Damage is noticed and named, and costs no more than the part that it hit."""

import io
import json
from zipfile import ZipFile

import numpy as np
import pytest
from safetensors.numpy import save

import posmi_core as posmi
from posmi_core.corpus.files import Upload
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
    "damage", [lambda log: log[:30], lambda log: log.replace('"cluster": 0', '"cluster": 90')]
)
def test_a_damaged_log_of_edits_is_left_out_with_a_warning_and_never_overwritten(
    workspace, corpus, run, tmp_path, damage
):
    unedited, path = posmi.tag(run, corpus), run.folder / "edits.json"
    posmi.edit(run, name={0: "A"})
    path.write_text(damaged := damage(path.read_text()))
    with pytest.warns(UserWarning, match=r"edits\.json is damaged"):
        assert posmi.tag(posmi.load_run("mine"), corpus) == unedited
    assert workspace.runs() == [run] and workspace.problems() == [run.warning] and run.marks == ()
    copy = posmi.import_run(
        Upload("a", posmi.export(run, "run")), workspace=posmi.Workspace(tmp_path)
    )
    assert posmi.tag(copy, corpus) == unedited and "edits.json is damaged" in copy.warning
    posmi.edit(run, name={1: "B"})
    assert workspace.problems() == [] and next(run.folder.glob("*.damaged")).read_text() == damaged


def with_arrays(archive, arrays, values):
    """As format 1 has them, with no checksum to give a change away."""
    with ZipFile(io.BytesIO(archive)) as old, ZipFile(data := io.BytesIO(), "w") as new:
        for name in old.namelist():
            model = name.endswith("/model.safetensors")
            new.writestr(
                name, save(arrays, {"values": json.dumps(values)}) if model else old.read(name)
            )
    return Upload("changed.posmi", data.getvalue())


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
