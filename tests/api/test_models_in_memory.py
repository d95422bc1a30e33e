"""A model does all that a run does, with the same results, and needs no workspace."""

import shutil

import numpy as np
import pandas as pd
import pytest

import posmi_core as posmi
from posmi_core.corpus.files import Upload
from posmi_core.store import run as stored
from posmi_core.teaching import learner
from tests.helpers import QUICK, SMALL, reloaded

ENTRIES = pd.DataFrame({"Headword": ["dog", "the", "cat"], "POS": ["NOUN", "DET", ""]})
NEW = "The zorbs walked to a blorp. Ada sings. Dog"


def truly(source, questions):
    gold = posmi.tokens(source)[["sentence", "token", "gold"]].rename(columns={"gold": "tag"})
    return questions.merge(gold)


def work(source):
    """Every kind of request, and then all that can be asked."""
    results = [posmi.clusters(source), posmi.lexicon(source), posmi.review_queue(source)]
    posmi.edit(source, name={0: "A"}, split=[1], merge=[(2, 3)], move={"a": "A"})
    posmi.edit(source, pin={"dog": "noun"})
    results.append(posmi.answer(source, truly(source, posmi.ask(source, 12))).drop(columns="run"))
    posmi.answer(source, truly(source, posmi.ask(source, 9, check=True)), check=True)
    posmi.answer(source, {"the": "WRONG"})
    results += [posmi.undo(source), posmi.answers(source), posmi.estimate(source, curve=True)]
    results += [posmi.tokens(source), posmi.tag(source, NEW), posmi.evaluate(source), source.marks]
    results += [posmi.clusters(source), posmi.lexicon(source), posmi.neighbours(source, "zorb")]
    results += [use(source, ENTRIES) for use in (posmi.coverage, posmi.missing, posmi.fill)]
    results += [posmi.contradicted(source, ENTRIES), posmi.tokens(posmi.refit(source))]
    results += [posmi.export(source, to) for to in ("lexicon", "tsv", "conllu", "paths", "vectors")]
    figures = posmi.plot_confusion(source), posmi.plot_map(source, projection="pca")
    last_score = posmi.plot_training(source, measure="many_to_one").data[0].y[-1]
    return [*results, *(figure.to_json() for figure in figures), last_score]


@pytest.mark.slow
def test_a_model_gives_what_a_run_gives_and_writes_nothing(workspace, corpus, copy_of, tmp_path):
    in_memory = work(model := posmi.fit(corpus, device="cpu", **QUICK))
    archive, report = posmi.export(model, "run"), posmi.export(model, "report")
    assert list(tmp_path.iterdir()) == [] and b"Spot check" in report
    for ours, theirs in zip(in_memory, work(run := copy_of("consensus", **QUICK)), strict=True):
        if isinstance(ours, pd.DataFrame):
            pd.testing.assert_frame_equal(ours, theirs)
        else:
            assert ours == theirs
    copy = posmi.import_run(Upload("run", archive), workspace=str(tmp_path / "other"))
    assert model.tag(NEW) == posmi.tag(run, NEW) == posmi.tag(copy, NEW)
    assert posmi.load_run(copy.id, tmp_path / "other").scores == run.scores


@pytest.mark.slow
def test_a_models_gradient_bias_is_that_of_its_run(corpus, run):
    model = posmi.fit(corpus, "variational", device="cpu", **SMALL)
    tables = [
        posmi.gradient_bias(one, [80], weights="early", progress=False) for one in (model, run)
    ]
    pd.testing.assert_frame_equal(*tables)
    with pytest.raises(posmi.PosmiError, match="which its file lacks"):
        posmi.gradient_bias(reloaded(run, corpus))


@pytest.fixture
def taught(copy_of):
    run = copy_of("consensus", **QUICK)
    posmi.answer(run, truly(run, posmi.ask(run, 60)))
    posmi.edit(run, pin={"dog": "PET"}, move={"zorb": "VERB"})
    odd = posmi.tokens(run).query("word == 'dog'").head(1).assign(tag="ODD")
    posmi.answer(run, odd)  # which outranks the word's tag
    posmi.answer(run, truly(run, posmi.ask(run, 9, check=True)), check=True)
    return run


@pytest.mark.slow
def test_changing_a_runs_model_leaves_the_run(taught):
    model, before = taught.model(), taught.revision
    assert posmi.tokens(model).equals(posmi.tokens(taught))
    posmi.edit(model, name={"PET": "ANIMAL"})
    assert model.tag("dog") == [[("dog", "ANIMAL")]] and taught.revision == before


