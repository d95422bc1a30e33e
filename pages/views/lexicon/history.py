"""The list of a run's edits, and Undo."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.views.lexicon.name_fields import save_names
from pages.widgets import display
from pages.widgets.edit_controls import undo_button
from posmi_core.store.run import Run

COLUMNS = {"when": st.column_config.DatetimeColumn("When", format="distance"), "edit": "Edit"}


def show_history(run: Run) -> None:
    undo_button(run, "top", before=partial(save_names, run))
    entries = run.edits.entries
    with st.popover(f"Edits ({len(entries)})", icon=":material/history:"):
        st.caption("Edits are stored as you make them. The trained model itself never changes.")
        if rows := [{"when": entry.made, "edit": entry.summary} for entry in reversed(entries)]:
            display.table(pd.DataFrame(rows), "edits", config=COLUMNS)
