"""Controls that act once, on what the user saw. Use these for every press that changes something.

A plain `if st.button(...)` acts on whatever the next drawing finds, and as often as it is pressed.
Here a press is bound to its drawing, and spends the button. The second click of a double click
may land on the next drawing already, which only the browser can tell: see `clicks.js`.

An action takes no arguments and calls no `st.*`. It may use `selection.choose`, `notify` and
`remembered`, and end with `go_to`. If it returns a string, that is shown. Then the whole page is
drawn again, also from inside a fragment. If it raises, the cause is shown and it is not spent.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from pages.widgets.messages import describe, notify
from pages.widgets.state import remembered, renew, uninterrupted, widget_key
from pages.widgets.subjects import Subject
from posmi_core.support.errors import PosmiError, quote

Action = Callable[[], object]


@dataclass
class _ActionLock:
    """One action at a time in a tab: a drawing that was cut short may still be acting."""

    lock: threading.RLock = field(default_factory=threading.RLock)


@dataclass
class _Press:
    """Streamlit forgets a press if a poll restarts the drawing before it has reached
    the button. Both drawings are on one thread, and those of a later visit are not."""

    thread: threading.Thread | None = None

    def note(self) -> None:
        self.thread = threading.current_thread()

    def take(self) -> bool:
        thread, self.thread = self.thread, None
        return thread is threading.current_thread()


def _perform(action: Action) -> None:
    with uninterrupted(), remembered(_ActionLock).lock:
        if isinstance(said := action(), str) and said:
            notify(said)


def attempt(action: Action) -> None:
    """Act now, after any action of this tab that is under way. A failure becomes a notice."""
    with uninterrupted():
        try:
            _perform(action)
        except Exception as error:
            notify(describe(error), "error")


def _once(name: str, action: Action, about: object) -> Action:
    drawn = widget_key(name)

    def unless_spent() -> object:
        if widget_key(name) != drawn:
            return None
        if isinstance(about, Subject) and not about.exists():
            raise PosmiError(f"The {about.kind} {quote(about.name)} has been deleted.")
        said = action()
        renew(name)
        return said

    return unless_spent


def callback(name: str, action: Action, about: object = "") -> Callable[[], None]:
    """For the `on_change` of a widget that acts, and whose key is `widget_key(name)`."""
    once = _once(name, action, about)

    def act() -> None:
        attempt(once)
        st.rerun()

    return act


def button(label: str, key: str, action: Action, about: object = "", **look: Any) -> None:
    """A button that calls the action as it was when the button was drawn.

    about: what it acts on, such as an id. When that changes, it is another button.
        If it is a `Subject` that has been deleted meanwhile, a message says so instead.
    look: for `st.button`.

    Example:
        actions.button("Continue", "continue", grid.start, about=grid.id, type="primary")
    """
    name = f"{key}-{about}"
    st.button(label, widget_key(name), on_click=callback(name, action, about), **look)


def submit(
    label: str,
    key: str,
    action: Action,
    about: object = "",
    *,
    doing: str = "Working",
    in_form: bool = False,
    **look: Any,
) -> None:
    """As `button`, for an action that uses fields, which may have been typed in without Enter.

    It calls the action of the drawing that follows the press, so draw it after those fields, and
    inside `friendly_errors`. If `about` has changed by then, nothing is done.

    doing: for the spinner.
    in_form: whether it is the button of an `st.form`.
    """
    name = f"{key}-{about}"
    once, draw = _once(name, action, about), st.form_submit_button if in_form else st.button
    press = remembered(_Press, widget_key(name))
    pressed = draw(label, key=widget_key(name), on_click=press.note, **look)
    if press.take() or pressed:
        with st.spinner(doing):
            _perform(once)
        st.rerun()
