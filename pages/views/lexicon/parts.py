"""The parts of the Lexicon page."""

from functools import partial

import pandas as pd
import streamlit as st

from pages.views.lexicon.name_fields import name_field
from pages.widgets import display, selection
from pages.widgets.edit_controls import change, cluster_choices, move_words
from pages.widgets.sentences import show_occurrences
from posmi_core.analysis.lexicon import Card
from posmi_core.analysis.words import search_words
from posmi_core.exports import EXPORTS, export
from posmi_core.figures.cards import card_body, card_heading
from posmi_core.figures.markup import dot
from posmi_core.figures.style import colour_of
from posmi_core.store.derived import lexicon_of
from posmi_core.store.run import Run

CARDS_AT_ONCE, MOST_ROWS = 24, 100_000
ORDERS = ("Frequency", "Beginning", "Ending", "Least sure")


def show_cards(run: Run) -> None:
    lexicon, choices = lexicon_of(run), cluster_choices(run)
    groups = [
        list(choices)[at : at + CARDS_AT_ONCE] for at in range(0, len(choices), CARDS_AT_ONCE)
    ]
    shown = 0
    if groups[1:]:
        titles = [f"{group[0]} to {group[-1]}" for group in groups]
        shown = st.selectbox(
            "Clusters", range(len(groups)), 0, titles.__getitem__, key="cards", width=180
        )
    for place, cluster in enumerate(groups[shown]):
        if place % 2 == 0:
            cells = st.columns(2)
        with cells[place % 2].container(border=True, height="stretch", gap="xsmall"):
            _card(run, lexicon.card(cluster), choices)
    st.button(
        "Add an empty cluster",
        help="For a class that the run has missed. Name it, pin a few words to it, and refit.",
        on_click=change,
        args=(run, lambda editor: editor.add()),
        icon=":material/add:",
    )


def _card(run: Run, card: Card, choices: dict[int, str]) -> None:
    cluster, other = card.cluster, f"merge-{card.cluster}"

    def merge() -> None:
        change(run, lambda editor: editor.merge([st.session_state[other], cluster]))
        st.session_state[other] = None

    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.html(
            f'<span class="posmi-chip">{dot(colour_of(cluster))}{cluster}</span>', width="content"
        )
        name_field(run, cluster, "" if card.name == str(cluster) else card.name)
        st.html(card_heading(card))
        with st.popover("Change", type="tertiary"):
            others = [one for one in choices if one != cluster]
            title = lambda one: choices.get(one, str(one))  # noqa: E731
            st.selectbox(
                "Merge it into", others, None, title, key=other, on_change=merge, width=300
            )
            split = lambda editor: editor.split(cluster)  # noqa: E731
            help = "Divides its words by their vectors. The smaller half becomes a new cluster."
            st.button("Split it in two", f"split-{cluster}", help, change, (run, split))
    st.html(card_body(card, partial(selection.word_url, run)))


def show_words(run: Run) -> None:
    words, choices = lexicon_of(run).table, cluster_choices(run)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "A word, or -ing, or un-"
        query = st.text_input("Search", placeholder=hint, icon=":material/search:", width=240)
        cluster = st.selectbox(
            "Cluster",
            list(choices),
            None,
            lambda one: choices.get(one, str(one)),
            key="only",
            placeholder="All",
            width=280,
        )
        order = st.segmented_control("Sort by", ORDERS, default=ORDERS[0], required=True)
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
        column_config=display.COLUMNS | {"word": "Word"},
        on_select="rerun",
        selection_mode="multi-row",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        display.download(words, "lexicon")
        cut = f" The first {MOST_ROWS:,} are shown." * (len(words) > MOST_ROWS)
        st.caption(
            f"{len(words):,} words.{cut} Tick some to see their sentences, or to correct them."
        )
    if len(chosen := words.iloc[event["selection"]["rows"]]):
        move_words(run, chosen["word"].tolist(), "lexicon")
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


def show_exports(run: Run) -> None:
    st.caption("Each of these follows your edits.")
    for name, entry in EXPORTS.items():
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.download_button(
                entry.title,
                partial(export, run, name),
                f"posmi-{run.id}-{entry.file}",
                on_click="ignore",
                icon=":material/download:",
                width=240,
            )
            st.markdown(entry.summary)
