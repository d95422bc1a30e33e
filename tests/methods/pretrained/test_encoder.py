import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import posmi_core as posmi
from posmi_core.corpus.text import Text
from posmi_core.methods.pretrained import encoder as encoders
from posmi_core.methods.pretrained.hub import load_model
from posmi_core.methods.pretrained.windows import windows
from tests.helpers import SMALL_MODEL, small


@pytest.fixture
def settings():
    return small("pretrained")


def encoded(sentences):
    text = posmi.corpus_from_sentences(sentences).text
    blocks = encoders.encoder(SMALL_MODEL, 2, "cpu").encode(text, 1)
    return np.concatenate([compute() for _, compute in blocks])


@given(st.lists(st.lists(st.integers(0, 7), min_size=1, max_size=60), min_size=1, max_size=4))
def test_windows_fit_and_keep_every_token_once(sentences):
    offsets, lengths = np.cumsum([0, *map(len, sentences)]), np.arange(1, 9)
    text = Text(tuple("abcdefgh"), np.concatenate(sentences), offsets)
    found = list(windows(text, lengths, 16))
    assert [i for w in found for i in range(w.start, w.stop)] == list(range(len(text)))
    for w in found:
        assert w.left <= w.start < w.stop <= w.right
        assert w.pieces == lengths[text.tokens[w.left : w.right]].sum() <= 16
        assert len(set(text.sentence_of(np.arange(w.left, w.right)))) == 1


@pytest.mark.slow
def test_a_vector_is_the_mean_of_the_whole_models_pieces_at_that_layer(settings):
    sentences = [["A", "zorbling", "dog's", "[SEP]", "."], ["Go"]]
    (tokeniser, network), expected = load_model(SMALL_MODEL, 6), []
    for words in sentences:
        inputs = tokeniser(words, is_split_into_words=True, return_tensors="pt")
        assert inputs["input_ids"][0].tolist().count(tokeniser.sep_token_id) == 1
        with torch.no_grad():
            states = network(**inputs, output_hidden_states=True).hidden_states[2][0]
        expected += [states[slice(*inputs.word_to_tokens(i))].mean(0) for i in range(len(words))]
    np.testing.assert_allclose(encoded(sentences), np.stack(expected), atol=5e-3)


def test_a_sentence_past_the_window_and_words_without_pieces_are_encoded(settings):
    vectors = encoded([["the", "dog", "walks"] * 400 + ["\N{COMBINING TILDE}", "x." * 5_000]])
    dogs, others = vectors[1:1200:3].astype("f4"), vectors[[0, 2]].astype("f4")
    assert len(vectors) == 1_202 and np.isfinite(vectors).all()
    assert (dogs @ dogs[0]).min() > (dogs @ others.T).max()


@pytest.mark.slow
def test_a_corpus_is_encoded_once_and_a_word_can_take_two_tags(corpus, settings, monkeypatch):
    first = posmi.train(corpus, "pretrained", **settings)
    text, labels = corpus.text, first.labels()
    np.testing.assert_array_equal(first.tagger().posteriors(text).argmax(1), labels)
    assert any(len(set(labels[text.tokens == word])) > 1 for word in range(len(text.words)))
    monkeypatch.setattr(encoders.Encoder, "_read", lambda *_: pytest.fail("encoded again"))
    np.testing.assert_array_equal(posmi.train(corpus, "pretrained", **settings).labels(), labels)


@pytest.mark.slow
def test_a_folder_is_found_from_anywhere_and_a_change_to_it_is_noticed(
    corpus, settings, tmp_path, monkeypatch
):
    tokeniser, network = load_model(SMALL_MODEL, 2)
    monkeypatch.chdir(tmp_path)
    for part in (tokeniser, network):
        part.save_pretrained("mine")
    run = posmi.train(corpus, "pretrained", **settings | {"model": "mine"})
    monkeypatch.chdir("/")
    encoders._kept.cache_clear()
    assert len(posmi.tag(run, "a zorble")[0]) == 2
    network.embeddings.LayerNorm.weight.data += 1
    network.save_pretrained(tmp_path / "mine")
    encoders._kept.cache_clear()
    with pytest.raises(posmi.PosmiError, match="has changed since"):
        posmi.tag(run, "a zorble")


def test_a_missing_model_layer_or_package_is_refused_with_advice(
    workspace, corpus, settings, tmp_path, monkeypatch
):
    for model in (tmp_path, tmp_path / "absent"):
        with pytest.raises(posmi.PosmiError, match="Set model to a Hugging Face name"):
            posmi.train(corpus, "pretrained", model=model)
    with pytest.raises(posmi.PosmiError, match="has 6 layers only"):
        posmi.train(corpus, "pretrained", **settings | {"layer": 7})
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(posmi.PosmiError, match="pip install transformers"):
        posmi.train(corpus, "pretrained")
    assert workspace.runs() == []
