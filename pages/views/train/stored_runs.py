"""The list of a corpus's runs, with renaming and deleting."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit import column_config as columns

from pages.widgets import dialogs, display, selection
from pages.widgets.frame import View
from pages.widgets.subjects import Subject
from posmi_core.figures.curves import CURVES
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.support.errors import counted

COLUMNS = {
    "name": "Name",
    "method": "Method",
    "state": columns.TextColumn(
        "State", help="An unfinished run has its last checkpoint's scores."
    ),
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
        | {"state": _state(run)}
        | {key: record.settings[key] for key in ("clusters", "seed")}
        | run.listed_scores
        | {"seconds": record.seconds, "run": run.id}
        for run in view.runs
    ]
    table = pd.DataFrame(rows)
    table = table[[name for name in COLUMNS if name in table]]
    display.table(
        table,
        "runs",
        config=COLUMNS,
        on_click=lambda row: selection.choose("run", view.runs[row].id),
    )
    run, subject = view.run, Subject.of(view.run)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=320):
            selection.picker("Chosen run", "run", {run.id: run.title for run in view.runs})
        dialogs.rename_button(subject, run.name, run.rename)
        dialogs.delete_button(subject, partial(_consequences, run), partial(_delete, run))
        with st.popover("Record", icon=":material/info:"):
            st.code(run.record.model_dump_json(indent=2), language="json")


def _state(run: Run) -> str:
    """The scores of an unfinished run are those of its last checkpoint."""
    state = run.state
    return (
        f"{state}, as of step {run.record.step:,}"
        if state != "finished" and run.listed_scores
        else state
    )


def _consequences(run: Run) -> str:
    edits = len(run.edits.entries)
    ending = f", with your {counted(edits, 'edit')}." if edits else "."
    return "Training stops. " * (run.state in ACTIVE) + f"Its model and its curves go too{ending}"


def _delete(run: Run) -> None:
    run.delete()
    selection.choose("run", None)
