"""Downloading a treebank on the Corpus page."""

from dataclasses import dataclass

import streamlit as st

from pages.widgets import selection
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors
from pages.widgets.state import remembered
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.text import Corpus
from posmi_core.corpus.treebanks import Progress, download_treebank
from posmi_core.store.workspace import Workspace


@dataclass
class _LastDownload:
    name: str = ""
    licence: str = ""


def fetch_corpus(name: str, progress: Progress = lambda done, total: None) -> Corpus:
    """Download and read a treebank, and remember its licence for the page to show."""
    treebank, last = download_treebank(name, progress), remembered(_LastDownload)
    corpus = read_corpus(treebank.file)
    last.name, last.licence = corpus.name, treebank.licence
    return corpus


def download_control(workspace: Workspace) -> None:
    last = remembered(_LastDownload)
    with (
        st.form("treebank", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        help = "Its name as on universaldependencies.org. It comes from its repository on GitHub."
        name = st.text_input(
            "A Universal Dependencies treebank",
            placeholder="Welsh-CCG",
            help=help,
            key="treebank-name",
            persist_state="session",
        )
        pressed = st.form_submit_button("Download")
    with friendly_errors():
        if pressed:
            bar = st.empty()
            with st.spinner("Downloading"):
                corpus = fetch_corpus(
                    name,
                    lambda done, total: bar.progress(
                        done / (total or done + 2**23), f"{done / 1e6:.1f} MB"
                    ),
                )
                workspace.add_corpus(corpus)
            selection.choose_corpus(corpus.digest)
            st.rerun()
    if last.name:
        st.markdown(f"The licence of {plain(last.name)}:")
        st.code(last.licence, language=None, wrap_lines=True, height=120)
