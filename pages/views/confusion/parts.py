"""The parts of the Confusion page."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.widgets import dialogs, display
from pages.widgets.sentences import MOST_SENTENCES, show_concordance
from posmi_core.analysis.concordance import concordance, spread
from posmi_core.analysis.confusion import Confusion, Shares
from posmi_core.analysis.tables import with_names
from posmi_core.analysis.words import count_words
from posmi_core.figures.confusion import confusion_figure
from posmi_core.figures.curves import CURVES
from posmi_core.figures.markup import cluster_chip, isolated
from posmi_core.store.run import Run

OpenCell = Callable[[int, int], None]  # by cluster and column

MOST_ROWS, MOST_COLUMNS = 150, 64


def show_scores(table: Confusion, against_gold: bool) -> None:
    scores = table.scores().known()
    for cell, (name, value) in zip(st.columns(len(scores)), scores.items(), strict=True):
        curve = CURVES[name]
        title = curve.title if against_gold else curve.title.replace("ccuracy", "greement")
        help = curve.help + ("" if against_gold else " The other run's clusters act as the tags.")
        cell.metric(title, f"{value:.1f}%" if curve.unit == "%" else f"{value:.2f} bits", help=help)


def show_matrix(table: Confusion, shares: Shares, other: Run | None, open: OpenCell) -> None:
    values, counts = table.matrix(shares), table.matrix()
    shown = (slice(MOST_ROWS), slice(MOST_COLUMNS))
    title = "Gold tag" if other is None else f"Cluster of {other.title}"
    figure = confusion_figure(
        values.iloc[shown], counts.iloc[shown], table.row_words(), table.cluster_names, title
    )
    rows, columns = (places.tolist() for places in table.order())
    display.clickable_chart(figure, "confusion", "matrix", lambda y, x: open(rows[y], columns[x]))
    with st.container(horizontal=True, vertical_alignment="center"):
        named = values.rename(index=table.cluster_names.__getitem__)
        display.download(named.reset_index(allow_duplicates=True), "confusion")
        cut = (
            " The chart is cut to fit; the CSV is whole."
            if values.size > values.iloc[shown].size
            else ""
        )
        st.caption("Click a cell to see its words and sentences." + cut)


def show_errors(table: Confusion, against_gold: bool, open: OpenCell) -> None:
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
        costliest = with_names(table.costliest(), table.cluster_names)
        config = {
            "tag": tag,
            "taken_for": "Taken for",
            "cost": display.decimal("Cost", "Points of many-to-one accuracy lost in this cell."),
        }
        cells = costliest["cluster"].tolist(), [table.names.index(tag) for tag in costliest["tag"]]
        display.table(
            costliest,
            "confusions",
            config=config,
            most_rows=12,
            on_click=lambda row: open(cells[0][row], cells[1][row]),
        )


def open_cell(run: Run, table: Confusion, against_gold: bool, cluster: int, column: int) -> None:
    draw = partial(_cell, run, table, against_gold, cluster, column)
    dialogs.show(dialogs.Dialog("The words in this cell", draw, dialogs.Subject.of(run), "large"))


def _cell(run: Run, table: Confusion, against_gold: bool, cluster: int, column: int) -> None:
    positions, name = table.positions(cluster, column), isolated(table.names[column])
    against = f"the gold tag <b>{name}</b>" if against_gold else f"the other run's <b>{name}</b>"
    chip = cluster_chip(cluster, table.cluster_names)
    st.html(f"{len(positions):,} tokens have the cluster {chip} and {against}.")
    if not len(positions):
        return
    left, right = st.columns([1, 3])
    with left:
        display.word_table(count_words(table.text, positions), "cell-words", most_rows=15)
    with right:
        lines = concordance(run.corpus, spread(positions, MOST_SENTENCES))
        show_concordance(lines, len(positions), "cell", table.cluster_names)
