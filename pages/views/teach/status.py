"""How the run stands: its answers, what the last one changed, and its accuracy."""

from collections.abc import Collection

import streamlit as st

from pages.widgets import dialogs, display
from pages.widgets.messages import friendly_errors
from posmi_core.figures.markup import isolated
from posmi_core.figures.teaching import estimate_figure
from posmi_core.jobs.teaching import StatusUpdater, TeachingStatus, describe_steps, status_updater
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.support.errors import counted
from posmi_core.support.job_pool import Job

ENOUGH_CHECKS = 100


def show_status(
    run: Run, pending: Collection[int] = (), curve: bool = False, skipped: str = ""
) -> None:
    """Draw this last: it sets the model learning. pending: the token that is being asked about.

    skipped: the word of a question that was skipped since the last step.
    """
    updater, corrections = status_updater(run), run.corrections
    with friendly_errors(), st.container(gap=None):
        job, status = updater.update(pending, curve), updater.status
        current = status is not None and status.revision == run.revision
        totals = f"<b>{counted(corrections.answer_count, 'answer')}</b>"
        if words := corrections.tagged_words():
            totals += f" and <b>{counted(len(words), 'tagged word')}</b>"
        if status and status.estimate:
            totals += f" · Accuracy: <b>{status.estimate}</b>"
        elif not corrections.checks:
            totals += " · A spot check will tell you the accuracy."
        if skipped:
            said = f"Skipped {skipped}."
        elif status and current:
            said = status.change
        else:
            before = status.session.log if status else run.edits
            said = f"{describe_steps(before, run.edits)} Learning…"
        st.html(
            f'<div class="posmi-teaching-status"><div>{totals}</div>'
            f'<div class="posmi-change" role="status">{isolated(said, 320)}</div></div>'
        )
        if job:
            _redraw_after(job, updater, status)


@st.fragment(run_every=0.25)
def _redraw_after(job: Job, updater: StatusUpdater, shown: TeachingStatus | None) -> None:
    if not job.active or updater.status is not shown:
        dialogs.redraw_page()


def show_curve(run: Run) -> None:
    checked, latest = len(run.corrections.checks), status_updater(run).curve
    if checked < ENOUGH_CHECKS:
        st.caption(
            f"{ENOUGH_CHECKS} checks narrow the interval to 20 points or less. So far: {checked}."
        )
    if checked and latest and len(curve := latest[1]) > 1:
        st.subheader("As the answers grew", anchor=False)
        display.chart(estimate_figure(curve), "accuracy")
        with st.container(horizontal=True, vertical_alignment="center"):
            display.download(curve, "accuracy")
            st.caption("Every point is measured on the same checks. The band is the 95% interval.")


@st.fragment(run_every=1)
def await_training(run: Run) -> None:
    if run.state not in ACTIVE:
        dialogs.redraw_page()
    st.info("The run can be taught as soon as its training ends.", icon=":material/info:")
