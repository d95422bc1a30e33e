"""The Teach page's parts that need no browser."""

import re
import threading

import pytest

import posmi_core as posmi
from posmi_core.analysis.tables import to_csv
from posmi_core.api.editing import editing
from posmi_core.jobs.teaching import QUESTIONS, status_updater
from posmi_core.support.job_pool import JOBS
from posmi_core.teaching import corpus_features, learner
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.questions import best_questions
from posmi_core.teaching.recording import record
from tests.helpers import QUICK
from tests.pages.visits import errors, labelled, press, shown, visit


@pytest.fixture
def run(copy_of):
    return copy_of("consensus", **QUICK)


def part(name, run):
    app = visit("teach", run=run.id)
    return app.segmented_control(key="teach-part").set_value(name).run()


def html(app):
    return " ".join(one.proto.body for one in app.main.get("html"))


@pytest.mark.slow
def test_a_spot_check_gives_no_guess_away(run):
    def offered(name):
        return re.findall('data-key=.*? aria-label="(.*?)"', html(part(name, run)))

    before = offered("Spot check")
    JOBS.get(run.job_key("teaching")).wait()
    posmi.answer(run, posmi.ask(run, 60).assign(tag="X"))
    part("Questions", run)
    JOBS.get(run.job_key("teaching")).wait()
    assert offered("Spot check") == before == offered("Questions")  # so each keeps its key
    assert "data-rank" not in html(part("Spot check", run))
    assert 'data-rank="1"><button data-tag="X"' in html(part("Questions", run))


@pytest.mark.slow
def test_a_file_is_taken_once_and_another_run_takes_its_answers(run, copy_of):
    sheet = to_csv(posmi.ask(run, 4).assign(tag="mine"))
    app = part("Sheets and files", run)
    app.file_uploader[0].set_value(("sheet.csv", sheet, "text/csv")).run()
    assert errors(press(app, "Take its answers")) == [] and not run.edits.entries
    next(box for box in app.selectbox if "“mine”" in box.label).set_value("NOUN").run()
    assert shown(press(app, "Teach with these tags").toast)[0].startswith("Answered 4 tokens")
    assert labelled(app.button, "Take its answers").disabled
    other = copy_of("kmeans", clusters=5)
    press(part("Sheets and files", other), "Carry over")
    assert other.corrections.answers.keys() == run.corrections.answers.keys()
    assert part("Answers", other).dataframe[0].value["tag"].tolist() == ["NOUN"] * 4


def test_right_to_left_text_reads_so_and_markup_stays_text():
    corpus = posmi.corpus_from_sentences(
        [["هذا", "كتاب", "<b>", "جديد"], ["هذا", "<b>", "قلم"]] * 5
    )
    page = html(visit("teach", run=posmi.train(corpus, "kmeans", clusters=2).id))
    line = re.search('posmi-asked" dir="rtl">(.*?)</div>', page)[1]
    assert "&lt;b&gt;" in line and "<b>" not in line


def test_the_first_question_does_not_wait_for_word_vectors_and_the_next_are_the_best(
    run, monkeypatch
):
    compute, threads = corpus_features.context_vectors, []

    def noted(text):
        threads.append(threading.current_thread().name)
        return compute(text)

    monkeypatch.setattr(corpus_features, "context_vectors", noted)
    app = visit("teach", run=run.id)
    first = int(re.search(r'data-for="(\d+)"', html(app))[1])
    text = run.corpus.text  # all are in doubt, so it asks for the commonest word that is no mark
    assert text.words[text.tokens[first]] == next(filter(str.isalpha, text.words))
    JOBS.get(run.job_key("teaching")).wait()
    assert threads == ["posmi-job"] and f'data-for="{first}"' in html(visit("teach", run=run.id))
    expected = best_questions(run.session, QUESTIONS, pending=[first])
    assert status_updater(run).status.questions[1:] == expected


def test_the_count_has_the_words_that_were_tagged_without_a_token(run):
    posmi.edit(run, split=[0], move={"dog": "NOUN", "zorble": "NOUN"})
    assert "<b>0 answers</b> and <b>2 tagged words</b>" in html(part("Answers", run))


def test_the_next_question_does_not_wait_for_the_learner(run, monkeypatch):
    app, learn, threads = visit("teach", run=run.id), learner.learn, []
    JOBS.get(run.job_key("teaching")).wait()

    def noted(*arguments):
        threads.append(threading.current_thread().name)
        return learn(*arguments)

    monkeypatch.setattr(learner, "learn", noted)
    first = int(re.search(r'data-for="(\d+)"', html(app))[1])
    with editing(run, learn=False) as editor:
        record(editor, AnswerBatch(answers={first: "X"}))
    assert f'data-for="{first}"' not in html(app.run()) and errors(app) == []
    JOBS.get(run.job_key("teaching")).wait()
    assert threads == ["posmi-job"]
