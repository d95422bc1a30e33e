"""The Experiments and Gradient bias pages, when things change under them."""

import pytest

import posmi_core as posmi
from posmi_core.experiments.grids import stored_grids
from tests.helpers import SMALL
from tests.pages.visits import errors, labelled, visit


def said(elements):
    return " ".join(one.value for one in elements).replace("\\", "").replace("\N{WORD JOINER}", "")


@pytest.mark.parametrize("others", [0, 1])
@pytest.mark.parametrize(
    ("page", "label"),
    [
        ("experiments", "Run the experiment"),
        ("bias", "Train the grid"),
        ("bias", "Train a variational run"),
    ],
)
def test_a_press_neither_restores_a_deleted_corpus_nor_trains_on_another(
    workspace, corpus, page, label, others
):
    for own in [posmi.demo_corpus(60)] * others + [corpus]:
        workspace.add_corpus(own)
    app = visit(page, corpus=corpus.digest)
    workspace.delete_corpus(corpus.digest)
    labelled(app.button, label).click().run()
    assert errors(app) == [] and "has been deleted" in said(app.toast)
    assert len(workspace.corpora()) == others and workspace.runs() == stored_grids(workspace) == []


@pytest.mark.slow
def test_delete_is_bound_to_the_experiment_that_it_named(workspace, corpus):
    for seeds in (1, 2):
        posmi.experiment(corpus, "brown", seeds=seeds, held_out=0.1 * seeds, progress=False)
    newer, older = stored_grids(workspace)
    app = visit("experiments")
    assert labelled(app.selectbox, "Experiment").options == [
        f"brown on {corpus.name} · {own} held out" for own in ("2 seeds · 20%", "1 seed · 10%")
    ]
    assert "The last 20% of each corpus is held out" in said(app.caption)
    labelled(app.button, "Delete").click().run()
    newer.delete()
    labelled(app.button, "Move to the trash").click().run()
    assert "20% held out” is already gone" in said(app.info) and stored_grids(workspace) == [older]


def test_the_table_outlives_its_corpus_and_an_idle_setting_gets_a_notice(workspace, corpus):
    row = posmi.experiment(corpus, "brown", seeds=1, progress=False).iloc[0]
    app = visit("experiments")
    labelled(app.text_input, "Settings").set_value("epochs = 2 iterations=1,000, 5").run()
    assert "has the setting epochs" in said(app.warning) and errors(app) == []
    workspace.delete_corpus(corpus.digest)
    assert f"{row['many_to_one']:.1f}" in "".join(one.proto.body for one in app.run().get("html"))
    assert "1 run has been deleted" in said(app.caption)


@pytest.mark.slow
def test_the_batch_size_grid_shows_all_that_it_takes_from_the_run(workspace, corpus):
    posmi.train(corpus, "variational", clusters=3, progress=False, **SMALL)
    app = visit("bias")
    assert labelled(app.number_input, "Clusters").value == len(corpus.gold.names)
    assert "dimension=16" in app.checkbox[0].label.replace("\\", "").replace("\N{WORD JOINER}", "")
    app.pills[0].set_value(["joint-brown"])
    app.pills[1].set_value(["moving average"])
    labelled(app.text_input, "At batch sizes").set_value("1,000")
    for label, value in (("Clusters", 4), ("Seeds", 1), ("Tokens", 2_000)):
        labelled(app.number_input, label).set_value(value)
    labelled(app.button, "Train the grid").click().run()
    (grid,) = stored_grids(workspace)
    grid.wait()
    settings = workspace.runs()[0].settings
    assert (settings.clusters, settings.batch_size, settings.dimension) == (4, 1_000, 16)
    assert "Joint Brown (at 1,000, with a moving average)" in said(app.run().info)
    assert "4 clusters · dimension=16" in labelled(app.selectbox, "Grid").options[0]
