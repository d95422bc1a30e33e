"""What a browser tab remembers between drawings, besides its widgets' own values."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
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


class _Generations(Counter[str]):
    pass


def widget_key(name: str) -> str:
    """The key of a widget that `renew` can replace."""
    return f"{name}-{remembered(_Generations)[name]}"


def renew(name: str) -> None:
    """Replace a widget by a new one. What the browser still sends for the old one is ignored."""
    remembered(_Generations)[name] += 1


def key_holding(name: str, value: object) -> str:
    """The key of a field that must show this value. A field that holds another is replaced:
    if it were only refilled, a browser that lags would send the old value back as a change."""
    if st.session_state.get(widget_key(name), value) != value:
        renew(name)
    return widget_key(name)
