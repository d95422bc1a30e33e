"""Refit, which gives another tool's labels a model, and going on with the run that it makes."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from pages.views.lexicon.name_fields import save_names
from pages.widgets import actions, dialogs, selection
from pages.widgets.messages import notify
from pages.widgets.state import remembered
from pages.widgets.subjects import Subject
from posmi_core.api.editing import refit
from posmi_core.store.creation import new_run
from posmi_core.store.run import Run
from posmi_core.support.job_pool import JOBS, Job


@dataclass
class _AwaitedRefit:
    """The refit that this tab has started, and the run that it will make."""

    refit: tuple[Job, Run] | None = None
    moves: int = 0  # of the selection, when it started


def refit_button(run: Run) -> None:
    awaited = remembered(_AwaitedRefit, run.id)

    def work(new: Run, job: Job) -> None:
        job.end_if_stopping()
        refit(run, into=new)

    def start() -> None:
        save_names(run)
        new = new_run(run.layout)
        job = JOBS.submit(run.job_key(f"refit-{new.id}"), partial(work, new), "Refit")
        awaited.refit, awaited.moves = (job, new), selection.moves()

    actions.button(
        "Refit",
        "refit",
        start,
        Subject.of(run),
        help="Makes a new run with a model of these labels and your corrections, to tag new text.",
        type="primary",
        icon=":material/model_training:",
        disabled=awaited.refit is not None,
    )


def await_refit(run: Run) -> None:
    with st.container():  # always there, or its end would remake the field being typed in
        if (awaited := remembered(_AwaitedRefit, run.id)).refit:
            _watch(awaited, *awaited.refit)


@st.fragment(run_every=0.5)
def _watch(awaited: _AwaitedRefit, job: Job, new: Run) -> None:
    if job.active:
        queued = job.state == "queued"
        doing = "waits for a free worker" if queued else "is learning from the corrections"
        st.info(f"The refit {doing}.", icon=":material/hourglass_top:")
        return
    if dialogs.is_open():
        return

    def finish() -> None:
        awaited.refit = None
        if job.error:
            notify(job.error, "error")
        elif new.folder.exists() and awaited.moves == selection.moves():
            notify(f"This is the new run, {new.name}.")
            selection.choose("run", new.id)

    actions.attempt(finish)
    st.rerun()
