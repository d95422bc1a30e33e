"""The dialog with a cell's words and sentences."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.widgets import dialogs, display
from pages.widgets.sentences import show_concordance
from pages.widgets.subjects import Subject
from posmi_core.analysis.confusion import Confusion
from posmi_core.analysis.words import count_words
from posmi_core.figures.markup import cluster_chip, isolated
from posmi_core.store.run import Run

OpenCell = Callable[[int, int], None]  # by cluster and column


def open_cell(run: Run, table: Confusion, against_gold: bool, cluster: int, column: int) -> None:
    draw = partial(_cell, run, table, against_gold, cluster, column)
    dialogs.show(dialogs.Dialog("The words in this cell", draw, Subject.of(run), "large"))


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
        show_concordance(run.corpus, run, positions, "cell")
