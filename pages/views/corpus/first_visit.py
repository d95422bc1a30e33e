"""What posmi does, and three ways in. The way that was taken decides where a corpus leads."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import streamlit as st

from pages.views.corpus.examples import start_training
from pages.widgets import actions
from pages.widgets.navigation import go_to
from pages.widgets.state import remembered
from posmi_core.corpus.demo import demo_corpus
from posmi_core.methods import PAPERS_PAIR
from posmi_core.store.workspace import Workspace

Way = Literal["compare", "tagger"]
HINTS: dict[Way, str] = {
    "compare": "Add a corpus with gold tags below, such as a CoNLL-U file, or try the demo.",
    "tagger": "Upload or paste your text below. It needs no tags, and 10,000 words are a start.",
}


@dataclass
class _WayIn:
    way: Way | None = None


def show_ways(workspace: Workspace) -> None:
    taken = remembered(_WayIn)
    st.markdown(
        "**posmi finds the parts of speech of any language from text alone.** It looks for the "
        "word classes that the surrounding words predict best, and lets you watch them form, "
        "name them, and take them away as a tagger."
    )
    ways: dict[str, tuple[str, str, actions.Action]] = {
        "See why it works": (
            "Two objectives train side by side on a small demo. One finds parts of speech, and "
            "the curves show why the other does not.",
            "Watch it learn",
            lambda: start_training(workspace, demo_corpus(), *PAPERS_PAIR),
        ),
        "Compare methods": (
            "Run a dozen methods over several seeds on a tagged corpus, and leave with a table "
            "that a paper can print.",
            "Start with a tagged corpus",
            partial(setattr, taken, "way", "compare"),
        ),
        "Build a tagger": (
            "Bring raw text in any language, or files from FLEx, ELAN or Toolbox. Train, correct "
            "a little, and tag new text.",
            "Start with raw text",
            partial(setattr, taken, "way", "tagger"),
        ),
    }
    for cell, (title, (text, label, action)) in zip(st.columns(3), ways.items(), strict=True):
        with cell.container(border=True, height="stretch", vertical_alignment="distribute"):
            st.markdown(f"**{title}**\n\n{text}")
            first = title == next(iter(ways)) and not taken.way
            actions.button(label, label, action, type="primary" if first else "secondary")
    with st.container():  # which keeps its place
        if taken.way:
            st.info(HINTS[taken.way], icon=":material/arrow_downward:")


def onward_button(gold: bool) -> None:
    """Lead from the corpus to the next page of the way that was taken."""
    way, label, page = remembered(_WayIn).way, "Train on this corpus", "train"
    if way == "compare" and gold:
        label, page = "Compare methods on it", "experiments"
    elif way == "tagger":
        label = "Train a tagger on it"
    if st.button(label, icon=":material/arrow_forward:", type="primary"):
        if way == "tagger":
            st.session_state["methods"] = ["universal"]
        go_to(page)
