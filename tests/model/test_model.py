"""A model on its own: fitted, saved, loaded, and made into tables."""

import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load, save_file

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.methods import BUILT_IN
from posmi_core.methods.rivals.chain_tagger import ChainTagger
from posmi_core.methods.state import pack
from posmi_core.model import files
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError
from tests.helpers import QUICK, as_tsv, read, reloaded, small

NEW = posmi.corpus_from_sentences([["The", "dog", "zorbles", "字", "!"], ["a", "blick", "walked"]])
SECRET = "Zelda quietly buried mauve kryptonite".split()


@pytest.mark.slow
@pytest.mark.parametrize("method", BUILT_IN)
def test_a_fitted_a_stored_and_a_loaded_model_tag_alike(workspace, short_corpus, tmp_path, method):
    corpus = posmi.join_corpora(short_corpus, posmi.corpus_from_sentences([SECRET]))
    settings = small(method) | {"clusters": 6, "seed": 3}
    fitted = posmi.fit(corpus, method, **settings)
    assert not workspace.layout.root.exists()
    run = posmi.train(corpus, method, **settings)
    assert fitted.tag(corpus) == posmi.tag(run, corpus) and fitted.tag(NEW) == posmi.tag(run, NEW)
    assert posmi.evaluate(fitted, corpus) == posmi.evaluate(run)

    posmi.edit(run, name={0: "A"}, add=["B"], merge=[[1, 2]], pin={"the": "B", "blick": "A"})
    data = posmi.export(run, "model", file := tmp_path / "model")
    loaded = posmi.load_model(file)
    for text in (corpus, NEW):
        pd.testing.assert_frame_equal(
            posmi.tokens(loaded, text), posmi.tokens(run, text), atol=2e-3
        )
    assert loaded.tag(NEW)[0][0] == ("The", "B") and loaded.marks == run.marks
    assert posmi.tokens(run)["label"].tolist() == [run.cluster_names[c] for c in run.labels()]
    np.testing.assert_equal(load(loaded.to_bytes()), load(data))

    sizes = {
        size for array in load(data).values() if array.dtype != np.uint8 for size in array.shape
    }
    assert len(corpus.text) not in sizes
    for first, second in pairwise(word.lower() for word in SECRET):
        assert f'{first}", "{second}'.encode() not in data.lower()


def test_a_dictionary_goes_with_its_model(corpus, tmp_path):
    dictionary = Upload("d", f"{as_tsv(corpus)}zorble\t$\n".encode())
    posmi.fit(corpus, "hmm", dictionary=dictionary, iterations=2).save(tmp_path / "m")
    model = posmi.load_model(tmp_path / "m")
    assert model.tag("the zorble") == [[("the", "DET"), ("zorble", "$")]]
    assert model.marks == ("weakly supervised",)


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ({"word_characters": "'"}, "Ma' went. Pa'\ncame", "Ma' went .|Pa' came"),
        ({"format": "lines"}, "Ma went. Pa\ncame", "Ma went . Pa|came"),
        ({"format": "tokenised"}, "a+b went .\nc came .", "a+b went .|c came ."),
        ({"format": "tokenised"}, "Ma went. Pa came.", "Ma went .|Pa came ."),
    ],
)
def test_raw_text_is_split_as_the_corpus_was(tmp_path, options, text, expected):
    posmi.fit(read("Ma' went. Pa' came, too.", **options), "brown", clusters=2).save(tmp_path / "m")
    tagged = posmi.load_model(tmp_path / "m").tag(text)
    assert "|".join(" ".join(word for word, _ in sentence) for sentence in tagged) == expected


@pytest.mark.slow
def test_a_file_that_is_no_sound_model_is_explained(corpus, tmp_path):
    run = posmi.train(corpus, **QUICK)
    data, path = posmi.export(run, "model"), tmp_path / "m"
    about, arrays = files._read(path.write_bytes(data) and path)

    def changed(**fields):
        record = pack(files.ABOUT, about.model_copy(update=fields).model_dump())
        return disk.encode_arrays(arrays | record, {files.KIND: files.FORMAT})

    shorter = arrays | {"model/vectors": arrays["model/vectors"][1:]}
    cases = {
        data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]: "m is damaged",
        data[: len(data) // 2]: "m is damaged",
        disk.encode_arrays(shorter, {files.KIND: files.FORMAT}): "m is damaged",
        b"the\tDET\n": "not a model",
        posmi.export(run, "run"): "`posmi import`",
        run.model_path().read_bytes(): "--to model",
        disk.encode_arrays(arrays, {files.KIND: 99}): "newer posmi",
        changed(method_version=99): "newer posmi",
        changed(method="os", package="x"): "package x",
    }
    for content, message in cases.items():
        path.write_bytes(content)
        with pytest.raises(PosmiError, match=message):
            posmi.load_model(path)
    save_file(arrays, path)
    with pytest.raises(PosmiError, match="not a model"):
        posmi.load_model(path)


def test_another_tools_labels_are_no_model(corpus):
    run = posmi.import_run(Upload("labels", as_tsv(corpus).encode()), corpus)
    with pytest.raises(PosmiError, match="A refit of it has one"):
        posmi.export(run, "model")
    table = posmi.tokens(run)
    assert table["label"].equals(table["gold"]) and set(table["probability"]) == {1}


def test_tokens_are_a_table_that_becomes_the_corpus_again(monkeypatch):
    corpus = read("the\tD\nnull\t_\n\n1\tN\n\nthe\tD\n\n")
    run, passes = posmi.train(corpus, "hmm", decoding="viterbi", clusters=2), []
    chains = ChainTagger._chains
    monkeypatch.setattr(ChainTagger, "_chains", lambda *given: passes.append(1) or chains(*given))
    table = posmi.tokens(run)
    assert passes == [1]
    assert json.loads(table[["sentence", "token", "word", "gold"]].to_json(orient="values")) == [
        [1, 1, "the", "D"], [1, 2, "null", None], [2, 1, "1", "N"], [3, 1, "the", "D"],
    ]  # fmt: skip
    expected = run.tagger().posteriors(corpus.text)[np.arange(4), run.labels()]
    np.testing.assert_allclose(table["probability"], expected)
    assert posmi.corpus_from_sentences(table).digest == corpus.digest
    assert posmi.tag(run, table) == posmi.fit(table, "hmm", decoding="viterbi", clusters=2).tag(
        corpus
    )
    with pytest.raises(PosmiError, match="needs a corpus"):
        posmi.tokens(reloaded(run))


@pytest.mark.slow
def test_a_corpus_is_not_read_back_from_the_disk_to_train(corpus, monkeypatch):
    loaded, load_arrays = [], disk.load_arrays
    monkeypatch.setattr(
        disk,
        "load_arrays",
        lambda path, *a, **k: loaded.append(path.name) or load_arrays(path, *a, **k),
    )
    run = posmi.train(corpus, **QUICK)
    assert "tokens.safetensors" not in loaded
    assert run.corpus.digest == corpus.digest and "tokens.safetensors" in loaded
