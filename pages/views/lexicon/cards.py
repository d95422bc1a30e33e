"""A card for each cluster, on which it is named, merged or split."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.views.lexicon.name_fields import name_field
from pages.views.lexicon.profiles import profile_button
from pages.widgets import actions, selection
from pages.widgets.edit_controls import change, cluster_choices
from pages.widgets.pacing import let_browser_paint
from pages.widgets.state import renew, widget_key
from pages.widgets.subjects import Subject
from posmi_core.analysis.lexicon import ClusterCard
from posmi_core.figures.cards import card_body, card_heading
from posmi_core.figures.markup import dot
from posmi_core.figures.style import colour_of
from posmi_core.store.run import Run
from posmi_core.teaching.editor import Editor
from posmi_core.teaching.label_profiles import profiles_of

CARDS_AT_ONCE, CARDS_IN_SIGHT = 24, 4


def show_cards(run: Run) -> None:
    lexicon, choices = run.session.lexicon, cluster_choices(run)
    groups = [
        list(choices)[at : at + CARDS_AT_ONCE] for at in range(0, len(choices), CARDS_AT_ONCE)
    ]
    shown = 0
    if groups[1:]:
        titles = [f"{group[0]} to {group[-1]}" for group in groups]
        shown = st.selectbox(
            "Clusters",
            range(len(groups)),
            0,
            titles.__getitem__,
            key="cards",
            width=180,
            persist_state="session",
        )
    for place, cluster in enumerate(groups[shown]):
        if place == CARDS_IN_SIGHT:
            let_browser_paint()
        if place % 2 == 0:
            cells = st.columns(2)
        with cells[place % 2].container(border=True, height="stretch", gap="xsmall"):
            _card(run, lexicon.card(cluster), choices)
    actions.button(
        "Add an empty cluster",
        "add-cluster",
        partial(change, run, Editor.add),
        Subject.of(run),
        help="For a class that the run has missed. Name it, and tag a few words with it.",
        icon=":material/add:",
    )


def _card(run: Run, card: ClusterCard, choices: dict[int, str]) -> None:
    cluster = card.cluster
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.html(
            f'<span class="posmi-chip">{dot(colour_of(cluster, card.name))}{cluster}</span>',
            width="content",
        )
        name_field(run, cluster, "" if card.name == str(cluster) else card.name)
        st.html(card_heading(card))
        _menu(run, cluster, choices)
    st.html(card_body(card, profiles_of(run.session), partial(selection.word_url, run)))
    profile_button(run, cluster)


def _menu(run: Run, cluster: int, choices: dict[int, str]) -> None:
    menu, merging = f"menu-{run.id}-{cluster}", f"merge-{cluster}-{run.id}"
    field, subject = widget_key(merging), Subject.of(run)

    def close_and(steps: Callable[[Editor], object]) -> str:
        renew(menu)
        renew(merging)
        return change(run, steps)

    def merge() -> str:
        into = st.session_state[field]
        return close_and(lambda editor: editor.merge([into, cluster]))

    with st.popover("Change", type="tertiary", key=widget_key(menu)):
        st.selectbox(
            "Merge it into",
            [other for other in choices if other != cluster],
            None,
            lambda other: choices.get(other, str(other)),
            key=field,
            on_change=actions.callback(merging, merge, subject),
            width=300,
        )
        split = partial(close_and, lambda editor: editor.split(cluster))
        help = "Divides its words by their vectors. The smaller half becomes a new cluster."
        actions.button("Split it in two", f"split-{cluster}", split, subject, help=help)
