"""How the run stands: its answers, what the last one changed, and its accuracy."""

from collections.abc import Collection

import streamlit as st

from pages.widgets import dialogs, display
from pages.widgets.messages import friendly_errors
from posmi_core.figures.markup import isolated
from posmi_core.figures.teaching import estimate_figure
from posmi_core.jobs.teaching import Follower, Standing, follower
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.support.job_pool import Job

ENOUGH_CHECKS = 100


def first_standing(run: Run) -> Standing:
    """The latest, which may be behind the log. Only the very first is waited for."""
    own = follower(run)
    while own.standing is None:
        if job := own.catch_up():
            with st.spinner("Reading the corpus"):
                job.wait()
    return own.standing


def show_standing(run: Run, pending: Collection[int] = (), curve: bool = False) -> None:
    """Draw this last: it sets the model learning. pending: the token that is being asked about."""
    own, corrections = follower(run), run.corrections
    with friendly_errors(), st.container(gap=None):
        job, standing = own.catch_up(pending, curve), own.standing
        current = standing is not None and standing.revision == run.revision
        count, last = corrections.answer_count, next(reversed(run.edits.entries), None)
        totals = f"<b>{count:,} answer{'s' * (count != 1)}</b>"
        if standing and standing.estimate:
            totals += f" · Accuracy: <b>{standing.estimate}</b>"
        elif not corrections.checks:
            totals += " · A spot check will tell you the accuracy."
        change = standing.change if standing and current else "Learning…"
        said = f"{isolated(last.summary, 120)}. " if last else ""
        st.html(
            f'<div class="posmi-standing"><div>{totals}</div>'
            f'<div class="posmi-change" role="status">{said}{isolated(change, 200)}</div></div>'
        )
        if job:
            _redraw_after(job, own, standing)


@st.fragment(run_every=0.25)
def _redraw_after(job: Job, own: Follower, shown: Standing | None) -> None:
    if not job.active or own.standing is not shown:
        dialogs.redraw_page()


def show_curve(run: Run) -> None:
    checked, latest = len(run.corrections.checks), follower(run).curve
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
