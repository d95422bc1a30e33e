"""An answer means what the user meant, however its tag is written."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support

import posmi_core as posmi
from posmi_core.analysis.tables import to_csv
from posmi_core.api.editing import editing
from posmi_core.corpus.files import Upload
from posmi_core.corpus.upos import UPOS
from posmi_core.model.estimate import Estimate
from posmi_core.store.run import session_of
from posmi_core.teaching.abbreviations import likely_meant
from posmi_core.teaching.changes import describe_sources
from posmi_core.teaching.recording import withdraw
from posmi_core.teaching.sources import from_frame
from posmi_core.teaching.tag_names import offered_tags
from tests.helpers import reloaded

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def fitted(short_corpus):
    numbered = posmi.fit(short_corpus, "kmeans", clusters=6)
    return posmi.fit(short_corpus, "universal"), numbered


@pytest.fixture
def model(fitted):
    return replace(fitted[0])


@pytest.fixture
def numbered(fitted):
    return replace(fitted[1])


def sheet(model, tags, first=0, **columns):
    rows = posmi.tokens(model)[first : first + len(tags)][["sentence", "token", "word"]]
    return Upload("sheet.csv", to_csv(rows.assign(tag=tags, **columns)))


def labels(model):
    return posmi.tokens(model)["label"].tolist()


def said(model):
    return posmi.answers(model)["tag"].tolist()


def notices(model, answers, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        posmi.answer(model, answers, **options)
    return " ".join(str(one.message) for one in caught)


@pytest.mark.slow
def test_a_number_is_a_tag_like_any_other(model):
    tags = ["17", "7", "9", "21"]  # 17 is also the number of the first cluster to be added
    posmi.answer(model, sheet(model, tags))
    posmi.answer(model, {"zorb": "7", "blorp": "10"})
    assert labels(model)[:4] == tags and said(model) == [*tags, "7", "10"]
    assert offered_tags(model.corrections) == ["PUNCT", *tags, "10"]
    assert labels(reloaded(model, model.corpus)) == labels(model)
    with pytest.raises(posmi.PosmiError, match="would pass for"):
        posmi.edit(model, name={"ADP": ""})


def test_no_cluster_goes_by_a_number_that_is_a_tag(numbered):
    posmi.answer(numbered, sheet(numbered, ["7"]))
    posmi.edit(numbered, add=[""])
    assert [numbered.cluster_names[c] for c in numbered.corrections.clusters[6:]] == ["7", "8"]
    with pytest.raises(posmi.PosmiError, match="would pass for"):
        posmi.edit(numbered, name={0: "3"})
    assert "unnamed cluster" in notices(numbered, {"zorb": "3"})


def test_a_question_mark_is_no_answer_and_a_slash_leaves_a_choice(model):
    told = notices(model, sheet(model, ["?", "??", "n/a", "-", "noun / Verb", "ADJ?"]))
    assert "Skipped 4 answers" in told and model.cluster_names == UPOS
    assert sorted(said(model)) == ["ADJ", "NOUN/VERB"] and model.corrections.answer_count == 2
    posmi.answer(model, sheet(model, ["NOUN"], first=4))
    other = posmi.corpus_from_sentences([["zorb", "blorp"]], [["NOUN|VERB", "ADJ"]])
    assert "Skipped 1 answer with a choice" in notices(model, other)
    assert sorted(said(model)) == ["ADJ", "ADJ", "NOUN"]


def test_all_answers_list_only_the_users_and_change_nothing_when_read_back(model):
    posmi.answer(model, sheet(model, ["DET", "NOUN|VERB", "-ka"], scope=["always", "", ""]))
    posmi.answer(model, {"dog": ["NOUN", "VERB"]})
    posmi.answer(model, sheet(model, ["?", "X"], first=10), check=True)
    posmi.edit(model, split=["NOUN"], move={"zorb": "ADV"}, name={"ADJ": "VERB"})
    assert sorted(said(model)) == ["-ka", "?", "ADV", "DET", "NOUN", "NOUN/VERB", "VERB", "X"]
    steps = model.edits.entries
    posmi.answer(model, Upload("answers.csv", to_csv(posmi.answers(model))))
    assert model.edits.entries == steps


@pytest.mark.parametrize("edit", [{"name": {"ADJ": "stative"}}, {"merge": [("VERB", "ADJ")]}])
def test_a_sheet_that_is_read_again_follows_a_rename(model, edit):
    posmi.answer(model, first := sheet(model, ["adj", "VERB", "ADJ"]))
    posmi.edit(model, **edit)
    steps, now = model.edits.entries, said(model)[0]
    assert f"“ADJ” as “{now}”" in notices(model, first) and model.edits.entries == steps
    posmi.answer(model, sheet(model, ["ADJ", "VERB", "ADJ", "ADJ"]))
    assert said(model) == [now, "VERB", now, now]
    posmi.answer(model, sheet(model, ["ADJ"], first=9))  # which is no sheet of that time
    assert said(model)[-1] == "ADJ"


def test_abbreviations_are_matched_to_names_and_doubtful_ones_are_pointed_out(model):
    tags = ["Noun", "Verb", "Adjective", "Relativizer", "Transitive verb"]
    posmi.answer(model, posmi.corpus_from_sentences([list("abcde")], [tags]))
    entries = {"f": "n", "g": "v", "h": "adj.", "i": "rel", "j": "vt"}
    assert "“rel” may be “Relativizer”" in notices(model, entries)
    assert offered_tags(model.corrections) == ["PUNCT", *tags, "rel"]
    posmi.undo(model)
    posmi.answer(model, entries, read_tags={"rel": "Relativizer", "n": "n", "v": ""})
    assert said(model)[5:] == ["n", "Adjective", "Relativizer", "Transitive verb"]


def test_a_dictionarys_classes_take_the_place_of_the_universal_tags_or_join_them(model):
    posmi.answer(model, {"dog": "n", "cat": "n", "sees": "v", "big": "adj", "the": "det"})
    assert offered_tags(model.corrections) == ["PUNCT", "n", "v", "adj", "det"]
    posmi.undo(model)
    posmi.answer(model, {"dog": "n", "sees": "v"})
    assert said(model) == ["NOUN", "VERB"] and offered_tags(model.corrections) == list(UPOS)


def test_a_class_keeps_its_first_spelling(model):
    posmi.answer(model, {"dog": "n", "sees": "v", "the": "det"})
    posmi.answer(model, {"a": "DET", "an": "det.", "some": "ｄｅｔ", "bang": "ideo"})
    posmi.answer(model, sheet(model, ["DET", "Det."]))
    assert set(said(model)) == {"n", "v", "det", "ideo"}


def test_a_warning_says_that_a_file_fits_badly_and_none_that_it_fits(model):
    before, words = session_of(model), Upload("words.csv", b"headword,pos\nthe,DET\nzorb,NOUN\n")
    assert notices(model, words) == ""
    assert describe_sources(before, session_of(model)) == [
        "“words.csv” lists 1 word of the corpus."
    ]
    assert notices(model, posmi.demo_corpus(30, seed=1)) == ""
    foreign = Upload("other.tsv", b"kazo\tVERB\nti\tNOUN\n\nti\tNOUN\nkamo\tVERB\n\n")
    assert "“other" in notices(model, foreign, kind="sentences")


@pytest.mark.parametrize("headers", [["word", "tag"], ["Headword", "POS"]])
def test_a_dictionary_in_a_dataframe_is_read_as_its_file_is(model, headers):
    rows = [("dog", "common noun"), ("sees", "v; n"), ("the", None), ("a", "det")]
    table, from_file = pd.DataFrame(rows, columns=headers), replace(model)
    posmi.answer(model, table)
    posmi.answer(from_file, Upload("words.csv", to_csv(table)), kind="dictionary")
    assert sorted(said(model)) == sorted(said(from_file)) == ["common noun", "det", "n", "v"]


def test_a_mapping_may_have_numbers_and_missing_values(model):
    posmi.answer(model, {"dog": 30, "the": None, "a": float("nan"), "sees": ["VERB", ""]})
    assert said(model) == ["30", "VERB"]


@pytest.mark.parametrize("function", [posmi.missing, posmi.contradicted])
def test_a_bad_count_is_refused_before_the_dictionary_is_read(model, function):
    with pytest.raises(posmi.PosmiError, match="at least one word"):
        function(model, "absent.csv", 0)


@pytest.mark.parametrize("row", range(3))
def test_withdrawing_one_thing_that_was_said_of_a_word_keeps_the_others(model, row):
    posmi.edit(model, pin={"dog": "ADJ"})
    posmi.answer(model, {"dog": ["NOUN", "VERB"]})
    before = posmi.answers(model)
    with editing(model) as editor:
        withdraw(editor, from_frame(model.corpus.text, before.iloc[[row]]))
    assert len(before) == 3 and said(model) == before["tag"].drop(row).tolist()
    assert model.corrections.pins == (set() if row == 0 else {"dog"})


@pytest.mark.parametrize(
    ("tag", "meant"),
    [("NUON", "NOUN"), ("prep", "ADP"), ("nn", "NOUN"), ("adv", None), ("v", None)],
)
def test_what_a_new_tag_may_mean(tag, meant):
    assert likely_meant(tag, ["NOUN", "ADP", "ADJ"]) == meant


def test_a_check_stays_a_check_and_skipped_ones_widen_the_interval(model, tmp_path):
    posmi.ask(model, 40, check=True, output=(file := tmp_path / "checks.csv"))
    rows = pd.read_csv(file, dtype=str).drop(columns="tag")
    guesses = posmi.tokens(model).astype(str)[["sentence", "token", "label"]]
    rows = rows.merge(guesses.rename(columns={"label": "tag"}))
    rows.loc[:9, "scope"] = "always"
    rows.loc[[12, 13, *range(35, 40)], "tag"] = ["?", "", *[""] * 5]  # the last were not reached
    posmi.answer(model, Upload("checks.csv", to_csv(rows.sort_values("word"))))
    found = posmi.estimate(model).iloc[0]
    assert found[["accuracy", "checked", "skipped", "answers"]].tolist() == [100, 33, 2, 0]
    assert found["low"] == pytest.approx(binomtest(33, 35).proportion_ci(0.95, "wilson").low * 100)
    assert not model.corrections.pins
    assert posmi.ask(model, 5, check=True)["word"].tolist() == rows["word"][35:].tolist()
    assert posmi.estimate(reloaded(model)).equals(posmi.estimate(model))


def test_new_text_is_estimated_without_the_words_that_only_one_stretch_has():
    sentences = [["a", f"w{'xyz'[at % 3]}{at}", "b"] for at in range(60)]
    model = posmi.fit(posmi.corpus_from_sentences(sentences), "kmeans", clusters=2)
    posmi.edit(model, add=["RARE"], move={words[1]: "RARE" for words in sentences})
    tokens = posmi.tokens(model)
    posmi.answer(model, tokens[["sentence", "token"]].assign(tag=tokens["label"]), check=True)
    found = posmi.estimate(model).iloc[0]
    assert found["accuracy"] == 100 and found["new_text_accuracy"] == pytest.approx(200 / 3)


def test_the_interval_for_new_text_allows_for_texts_differing_and_for_the_answers():
    untaught, taught = (Estimate.of(80_000, 100_000, 0, 80_000, answers) for answers in (0, 400))
    assert untaught.new_text_accuracy == pytest.approx(80) and untaught.high - untaught.low < 1
    assert untaught.new_text_low < 76 and untaught.new_text_high > 84
    assert taught.new_text_accuracy == pytest.approx(100 / (1 + np.exp(0.2) / 4))
    for right, checked, skipped in [(0, 1, 0), (1, 1, 0), (0, 50, 0), (50, 50, 0), (1, 1, 500)]:
        *_, accuracy, low, high = Estimate.of(right, checked, skipped, right, 100)
        assert 0 <= low <= accuracy <= high <= 100


@pytest.mark.slow
def test_scores_leave_out_answered_tokens_and_are_given_by_tag(model):
    tokens = posmi.tokens(model)
    posmi.answer(model, sheet(model, tokens["gold"][:30].tolist()))
    rest = posmi.tokens(model)[30:]
    for source in (model, reloaded(model)):
        scores = posmi.evaluate(source, model.corpus)
        assert scores.answered == 30
        assert scores.accuracy == pytest.approx(100 * np.mean(rest["label"] == rest["gold"]))
    table = posmi.evaluate(model, by_tag=True)
    options = {"labels": table["tag"], "zero_division": np.nan}
    expected = precision_recall_fscore_support(rest["gold"], rest["label"], **options)
    np.testing.assert_allclose(table[["precision", "recall", "f1"]].T / 100, expected[:3])
    assert "Scores by tag" in (page := posmi.export(model, "report").decode())
    assert "30 answered tokens" in page
    posmi.answer(model, model.corpus)
    with pytest.raises(posmi.PosmiError, match=f"All {len(tokens)} tokens .* none is left"):
        posmi.evaluate(model)
