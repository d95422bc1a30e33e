"""The table of every word, in which some can be ticked and corrected."""

import pandas as pd
import streamlit as st

from pages.widgets import display
from pages.widgets.edit_controls import cluster_choices, tag_words
from pages.widgets.fields import pick_one
from pages.widgets.sentences import show_occurrences
from posmi_core.analysis.words import search_words
from posmi_core.store.run import Run
from posmi_core.support.errors import counted

MOST_ROWS = 100_000
ORDERS = ("Frequency", "Beginning", "Ending", "Least sure")


def show_words(run: Run) -> None:
    words, choices = run.session.lexicon.table, cluster_choices(run)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "A word, or -ing, or un-"
        query = st.text_input(
            "Search",
            placeholder=hint,
            icon=":material/search:",
            width=240,
            key="lexicon-search",
            persist_state="session",
        )
        cluster = st.selectbox(
            "Cluster",
            list(choices),
            None,
            lambda one: choices.get(one, str(one)),
            key=f"only-{run.id}",
            persist_state="session",
            placeholder="All",
            width=280,
        )
        order = pick_one("Sort by", ORDERS, "lexicon-order")
    if query.strip():
        words = words.iloc[search_words(words["word"], query)]
    words = _sorted(words if cluster is None else words[words["cluster"] == cluster], order)
    key = f"lexicon-{hash((run.revision, query, cluster, order))}"  # a new key clears the selection
    event = st.dataframe(
        words.head(MOST_ROWS),
        key=key,
        hide_index=True,
        height=400,
        row_height=30,
        column_config=display.COLUMNS | display.confidence_column(run) | {"word": "Word"},
        on_select="rerun",
        selection_mode="multi-row",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        display.download(words, "lexicon")
        cut = f" The first {MOST_ROWS:,} are shown." * (len(words) > MOST_ROWS)
        st.caption(
            f"{counted(len(words), 'word')}.{cut} Tick some to see their sentences, or to tag them."
        )
    if len(chosen := words.iloc[event["selection"]["rows"]]):
        tag_words(run, chosen["word"].tolist(), "lexicon")
        show_occurrences(run.corpus, run, chosen.index.tolist())


def _sorted(words: pd.DataFrame, order: str) -> pd.DataFrame:
    if order == "Least sure":
        return words.sort_values("confidence", kind="stable")
    if order == "Frequency":
        return words
    step = -1 if order == "Ending" else 1
    return words.sort_values(
        "word", key=lambda column: column.str.lower().str[::step], kind="stable"
    )
