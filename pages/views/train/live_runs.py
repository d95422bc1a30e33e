"""Runs as they train: their state, their curves and their clusters."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

import streamlit as st

from pages.views.train import two_objectives
from pages.views.train.charts import Axis, choose_axis, show_curves
from pages.views.train.clusters import REPLAY_SCRIPT, clusters_html
from pages.views.train.line_styles import LineStyle, legend
from pages.views.train.overlay import choose_runs
from pages.views.train.status import show_status
from pages.widgets import dialogs
from pages.widgets.background import polling_seconds, redraw_when
from pages.widgets.frame import View
from pages.widgets.messages import friendly_errors
from posmi_core.api.exploring import history
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run

REFRESH_SECONDS = 1
FIRST_POINT = timedelta(seconds=1.5)  # how long after its start a run's first point is waited for
CLUSTERS = "**Each cluster's commonest words**"
CLUSTERS_HELP = "With its share of the tokens. A word that has just come into a row is underlined."


def _training_by_id(runs: Iterable[Run]) -> dict[str, bool]:
    return {run.id: run.state in ACTIVE for run in runs}


def show_live(view: View) -> None:
    """Refreshes by itself while anything trains, and reloads the page when that changes."""
    states = _training_by_id(view.runs)
    st.html(REPLAY_SCRIPT, unsafe_allow_javascript=True)
    seconds = polling_seconds(busy=any(states.values()))
    redraw_when(lambda: _training_by_id(view.workspace.runs(view.digest)) != states, seconds)
    if not view.runs:
        st.info("Press Train, and the curves will appear here.", icon=":material/info:")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", key="overlay-row"):
        chosen = choose_runs(view, states)
        places = {run: place for place, run in enumerate(view.runs[::-1]) if run.id in chosen}
        axis = choose_axis(list(places))
    styles = {
        run: LineStyle.of(place, number) for number, (run, place) in enumerate(places.items())
    }
    if styles:
        live = any(states[run.id] for run in styles)
        st.fragment(_runs_now, run_every=REFRESH_SECONDS if live else None)(styles, axis, live)


def _await_first_point(run: Run) -> None:
    """Or empty charts would be drawn, and stand until the next refresh."""
    until = run.record.created + FIRST_POINT
    while datetime.now(UTC) < until and run.state in ACTIVE and not run.metrics():
        time.sleep(0.02)


def _runs_now(styles: dict[Run, LineStyle], axis: Axis, was_live: bool) -> None:
    with friendly_errors():
        styles = {run: style for run, style in styles.items() if run.folder.exists()}
        if was_live and not any(_training_by_id(styles).values()):
            dialogs.redraw_page()  # now, and not under a click on a button that has just appeared
        if not (runs := list(styles)):
            return
        with st.container():
            for run, style in styles.items():
                show_status(run, style)
        _await_first_point(runs[-1])
        two_objectives.explain(runs, table := history(runs))
        alone, widths = len(runs) == 1, [4, 3] if runs[0].corpus.gold else [2, 3]
        curves, clusters = st.columns(widths, gap="medium") if alone else [st.container()] * 2
        with curves:
            show_curves(styles, table, axis)
        with clusters:
            st.markdown(CLUSTERS, help=CLUSTERS_HELP)
            cells = [cell for _ in runs[::2] for cell in st.columns(min(2, len(runs)))]
            for cell, (run, style) in zip(cells, styles.items(), strict=False):
                cell.html(legend(run, style) * (not alone) + clusters_html(run))
