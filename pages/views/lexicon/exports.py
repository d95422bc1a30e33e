"""The downloads of a run."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from pages.widgets import actions, display
from pages.widgets.messages import show_error
from pages.widgets.subjects import Subject
from posmi_core.api.editing import edit
from posmi_core.api.files import export
from posmi_core.exports import EXPORTS, Export
from posmi_core.exports.spacy import NO_SPACY, has_spacy
from posmi_core.store.run import Run
from posmi_core.teaching.tables import may_ask_for_upos

AS_UPOS = Export(
    "CoNLL-U, as UPOS", "upos.conllu", "The same with the labels as UPOS, since all are universal."
)


def _download(run: Run, entry: Export, data: Callable[[], bytes], obstacle: str = "") -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        display.download_button(
            entry.title,
            data,
            f"posmi-{run.id}-{entry.file}",
            type="secondary",
            disabled=bool(obstacle),
            width=240,
        )
        st.markdown(obstacle or entry.summary)


def show_exports(run: Run) -> None:
    if run.warning:
        show_error(run.warning)
        accept = partial(edit, run, accept_loss=True)
        actions.button("Accept the loss", "accept-loss", accept, Subject.of(run))
        _download(run, EXPORTS["run"], partial(export, run, "run"))
        return
    st.caption("Each of these follows your edits.")
    for name, entry in EXPORTS.items():
        obstacle = NO_SPACY if name == "spacy" and not has_spacy() else ""
        _download(run, entry, partial(export, run, name), obstacle)
        if name == "conllu" and may_ask_for_upos(run.session, run.labels()):
            _download(run, AS_UPOS, partial(export, run, name, upos=True))
