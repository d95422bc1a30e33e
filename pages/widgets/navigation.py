"""The list of pages."""

import threading
from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit.navigation.page import Page

from pages.widgets import selection
from posmi_core.support.private_apis.late_timers import ignore_late_timers

PAGES = {
    "corpus": ("Corpus", "description", "Was my file read correctly, and what is in it?"),
    "train": ("Train", "monitoring", "Is it learning? Which objective is ahead?"),
    "bias": (
        "Gradient bias",
        "science",
        "How wrong is a minibatch's gradient, and does it matter?",
    ),
    "confusion": ("Confusion", "grid_on", "How do the clusters line up with tags, or another run?"),
    "compare": ("Compare", "compare", "Why do two runs differ? Transitions, sizes and ambiguity."),
    "map": ("Map", "scatter_plot", "What does the space of words look like?"),
    "word": ("Word", "match_case", "What is this word, what is it like, and where does it occur?"),
    "lexicon": (
        "Lexicon",
        "book_2",
        "What is each class, and what sets it apart? Name it and correct it.",
    ),
    "teach": ("Teach", "school", "What should the model be told next, and how good is it now?"),
    "tagger": ("Tagger", "sell", "What does the model make of new text?"),
    "experiments": ("Experiments", "table_chart", "Which method wins, over seeds and languages?"),
}

# Files of our own, because the browser would fetch one of Streamlit's icons from the internet.
ICON, LOGO = (
    Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("icon.svg", "logo.svg")
)

GROUPS = {
    "Start": ("corpus", "train"),
    "Explore": ("confusion", "map", "word", "compare"),
    "Build a tagger": ("lexicon", "teach", "tagger"),
    "Study": ("bias", "experiments"),
}

_declared = threading.Event()


def _page(name: str) -> Page:
    title, icon, _ = PAGES[name]
    script = Path(__file__).parents[1] / f"{name}.py"
    return st.Page(script, title=title, icon=f":material/{icon}:", url_path=name)


def _home() -> None:
    go_to("corpus", dict(st.query_params))


def navigate() -> Page:
    ignore_late_timers()
    st.set_page_config(layout="wide", page_icon=ICON, initial_sidebar_state=250)
    st.logo(LOGO, size="large", icon_image=ICON)
    home = st.Page(_home, title="posmi", default=True, visibility="hidden")
    groups = {group: list(map(_page, names)) for group, names in GROUPS.items()}
    groups["Start"].append(home)
    current = st.navigation(groups, expanded=True)
    _declared.set()
    return current


def ensure_navigation() -> None:
    """A deep link to a new server runs its page without app.py. Start over, through it."""
    if not _declared.is_set():
        navigate()
        st.rerun()


def go_to(name: str, query: dict[str, str] | None = None) -> NoReturn:
    """Open a page, by default with the user's choices in its URL.

    Without them, the browser's history would gain an entry that Back could not restore.
    """
    st.switch_page(_page(name), query_params=selection.as_query() if query is None else query)


def link_to(name: str, label: str, part: str | None = None) -> None:
    """part: for a page that has several, and takes one from its URL."""
    st.page_link(_page(name), label=label, query_params={"part": part} if part else None)
