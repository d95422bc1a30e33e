"""The fields that name clusters. Names are typed faster than the page is drawn, and each one cuts
the last drawing short, even within a callback. So every drawing stores whatever is outstanding."""

from functools import partial

import streamlit as st

from pages.widgets import actions
from pages.widgets.edit_controls import change
from pages.widgets.state import key_holding, take_typed
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run


def _field(run: Run, cluster: int) -> str:
    return f"name-{run.id}-{cluster}"


def save_names(run: Run) -> None:
    def save(cluster: int) -> str | None:
        if (typed := take_typed(_field(run, cluster))) is None:
            return None
        return change(run, lambda editor: editor.name(cluster, typed))

    for cluster in range(len(run.cluster_names)):
        actions.attempt(partial(save, cluster))


def name_field(run: Run, cluster: int, stored: str) -> None:
    st.text_input(
        f"Name of cluster {cluster}",
        stored,
        key=key_holding(_field(run, cluster), stored),
        on_change=actions.attempt,
        args=(partial(save_names, run),),
        placeholder="Name it",
        label_visibility="collapsed",
        width=120,
        disabled=run.state in ACTIVE,
    )
