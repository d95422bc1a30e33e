"""Keeping the page up to date while its run is still training."""

import streamlit as st

from pages.widgets import dialogs
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run


def follow_training(run: Run) -> None:
    """Draw the page again at each new checkpoint, and at the end. Call it before the rest."""
    with st.container():  # always there, or its end would remake the field being typed in
        if run.state in ACTIVE:
            _redraw_after(run, run.revision.step)


@st.fragment(run_every=1)
def _redraw_after(run: Run, step: int) -> None:
    if not run.folder.exists() or run.state not in ACTIVE or run.revision.step != step:
        dialogs.redraw_page()
    st.info("The clusters can be named as soon as training ends.", icon=":material/info:")
