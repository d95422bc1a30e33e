"""The scores, and the matrix that they come from."""

import streamlit as st

from pages.views.confusion.cell import OpenCell
from pages.widgets import display
from pages.widgets.keyboard_buttons import keyboard_button
from posmi_core.analysis.confusion import Confusion, Shares
from posmi_core.figures.confusion import confusion_figure
from posmi_core.figures.curves import CURVES
from posmi_core.store.run import Run

MOST_ROWS, MOST_COLUMNS = 150, 64


def show_scores(scores: dict[str, float], against_gold: bool) -> None:
    scores = {name: value for name, value in scores.items() if name in CURVES}
    for cell, (name, value) in zip(st.columns(len(scores) or 1), scores.items(), strict=False):
        curve = CURVES[name]
        title = curve.title if against_gold else curve.title.replace("ccuracy", "greement")
        help = curve.help + ("" if against_gold else " The other run's clusters act as the tags.")
        cell.metric(title, f"{value:.1f}%" if curve.unit == "%" else f"{value:.2f} bits", help=help)


def show_matrix(table: Confusion, shares: Shares, other: Run | None, open_cell: OpenCell) -> None:
    values, counts = table.matrix(shares), table.matrix()
    shown = (slice(MOST_ROWS), slice(MOST_COLUMNS))
    title = "Gold tag" if other is None else f"Cluster of {other.title}"
    figure = confusion_figure(
        values.iloc[shown], counts.iloc[shown], table.row_words(), table.row_titles, title
    )
    rows, columns = (places.tolist() for places in table.order())

    def open_place(row: int, column: int) -> None:
        open_cell(rows[row], columns[column])

    display.clickable_chart(figure, "confusion", "matrix", open_place, values.iloc[shown].shape[1])
    with st.container(horizontal=True, vertical_alignment="center"):
        named = values.rename(index=table.row_titles.__getitem__)
        display.download(named.reset_index(allow_duplicates=True), "confusion")
        cut = " The chart is cut to fit; the CSV is whole." * (
            values.size > values.iloc[shown].size
        )
        st.caption("Click a cell to see its words and sentences." + cut)
        lists = {
            "Cluster": [table.row_titles[row] for row in rows],
            "Column": [table.column_titles[column] for column in columns],
        }
        keyboard_button("Open a cell", "matrix", lambda: lists, open_place)
