"""Stopping, continuing and deleting a grid of runs."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from pages.widgets import actions, dialogs
from pages.widgets.subjects import Subject
from posmi_core.experiments.grids import Grid


def stop_or_continue(grid: Grid, start: Callable[[], None]) -> None:
    def stop() -> None:
        grid.stop()
        grid.wait(5)

    if grid.active:
        actions.button("Stop", "stop-grid", stop, grid.id, icon=":material/stop:")
    else:
        actions.button("Continue", "continue-grid", start, grid.id, type="primary")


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
