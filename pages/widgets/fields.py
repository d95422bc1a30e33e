"""Fields that several pages draw alike."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")


def pick_one(
    label: str,
    options: Sequence[T] | Mapping[T, str],
    key: str,
    default: T | None = None,
    **look: Any,
) -> T:
    """Draw a row of buttons of which one is always chosen, and stays so from page to page.

    options: the values, or their titles by value. default: the first, unless it is given.
    look: for `st.segmented_control`.
    """
    if isinstance(options, Mapping):
        look["format_func"] = options.__getitem__
    values = list(options)
    default = values[0] if default is None else default
    chosen: T = st.segmented_control(
        label, values, default=default, required=True, key=key, persist_state="session", **look
    )
    return chosen
