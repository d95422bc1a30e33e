"""How many clusters to ask for."""

from functools import partial

import streamlit as st

from pages.views.train.settings_form import use_clusters
from pages.widgets import actions, dialogs, display
from pages.widgets.messages import friendly_errors, show_error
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
            st.fragment(_results, run_every=2 if grid.active else None)(subject, grid, grid.active)


def _results(corpus: Subject, grid: Grid, was_active: bool) -> None:
    with friendly_errors():
        if was_active and not grid.active:
            dialogs.redraw_page()
        cells, table = grid.table(), study.summarise(grid)
        row = display.grid_progress(cells, (cells["state"] == "finished").mean())
        if row:
            with row:
                label, act = ("Stop", grid.stop) if grid.active else ("Finish", grid.start)
                actions.button(f"{label} the sweep", f"{label}-sweep", act, corpus)
        for error in cells["error"].dropna().unique()[:2]:
            show_error(error)
        if (best := study.suggestion(table)) is None:
            return
        for cell, (measure, (title, help)) in zip(st.columns(2), MEASURES.items(), strict=True):
            with cell:
                st.markdown(f"**{title}**", help=help)
                display.chart(count_figure(table, measure), measure)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**{'So far, try' if row else 'Try'} {best} clusters.** "
                f"It is the more stable of the two smallest that capture {study.ENOUGH:.0%} "
                "of the most information."
            )
            actions.button(f"Use {best}", "use", partial(use_clusters, corpus.id, best), best)
            display.download(table, "cluster-counts")
