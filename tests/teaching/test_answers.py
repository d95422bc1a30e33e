"""Answers, from the question to the exported model."""

import io
import shutil

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

import posmi_core as posmi
from posmi_core.corpus.formats.writers import write_corpus
from posmi_core.corpus.text import Corpus, Gold
from posmi_core.store import run as stored
from tests.helpers import QUICK, python


@pytest.fixture
def run(copy_of):
    return copy_of("consensus", **QUICK)


def positions(run, table):
    return (
        run.corpus.text.offsets[table["sentence"].to_numpy(int) - 1]
        + table["token"].to_numpy(int)
        - 1
    )


def truly(run, questions):
    gold = run.corpus.gold
    return questions.assign(tag=gold.spell(gold.tags[positions(run, questions)]))


def names(run):
    return np.array(run.cluster_names)[run.labels()]


def said(run):
    return sorted(
        posmi.answers(run).drop(columns="sentence").astype(str).fillna("").to_numpy().tolist()
    )


@pytest.fixture
def taught(run):
    posmi.answer(run, truly(run, posmi.ask(run, 60)))
    return run


@pytest.mark.slow
def test_answers_name_the_classes_and_everything_obeys_them(taught, tmp_path):
    run, corpus = taught, taught.corpus
    assert run.scores["accuracy"] > 85 and run.marks == ("edited",)
    odd = posmi.ask(run, 1).assign(tag="ODD")
    assert posmi.answer(run, odd).loc[0, ["run", "answers", "added"]].tolist() == [run.id, 61, 1]
    assert (labels := names(run))[positions(run, odd)] == ["ODD"]
    run.model().save(file := tmp_path / "taught.model")
    model, new = posmi.load_model(file), "The zorbs walked to a blorp. Ada sings."
    assert [label for sentence in model.tag(corpus) for _, label in sentence] == labels.tolist()
    assert posmi.tokens(run)["label"].tolist() == labels.tolist()
    assert posmi.export(run, "tsv").decode().split()[1::2] == labels.tolist()
    assert model.tag(new) == posmi.tag(run, new) and model.corrections.answer_count == 61
    assert posmi.lexicon(run)["name"][0] == pd.Series(labels[corpus.text.tokens == 0]).mode()[0]
    shutil.rmtree(run.layout.derived(run.id))
    stored._unedited_session.cache_clear()
    assert (
        names(posmi.import_run(posmi.corpus.files.Upload("r", posmi.export(run, "run")))).tolist()
        == labels.tolist()
    )
    assert names(run).tolist() == labels.tolist()
    posmi.undo(run), posmi.undo(run)
    assert (run.labels() == run.labels(edited=False)).all() and not run.marks


@pytest.mark.slow
def test_a_taught_models_file_has_no_sentence_and_needs_no_torch(taught, tmp_path):
    words = ["zebra", "yak", "xerus", "wren"]
    posmi.answer(taught, posmi.corpus_from_sentences([words], [["A", "B", "_", "A"]]))
    taught.model().save(file := tmp_path / "taught.model")
    assert b'"zebra", "yak"' not in file.read_bytes() and b"positions" not in file.read_bytes()
    code = f"""import sys, posmi_core
tagged = posmi_core.load_model({str(file)!r}).tag([{words}])[0]
print(tagged[0][1], tagged[1][1], "torch" in sys.modules)"""
    assert python(code).split() == ["A", "B", "False"]


def test_a_first_answer_names_its_cluster_and_leaves_the_others(run):
    before = run.labels()
    posmi.answer(run, [{"sentence": 1, "token": 2, "tag": "mine"}])
    assert ((names(run) == "mine") == (before == before[1])).all()
    assert (run.labels() == before)[before != before[1]].all()


def test_an_answer_by_number_does_not_empty_a_cluster(run):
    before = run.labels()
    other = next(label for label in before if label != before[1])
    posmi.answer(run, [{"sentence": 1, "token": 2, "tag": other}])
    assert run.labels()[1] == other and (run.labels() == before).mean() > 0.8


