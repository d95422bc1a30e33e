"""A correction holds everywhere."""

import shutil

import numpy as np
import pytest

import posmi_core as posmi
from posmi_core.api import exploring
from tests.helpers import QUICK, reloaded

EXTRA = ["House stood .", "the house stood , Bill said !", "Bill saw Bill ; a bill", "« House"]


@pytest.fixture(scope="module")
def trained(corpus, tmp_path_factory):
    joined = posmi.join_corpora(corpus, posmi.corpus_from_sentences(EXTRA))
    return posmi.train(joined, workspace=tmp_path_factory.mktemp("trained"), **QUICK)


@pytest.fixture
def run(trained, workspace):
    shutil.copytree(trained.layout.root, workspace.layout.root)
    return workspace.run(trained.id)


def labels(tagger, text):
    return [label for _, label in posmi.tag(tagger, [text.split()])[0]]


@pytest.mark.slow
def test_a_words_tag_holds_at_the_start_of_a_sentence_but_not_a_name(run):
    posmi.edit(run, add=["N"], move=dict.fromkeys(["house", "bill", "zorble"], "N"))
    for tagger in (run, reloaded(run), posmi.refit(run)):
        assert labels(tagger, "House stood")[0] == labels(tagger, "« Zorble")[1] == "N"
    for tagger in (run, reloaded(run)):
        assert "N" not in (labels(tagger, "Bill stood")[0], labels(tagger, "the Zorble")[1])
    assert set(posmi.tokens(run).query("word == 'House'")["label"]) == {"N"}
    assert posmi.lexicon(run).set_index("word")["name"]["House"] == "N"
    assert exploring.word_posterior(run, "House")[-1] == pytest.approx(1)
    posmi.edit(run, move={"House": 0})
    assert labels(run, "House house") == ["0", "N"]


@pytest.mark.slow
def test_a_split_reaches_an_unseen_capital(run):
    posmi.edit(run, split=[0])
    word = next(w for w in posmi.lexicon(run).query("cluster == 13")["word"] if w.islower())
    assert labels(run, f"{word.title()} {word}") == ["13", "13"]


@pytest.mark.slow
@pytest.mark.parametrize("method", ["consensus", "hmm"])
def test_a_moved_word_is_certain_wherever_it_is_shown(corpus, method):
    run = posmi.train(corpus, method, iterations=2)
    id = posmi.lexicon(run)["confidence"].idxmin()
    assert posmi.lexicon(run)["confidence"][id] < 1
    posmi.edit(run, move={(word := corpus.text.words[id]): 1})
    shown = [posmi.lexicon(run)["confidence"][id], posmi.tokens(run, [[word]])["probability"][0]]
    if method == "consensus":
        shown += [run.confidence()[id], run.session.words["confidence"][id]]
    np.testing.assert_allclose(shown, 1, atol=1e-6)


@pytest.mark.slow
def test_reports_and_lexicons_have_every_pinned_word_also_after_a_refit(run):
    words = ["house", "stood", "<zorble>"]
    posmi.edit(run, add=["N"], pin=dict.fromkeys(words, "N"))
    posmi.edit(run, add=["Alone"], pin={"blick": "Alone"})
    for one in (run, posmi.refit(run)):
        report = posmi.export(one, "report").decode().partition("Pinned and moved words")[2]
        assert all(f"<bdi>{word}</bdi>" in report for word in ("house", "stood", "&lt;zorble&gt;"))
        assert "\n<zorble>,0,13,N,1.0,,True,\n" in posmi.export(one, "lexicon").decode()
        rows = [line.split("\t") for line in posmi.export(one, "paths").decode().splitlines()]
        bits = {word: path for path, word, _ in rows}
        assert bits["<zorble>"] == bits["house"] and list(bits.values()).count(bits["blick"]) == 1


@pytest.mark.slow
def test_a_refit_keeps_unseen_marks_with_the_other_marks(run):
    posmi.edit(run, name={12: "MARK"}, pin={"house": 0})
    for one in (run, new := posmi.refit(run), reloaded(posmi.refit(new))):
        assert labels(one, "the ¶ dog ‽ ¿")[1::2] == ["MARK", "MARK"]


@pytest.mark.slow
def test_clusters_that_share_a_name_agree_by_it_and_are_told_apart_by_number(run):
    other = posmi.refit(run)
    for one in (run, other):
        posmi.edit(one, name={0: "N", 1: "N", 2: "V"})
    table = exploring.confusion(run, other)
    ours, theirs = (posmi.tokens(one)["label"] for one in (run, other))
    assert table.scores().accuracy == pytest.approx(100 * (ours == theirs).mean())
    assert table.column_titles[:4] == table.row_titles[:4] == ("0 N", "1 N", "2 V", "3")
    assert {"0 N", "1 N"} <= set(run.session.structure.transitions())
