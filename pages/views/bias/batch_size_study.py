"""The Gradient bias page's grid of runs: its form, its progress and its charts."""

from typing import get_args

import pandas as pd
import streamlit as st

from pages.widgets import display
from pages.widgets.frame import View, friendly_errors
from pages.widgets.markup import plain
from posmi_core.analysis.bias.findings import title_of
from posmi_core.analysis.bias.settings import parse_sizes
from posmi_core.experiments import batch_sizes
from posmi_core.experiments.batch_sizes import Remedy, Study
from posmi_core.experiments.grids import Grid, stored_grids
from posmi_core.figures.batch_sizes import batch_size_figure

USUAL = Study()


def show(view: View) -> None:
    with friendly_errors():
        _form(view)
    grids = {
        grid.id: grid
        for grid in stored_grids(view.workspace)
        if grid.record.study == batch_sizes.STUDY and grid.record.cells[0].corpus == view.digest
    }
    if not grids:
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = row.selectbox(
        "Grid",
        list(grids),
        format_func=lambda id: f"{grids[id].record.title} ({id[:4]})",
        key=f"grid-{','.join(grids)}",
    )
    grid = grids[chosen]
    if live := grid.active:
        if row.button("Stop", key="stop-grid", icon=":material/stop:"):
            with st.spinner("Stopping"):
                grid.stop()
                grid.wait()
            st.rerun()
    elif (grid.table()["state"] != "finished").any() and row.button("Continue", type="primary"):
        grid.start()
        st.rerun()
    if row.button("Delete", icon=":material/delete:"):
        _delete(grid)
    st.fragment(_results, run_every=2 if live else None)(grid, live)


def _form(view: View) -> None:
    corpus = view.need_corpus()
    with st.form("study"):
        row = st.container(horizontal=True, gap="medium")
        methods = row.pills(
            "Objectives",
            USUAL.methods,
            default=USUAL.methods,
            selection_mode="multi",
            format_func=title_of,
        )
        remedies = row.pills(
            "Remedies",
            get_args(Remedy),
            default=USUAL.remedies,
            selection_mode="multi",
            format_func=str.capitalize,
            help="A moving average estimates cluster shares from past minibatches too, with a "
            "decay of 0.9. A warm start spends half of the budget on the variational objective.",
        )
        row = st.container(horizontal=True, vertical_alignment="bottom")
        sizes = row.text_input("At batch sizes", ", ".join(map(str, USUAL.batch_sizes)), width=200)
        seeds = row.number_input("Seeds", value=USUAL.seeds, width=130)
        unit = row.segmented_control(
            "Give every run equal",
            ["tokens", "steps"],
            default=USUAL.unit,
            required=True,
            format_func=str.capitalize,
            help="Equal tokens leave large batches few steps. Equal steps give them more text.",
        )
        budgets = {
            "tokens": row.number_input("Tokens", value=USUAL.budget, step=10_000, width=160),
            "steps": row.number_input("or steps", value=500, step=100, width=140),
        }
        if row.form_submit_button("Train the grid", type="primary", icon=":material/play_arrow:"):
            study = Study.parse(
                {"methods": methods, "remedies": remedies, "seeds": seeds}
                | {"batch_sizes": parse_sizes(sizes, len(corpus.text))}
                | {"budget": budgets[unit], "unit": unit}
            )
            with st.spinner("Starting"):
                like = view.run.record.settings if view.run else None
                batch_sizes.plan_study(view.workspace, corpus, study, like).start()


def _results(grid: Grid, live: bool) -> None:
    with friendly_errors():
        if live and not grid.active:
            st.rerun()
        cells, ending = grid.table(), "." if live else ". The grid is stopped."
        display.grid_progress(cells, cells["done"].mean(), ending)
        for error in cells["error"].dropna().unique()[:3]:
            st.error(plain(error), icon=":material/error:")
        if (cells["state"] == "finished").any():
            _charts(batch_sizes.summarise(cells))
        with st.container(horizontal=True, vertical_alignment="center"):
            display.download(cells.drop(columns="done"), "batch-sizes", label="Every run as CSV")
            st.caption("Points are means over seeds, and bars reach from the worst to the best.")


def _charts(summary: pd.DataFrame) -> None:
    st.info(batch_sizes.study_finding(summary), icon=":material/insights:")
    left, right = st.columns(2, gap="medium")
    with left:
        display.chart(batch_size_figure(summary, "objective"), "objective-by-batch-size")
    with right:
        if "many_to_one" in summary:
            display.chart(batch_size_figure(summary, "many_to_one"), "accuracy-by-batch-size")
        else:
            st.caption("With gold tags, the accuracy would be plotted here.")


@st.dialog("Delete the grid?")
def _delete(grid: Grid) -> None:
    with friendly_errors():
        st.write("Its runs will be gone for good, but for your own and those of other grids.")
        if st.button("Delete for good", type="primary"):
            with st.spinner("Deleting"):
                grid.delete()
            st.rerun()
