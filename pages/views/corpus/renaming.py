"""Renaming a corpus."""

from functools import partial

import streamlit as st

from pages.widgets import actions, dialogs
from pages.widgets.subjects import Subject
from posmi_core.store.records import MAX_NAME_LENGTH
from posmi_core.store.workspace import Workspace


def rename_button(workspace: Workspace, digest: str, title: str) -> None:
    subject, draw = Subject.of_corpus(workspace, digest, title), partial(_form, workspace, digest)
    dialogs.button("Rename", "Rename", subject, draw, icon=":material/edit:", type="tertiary")


def _form(workspace: Workspace, digest: str) -> None:
    def save() -> None:
        workspace.rename_corpus(digest, name)
        dialogs.close()

    with st.form("rename", border=False):
        present = workspace.corpus(digest).name[:MAX_NAME_LENGTH]
        name = st.text_input("Name", present, MAX_NAME_LENGTH, key=f"rename-{digest}")
        actions.submit("Save", "rename", save, digest, in_form=True, type="primary")
