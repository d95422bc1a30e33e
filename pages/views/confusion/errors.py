"""Precision and recall, and the costliest confusions."""

import streamlit as st

from pages.views.confusion.cell import OpenCell
from pages.widgets import display
from posmi_core.analysis.confusion import Confusion
from posmi_core.analysis.tables import with_names


def show_errors(table: Confusion, against_gold: bool, open_cell: OpenCell) -> None:
    tag = "Tag" if against_gold else "Other's cluster"
    left, right = st.columns([5, 6], gap="medium")
    with left:
        st.subheader(
            "Precision and recall",
            anchor=False,
            help="Each cluster stands for its commonest column. A column that no cluster stands "
            "for is never predicted, so it has no precision.",
        )
        config = {
            "tag": tag,
            "precision": display.decimal("Precision", "Of the tokens given this tag, the % right."),
            "recall": display.decimal("Recall", "Of the tokens with this tag, the % found."),
            "f1": display.decimal("F1", "The harmonic mean of precision and recall."),
            "clusters": "Clusters",
        }
        display.table(table.per_tag(), "precision-and-recall", config=config, most_rows=12)
    with right:
        st.subheader("Costliest confusions", anchor=False, help="Click one to see its sentences.")
        costliest = with_names(table.costliest(), table.row_titles)
        config = {
            "tag": tag,
            "taken_for": "Taken for",
            "cost": display.decimal("Cost", "Points of many-to-one accuracy lost in this cell."),
        }
        cells = (
            costliest["cluster"].tolist(),
            [table.column_titles.index(tag) for tag in costliest["tag"]],
        )
        display.table(
            costliest,
            "confusions",
            config=config,
            most_rows=12,
            on_click=lambda row: open_cell(cells[0][row], cells[1][row]),
        )
