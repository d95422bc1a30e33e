"""The ways to add a corpus. Each tab is read by itself, so nothing that is hidden joins in."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from pages.views.corpus.examples import show_examples
from pages.views.corpus.importing import import_control
from pages.views.corpus.reading import Inputs, read_inputs
from pages.views.corpus.treebanks import download_control
from pages.widgets.file_inputs import as_upload, clear_uploader, lasting_uploader
from pages.widgets.messages import friendly_errors
from pages.widgets.state import remembered, renew, widget_key
from posmi_core.corpus.files import Upload
from posmi_core.store.workspace import Workspace

TABS = ("Upload", "Paste", "Download")


@dataclass
class _OpenTab:
    tab: str = TABS[0]


def add_corpus(workspace: Workspace) -> bool:
    """Draw the tabs that add a corpus. Return whether the open one has unreadable text."""
    with st.container(border=True):
        opened = remembered(_OpenTab)
        opened.tab = st.session_state.setdefault("source", opened.tab)
        upload, paste, download = st.tabs(TABS, key="source", on_change="rerun")
        with upload:
            files = lasting_uploader(
                "Upload one or several files, to be read as one corpus",
                "upload",
                accept_multiple_files=True,
                help="Plain text, Word, FLEx, ELAN, Toolbox, USFM, tables, CoNLL, WebAnno, "
                "word/TAG, trees or JSON Lines; also .gz or .zip.",
            )
            inputs: Inputs = {file.file_id: partial(as_upload, file) for file in files}
            bad_files = read_inputs(workspace, inputs, "upload")
        with paste:
            text = st.text_area(
                "Paste text in any script",
                key=widget_key("paste"),
                height=140,
                persist_state="session",
            )
            st.button("Read it")  # leaving the box sends its text
            inputs = {text: partial(Upload, "Pasted text", text.encode(errors="replace"))}
            bad_text = read_inputs(workspace, inputs if text.strip() else {}, "paste")
        with download:
            download_control(workspace)
        with friendly_errors(), st.container(horizontal=True, vertical_alignment="center"):
            show_examples(workspace, clear_upload)
            st.space("stretch")
            import_control(workspace)
    return bool((bad_files and upload.open) or (bad_text and paste.open))


def clear_upload() -> None:
    clear_uploader("upload")
    renew("paste")
