"""Storing a run's edits under a lock, so that no writer loses another's."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from posmi_core.store import edit_files
from posmi_core.store.locks import editing_lock
from posmi_core.store.records import ACTIVE
from posmi_core.store.run import Run
from posmi_core.support.errors import PosmiError, quote
from posmi_core.teaching.session import Session


@contextmanager
def locked_for_editing(run: Run) -> Iterator[None]:
    with editing_lock(run.folder):
        if run.state in ACTIVE:
            raise PosmiError(
                f"The run {quote(run.name)} is still training. Edit it when it has ended."
            )
        yield


def save_session(run: Run, session: Session) -> None:
    """Store a session's log, and its scores unless it has yet to learn. Hold the lock."""
    if run.warning:
        path = edit_files.set_aside(run.folder)
        logging.getLogger("posmi").warning("The damaged log of edits is set aside as %s.", path)
    edit_files.write_log(run.folder, session.log)
    if session.labelling.is_ready:
        with suppress(PosmiError):  # a run whose corpus is damaged has no scores
            edit_files.write_summary(run.folder, session.scores, len(session.clusters_in_use))


def save_scores(run: Run) -> None:
    """Store the scores of an edited run that lacks them. It learns from its answers if need be."""
    revision = run.revision
    if revision.log is None or edit_files.read_summary(run.folder):
        return
    session = run.session
    scores, clusters = session.scores, len(session.clusters_in_use)
    with editing_lock(run.folder):
        if run.revision == revision:
            edit_files.write_summary(run.folder, scores, clusters)
