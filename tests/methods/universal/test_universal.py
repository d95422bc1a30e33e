"""The method with the weights that it ships."""

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.consensus.method import VECTORS_VERSION
from posmi_core.methods.universal import graph, weights
from posmi_core.methods.universal.weights import KIND, SHIPPED, Weights, load_weights
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError
from tests.helpers import QUICK, ROOT, python, shared


@pytest.fixture
def run(copy_of):
    return copy_of("universal", **QUICK)


def test_the_shipped_weights_were_trained_for_this_consensus():
    card = disk.load_arrays(SHIPPED)[1][KIND]
    versions = card["consensus_version"], card["graph_version"]
    assert versions == (VECTORS_VERSION, graph.VERSION), "run posmi train-weights"
    assert SHIPPED.stat().st_size < 2_000_000


def test_the_model_card_credits_every_treebank_and_gives_the_files_figures():
    card, page = load_weights().card, (ROOT / "docs/methods/model-card.md").read_text("utf-8")
    assert [name for name in card.treebanks if f"| {name} |" not in page] == []
    assert card.licence == "CC BY-SA 4.0" and card.licence in page
    assert f"| {card.trust.mean:.1f} |" in page


@pytest.mark.slow
def test_a_real_language_is_tagged_by_networks_that_never_saw_its_family():
    corpus = posmi.read_corpus(shared("treebanks/train/cs.tsv.gz"))
    model = posmi.fit(corpus, "universal", leave_out="balto-slavic", effort="quick")
    tokens = posmi.tokens(model, corpus)
    right = tokens["label"] == tokens["gold"]
    assert posmi.evaluate(model, corpus).accuracy == pytest.approx(100 * right.mean())
    assert right.mean() > 0.7 and abs(tokens["probability"].mean() - right.mean()) < 0.12
    sure = tokens["probability"] > 0.8
    assert right[sure].mean() > 0.85 > right[~sure].mean()
    assert (tokens.groupby("word")["label"].nunique() > 1).sum() > 20


@pytest.mark.slow
def test_a_run_is_named_marked_and_scored_by_plain_accuracy(run):
    assert run.cluster_names == UPOS and run.marks == ("trained on other languages",)
    tokens = posmi.tokens(run)
    expected = 100 * (tokens["label"] == tokens["gold"]).mean()
    assert run.scores["accuracy"] == pytest.approx(expected) and expected > 45


def test_another_tag_set_gets_no_plain_accuracy(run):
    corpus = posmi.corpus_from_sentences([["the", "dog", "%"]], [["DT", "NN", "SYM"]])
    assert posmi.evaluate(run, corpus).accuracy is None


def test_an_unseen_word_is_judged_in_its_context_and_a_new_sign_by_rule(run):
    tagger, noun = run.tagger(), UPOS.index("NOUN")
    text = posmi.corpus_from_sentences([["the", "zorb", "."], ["she", "zorb", "the"]]).text
    assert tagger.posteriors(text)[1, noun] > tagger.posteriors(text)[4, noun] + 0.1
    assert [tag for _, tag in posmi.tag(run, [["«", "٤٢", "€"]])[0]] == ["PUNCT", "NUM", "SYM"]


def test_a_stored_run_needs_no_weights(run, monkeypatch, tmp_path):
    text = "A zorble quietly walked the dogs."
    before = posmi.tokens(run, text)
    monkeypatch.setattr(weights, "SHIPPED", tmp_path / "gone")
    with pytest.raises(PosmiError, match="There is no file"):
        posmi.train(run.corpus, "universal")
    again = posmi.Workspace().run(run.id)
    assert posmi.tokens(again, text).equals(before) and len(posmi.suggest(again)) > 5


def test_leaving_a_group_out_keeps_just_the_networks_that_never_saw_it():
    whole = load_weights()
    part = whole.without(" URALIC ")
    assert 0 < len(part.networks) == sum("Uralic" in groups for groups in whole.card.unseen)
    for network, groups in zip(whole.networks, whole.card.unseen, strict=True):
        assert any(network is kept for kept in part.networks) == ("Uralic" in groups)
    with pytest.raises(PosmiError, match=r"no group “Elvish”.*Uralic"):
        whole.without("Elvish")


def test_a_wrong_file_of_weights_is_refused_before_anything_is_stored(workspace, corpus, tmp_path):
    old, cut, other = (tmp_path / name for name in ("old", "cut", "other"))
    shipped = load_weights()
    Weights(shipped.networks, shipped.card.model_copy(update={"consensus_version": 0})).save(old)
    cut.write_bytes(SHIPPED.read_bytes()[:-100])
    disk.save_arrays(other, {"array": np.ones(3)})
    for file, cause in ((old, "another version"), (cut, "damaged"), (other, "holds no weights")):
        with pytest.raises(PosmiError, match=cause):
            posmi.train(corpus, "universal", weights=file)
    assert workspace.runs() == []


@pytest.mark.slow
def test_it_needs_no_torch():
    code = """if True:
        import sys, posmi_core as posmi
        model = posmi.fit(posmi.demo_corpus(20), "universal", iterations=2, device="cpu")
        print(model.tag("A zorble.")[0][-1], "torch" in sys.modules)"""
    assert python(code) == "('.', 'PUNCT') False\n"
