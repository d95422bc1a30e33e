"""The dialog with a cell's words and sentences."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.widgets import dialogs, display
from pages.widgets.sentences import show_concordance
from pages.widgets.subjects import Subject
from posmi_core.analysis.words import count_words
from posmi_core.api import exploring
from posmi_core.figures.markup import cluster_chip, isolated
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError, counted

OpenCell = Callable[[int, int], None]  # by cluster and column


def open_cell(run: Run, other: Run | None, cluster: int, column: int) -> None:
    """other: the run whose clusters are the columns, or None for the gold tags."""
    draw = partial(_cell, run, other, cluster, column)
    dialogs.show(dialogs.Dialog("The words in this cell", draw, Subject.of(run), "large"))


def _cell(run: Run, other: Run | None, cluster: int, column: int) -> None:
    """It counts anew each time that it is drawn, since tokens can be corrected in it."""
    table = exploring.confusion(run, other)
    if cluster >= len(table.row_titles) or column >= len(table.column_titles):
        raise PosmiError("This cell's cluster is gone: the edit that made it has been undone.")
    positions, name = table.positions(cluster, column), isolated(table.column_titles[column])
    against = f"the other run's <b>{name}</b>" if other else f"the gold tag <b>{name}</b>"
    chip = cluster_chip(cluster, table.row_titles)
    have = "has" if len(positions) == 1 else "have"
    st.html(f"{counted(len(positions), 'token')} {have} the cluster {chip} and {against}.")
    if not len(positions):
        return
    left, right = st.columns([1, 3])
    with left:
        display.word_table(count_words(table.text, positions), "cell-words", most_rows=15)
    with right:
        show_concordance(run.corpus, run, positions, "cell")
