"""Telling posmi more does not make it worse: each source counts by how far it proves right."""

from dataclasses import replace

import numpy as np
import pytest

import posmi_core as posmi
from benchmarks.teaching_trust import calibration_error, told
from posmi_core.corpus.layers import Layers, TokenLayer
from posmi_core.model import files
from posmi_core.support import disk
from posmi_core.teaching import second_opinion
from posmi_core.teaching.batches import AnswerBatch, from_sentences
from posmi_core.teaching.changes import describe_sources
from posmi_core.teaching.reliability import estimate_reliability
from posmi_core.teaching.session import Session
from tests.helpers import QUICK, reloaded, small


@pytest.fixture(scope="module")
def fresh(trained_once):
    return Session.of(trained_once("universal", **small("universal")).model())


@pytest.fixture(scope="module")
def unnamed(trained_once):
    return Session.of(trained_once("consensus", **QUICK).model())


@pytest.fixture(scope="module")
def gold(corpus):
    return corpus.gold.spell(corpus.gold.tags)


@pytest.fixture(scope="module")
def words(corpus):
    return np.array(corpus.text.words)[corpus.text.tokens]


@pytest.fixture
def entries(words, gold):
    return {str(w): sorted(set(gold[words == w])) for w in np.unique(words) if w.islower()}


def labels(session):
    return np.array(session.names)[session.labels]


def other_text(respell=str, retag=str):
    sentences = list(posmi.demo_corpus(sentences=60, seed=1).sentences())
    words = [[respell(word) for word in words] for words, _ in sentences]
    return posmi.corpus_from_sentences(words, [[*map(retag, tags)] for _, tags in sentences])


def test_each_word_is_predicted_as_if_it_had_been_left_out():
    random = np.random.default_rng(0)
    rows, targets = random.normal(size=(9, 4)), random.normal(size=(9, 2))

    def refitted(left_out):
        x, y = np.delete(rows, left_out, 0), np.delete(targets, left_out, 0)
        penalised = np.vstack([x, second_opinion.PENALTY**0.5 * np.eye(4)])
        return rows[left_out] @ np.linalg.lstsq(penalised, np.pad(y, ((0, 4), (0, 0))))[0]

    found = second_opinion.left_out_predictions(rows, targets, rows[:0])[0]
    np.testing.assert_allclose(found, [refitted(row) for row in range(9)])


@pytest.mark.parametrize("share", [0.2, 0.8])
def test_the_share_of_right_entries_is_recovered(share):
    random = np.random.default_rng(0)
    opinions, is_right = random.dirichlet([0.2] * 8, 3_000), random.random(3_000) < share
    true_tags = random.multinomial(1, opinions).argmax(1)
    entries = np.where(is_right, true_tags, random.integers(8, size=3_000))
    found, beliefs = estimate_reliability(8 * opinions[np.arange(3_000), entries], 0.5)
    assert found == pytest.approx(share, abs=0.04)
    assert beliefs[is_right].mean() > beliefs[~is_right].mean() + 0.2


@pytest.mark.slow
def test_use_overrules_a_wrong_entry_but_never_always(fresh, entries, words, gold):
    taught = told(fresh, AnswerBatch(listed=entries | {"the": ["VERB"]}, source="words.csv"))
    assert set(labels(taught)[words == "the"]) == {"DET"}
    assert np.mean(labels(taught) == gold) > np.mean(labels(fresh) == gold)
    (notice,) = describe_sources(fresh, taught)
    assert "words.csv" in notice and "count for less: “the”" in notice
    assert set(labels(told(taught, AnswerBatch(always={"the": "VERB"})))[words == "the"]) == {
        "VERB"
    }


def test_answered_tokens_overrule_an_entry(fresh, entries, words):
    taught = told(fresh, AnswerBatch(listed=entries))
    first, second, *others = np.flatnonzero(words == "the").tolist()
    taught = told(taught, AnswerBatch({first: "PRON", second: "PRON"}))
    assert np.mean(labels(taught)[others] == "PRON") > 0.5


