"""What the user is told of universal tags: how often they are right, and which ones to trust."""

import pandas as pd
import streamlit as st

from pages.widgets import display
from posmi_core.corpus.upos import MEANINGS
from posmi_core.methods.universal.trust import Trust

COLUMNS = {
    "meaning": "Meaning",
    "precision": st.column_config.ProgressColumn(
        "Right", format="%.0f%%", min_value=0, max_value=100
    ),
}


def show_trust(trust: Trust, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.caption(f":material/edit_note: {trust.warning}", width="content")
        box = st.popover(
            "Which tags to trust", type="tertiary", key=f"trust-{key}", on_change="rerun"
        )
    if box.open:
        with box, st.container(width=520):
            st.caption(
                "How often each tag was right where it was given, on languages that the network "
                "had not seen. Check the lower ones first. Tags that are hardly ever given are "
                "not listed."
            )
            tags = {"tag": list(MEANINGS), "meaning": list(MEANINGS.values())}
            table = pd.DataFrame(tags | {"precision": pd.Series(trust.precision, dtype=float)})
            table = table.dropna().sort_values("precision", ascending=False)
            display.table(table, "precision", f"precision-{key}", COLUMNS, len(table))