@pytest.mark.slow
def test_a_token_outranks_its_word_and_answers_follow_merges_and_names(taught):
    run, places = taught, np.flatnonzero(taught.corpus.text.tokens == 0)
    rows = posmi.tokens(run).iloc[places[:2]].assign(tag=["X", "Y"], scope=["Always", "here"])
    posmi.answer(run, rows)
    free = np.setdiff1d(places[2:], list(run.corrections.answers))
    assert names(run)[places[:2]].tolist() == ["X", "Y"] and set(names(run)[free]) == {"X"}
    posmi.edit(run, merge=[("X", "Y")])
    posmi.edit(run, name={"X": "Z"})
    assert set(names(run)[[*places[:2], *free]]) == {"Z"}
    assert not np.isin(
        positions(run, posmi.ask(run, 5_000)), [*places, *run.corrections.answers]
    ).any()


def test_a_dictionary_replaces_the_numbers_with_its_own_tags(run, tmp_path):
    table = posmi.tokens(run)
    table["gold"] = table["gold"].str.lower()
    entries = table.groupby("word")["gold"].unique().map(" ".join).iloc[::2]
    entries.rename("pos").to_csv(file := tmp_path / "words.csv")
    result, listed = posmi.answer(run, file), table["word"].isin(entries.index)
    assert result["answers"].item() == len(entries) == len(run.corrections.listed)
    assert result["coverage"].item() >= 100 * listed.mean() - 1e-9
    pairs = zip(table["word"][listed], names(run)[listed], strict=True)
    assert all(label in entries[word].split() for word, label in pairs)
    rest = ~listed & ~pd.Series(names(run)).str.isdecimal()
    assert rest.sum() > (~listed).sum() / 2 and (names(run) == table["gold"])[rest].mean() > 0.6


def test_tagged_sentences_count_only_when_they_are_given(run, tmp_path):
    known = list(run.corpus.sentences())[3:6]
    tagged = posmi.corpus_from_sentences(*zip(*known, (["a", "zorb"], ["DET", "_"]), strict=True))
    (file := tmp_path / "tagged.conllu").write_text("".join(write_corpus(tagged, "conllu")))
    assert not run.corrections.taught
    posmi.answer(run, file)
    assert list(run.corrections.answers) == list(range(*run.corpus.text.offsets[[3, 6]]))
    assert list(run.corrections.elsewhere) == [("a", "zorb")]
    assert posmi.answer(run, file)["added"].item() == 0 and len(run.edits.entries) == 1


@pytest.mark.slow
def test_checks_only_measure(taught, tmp_path):
    run, before = taught, names(taught)
    with pytest.raises(posmi.PosmiError, match="No token of the run"):
        posmi.estimate(run)
    checks = truly(run, posmi.ask(run, 50, check=True))
    checks.loc[0, "tag"] = "UNHEARD"
    assert not checks["suggestions"].map(len).any()
    posmi.answer(run, checks, check=True)
    expected = 100 * np.mean(before[positions(run, checks)] == checks["tag"])
    assert (names(run) == before).all() and "UNHEARD" not in run.cluster_names
    curve = posmi.estimate(run, curve=True)
    assert curve["answers"].tolist() == [0, 10, 20, 50, 60]
    assert curve["accuracy"].iloc[[0, -1]].tolist() == [0, pytest.approx(expected)]
    assert not np.isin(positions(run, posmi.ask(run, 5_000)), positions(run, checks)).any()
    run.model().save(file := tmp_path / "checked.model")
    assert posmi.estimate(posmi.load_model(file)).equals(posmi.estimate(run))
    posmi.answer(run, checks[1:].assign(tag=before[0]))  # which mends those tokens, and no others
    assert posmi.estimate(run)["accuracy"].item() == pytest.approx(expected)
    with pytest.warns(match="1 token that the model had learned from"):
        assert posmi.answer(run, posmi.answers(run)[:1], check=True)["checked"].item() == 50


@pytest.mark.parametrize("saved", ["xlsx", "csv", "semicolons"])
def test_a_sheet_comes_back_sorted_retyped_and_partly_blank(run, tmp_path, saved):
    posmi.edit(run, name={0: "NOUN"})
    questions = posmi.ask(run, 9, output=(file := tmp_path / f"sheet.{saved}"))
    tags = ["noun", "", "Verb", "VERB", " Verb ", "", "NOUN", "", ""]
    if saved == "xlsx":
        book = load_workbook(io.BytesIO(file.read_bytes()))
        assert book["Tags"]["A1"].value == "NOUN" and book.active.data_validations.count == 2
        for row, tag in enumerate(tags, 2):
            book.active.cell(row, 4, tag)
        book.save(file)
    else:
        sheet = pd.read_csv(file, keep_default_na=False).assign(tag=tags, notes="two\nlines")
        sheet["word"], sheet["token"] = sheet["word"].str.upper(), sheet["token"].astype(float)
        sheet = sheet.sort_values("context").rename(columns=str.title).iloc[:, ::-1]
        file.write_text(sheet.to_csv(index=False, sep=",;"[saved != "csv"], lineterminator="\r\n"))
    assert posmi.answer(run, file)["answers"].item() == 5
    found = names(run)[positions(run, questions)[[0, 2, 3, 4, 6]]]
    assert found.tolist() == ["NOUN", "VERB", "VERB", "VERB", "NOUN"]


