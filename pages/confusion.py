from functools import partial

import streamlit as st

from pages.views.confusion import cell, errors, matrix
from pages.widgets import selection
from pages.widgets.frame import page
from pages.widgets.navigation import link_to
from pages.widgets.pacing import let_browser_paint
from posmi_core import queries
from posmi_core.analysis.confusion import Shares

SHARES: dict[Shares, str] = {"counts": "Counts", "rows": "Row shares", "columns": "Column shares"}

with page("confusion") as view:
    run = view.need_model()
    others = view.other_runs(run)
    options = {"": "Gold tags"} if run.corpus.gold else {}
    options |= {id: other.title for id, other in others.items()}
    if not options:
        st.info(
            "With gold tags, this page would show how the clusters line up with them. "
            "Without, it compares two runs.",
            icon=":material/info:",
        )
        link_to("train", "Train a second run")
        st.stop()

    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        other = others.get(selection.picker("Compare the clusters with", "other", options))
    shares = right.segmented_control(
        "Show",
        list(SHARES),
        default="rows",
        required=True,
        format_func=SHARES.__getitem__,
        key="shares",
        persist_state="session",
        help="Row shares say what a cluster is made of. Column shares say where a tag went.",
    )
    table = queries.confusion(run, other)
    matrix.show_scores(table, against_gold=other is None)
    open_cell = partial(cell.open_cell, run, table, other is None)
    matrix.show_matrix(table, shares, other, open_cell)
    let_browser_paint()
    errors.show_errors(table, other is None, open_cell)
