"""Waiting for background work: results that take too long for a page, and changes in a run."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

import streamlit as st

from pages.widgets import dialogs
from pages.widgets.messages import friendly_errors, show_error
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.store.workspace import Workspace
from posmi_core.support.job_pool import JOBS, Job, Pool

T = TypeVar("T")
POOL = Pool("analyses", 2, urgent=True)
KEPT = 6  # the latest results, which all tabs share

_results: dict[str, Any] = {}


class Pending(NamedTuple, Generic[T]):
    """Has either the result, or the job that is still computing it."""

    result: T | None
    job: Job | None


def in_background(
    name: str, compute: Callable[[Callable[[float], None]], T], patience: float = 1.0
) -> Pending[T]:
    """Start a computation unless it is done or under way. If it has failed, raise its error.

    name: says all that the result depends on. compute: takes a function to tell its progress to.
    patience: seconds for which the drawing that starts it waits.
    """
    key = f"{Workspace().layout.root}/analyses/{name}"

    def work(job: Job) -> None:
        def note_progress(fraction: float) -> None:
            job.fraction = fraction
            job.end_if_stopping()

        _results[key] = compute(note_progress)
        for oldest in list(_results)[:-KEPT]:
            _results.pop(oldest, None)

    job = JOBS.get(key)
    if key not in _results and not (job and job.active):
        (job := JOBS.submit(key, work, pool=POOL)).wait(patience)
        if job.exception:
            raise job.exception
    return Pending(_results[key], None) if key in _results else Pending(None, job)


@st.fragment(run_every=0.5)
def show_progress(job: Job, doing: str) -> None:
    """A progress bar, after which the page is drawn again with the result."""
    if job.error:
        show_error(job.error)
    elif job.active:
        st.progress(min(job.fraction, 1), doing)
    else:
        dialogs.redraw_page()


def redraw_when(has_changed: Callable[[], bool], seconds: float = 1) -> None:
    """Look for a change at intervals of so many seconds, and draw the page again at the first."""
    st.fragment(_redraw_if, run_every=seconds)(has_changed)


def _redraw_if(has_changed: Callable[[], bool]) -> None:
    with friendly_errors():
        if has_changed():
            dialogs.redraw_page()


def is_training(run: Run) -> bool:
    """Whether a run is queued or running. One that another tab has deleted is not."""
    return run.folder.exists() and run.state in ACTIVE


def polling_seconds(busy: bool) -> int:
    """The interval between looks at the workspace."""
    return 2 if busy else 10
