"""Giving a token a tag with one click or key: in a question, or wherever tokens are shown."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import streamlit as st

from pages.widgets import actions
from pages.widgets.edit_controls import (
    change_and_learn,
    commonest_words,
    last_step_id,
    note_clusters_shown,
    undo_button,
)
from pages.widgets.state import remembered, sent_by
from posmi_core.corpus.text import Text
from posmi_core.figures.markup import isolated
from posmi_core.figures.teaching import tag_buttons
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError
from posmi_core.teaching.batches import AnswerBatch
from posmi_core.teaching.recording import record
from posmi_core.teaching.sheets import word_to_tag
from posmi_core.teaching.tag_names import offered_tags

JS = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
HINT = "Click any word to correct it."


class Choice(NamedTuple):
    id: int  # later ones are larger
    about: str  # as it was drawn
    token: int
    tag: str = ""
    always: bool = False
    verb: str = ""  # of a button that is no tag


@dataclass
class _HandledChoices:
    """The choices that have been acted on. The browser may send one again."""

    ids: set[int] = field(default_factory=set)


@dataclass
class _LastCorrection:
    """What a click in this tab did. It stays on show, with Undo, until there is another step."""

    step: str | None = None
    key: str = ""
    said: str = ""


def relayed(content: str, key: str, about: str, act: Callable[[Choice], object]) -> None:
    """HTML with a palette of tags. act: an action. about: what the tokens' numbers refer to."""
    taken = remembered(_HandledChoices, key).ids

    def chosen() -> None:
        def checked() -> object:
            if choice.id in taken:
                return None
            taken.add(choice.id)
            if choice.about != about:
                raise PosmiError("The page changed before that arrived. Choose the tag again.")
            return act(choice)

        if value := sent_by(f"relay-{key}", "chosen"):
            choice = Choice(**value)
            actions.attempt(checked)
            st.rerun()

    done = max(taken, default=0)
    st.html(f'<div data-relay="{key}" data-about="{about}" data-done="{done}">{content}</div>')
    relay = st.components.v2.component("posmi_tag_choices", js=JS)
    relay(key=f"relay-{key}", data=key, on_chosen_change=chosen)


def palette(buttons: str, token: int) -> str:
    """Buttons that are on show, and listen to the keyboard."""
    return f'<div class="posmi-palette posmi-asking" data-for="{token}">{buttons}</div>'


def verb_button(verb: str, key: str = "") -> str:
    hint = f"<kbd>{key.upper()}</kbd>" * bool(key)
    return (
        f'<button class="posmi-verb" data-verb="{verb}" data-key="{key}" aria-label="{verb}">'
        f"{hint}{verb}</button>"
    )


def answer_of(choice: Choice, run: Run, text: Text) -> AnswerBatch:
    """text: that of the token, which may be new to the run."""
    batch, session = AnswerBatch(typed=True, on_screen=True), run.session
    if text.same_as(session.text):
        batch.answers[choice.token] = choice.tag
    else:
        batch.add_tokens(session.text, text, np.array([choice.token]), [choice.tag])
    if choice.always:
        batch.always[word_to_tag(session, text, choice.token)] = choice.tag
    return batch


def correctable(content: str, key: str, run: Run, text: Text, digest: str = "") -> None:
    """HTML in which a click on anything with `data-token`, a position in the text, offers tags.

    digest: the text's, unless it is the run's own.
    """

    last = remembered(_LastCorrection, run.id)

    def correct(choice: Choice) -> str:
        batch = answer_of(choice, run, text)
        if said := change_and_learn(run, partial(record, batch=batch)):
            last.step, last.key, last.said = last_step_id(run), key, said
        return "" if said else " ".join(batch.notices) or "That was answered so."

    corrections, names, examples = run.corrections, run.cluster_names, commonest_words(run)
    numbers = {str(c): examples[c] for c in sorted(examples) if not corrections.is_named(c)}
    tags = offered_tags(corrections) if corrections.tags() else []
    menu = (
        '<div class="posmi-palette posmi-menu"><p dir="ltr"><b><bdi class="posmi-menu-word"></bdi>'
        '</b> has the label <bdi class="posmi-menu-label"></bdi>. What should it be?</p>'
        f"{tag_buttons([*tags, *numbers], names, numbers)}</div>"
    )
    note_clusters_shown(run)
    relayed(content + menu, key, run.id + digest, correct)
    if last.said and (last.step, last.key) == (last_step_id(run), key):
        with st.container(key="last-correction", horizontal=True, vertical_alignment="center"):
            st.html(f'<span role="status">{isolated(last.said, 300)}</span>')
            undo_button(run, "correction")
            close = partial(setattr, last, "said", "")
            actions.button("Close", "close-correction", close, last.step, type="tertiary")
