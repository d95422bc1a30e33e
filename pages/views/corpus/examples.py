"""Corpora for a user who has no file: the demo, and small treebanks that train at one click."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.views.corpus.treebanks import fetch_corpus
from pages.widgets import actions, selection, training
from pages.widgets.messages import notify
from pages.widgets.navigation import go_to
from posmi_core.corpus.demo import demo_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.methods import DEFAULT_METHOD
from posmi_core.model.planning import plan_run
from posmi_core.store.workspace import Workspace

TREEBANKS = ("English-PUD", "Spanish-PUD", "Hindi-PUD", "Welsh-CCG", "Wolof-WTB")


def show_examples(workspace: Workspace, clear: Callable[[], None]) -> None:
    """Draw the buttons for the demo and the treebanks. `clear` puts away what was uploaded."""

    def add_demo() -> None:
        workspace.add_corpus(corpus := demo_corpus())
        selection.choose_corpus(corpus.digest)
        clear()

    def add_treebank(name: str) -> None:
        corpus = fetch_corpus(name)
        clear()
        notify(
            f"{corpus.name} is from Universal Dependencies. The Corpus page has its licence.",
            "info",
        )
        start_training(workspace, corpus, DEFAULT_METHOD)

    actions.button("Try the demo", "demo", add_demo, icon=":material/auto_awesome:")
    st.caption("It is synthetic. Or download a treebank and train on it:", width="content")
    for name in TREEBANKS:
        language = name.partition("-")[0]
        actions.submit(language, name, partial(add_treebank, name), doing="Downloading")


def start_training(workspace: Workspace, corpus: Corpus, *methods: str) -> None:
    """Train on a corpus, unless it has runs already, and go to the Train page."""
    workspace.add_corpus(corpus)
    selection.choose_corpus(corpus.digest)
    if not workspace.runs(corpus.digest):
        training.start(workspace, [plan_run(corpus, method) for method in methods])
    go_to("train")
