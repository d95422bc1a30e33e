"""The Gradient bias page's grid of runs: its form, its progress and its charts."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from pages.widgets import actions, display, grid_controls, selection
from pages.widgets.fields import pick_one
from pages.widgets.frame import View
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors
from posmi_core.analysis.bias.findings import title_of
from posmi_core.analysis.bias.settings import parse_sizes
from posmi_core.experiments import batch_sizes
from posmi_core.experiments.batch_sizes import Remedy, Study
from posmi_core.experiments.grids import Grid, stored_grids
from posmi_core.figures.batch_sizes import batch_size_figure
from posmi_core.model.planning import default_clusters
from posmi_core.store.run import Run
from posmi_core.support.errors import quote

DEFAULTS = Study()


def show(view: View) -> None:
    _form(view)
    grids = {
        grid.id: grid
        for grid in stored_grids(view.workspace)
        if grid.record.study == batch_sizes.STUDY and grid.record.cells[0].corpus == view.digest
    }
    if not grids:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {id: batch_sizes.describe(grid) for id, grid in grids.items()}
        grid = grids[selection.picker("Grid", "experiment", titles)]
        grid_controls.delete_button(grid, "grid", titles[grid.id])
    grid_controls.follow(grid, lambda: _results(grid))


def _lasting(name: str) -> dict[str, Any]:
    """The arguments that make a field of this form keep its value between pages."""
    return {"key": f"study-{name}", "persist_state": "session"}


@st.fragment
def _form(view: View) -> None:
    if view.digest not in selection.corpus_titles(view.workspace):  # deleted since it was drawn
        st.rerun()
    with st.container(border=True), friendly_errors():
        corpus = view.need_corpus()
        row = st.container(horizontal=True, gap="medium")
        methods = row.pills(
            "Objectives",
            DEFAULTS.methods,
            default=DEFAULTS.methods,
            selection_mode="multi",
            format_func=title_of,
            **_lasting("objectives"),
        )
        remedies = row.pills(
            "Remedies",
            get_args(Remedy),
            default=DEFAULTS.remedies,
            selection_mode="multi",
            format_func=str.capitalize,
            help="A moving average estimates cluster shares from past minibatches too, with a "
            "decay of 0.9. A warm start spends half of the budget on the variational objective.",
            **_lasting("remedies"),
        )
        row = st.container(horizontal=True, vertical_alignment="bottom")
        sizes = row.text_input(
            "At batch sizes",
            ", ".join(map(str, DEFAULTS.batch_sizes)),
            width=170,
            **_lasting("sizes"),
        )
        clusters = row.number_input(
            "Clusters",
            value=default_clusters(corpus),
            width=130,
            **_lasting(f"clusters-{corpus.digest}"),
        )
        seeds = row.number_input("Seeds", value=DEFAULTS.seeds, width=130, **_lasting("seeds"))
        with row:
            unit = pick_one(
                "Give every run equal",
                ["tokens", "steps"],
                "study-unit",
                default=DEFAULTS.unit,
                format_func=str.capitalize,
                help="Equal tokens leave large batches few steps. Equal steps give them more text.",
            )
        usual, step = (DEFAULTS.tokens, 10_000) if unit == "tokens" else (DEFAULTS.steps, 100)
        budget = row.number_input(
            unit.capitalize(), value=usual, step=step, width=140, **_lasting(unit)
        )
        network, wanted = _network(view.run)

        def start() -> None:
            study = Study.parse(
                {"methods": methods, "remedies": remedies, "seeds": seeds, "clusters": clusters}
                | {"batch_sizes": parse_sizes(sizes, len(corpus.text))}
                | {unit: budget, "unit": unit}
            )
            like = network if wanted else None
            (grid := batch_sizes.plan_study(view.workspace, corpus, study, like)).start()
            selection.choose("experiment", grid.id)

        with row:
            actions.submit(
                "Train the grid",
                "train-grid",
                start,
                about=(corpus.digest, network),
                doing="Starting",
                type="primary",
                icon=":material/play_arrow:",
            )


def _network(run: Run | None) -> tuple[dict[str, Any], bool]:
    """The chosen run's changes to the network, and whether the user wants them in the grid."""
    if not run or not run.method.has_gradients:
        return {}, False
    changes = batch_sizes.network_of(run.record.settings)
    listed = ", ".join(f"{key}={value}" for key, value in changes.items())
    label = plain(f"With the settings of the run {quote(run.name)}: {listed}")
    return changes, bool(changes) and st.checkbox(label, True, **_lasting("like-run"))


def _results(grid: Grid) -> None:
    cells = grid.table()
    grid_controls.show_progress(grid, cells, grid.start)
    if (cells["state"] == "finished").any():
        _charts(batch_sizes.summarise(cells))
    grid_controls.deleted_runs_note(cells)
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
