"""The list of a corpus's runs, with renaming and deleting."""

import pandas as pd
import streamlit as st
from streamlit import column_config as columns

from pages.widgets import display, selection
from pages.widgets.frame import View, friendly_errors
from pages.widgets.markup import plain
from posmi_core.figures.curves import CURVES
from posmi_core.store.records import MAX_NAME_LENGTH
from posmi_core.store.run import Run

COLUMNS = {
    "name": "Name",
    "method": "Method",
    "state": "State",
    "clusters": "Clusters",
    "seed": "Seed",
    "accuracy": display.decimal("Plain accuracy", CURVES["accuracy"].help),
    "many_to_one": display.decimal("Many-to-one", CURVES["many_to_one"].help),
    "one_to_one": display.decimal("One-to-one", CURVES["one_to_one"].help),
    "v_measure": display.decimal("V-measure", CURVES["v_measure"].help),
    "variation_of_information": columns.NumberColumn(
        "VI (bits)", format="%.2f", help=CURVES["variation_of_information"].help
    ),
    "seconds": display.decimal("Seconds", "Time spent on training, without the live scoring."),
    "run": columns.TextColumn("Id", help="What the command line calls the run."),
}


def show_stored(view: View) -> None:
    if view.run is None:
        return
    st.subheader("All runs on this corpus", anchor=False)
    rows = [
        {"name": run.name, "method": (record := run.record).method + run.mark}
        | {"state": run.state}
        | {key: record.settings[key] for key in ("clusters", "seed")}
        | run.scores
        | {"seconds": record.seconds, "run": run.id}
        for run in view.runs
    ]
    table = pd.DataFrame(rows)
    table = table[[name for name in COLUMNS if name in table]]
    if (row := display.table(table, "runs", config=COLUMNS, clickable=True)) is not None:
        selection.choose("run", view.runs[row].id)
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=320):
            selection.picker("Chosen run", "run", {run.id: run.title for run in view.runs})
        if st.button("Rename", icon=":material/edit:"):
            _rename(view.run)
        if st.button("Delete", icon=":material/delete:"):
            _delete(view.run)
        with st.popover("Record", icon=":material/info:"):
            st.code(view.run.record.model_dump_json(indent=2), language="json")


@st.dialog("Rename the run")
def _rename(run: Run) -> None:
    with friendly_errors(), st.form("rename", border=False):
        name = st.text_input("Name", run.name, max_chars=MAX_NAME_LENGTH)
        if st.form_submit_button("Save", type="primary"):
            run.rename(name)
            st.rerun()


@st.dialog("Delete the run?")
def _delete(run: Run) -> None:
    with friendly_errors():
        st.markdown(f"{plain(run.name)} will be gone for good, with its model and its curves.")
        if st.button("Delete for good", type="primary"):
            with st.spinner("Deleting"):
                run.delete()
            st.rerun()
