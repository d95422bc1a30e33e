"""Telling the user what went wrong, or what came of an action."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from pages.widgets.markup import plain
from pages.widgets.state import remembered
from posmi_core.errors import PosmiError, explain

Kind = Literal["check", "info", "warning", "error"]  # each is the name of an icon


class _Notices(list[tuple[str, Kind]]):
    pass


def without_flags(message: str) -> str:
    """A message names a setting in words, as its control does, and adds its flag in brackets."""
    return re.sub(r" \(--[a-z-]+\)", "", message)


def describe(error: Exception) -> str:
    """One line. What is not the user's doing goes to the log too."""
    if not isinstance(error, PosmiError | OSError):
        logging.getLogger("posmi").error("A page failed.", exc_info=error)
    return without_flags(explain(error))


@contextmanager
def friendly_errors() -> Iterator[None]:
    """Show any failure as one message, in place."""
    try:
        yield
    except Exception as error:
        st.error(plain(describe(error)), icon=":material/error:")


def notify(text: str, kind: Kind = "check") -> None:
    """Plain text for the next drawing to float over the page, so it outlives a rerun."""
    remembered(_Notices).append((text, kind))


def show_notices() -> None:
    notices = remembered(_Notices)
    while notices:
        text, kind = notices[0]
        st.toast(plain(text), icon=f":material/{kind}:", duration=4 if kind == "check" else 10)
        del notices[:1]
