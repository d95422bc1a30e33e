"""Importing a run, or another tool's output."""

import streamlit as st

from pages.widgets import selection
from pages.widgets.file_inputs import as_upload
from pages.widgets.messages import friendly_errors, notify
from pages.widgets.navigation import go_to
from pages.widgets.state import renew, uninterrupted, widget_key
from posmi_core.store.importing import take_in
from posmi_core.store.workspace import Workspace


def import_control(workspace: Workspace) -> None:
    digest = selection.get("corpus")
    field = f"import-{digest}"  # a file that was given for one corpus is not tried on the next
    with st.popover("Import a run", icon=":material/upload:", type="tertiary"), friendly_errors():
        label = "A run that posmi exported; or, for the chosen corpus, another tool's output"
        help = "Another tool's output is a Brown paths file, or a label for each token."
        if file := st.file_uploader(label, key=widget_key(field), help=help):
            with uninterrupted():
                corpus = workspace.corpus(digest) if digest else None
                run, notice = take_in(as_upload(file), corpus, workspace)
                renew(field)
                if notice:
                    notify(notice, "warning")
                selection.choose_corpus(run.record.corpus)
                selection.choose("run", run.id)
            go_to("lexicon")