@pytest.mark.slow
def test_a_tag_that_may_be_mistyped_is_pointed_out(run):
    posmi.edit(run, name={0: "NOUN"})
    with pytest.warns(match="1 new tag: “NUON”"):
        posmi.answer(run, posmi.ask(run, 3).assign(tag=["Noun.", "ＮＯＵＮ", "NUON"]))
    assert posmi.answers(run)["tag"].tolist() == ["NOUN", "NOUN", "NUON"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"context": "another [text] altogether"}, "for another corpus"),
        ({"context": "", "word": "zorb"}, "for another corpus"),
        ({"context": "", "sentence": 9_999}, "has no token"),
        ({"context": "", "sentence": "x"}, "should be numbers"),
        ({"context": "", "word": "", "sentence": 1, "token": 1}, "Keep one"),
        ({"scope": "often"}, "the scope"),
        ({"tag": ["A", "x" * 50]}, "1 to 40"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused_whole(run, change, cause):
    with pytest.raises(posmi.PosmiError, match=cause):
        posmi.answer(run, posmi.ask(run, 2, check=True).assign(**{"tag": ["A", "B"]} | change))
    assert not run.edits.entries


def test_text_without_tags_teaches_nothing(run, tmp_path):
    lines = [" ".join(words) for words, _ in run.corpus.sentences()]
    (file := tmp_path / "text.txt").write_text("\n".join(lines))
    with pytest.raises(posmi.PosmiError, match="without tags"):
        posmi.answer(run, file)


@pytest.mark.slow
@pytest.mark.parametrize("by_table", [False, True])
def test_answers_carry_over_to_a_larger_corpus(taught, by_table, tmp_path):
    run = taught
    posmi.answer(run, {"dog": ["NOUN", "VERB"], "zorb": "NOUN"})
    posmi.answer(run, posmi.corpus_from_sentences([["New York", "=hums"]], [["NOUN", "VERB"]]))
    posmi.answer(run, posmi.ask(run, 1).assign(tag="X", scope="always"))
    posmi.answer(run, truly(run, posmi.ask(run, 5, check=True)), check=True)
    larger = posmi.join_corpora(posmi.corpus_from_sentences([["first", "of", "all"]]), run.corpus)
    other = posmi.train(larger, "kmeans", clusters=5, progress=False)
    (file := tmp_path / "answers.csv").write_bytes(posmi.analysis.tables.to_csv(posmi.answers(run)))
    with pytest.warns(match="smaller corpus") if not by_table else io.StringIO():
        posmi.answer(other, file if by_table else run)
    assert said(other) == said(run)
    assert sorted(other.corrections.answers) == sorted(at + 3 for at in run.corrections.answers)


@pytest.mark.slow
def test_gold_tags_steer_neither_the_questions_nor_the_learner(short_corpus):
    text, gold, outcomes = short_corpus.text, short_corpus.gold, []
    for tags in (gold, Gold(gold.names, gold.tags[::-1].copy()), None):
        run = posmi.train(Corpus(text, tags), "kmeans", clusters=4)
        posmi.answer(run, posmi.ask(run, 6).assign(tag=["A", "B"] * 3))
        asked = [positions(run, posmi.ask(run, 9, check=c)).tolist() for c in (False, True)]
        outcomes.append((asked, names(run).tolist()))
    assert outcomes[0] == outcomes[1] == outcomes[2]


@pytest.mark.slow
def test_a_refit_keeps_the_answers_and_what_they_taught(taught):
    posmi.answer(taught, truly(taught, posmi.ask(taught, 5, check=True)), check=True)
    new = posmi.refit(taught)
    assert said(new) == said(taught) and (names(new) == names(taught)).mean() > 0.9
