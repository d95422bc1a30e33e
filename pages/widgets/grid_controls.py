"""Following, stopping, continuing and deleting a grid of runs."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from pages.widgets import actions, dialogs
from pages.widgets.messages import friendly_errors, show_error
from pages.widgets.subjects import Subject
from posmi_core.experiments.grids import Grid


def follow(grid: Grid, draw: Callable[[], None]) -> None:
    """Draw a grid's results again and again while it trains, and the whole page when it ends."""
    is_active = grid.active
    st.fragment(_refresh, run_every=2 if is_active else None)(grid, is_active, draw)


def _refresh(grid: Grid, was_active: bool, draw: Callable[[], None]) -> None:
    with friendly_errors():
        if (was_active and not grid.active) or not grid.exists:
            dialogs.redraw_page()
        draw()


def show_progress(grid: Grid, cells: pd.DataFrame, start: Callable[[], object]) -> None:
    """Draw a bar with Stop or Continue until every cell has finished, and any failures."""

    def stop() -> None:
        grid.stop()
        grid.wait(5)

    finished = int((cells["state"] == "finished").sum())
    with st.container(horizontal=True, vertical_alignment="center"):  # which keeps its place
        if finished < len(cells):
            said = f"{finished} of {len(cells)} runs have finished"
            st.progress(float(cells["done"].mean()), said)
            if grid.active:
                actions.button("Stop", "stop-grid", stop, grid.id, icon=":material/stop:")
            else:
                actions.button("Continue", "continue-grid", start, grid.id, type="primary")
    for cell in cells.dropna(subset="error").drop_duplicates("error").head(3).to_dict("records"):
        name = f"{cell['variant']} on {cell['corpus']}" if "variant" in cell else cell["method"]
        show_error(f"{name} failed. {cell['error']}")


def delete_button(grid: Grid, kind: str, name: str) -> None:
    said = (
        f"The {kind} is: {name}. Its runs go with it, but for those that you made or edited, "
        "or that another grid uses."
    )
    dialogs.delete_button(
        Subject(kind, grid.id, name, lambda: grid.exists), lambda: said, grid.delete
    )


def deleted_runs_note(cells: pd.DataFrame) -> None:
    gone = int(((cells["state"] == "finished") & cells["run"].isna()).sum())
    with st.container():  # which keeps its place
        if gone:
            runs = "1 run has" if gone == 1 else f"{gone:,} runs have"
            st.caption(f":material/delete: {runs} been deleted. The figures are kept.")
