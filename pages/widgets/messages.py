"""Telling the user what went wrong, or what came of an action."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from pages.widgets.markup import plain
from pages.widgets.state import remembered
from posmi_core.support.errors import PosmiError, SettingError, explain

Kind = Literal["check", "info", "warning", "error"]  # each is the name of an icon
READING_PACE = 10  # characters a second, which sets how long a long notice stays


class _Notices(list[tuple[str, Kind]]):
    pass


def without_flags(message: str) -> str:
    """A message says what to do in the words of a control, and adds in brackets the flag or the
    command that does the same."""
    return re.sub(r" \((--[a-z][a-z =-]*|`posmi\b[^`]+`)\)", "", message)


def describe(error: Exception) -> str:
    """One line. What is not the user's doing goes to the log too."""
    if not isinstance(error, PosmiError | OSError):
        logging.getLogger("posmi").error("A page failed.", exc_info=error)
    return error.by_titles if isinstance(error, SettingError) else without_flags(explain(error))


def show_error(message: object) -> None:
    st.error(plain(without_flags(str(message))), icon=":material/error:")


@contextmanager
def friendly_errors() -> Iterator[None]:
    """Show any failure as one message, in place."""
    try:
        yield
    except Exception as error:
        show_error(describe(error))


def notify(text: str, kind: Kind = "check") -> None:
    """Plain text for the next drawing to float over the page, so it outlives a rerun."""
    remembered(_Notices).append((without_flags(text), kind))


def show_notices() -> None:
    notices = remembered(_Notices)
    while notices:
        text, kind = notices[0]
        seconds = max(4 if kind == "check" else 10, len(text) // READING_PACE)
        st.toast(plain(text), icon=f":material/{kind}:", duration=seconds)
        del notices[:1]
