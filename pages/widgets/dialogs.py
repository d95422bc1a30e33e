"""Dialogs that stay with the thing they were opened for, until the user closes them.

A plain `st.dialog` closes whenever the page is drawn again, as when a job ends.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import streamlit as st

from pages.widgets import actions
from pages.widgets.markup import plain
from pages.widgets.messages import friendly_errors
from pages.widgets.state import remembered
from pages.widgets.subjects import Subject
from posmi_core.store.records import MAX_NAME_LENGTH
from posmi_core.support.errors import quote


class Dialog(NamedTuple):
    title: str  # as plain text
    draw: Callable[[], None]
    subject: Subject | None = None  # if it has gone, the dialog says so and is not drawn
    width: Literal["small", "medium", "large"] = "small"


@dataclass
class _OpenDialog:
    dialog: Dialog | None = None
    page: str = ""


def show(dialog: Dialog) -> None:
    """For an action or a callback. The dialog opens as the page is next drawn."""
    remembered(_OpenDialog).dialog = dialog


def close() -> None:
    remembered(_OpenDialog).dialog = None


def is_open() -> bool:
    return remembered(_OpenDialog).dialog is not None


def redraw_page() -> None:
    """Draw the whole page again, for a poll that has found a change.

    While a dialog is open it does nothing, since a slow browser could drop what is being typed
    there. Closing the dialog draws the page anyway.
    """
    if not is_open():
        st.rerun()


def _opening_button(verb: str, subject: Subject, draw: Callable[[], None], **look: Any) -> None:
    """Opens a dialog with a title such as: Rename the run “first”."""
    dialog = Dialog(f"{verb} the {subject.kind} {quote(subject.name)}", draw, subject)
    actions.button(verb, f"{verb}-{subject.kind}", partial(show, dialog), subject.id, **look)


def rename_button(
    subject: Subject, name: str, rename: Callable[[str], object], **look: Any
) -> None:
    """Rename, which asks for the new name in a field that starts with the present one."""

    def draw() -> None:
        def save() -> None:
            rename(typed)
            close()

        with st.form("rename", border=False):
            key = f"rename-{subject.id}"
            typed = st.text_input("Name", name[:MAX_NAME_LENGTH], MAX_NAME_LENGTH, key=key)
            actions.submit("Save", "rename", save, subject.id, in_form=True, type="primary")

    _opening_button("Rename", subject, draw, icon=":material/edit:", **look)


def delete_button(
    subject: Subject, consequences: Callable[[], str], delete: Callable[[], object], **look: Any
) -> None:
    """Delete, which asks first. consequences: plain text that says what goes with the subject.

    Example:
        subject = Subject("experiment", grid.id, grid.record.title, lambda: grid.path.exists())
        dialogs.delete_button(subject, lambda: "Its runs go with it.", grid.delete)
    """

    def confirmed() -> str:
        delete()
        close()
        return f"{quote(subject.name)} is in the trash."

    def draw() -> None:
        st.markdown(plain(consequences()))
        st.caption("You can restore it from the trash, which is in the sidebar.")
        actions.submit(
            "Move to the trash", "confirm", confirmed, subject.id, doing="Deleting", type="primary"
        )

    _opening_button("Delete", subject, draw, icon=":material/delete:", **look)


def draw_open(page: str) -> None:
    """Every page does this. Leaving a page closes its dialog."""
    state = remembered(_OpenDialog)
    if state.page != page:
        state.page, state.dialog = page, None
    if dialog := state.dialog:
        st.dialog(plain(dialog.title), width=dialog.width, on_dismiss=close)(_contents)(dialog)


def _contents(dialog: Dialog) -> None:
    with friendly_errors():
        if dialog.subject and not dialog.subject.exists():
            st.info(plain(f"{quote(dialog.subject.name)} is already gone."), icon=":material/info:")
        else:
            dialog.draw()