def test_glosses_overrule_an_entry_and_choose_among_its_tags(unnamed, entries, words, gold):
    by_tag = {"NOUN": "dog", "VERB": "say", "DET": "DEF", "ADP": "LOC", "PRON": "3SG", "ADJ": "big"}
    layers = Layers(glosses=TokenLayer.of(by_tag.get(tag, "") for tag in gold), gloss_language="en")
    glossed = Session.of(replace(unnamed.model, corpus=replace(unnamed.corpus, layers=layers)))
    taught = told(glossed, AnswerBatch(listed=entries | {"the": ["VERB"], "a": ["DET", "NOUN"]}))
    assert set(labels(taught)[np.isin(words, ["the", "a"])]) == {"DET"}


def test_a_file_of_an_older_format_keeps_to_its_dictionary(fresh, entries, tmp_path):
    model = told(fresh, AnswerBatch(listed=entries | {"the": ["VERB"]})).new_model()
    model.save(path := tmp_path / "model")
    assert posmi.load_model(path).tag([["the", "dog"]])[0][0] == ("the", "DET")
    arrays = {name: x for name, x in disk.load_arrays(path)[0].items() if "/entry_" not in name}
    disk.save_arrays(path, arrays, {files.KIND: 2})
    for old in (posmi.load_model(path), reloaded(posmi.load_model(path))):
        assert old.tag([["the", "dog"]])[0][0] == ("the", "VERB")


@pytest.mark.parametrize(
    ("change", "notice"),
    [
        ({"respell": lambda word: word[::-1]}, "seems to be in another language"),
        ({"retag": lambda tag: {"NOUN": "ADP", "PUNCT": tag}.get(tag, "NOUN")}, "disagree"),
    ],
)
def test_a_file_that_does_not_fit_does_no_harm_and_says_so(fresh, gold, change, notice):
    taught = told(fresh, from_sentences(fresh.text, other_text(**change)))
    assert np.mean(labels(taught) == gold) > np.mean(labels(fresh) == gold) - 0.01
    assert notice in describe_sources(fresh, taught)[0]
    assert (reloaded(taught.new_model()).labels_of(fresh.corpus) == taught.labels).all()


@pytest.mark.parametrize("retag", [str, "{}-tag".format])
def test_a_file_in_the_same_language_counts_in_full(fresh, gold, retag):
    taught = told(fresh, from_sentences(fresh.text, other_text(retag=retag)))
    assert np.mean(labels(taught) == [*map(retag, gold)]) > 0.88
    assert "fits the corpus" in describe_sources(fresh, taught)[0]


@pytest.mark.slow
def test_one_answer_moves_few_tokens_and_only_to_its_tag(fresh, gold):
    before = labels(fresh)
    for at in np.flatnonzero(before != gold)[::40].tolist():
        after = labels(told(fresh, AnswerBatch({at: gold[at]})))
        assert set(after[after != before]) == {gold[at]}
        assert np.mean(after == gold) > np.mean(before == gold) - 0.01


@pytest.mark.parametrize("names", [("A", "B", "C"), ("A", "A", "B")])
def test_a_click_on_a_run_with_named_clusters_moves_only_like_tokens(unnamed, words, names):
    model = unnamed.new_model()
    posmi.edit(model, name=dict(enumerate(names)))
    before, counts = labels(named := Session.of(model)), named.text.counts[named.text.tokens]
    for label in np.unique(before[counts == 1]):
        at = int(np.flatnonzero((before == label) & (counts == 1))[0])
        after = labels(told(named, AnswerBatch({at: "new"})))
        assert set(after[after != before]) == {"new"} and (after != before).sum() <= 20


def test_a_slip_on_a_comma_stays_alone_but_two_answers_are_believed(fresh, words):
    first, second, *others = np.flatnonzero(words == ",").tolist()
    slipped = told(fresh, AnswerBatch({first: "X"}))
    assert np.flatnonzero(slipped.labels != fresh.labels).tolist() == [first]
    assert set(labels(told(slipped, AnswerBatch({second: "X"})))[others]) == {"X"}
    assert "comma" in labels(told(fresh, AnswerBatch({first: "comma"})))[others]


def test_a_token_with_a_choice_of_tags_gets_one_of_them(fresh, words):
    at = int(np.flatnonzero(words == "the")[0])
    assert labels(told(fresh, AnswerBatch({at: "PRON/NUM"}, typed=True)))[at] in ("PRON", "NUM")


def test_the_calibration_error_weighs_each_bin_by_its_tokens():
    probabilities, right = np.array([0.25, 0.95, 0.95, 0.95]), np.array([1, 1, 1, 0])
    assert calibration_error(probabilities, right) == pytest.approx(100 * (0.75 + 0.85) / 4)
