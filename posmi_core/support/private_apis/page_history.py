"""Tells Back and Forward from other drawings, which Streamlit 1.69 keeps to itself."""

from typing import Any


def is_history_navigation(context: Any) -> bool:
    """Of a script's run context. If that does not say, any drawing may be one."""
    return bool(getattr(context, "is_history_navigation", True))
