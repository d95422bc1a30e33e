"""The fields that name clusters. Names are typed faster than the page is drawn, and each one cuts
the last drawing short, even within a callback. So every drawing stores whatever is outstanding."""

import threading
from functools import partial

import streamlit as st

from pages.widgets.edit_controls import change
from posmi_core.store.run import Run
from posmi_core.teaching.editor import Editor

_saving = threading.Lock()  # a drawing that was cut short may still be storing a name


def _known(run: Run) -> dict[int, str]:
    """What each field held when posmi last filled it or read it."""
    known: dict[int, str] = st.session_state.setdefault(f"names-{run.id}", {})
    return known


def _key(run: Run, cluster: int) -> str:
    return f"name-{run.id}-{cluster}"


def save_names(run: Run) -> None:
    with _saving:
        for cluster, before in list((known := _known(run)).items()):
            if (typed := st.session_state.get(_key(run, cluster), before)) != before:
                known[cluster] = typed
                change(run, partial(Editor.name, reference=cluster, name=typed))


def name_field(run: Run, cluster: int, stored: str) -> None:
    known, key = _known(run), _key(run, cluster)
    if known.get(cluster) != stored or key not in st.session_state:  # but not over typing
        st.session_state[key] = known[cluster] = stored
    st.text_input(
        f"Name of cluster {cluster}",
        key=key,
        on_change=save_names,
        args=(run,),
        placeholder="Name it",
        label_visibility="collapsed",
        width=120,
    )
