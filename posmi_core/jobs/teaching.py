"""Learning from a run's answers in the background, so that the next question need not wait."""

from collections.abc import Callable, Collection
from functools import lru_cache, partial
from typing import NamedTuple

import pandas as pd

from posmi_core.model.estimate import Estimate
from posmi_core.model.log import EditLog
from posmi_core.store.editing import save_scores
from posmi_core.store.run import Revision, Run
from posmi_core.support.errors import PosmiError, counted, explain
from posmi_core.support.job_pool import JOBS, Job, Pool
from posmi_core.teaching.changes import describe_change
from posmi_core.teaching.estimate_curve import estimate_curve
from posmi_core.teaching.labelling import Labelling
from posmi_core.teaching.questions import Question, best_questions, quick_questions
from posmi_core.teaching.session import Session

POOL = Pool("teaching", 2, urgent=True)  # so that no training keeps it waiting
QUESTIONS = 30


def learn_soon(run: Run) -> Job:
    """Learn from answers that were stored without waiting for that, and store the scores."""

    def work(job: Job) -> None:
        done = None
        while not job.stopping and (revision := run.revision) != done:
            save_scores(run)
            done = revision

    return JOBS.submit(run.job_key("learning"), work, pool=POOL)


def describe_steps(before: EditLog, after: EditLog) -> str:
    """Say what was done or undone between two logs; or, if nothing, what the last step was."""
    ids_before, ids_after = ({step.id for step in log.entries} for log in (before, after))
    done = [step.summary for step in after.entries if step.id not in ids_before]
    undone = [step.summary for step in before.entries if step.id not in ids_after]
    if not (steps := [f"Undone: {summary}" for summary in reversed(undone)] + done):
        return f"Last step: {after.entries[-1].summary}." if after.entries else ""
    return steps[-1] + f", after {counted(len(steps) - 1, 'other step')}" * (len(steps) > 1) + "."


class TeachingStatus(NamedTuple):
    """What the Teach page shows of a run, as it was at some revision."""

    revision: Revision
    session: Session
    change: str  # what was done since the status before, and what that did to the labels
    questions: list[Question]
    estimate: Estimate | None
    questions_are_quick: bool = False  # whether the best ones have yet to be chosen


class StatusUpdater:
    """Keeps a run's status and curve up to date. Both may be behind the run's log."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.status: TeachingStatus | None = None
        self.curve: tuple[Revision, pd.DataFrame] | None = None
        self._curve_labellings: dict[str, Labelling] = {}
        self._failure: tuple[Revision, str] | None = None

    def latest_status(self) -> TeachingStatus:
        """Return the status. If there is none yet, make one at once, with quick questions."""
        if self.status is None:
            revision, session = self._run.revision, self._run.session
            change = describe_steps(session.log, session.log)
            questions = quick_questions(session, QUESTIONS)
            self.status = TeachingStatus(
                revision, session, change, questions, session.estimate, questions_are_quick=True
            )
        return self.status

    def update(self, pending: Collection[int] = (), curve: bool = False) -> Job | None:
        """Return a job whose result the page should wait for, if any. Call again when it ends.

        pending: the positions that are being asked about. curve: whether that is wanted too.
        """
        revision, status = self._run.revision, self.status
        if self._failure and self._failure[0] == revision:
            (_, cause), self._failure = self._failure, None
            raise PosmiError(cause)
        if not (status and status.revision == revision):
            return self._submit(revision, partial(self._update_status, pending))
        if curve and status.estimate and not (self.curve and self.curve[0] == revision):
            return self._submit(revision, self._update_curve)
        if status.questions_are_quick:  # the better ones are for later, so nothing waits for them
            self._submit(revision, partial(self._update_status, pending))
        return None

    def _submit(self, revision: Revision, work: Callable[[Revision, Session], None]) -> Job:
        def attempt(job: Job) -> None:
            job.end_if_stopping()
            try:
                work(self._run.revision, self._run.session)  # which may have changed in the queue
            except Exception as error:
                self._failure = revision, explain(error)
                raise

        return JOBS.submit(self._run.job_key("teaching"), attempt, pool=POOL)

    def _update_status(
        self, pending: Collection[int], revision: Revision, session: Session
    ) -> None:
        before, on_show = self.status, list[Question]()
        change = describe_steps(before.session.log if before else session.log, session.log)
        if before:  # which the page can show while the next questions are being chosen
            if not (same_labels := session.key == before.session.key):
                change += f" {describe_change(before.session, session)}"
            self.status = before._replace(
                revision=revision, session=session, change=change, estimate=session.estimate
            )
            if same_labels:
                if not before.questions_are_quick:
                    return
                # It stays first, so that a refresh or another tab asks the same.
                on_show = [one for one in before.questions if one.position in pending]
        questions = on_show + best_questions(session, QUESTIONS, pending=pending)
        self.status = TeachingStatus(revision, session, change, questions, session.estimate)

    def _update_curve(self, revision: Revision, session: Session) -> None:
        self.curve = revision, estimate_curve(session, self._curve_labellings)


def status_updater(run: Run) -> StatusUpdater:
    """Return the one that all tabs share."""
    return _status_updater(run, run.checkpoint()["step"])


@lru_cache(maxsize=4)
def _status_updater(run: Run, step: int) -> StatusUpdater:
    return StatusUpdater(run)
