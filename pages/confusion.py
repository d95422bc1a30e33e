from functools import partial

import streamlit as st

from pages.views.confusion import cell, errors, matrix
from pages.views.confusion.columns import choose_columns
from pages.widgets.fields import pick_one
from pages.widgets.frame import page
from pages.widgets.pacing import let_browser_paint
from posmi_core.analysis.confusion import Shares
from posmi_core.api import exploring

SHARES: dict[Shares, str] = {"counts": "Counts", "rows": "Row shares", "columns": "Column shares"}

with page("confusion") as view:
    run = view.need_model()
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    other = choose_columns(view, run, controls.container(width="content"))
    with controls:
        shares = pick_one(
            "Show",
            SHARES,
            "shares",
            default="rows",
            help="Row shares say what a cluster is made of. Column shares say where a tag went.",
        )
    table = exploring.confusion(run, other)
    if other is None and (answered := run.session.gold_to_score(run.corpus)[1]):
        matrix.show_scores(run.session.scores, against_gold=True)
        st.caption(
            f"Scores leave out the tokens that were answered: {answered:,}. The matrix has all."
        )
    else:
        matrix.show_scores(table.scores().known(), against_gold=other is None)
    open_cell = partial(cell.open_cell, run, other)
    matrix.show_matrix(table, shares, other, open_cell)
    let_browser_paint()
    errors.show_errors(table, other is None, open_cell)
