import pytest

import posmi_core as library
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.weights import load_weights
from tests.helpers import QUICK, as_tsv, flags


@pytest.mark.slow
def test_tiny_weights_are_trained_measured_and_used(posmi, file, tmp_path):
    (folder := tmp_path / "treebanks").mkdir()
    for name, sentences in (("aa", 25), ("bb", 30)):
        (folder / f"{name}.tsv").write_text(as_tsv(library.demo_corpus(sentences)))
    recipe = flags({"steps": 40, "repeats": 1, "tokens": 100, "width": 16, "rate": 0.02})
    command = "train-weights", folder, "--workers=1", *recipe, "--output"
    assert "cannot be written" in posmi(*command, tmp_path / "no" / "file", fails=True)
    rows = posmi(*command, output := tmp_path / "weights", "--json")
    assert [row["treebank"] for row in rows] == ["aa", "bb", "mean"]
    assert rows[-1]["whole"] == pytest.approx(load_weights(output).card.trust.mean, abs=0.01)
    assert rows[-1]["whole"] > 50

    settings = flags(QUICK | {"weights": output})
    outcome = posmi("train", file, "--method=universal", *settings, "--json")
    assert outcome["accuracy"] > 40 and outcome["trained_on_other_languages"]


@pytest.mark.slow
def test_names_are_suggested_and_applied_as_one_edit(posmi, copy_of):
    run = copy_of("consensus", **QUICK)
    posmi("edit", run.id, "--name", "1=Mine")
    rows = posmi("suggest", run.id, "--json")
    assert all(row["name"] in UPOS and 1 / 17 < row["probability"] <= 1 for row in rows)
    assert len(run.edits.entries) == 1
    assert "--apply" in posmi("suggest", run.id, "--overwrite", fails=True)
    names = [row["name"] for row in rows]
    assert posmi("suggest", run.id, "--apply", "--json") == rows
    assert list(run.cluster_names) == [names[0], "Mine", *names[2:]]
    posmi("edit", run.id, "--undo")
    assert run.cluster_names[:3] == ("0", "Mine", "2")
    posmi("suggest", run.id, "--apply", "--overwrite")
    assert list(run.cluster_names) == names
