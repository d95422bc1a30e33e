"""The first choice for a corpus without tags: parts of speech, or clusters only."""

import streamlit as st

from pages.widgets.state import key_holding
from posmi_core.methods import DEFAULT_METHOD

GOALS = {
    "universal": (
        "Parts of speech",
        "NOUN, VERB, ADP… as a first draft, by what other languages have shown.",
    ),
    DEFAULT_METHOD: (
        "Clusters only",
        "Numbered classes from your text alone, for you to name.",
    ),
}


def choose_goal(methods_key: str) -> None:
    """It sets the field of methods, and shows what is chosen there."""
    names = st.session_state.get(methods_key, [DEFAULT_METHOD])
    goal = "universal" if "universal" in names else DEFAULT_METHOD if names else None
    key = key_holding("goal", goal)
    st.radio(
        "What to find",
        list(GOALS),
        None if goal is None else list(GOALS).index(goal),
        lambda name: GOALS[name][0],
        key=key,
        on_change=lambda: st.session_state.update({methods_key: [st.session_state[key]]}),
        captions=[caption for _, caption in GOALS.values()],
        horizontal=True,
    )
