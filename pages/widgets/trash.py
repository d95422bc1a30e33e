"""The trash: restoring what was deleted, and emptying it."""

from functools import partial

import streamlit as st

from pages.widgets import actions, dialogs
from posmi_core.figures.markup import isolated
from posmi_core.store.trash import Deleted
from posmi_core.store.workspace import Workspace
from posmi_core.support.errors import counted, quote


def trash_button(workspace: Workspace) -> None:
    """Always there, since another tab or a command may have deleted something."""
    dialog = dialogs.Dialog("Trash", partial(_contents, workspace), width="medium")
    show = partial(dialogs.show, dialog)
    actions.button("Trash", "trash", show, icon=":material/delete:", type="tertiary")


def _contents(workspace: Workspace) -> None:
    if not (entries := workspace.trash()):
        st.markdown("The trash is empty. Corpora, runs and experiments that you delete wait here.")
        return
    for entry in entries:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(f'<b>{isolated(entry.name)}</b><br><span class="posmi-quiet">{_facts(entry)}')
            restore = partial(_restore, workspace, entry)
            actions.button("Restore", "restore", restore, entry.id, icon=":material/undo:")
    ids = [entry.id for entry in entries]
    with st.popover("Empty the trash", icon=":material/delete_forever:", key=f"empty-{ids}"):
        what = "This" if len(ids) == 1 else f"These {len(ids)}"
        st.markdown(f"{what} cannot be restored afterwards.")
        empty = partial(workspace.empty_trash, ids)
        actions.button("Delete for good", "empty", empty, ids, type="primary")


def _facts(entry: Deleted) -> str:
    runs = f" with {counted(entry.runs, 'run')}" * (entry.kind != "run")
    when = entry.deleted.astimezone().strftime("%Y-%m-%d %H:%M")
    return f"{entry.kind.capitalize()}{runs} · {max(entry.bytes / 1e6, 0.1):,.1f} MB · {when}"


def _restore(workspace: Workspace, entry: Deleted) -> str:
    if entry.id not in (other.id for other in workspace.trash()):
        return f"{quote(entry.name)} is no longer in the trash."
    return f"{quote(workspace.restore(entry.id).name)} is back."