@pytest.mark.slow
def test_a_request_that_fails_leaves_a_model_as_it_was(taught):
    model = reloaded(taught)
    with pytest.raises(posmi.PosmiError, match=r"needs a corpus.*load_model\(file, corpus=\)"):
        posmi.edit(model, name={"PET": "ANIMAL"}, pin={"cat": "ANIMAL"})
    assert model.cluster_names == taught.cluster_names
    posmi.edit(model, name={"PET": "ANIMAL"})  # which needs none
    assert reloaded(model).tag("dog") == [[("dog", "ANIMAL")]]


@pytest.mark.slow
@pytest.mark.parametrize("as_run", [False, True])
def test_a_models_file_tags_as_it_did_and_is_taught_further(taught, tmp_path, as_run):
    sentences = list(posmi.demo_corpus(300).sentences())
    later = posmi.corpus_from_sentences(*zip(*sentences[150:], strict=True))
    posmi.export(taught, "model", file := tmp_path / "tagger.model")
    model = posmi.import_run(file, later) if as_run else posmi.load_model(file, later)
    for text in (later, taught.corpus, NEW):
        assert posmi.tag(model, text) == posmi.load_model(file).tag(text) == posmi.tag(taught, text)
    assert posmi.estimate(model).equals(posmi.estimate(taught))
    assert set(posmi.clusters(model)["cluster"]) == set(taught.clusters_in_use())

    first, before = posmi.tokens(model)["label"], posmi.evaluate(model, taught.corpus).accuracy
    posmi.answer(model, truly(model, posmi.ask(model, 3)))
    assert (posmi.tokens(model)["label"] == first).mean() > 0.93  # nothing is forgotten
    posmi.answer(model, truly(model, posmi.ask(model, 40)))
    posmi.edit(model, pin={"blorp": "NEW"})
    assert posmi.evaluate(model, taught.corpus).accuracy > before
    assert posmi.tag(model, [["dog", "blorp"]]) == [[("dog", "PET"), ("blorp", "NEW")]]
    with pytest.raises(posmi.PosmiError, match="No token"):  # the old estimate no longer holds
        posmi.estimate(model)
    archive = Upload("run", posmi.export(model, "run"))
    for again in (reloaded(model), reloaded(model, taught.corpus), posmi.import_run(archive)):
        assert all(posmi.tag(again, text) == posmi.tag(model, text) for text in (later, NEW))
    for _ in range(3):
        posmi.undo(model)
    assert posmi.tokens(model)["label"].equals(first)


@pytest.mark.slow
def test_a_files_answers_are_found_again_in_a_corpus_that_has_their_sentences(taught):
    def said(source):
        rows = posmi.answers(source).query("scope != 'check'")
        return sorted(rows[["word", "tag", "context"]].itertuples(index=False))

    model = reloaded(taught, taught.corpus)
    assert said(model) == said(taught) and "ODD" in set(posmi.tokens(model)["label"])
    assert model.corrections.answer_count == taught.corrections.answer_count


@pytest.mark.slow
def test_a_models_file_is_not_imported_without_a_corpus_or_with_damage(taught):
    data = posmi.export(taught, "model")
    with pytest.raises(posmi.PosmiError, match="give a corpus too"):
        posmi.import_run(Upload("mine.model", data))
    with pytest.raises(posmi.PosmiError, match=r"^mine\.model is damaged"):
        posmi.import_run(Upload("mine.model", data[:-9]), taught.corpus)


@pytest.mark.slow
def test_listing_a_taught_run_neither_learns_nor_writes(workspace, taught, monkeypatch):
    def files():
        return {path: path.stat().st_mtime_ns for path in workspace.layout.root.rglob("*")}

    expected, clusters = posmi.evaluate(taught).known(), len(posmi.clusters(taught))
    shutil.rmtree(workspace.layout.root / "derived")
    stored._unedited_session.cache_clear()
    monkeypatch.delattr(learner, "learn")
    before, (run,) = files(), workspace.runs()
    assert run.scores == expected and f"{clusters} clusters" in repr(run)
    assert workspace.problems() == [] and files() == before


def test_a_pin_teaches_as_always_does_on_a_sheet(corpus, copy_of):
    pinned, answered = (copy_of("consensus", **QUICK).model() for _ in range(2))
    posmi.edit(pinned, pin={"dog": "noun"})
    row = {"sentence": None, "token": None, "word": "dog", "tag": "noun", "scope": "always"}
    posmi.answer(answered, [row])
    assert pinned.cluster_names == answered.cluster_names and "NOUN" in pinned.cluster_names
    np.testing.assert_array_equal(*(one.labels_of(corpus) for one in (pinned, answered)))
    assert pinned.weights is not None
