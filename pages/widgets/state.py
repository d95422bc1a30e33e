"""What a browser tab remembers between drawings, besides its widgets' own values."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
Memory = dict[tuple[type, str], Any]

_held: ContextVar[Memory | None] = ContextVar("held", default=None)


def _memory() -> Memory:
    memory: Memory = _held.get() or st.session_state.setdefault("posmi", {})
    return memory


def remembered(kind: type[T], key: str = "") -> T:
    """This tab's one instance of a class, or one for each key. It is made at its first use."""
    instance: T = _memory().setdefault((kind, key), kind())
    return instance


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A new request ends a script at its next use of `st.session_state`. In here, `remembered`
    makes no such use, so work that has begun is also noted as done."""
    token = _held.set(_memory())
    try:
        yield
    finally:
        _held.reset(token)


@dataclass
class _Widget:
    generation: int = 0
    held: object = None  # when posmi last filled it or read it


def widget_key(name: str) -> str:
    """The key of a widget that `renew` can replace."""
    return f"{name}-{remembered(_Widget, name).generation}"


def renew(name: str) -> None:
    """Replace a widget by a new one. A browser that lags may yet set off the old one's callback."""
    remembered(_Widget, name).generation += 1


def sent_by(key: str, event: str) -> Any:
    """What a component has sent with an event, for its callback. None if the component is gone:
    a browser that lags can set off the callback after the user has left the page."""
    return st.session_state.get(key, {}).get(event)


def key_holding(name: str, value: object) -> str:
    """The key of a field that must show this value. A field that holds another is replaced:
    if it were only refilled, a browser that lags would send the old value back as a change."""
    if st.session_state.get(widget_key(name), value) != value:
        renew(name)
    remembered(_Widget, name).held = value
    return widget_key(name)


def take_typed(name: str) -> str | None:
    """What has been typed in a field of `key_holding` since this was last asked, if anything.

    An `on_change` cannot tell: it is lost if a click follows at once and cuts the drawing short.
    """
    widget = remembered(_Widget, name)
    typed: str | None = st.session_state.get(widget_key(name))
    if typed in (None, widget.held):
        return None
    widget.held = typed
    return typed
