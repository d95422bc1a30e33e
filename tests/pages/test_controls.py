"""A control acts once, on what was drawn. Each visit is a tab of its own."""

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import posmi_core as posmi
from pages.widgets.tag_choices import relayed
from posmi_core.corpus.files import Upload
from posmi_core.support.errors import quote
from posmi_core.support.job_pool import JOBS
from tests.helpers import as_tsv, until
from tests.pages.visits import errors, labelled, press, request_of, shown, visit


def file(name, text):
    return name, text.encode(), "text/plain"


def names(workspace):
    return sorted(record.name for record in workspace.corpora())


@pytest.mark.slow
@pytest.mark.parametrize("label", ["Split it in two", "Add an empty cluster", "Undo", "Refit"])
def test_a_button_that_is_pressed_twice_in_one_drawing_acts_once(workspace, run, label):
    if label == "Refit":  # which only another tool's labels have
        labels, corpus = Upload("labels.tsv", posmi.export(run, "tsv")), run.corpus
        run.delete()
        run = posmi.import_run(labels, corpus)
    for name in "AB":
        posmi.edit(run, name={0: name})
    labelled((app := visit("lexicon")).button, label).click()
    for send in [request_of(app)] * 2:
        send()
        until(lambda: not JOBS.titled())
    edits, runs = {"Undo": (1, 1), "Refit": (2, 2)}.get(label, (3, 1))
    assert (len(run.edits.entries), len(workspace.runs())) == (edits, runs) and errors(app) == []


@pytest.mark.slow
def test_undo_takes_back_a_name_just_typed_but_not_another_tabs_edit(run):
    posmi.edit(run, name={0: "A"})
    app = visit("lexicon")
    labelled(app.text_input, "Name of cluster 1").set_value("B")
    press(app, "Undo")
    assert run.cluster_names[:2] == ("A", "1") and shown(app.toast)[-1] == "Undone: Named 1 “B”"
    assert labelled(app.text_input, "Name of cluster 1").value == ""
    posmi.edit(run, name={2: "C"})
    assert "edited elsewhere" in shown(press(app, "Undo").toast)[0] and len(run.edits.entries) == 2


@pytest.mark.slow
def test_a_press_for_a_run_that_has_been_deleted_changes_no_other(workspace, corpus, run):
    other = posmi.train(corpus, "kmeans")
    app = visit("lexicon", run=run.id)
    run.delete()
    assert "“variational" in shown(press(app, "Add an empty cluster").toast)[0]
    assert workspace.runs() == [other] and not other.edits.entries and not run.folder.exists()


@pytest.mark.slow
def test_a_browser_that_lags_does_not_take_the_choice_back(workspace, run):
    app = visit("train", run=run.id)
    app.pills(key="methods").set_value(["kmeans"]).run()
    late = request_of(app)
    press(app, "Train")
    new = workspace.runs()[0]
    app.query_params["run"] = run.id
    late()  # with the old URL and the old picker
    until(lambda: new.state == "finished")
    press(press(app, "Delete"), "Move to the trash")
    assert workspace.runs() == [run] and [entry.name for entry in workspace.trash()] == ["kmeans"]


def test_a_picker_stays_put_when_another_tab_adds_a_run(corpus, run):
    second = posmi.train(corpus, "kmeans")
    app = visit("compare", run=run.id)
    posmi.train(corpus, "kmeans", seed=1)
    assert labelled(app.run().selectbox, "Side by side with").value == second.id


@pytest.mark.slow
def test_only_a_corrected_reading_replaces_a_corpus(workspace, corpus):
    app = visit("corpus")
    for text in ("One text.", "Quite another text."):
        app.text_area[0].set_value(text).run()
    a, b = file("a.tsv", as_tsv(corpus)), file("b.txt", "Some words.")
    for files in ([a], [a, b], [b]):
        app.file_uploader[0].set_value(files).run()
    kept = ["Pasted text", "Pasted text", "a", "a and 1 more", "b"]
    assert names(workspace) == kept and workspace.corpora()[0].tokens == 3  # with no pasted text
    labelled(app.selectbox, "Format").select("tokenised").run()
    assert names(workspace) == kept and workspace.corpora()[0].tokens == 2
    assert workspace.trash() == [] and errors(app) == []
    assert "Pasted text, 4 tokens" in app.sidebar.selectbox[0].options


def test_deleting_a_corpus_says_what_goes_and_the_trash_brings_it_back(workspace, corpus, run):
    posmi.edit(run, name={0: "A"})
    posmi.experiment(corpus, "kmeans", seeds=1, progress=False)
    app = press(visit("corpus"), "Delete")
    (said,) = [text for text in shown(app.markdown) if "go with it" in text]
    assert said.startswith(f"Its 2 runs go with it. You have edited 1: {quote(run.name)}.")
    assert "experiments that used it keep their figures: “" in said
    press(app, "Move to the trash")
    assert workspace.corpora() == [] == workspace.runs()
    press(press(app, "Trash"), "Restore")
    assert len(workspace.runs()) == 2 and run.cluster_names[0] == "A" and workspace.trash() == []


def test_emptying_the_trash_spares_what_it_did_not_show(workspace, corpus, run):
    other = posmi.train(corpus, "kmeans")
    run.delete()
    app = press(visit("train"), "Trash")
    other.delete()
    press(app, "Delete for good")
    assert [entry.name for entry in workspace.trash()] == ["kmeans"]
    workspace.empty_trash()
    assert shown(press(app, "Restore").toast) == ["“kmeans” is no longer in the trash."]


def form_below_a_poll():
    import streamlit as st

    from pages.widgets import actions

    if st.session_state.pop("news", False):
        st.rerun()
    done = st.session_state.setdefault("done", [])
    if not st.session_state.pop("mistake", False):
        actions.submit("Go", "go", lambda: done.append(1))


@pytest.mark.parametrize(("meanwhile", "times"), [("news", 1), ("mistake", 0)])
def test_a_press_outlasts_a_redrawing_but_not_a_drawing_that_lacks_its_button(meanwhile, times):
    app = AppTest.from_function(form_below_a_poll).run()
    app.session_state[meanwhile] = True
    app.button[0].click().run()
    assert len(app.run().session_state["done"]) == times


def page_with_news():
    import streamlit as st

    from pages.widgets import dialogs

    st.session_state["drawings"] = st.session_state.get("drawings", 0) + 1
    if st.session_state["open"]:
        dialogs.show(dialogs.Dialog("Rename", lambda: None))
    if st.session_state["drawings"] == 1:
        dialogs.redraw_page()


@pytest.mark.parametrize(("is_open", "drawings"), [(False, 2), (True, 1)])
def test_news_waits_while_a_dialog_is_open(is_open, drawings):
    app = AppTest.from_function(page_with_news)
    app.session_state["open"] = is_open
    assert app.run().session_state["drawings"] == drawings


def test_a_choice_of_tag_that_arrives_after_its_page_was_left_does_nothing(monkeypatch):
    drawn, acted = {}, []
    monkeypatch.setattr(st.components.v2, "component", lambda *_, **__: drawn.update)
    monkeypatch.setattr(st, "session_state", {})
    relayed("", "question", "about", acted.append)
    drawn["on_chosen_change"]()
    assert acted == []
