"""Downloading a treebank on the Corpus page."""

import streamlit as st

from pages.widgets import selection
from pages.widgets.frame import friendly_errors
from pages.widgets.markup import plain
from posmi_core.corpus.reading import read_corpus
from posmi_core.corpus.treebanks import download_treebank
from posmi_core.store.workspace import Workspace


def download_control(workspace: Workspace) -> None:
    with (
        st.form("treebank", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        help = "Its name as on universaldependencies.org. It comes from its repository on GitHub."
        name = st.text_input(
            "A Universal Dependencies treebank", placeholder="Welsh-CCG", help=help
        )
        pressed = st.form_submit_button("Download")
    with friendly_errors():
        if pressed:
            bar = st.empty()
            treebank = download_treebank(
                name,
                lambda done, total: bar.progress(
                    done / (total or done + 2**23), f"{done / 1e6:.1f} MB"
                ),
            )
            with st.spinner("Reading"):
                workspace.add_corpus(corpus := read_corpus(treebank.file))
            st.session_state["licence"] = corpus.name, treebank.licence
            selection.choose_corpus(corpus.digest)
            st.rerun()
    if licence := st.session_state.get("licence"):
        st.markdown(f"The licence of {plain(licence[0])}:")
        st.code(licence[1], language=None, wrap_lines=True, height=120)
