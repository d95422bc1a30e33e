"""What the matrix's columns are: the gold tags, or the other run's clusters."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.fields import pick_one
from pages.widgets.frame import View
from pages.widgets.navigation import link_to
from pages.widgets.other_run import choose_other_run, other_runs
from posmi_core.store.run import Run

GOLD, OTHER = "Gold tags", "Another run"


def choose_columns(view: View, run: Run, place: DeltaGenerator) -> Run | None:
    """Return the other run, or None for the gold tags. Ends the page if there is neither."""
    has_others = bool(other_runs(view, run))
    row = place.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    if run.corpus.gold:
        with row:
            against = pick_one(
                "Compare the clusters with", [GOLD, OTHER], "against", bind="query-params"
            )
        if against == GOLD:
            return None
    if not has_others:
        with_gold = "With gold tags, this page would show how the clusters line up with them. "
        missing = "This corpus has no other run to compare with."
        st.info(with_gold * (not run.corpus.gold) + missing, icon=":material/info:")
        link_to("train", "Train a second run")
        st.stop()
    with row, st.container(width=320):
        other = choose_other_run(view, run, "Other run", suggest=True)
    if other is None:
        st.info(
            "Choose the other run, and its clusters become the columns.", icon=":material/info:"
        )
        st.stop()
    return other
