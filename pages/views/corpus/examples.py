"""Corpora for a user who has no file: the demo, and small treebanks that train at one click."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.views.corpus.treebanks import fetch_corpus
from pages.widgets import actions, selection
from pages.widgets.navigation import go_to
from posmi_core.corpus.demo import demo_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.jobs.training import start_run
from posmi_core.methods import DEFAULT_METHOD
from posmi_core.model.planning import plan_run
from posmi_core.store.workspace import Workspace

TREEBANKS = {  # with their thousands of tokens
    "English-PUD": 21,
    "Spanish-PUD": 23,
    "Hindi-PUD": 24,
    "Welsh-CCG": 55,
    "Wolof-WTB": 44,
}


def show_examples(workspace: Workspace, clear: Callable[[], None]) -> None:
    """A row's worth of buttons. clear: puts away what was uploaded or pasted."""

    def add_demo() -> None:
        workspace.add_corpus(corpus := demo_corpus())
        selection.choose_corpus(corpus.digest)
        clear()

    def add_treebank(name: str) -> None:
        corpus = fetch_corpus(name)
        clear()
        start_training(workspace, lambda: corpus, DEFAULT_METHOD)

    help = "A synthetic corpus from a small grammar, with no download."
    actions.button("Try the demo", "demo", add_demo, icon=":material/auto_awesome:", help=help)
    st.caption("or download and train on real words:", width="content")
    for name, size in TREEBANKS.items():
        actions.submit(
            name.partition("-")[0],
            name,
            partial(add_treebank, name),
            doing="Downloading",
            help=f"UD {name}, about {size},000 tokens under CC BY-SA, from its GitHub repository.",
        )


def start_training(workspace: Workspace, make: Callable[[], Corpus], *methods: str) -> None:
    """An action, which ends on the Train page. A corpus that has runs gets no more."""
    workspace.add_corpus(corpus := make())
    selection.choose_corpus(corpus.digest)
    if not workspace.runs(corpus.digest):
        runs = [start_run(workspace, plan_run(corpus, method))[0] for method in methods]
        selection.choose("run", runs[0].id)
    go_to("train")
