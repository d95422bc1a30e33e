"""Learning from a run's answers in the background, so that the next question need not wait."""

from collections.abc import Collection
from functools import lru_cache, partial
from typing import NamedTuple

import pandas as pd

from posmi_core.model.estimate import Estimate
from posmi_core.store.asking import Question, best_questions
from posmi_core.store.lessons import lesson_key
from posmi_core.store.run import Revision, Run
from posmi_core.support.errors import PosmiError, explain
from posmi_core.support.job_pool import JOBS, Job, Pool
from posmi_core.teaching.changes import Labelling, describe_change

POOL = Pool("teaching", 2, urgent=True)  # so that no training keeps it waiting
QUESTIONS = 30


class Standing(NamedTuple):
    """A run, as it was at some revision."""

    revision: Revision
    labelling: Labelling
    change: str  # since the standing before
    questions: list[Question]
    estimate: Estimate | None


class Follower:
    """Nothing here is stored, and all of it may be behind the run's log."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.standing: Standing | None = None
        self.curve: tuple[Revision, pd.DataFrame] | None = None
        self._failed: tuple[Revision, str] | None = None

    def catch_up(self, pending: Collection[int] = (), curve: bool = False) -> Job | None:
        """The job that is doing so, unless all is up to date. Call it again when that has ended.

        pending: the positions that are being asked about. curve: whether that is wanted too.
        """
        revision = self._run.revision
        if self._failed and self._failed[0] == revision:
            (_, cause), self._failed = self._failed, None
            raise PosmiError(cause)
        curve = curve and bool(revision.edits().corrections.checks)
        if not (self.standing and self.standing.revision == revision):
            work = partial(self._learn, pending)
        elif curve and not (self.curve and self.curve[0] == revision):
            work = partial(self._draw_curve)
        else:
            return None

        def attempt(job: Job) -> None:
            job.end_if_stopping()
            try:
                work(revision)
            except Exception as error:
                self._failed = revision, explain(error)
                raise

        return JOBS.submit(self._run.job_key("teaching"), attempt, pool=POOL)

    def _learn(self, pending: Collection[int], revision: Revision) -> None:
        run, corrections, before = self._run, revision.edits().corrections, self.standing
        estimate = run.tutor.estimate(corrections) if corrections.checks else None
        labelling = Labelling(corrections, run.labels_under(corrections))
        change = ""
        if before:  # which the page can show while the next questions are being chosen
            same = lesson_key(before.labelling.corrections) == lesson_key(corrections)
            change = "" if same else describe_change(before.labelling, labelling)
            steps = len(revision.edits().log.entries) - len(before.revision.edits().log.entries)
            if change and steps > 1:
                change = f"Over the last {steps} steps, {change[0].lower()}{change[1:]}"
            self.standing = Standing(revision, labelling, change, before.questions, estimate)
            if same:
                return
        questions = best_questions(run, corrections, QUESTIONS, pending=pending)
        self.standing = Standing(revision, labelling, change, questions, estimate)

    def _draw_curve(self, revision: Revision) -> None:
        self.curve = revision, self._run.tutor.curve(revision.edits().corrections)


def follower(run: Run) -> Follower:
    return _follower(run, run.checkpoint()["step"])


@lru_cache(maxsize=4)
def _follower(run: Run, step: int) -> Follower:
    return Follower(run)
