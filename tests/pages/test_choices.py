"""What the user has chosen or typed stays as they left it, from page to page."""

import ast

import pytest

import posmi_core as posmi
from posmi_core.api import exploring
from posmi_core.experiments.grids import stored_grids
from tests.helpers import ROOT
from tests.pages.visits import errors, labelled, press, visit

FIELDS = {
    *"text_input text_area number_input selectbox multiselect pills segmented_control".split(),
    *"radio toggle checkbox slider select_slider file_uploader".split(),
}
KEPT_BY = {"persist_state", "on_change", "disabled", None}  # None stands for **arguments
FRESH_EACH_TIME = {
    "importing.py",  # which takes its file at once
    "headword.py",  # which shows the chosen word
}


def go(app, page):
    app.query_params.clear()
    return app.switch_page(f"pages/{page}.py").run()


def test_no_field_of_a_form_is_emptied_by_a_visit_to_another_page():
    """Streamlit forgets a field that is not drawn, unless it is told to keep it."""
    files = [*ROOT.glob("pages/*.py"), *ROOT.glob("pages/views/*/*.py")]
    forgotten = [
        f"{file.name}, line {node.lineno}"
        for file in files
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) in FIELDS
        if not {word.arg for word in node.keywords} & KEPT_BY
        if file.name not in FRESH_EACH_TIME
    ]
    assert forgotten == []


@pytest.mark.slow
def test_the_experiment_that_is_run_is_the_one_that_was_filled_in(workspace, corpus):
    workspace.add_corpus(corpus)
    app = visit("experiments")
    app.pills[0].set_value(["kmeans"])
    labelled(app.number_input, "Seeds").set_value(1)
    labelled(app.number_input, "Held out (%)").set_value(20)
    labelled(app.text_input, "Settings").set_value("clusters=4").run()
    go(app, "word")
    workspace.rename_corpus(corpus.digest, "Renamed")
    press(go(app, "experiments"), "Run the experiment")
    (grid,) = stored_grids(workspace)
    assert grid.record.details == ("clusters=4", "1 seed", "20% held out")
    assert grid.record.title == "kmeans on Renamed" and "Demo" not in " ".join(grid.record.notes)
    grid.wait()
    assert visit("word").sidebar.selectbox[0].options == [
        *("Renamed", "Renamed, last 20%", "Renamed, first 80%")
    ]


@pytest.mark.slow
def test_the_other_run_is_one_choice_and_never_a_grids_by_default(workspace, copy_of, run):
    ours, newest = copy_of("kmeans"), copy_of("brown", clusters=4)
    posmi.experiment(run.corpus, "kmeans", seeds=1, clusters=3, progress=False)
    app = visit("compare", run=run.id)
    suggested = labelled(app.selectbox, "Side by side with").value
    assert suggested in (ours.id, newest.id)
    labelled(app.selectbox, "Side by side with").select(ours.id).run()
    assert labelled(go(app, "confusion").metric, "Accuracy (many-to-one)")  # against gold tags
    assert labelled(go(app, "map").selectbox, "Compare with").value == ours.id
    reloaded = visit("map", **app.query_params)
    assert labelled(reloaded.selectbox, "Compare with").value == ours.id
    labelled(go(app, "confusion").segmented_control, "Compare the clusters with").set_value(
        "Another run"
    ).run()
    assert labelled(app.selectbox, "Other run").value == ours.id
    labelled(go(app, "word").selectbox, "Side by side with").select("none").run()
    assert labelled(go(app, "compare").selectbox, "Side by side with").value == "none"


@pytest.mark.slow
def test_the_overlay_outlasts_a_refresh(copy_of, run):
    copy_of("kmeans")
    app = visit("train", run=run.id)
    labelled(app.multiselect, "Runs to overlay").set_value([run.id]).run()
    go(go(app, "word"), "train")
    assert labelled(visit("train", **app.query_params).multiselect, "Runs to overlay").value == [
        run.id
    ]


@pytest.mark.parametrize("page", ["confusion", "compare"])
def test_a_cells_dialog_follows_a_correction(run, page):
    def said():
        return "".join(part.proto.body for part in [*app.get("html"), *app.markdown])

    app = press(press(visit(page), "Open a cell"), "Open it")
    if page == "confusion":
        table = exploring.confusion(run)
        positions, noun = table.positions(*(places[0] for places in table.order())), "tokens have"
    else:
        structure = run.session.structure
        positions, noun = structure.positions(*structure.clusters_at(0, 0)), "times"
    assert f"{len(positions):,} {noun}" in said()
    word = run.corpus.text.words[run.corpus.text.tokens[positions[0]]]
    posmi.edit(run, add=["New"], move={word: "New"})
    assert errors(app.run()) == [] and f"{len(positions):,} {noun}" not in said() and noun in said()
