"""How many clusters to ask for."""

from functools import partial

import streamlit as st

from pages.views.train.settings_form import use_clusters
from pages.widgets import actions, display, grid_controls
from pages.widgets.messages import friendly_errors
from pages.widgets.subjects import Subject
from posmi_core.corpus.text import Corpus
from posmi_core.experiments import cluster_counts as study
from posmi_core.experiments.grids import Grid, stored_grids
from posmi_core.figures.cluster_counts import count_figure
from posmi_core.store.workspace import Workspace

MEASURES = {
    "information": (
        "Information captured",
        "What a word's cluster shares with its context. It levels off as clusters are added.",
    ),
    "stability": (
        "Stability",
        "The share of tokens on which two seeds agree, once their clusters are matched.",
    ),
}


def show_sweep(workspace: Workspace, corpus: Corpus) -> None:
    box = st.expander("How many clusters?", key="count-sweep", on_change="rerun")
    if not box.open:
        return
    subject = Subject.of_corpus(workspace, corpus.digest, corpus.name)
    with box, friendly_errors():
        usual = [count for count in study.USUAL_COUNTS if count <= len(corpus.text.words)]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            typed = st.text_input(
                "Numbers to try",
                ", ".join(map(str, usual)),
                width=260,
                key=f"sweep-counts-{corpus.digest}",
                persist_state="session",
            )
            seeds = st.number_input(
                "Seeds",
                value=study.USUAL_SEEDS,
                width=130,
                key="sweep-seeds",
                persist_state="session",
            )
            actions.submit(
                "Sweep",
                "sweep",
                lambda: study.plan_sweep(
                    workspace, corpus, study.parse_counts(typed), seeds
                ).start(),
                subject,
                doing="Starting",
                help="Trains a quick consensus for each number and seed.",
            )
        of_corpus = (
            g for g in stored_grids(workspace) if g.record.cells[0].corpus == corpus.digest
        )
        if grid := next((grid for grid in of_corpus if grid.record.study == study.STUDY), None):
            grid_controls.follow(grid, lambda: _results(grid, corpus.digest))


def _results(grid: Grid, digest: str) -> None:
    cells, table = grid.table(), study.summarise(grid)
    grid_controls.show_progress(grid, cells, grid.start)
    if (best := study.suggestion(table)) is None:
        return
    for cell, (measure, (title, help)) in zip(st.columns(2), MEASURES.items(), strict=True):
        with cell:
            st.markdown(f"**{title}**", help=help)
            display.chart(count_figure(table, measure), measure)
    opening = "Try" if (cells["state"] == "finished").all() else "So far, try"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{opening} {best} clusters.** It is the more stable of the two smallest that "
            f"capture {study.ENOUGH:.0%} of the most information."
        )
        actions.button(f"Use {best}", "use", partial(use_clusters, digest, best), best)
        display.download(table, "cluster-counts")
