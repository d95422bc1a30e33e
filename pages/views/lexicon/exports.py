"""The downloads of a run."""

from functools import partial

import streamlit as st

from posmi_core.exports import EXPORTS, export
from posmi_core.store.run import Run


def show_exports(run: Run) -> None:
    st.caption("Each of these follows your edits.")
    for name, entry in EXPORTS.items():
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.download_button(
                entry.title,
                partial(export, run, name),
                f"posmi-{run.id}-{entry.file}",
                on_click="ignore",
                icon=":material/download:",
                width=240,
            )
            st.markdown(entry.summary)
