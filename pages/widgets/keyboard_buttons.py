"""For the keyboard: a button that stands in for a click on a table's row or a matrix's cell."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import streamlit as st

from pages.widgets import actions, dialogs

Lists = Callable[[], Mapping[str, Sequence[str]]]  # the options of each field, by its label


def keyboard_button(label: str, key: str, lists: Lists, on_click: Callable[..., object]) -> None:
    """A button that is visible only while it has the focus, and opens a dialog of lists.

    on_click: an action, which gets the index that was chosen in each list.
    """

    def draw() -> None:
        places = [
            st.selectbox(name, range(len(options)), 0, options.__getitem__, key=f"{name}-{key}")
            for name, options in lists().items()
        ]

        def choose() -> object:
            dialogs.close()
            return on_click(*places)

        actions.submit("Open it", f"open-{key}", choose, type="primary")

    show = partial(dialogs.show, dialogs.Dialog(label, draw, width="medium"))
    actions.button(
        label, f"keyboard-button-{key}", show, icon=":material/keyboard:", type="tertiary"
    )
