"""Scores a method's snapshots, and stores what pages need of them."""

from collections.abc import Callable, Sequence
from time import perf_counter, thread_time
from typing import Any

import numpy as np

from posmi_core.analysis.metrics import score
from posmi_core.analysis.words import commonest_words
from posmi_core.corpus.text import Corpus, Floats, Ints
from posmi_core.methods.base import Preview, Snapshot
from posmi_core.methods.state import Arrays, State
from posmi_core.methods.tagger import Tagger
from posmi_core.model.fitting import check_finite
from posmi_core.store import checkpoints
from posmi_core.store.checkpoints import CONFIDENCE, LABELS, MODEL
from posmi_core.store.frames import Frame, append_frame, rewind_frames
from posmi_core.store.records import (
    METRICS,
    PROGRESS,
    RECORD,
    append_metrics,
    rewind_metrics,
)
from posmi_core.store.run import Run
from posmi_core.teaching.baseline import Baseline, cached_word_vectors

# Schedules, in seconds of training. They decide what is recorded, never what is learned.
POINT_EVERY = 0.2
POINT_GROWTH = 0.005  # the gap grows with the run's length, which keeps its history short
SCORE_EVERY = 0.4
SCORE_GROWTH = 0.15
SCORE_PAYBACK = 4  # train for at least this many times as long as scoring took
CHECKPOINT_EVERY = 10.0
TAGGER_PAYBACK = 10  # between checkpoints, train for this many times as long as a tagger takes
PREVIEW_ALLOWANCE, PREVIEW_SHARE = 1.0, 0.1  # previews may cost this, and this share of training
FIRST_CHECKPOINT, FIRST_SHARE = 3.0, 0.15  # of a run with previews: so late, or after this share


def set_fields(run: Run, **fields: Any) -> None:
    run.record.model_copy(update=fields).save(run.folder / RECORD)


class Recorder:
    """Writes a run's progress, curves and checkpoints, as often as training can afford."""

    def __init__(self, run: Run, corpus: Corpus) -> None:
        self.run, self.corpus = run, corpus
        stored = run.checkpoint() if run.has_model else {}
        self.seconds: float = stored.get("seconds", 0.0)
        self.progress = run.progress
        self._start_step: int = stored.get("step", 0)
        self._start_clock = perf_counter()
        self._next_point = self._next_score = self._next_checkpoint = 0.0
        self._last_checkpoint = self.seconds
        self._preview_seconds, self._previewed = 0.0, set[str]()
        rewind_metrics(run.folder / METRICS, self._start_step)
        rewind_frames(run.folder, self._start_step)

    def observe(self, snapshot: Snapshot, ending: bool) -> None:
        if snapshot.milestone:
            self._save(snapshot.milestone, snapshot, {})
        if snapshot.step == self._start_step and not ending:
            self._save_progress(snapshot)
        elif snapshot.preview and not ending:
            self._observe_preview(snapshot, snapshot.preview)
        elif ending or self.seconds >= self._next_point:
            self._next_point = self.seconds + max(POINT_EVERY, POINT_GROWTH * self.seconds)
            self._log(snapshot, dict(snapshot.values))
            if ending or self.seconds >= self._next_score:
                self._score(snapshot, ending)
        elif snapshot.phase != self.progress.phase:
            self._save_progress(snapshot)

    def record_finished(self, baseline: Baseline) -> int:
        """Store a model that was made elsewhere, with one point of curves. Returns its step."""
        trained, tagger, labels = baseline.trained, baseline.tagger, baseline.labels
        state = State(1, {}) if trained.stages else trained.state  # a model's file has its own
        step, self.seconds = state.step, self.run.record.seconds
        end = Snapshot(step, step, len(labels), {}, lambda: tagger, lambda _: state)
        self.progress.notes = tagger.notes()
        values = {} if trained.stages else tagger.measure()
        self._log(end, values | self._note_clusters(end, labels))
        self._save_model(end, labels, baseline.confidence, self.progress.scores)
        return step

    def _observe_preview(self, snapshot: Snapshot, preview: Callable[[], Preview | None]) -> None:
        """Take the curves from a method's cheap previews, and its tagger only for checkpoints."""
        started = thread_time()
        affordable = self._preview_seconds < PREVIEW_ALLOWANCE + PREVIEW_SHARE * self.seconds
        if affordable and (seen := preview()):
            check_finite(seen.values, snapshot.step)
            row = {**seen.values, **self._note_clusters(snapshot, seen.labels, preview=True)}
            self._previewed |= row.keys()
            self._log(snapshot, row)
        else:
            self._save_progress(snapshot)
        self._preview_seconds += thread_time() - started
        begun = self.seconds >= FIRST_CHECKPOINT or snapshot.step >= FIRST_SHARE * snapshot.steps
        since = self.seconds - self._last_checkpoint
        worthwhile = since >= TAGGER_PAYBACK * snapshot.tagger_seconds
        if begun and worthwhile and self.seconds >= self._next_checkpoint:
            tagger = snapshot.tagger()
            check_finite(values := tagger.measure(), snapshot.step)
            scores = self._scores(labels := tagger.labels(self.corpus.text), self.run.first_names)
            row = {name: x for name, x in (values | scores).items() if name not in self._previewed}
            self._log(snapshot, row)  # one curve must not mix the tagger's scores with a preview's
            self._checkpoint(snapshot, tagger, labels, scores, ending=False)

    def _scores(self, labels: Ints, names: Sequence[str]) -> dict[str, float]:
        return score(labels, self.corpus.gold, names).known() if self.corpus.gold else {}

    def _note_clusters(
        self, snapshot: Snapshot, labels: Ints, preview: bool = False
    ) -> dict[str, float]:
        """Make these the latest clusters. Returns what the curves get of them."""
        names, progress = self.run.first_names, self.progress
        sizes = np.bincount(labels, minlength=len(names))
        progress.scores = self._scores(labels, () if preview else names)
        progress.cluster_tokens = tuple(sizes.tolist())
        top_words = commonest_words(self.corpus.text, labels, len(sizes))
        progress.top_words = tuple(map(tuple, top_words))
        frame = Frame(
            step=snapshot.step,
            phase=snapshot.phase,
            preview=preview,
            cluster_tokens=progress.cluster_tokens,
            top_words=progress.top_words,
        )
        append_frame(self.run.folder, frame)
        return progress.scores | {"clusters_used": int(np.count_nonzero(sizes))}

    def _score(self, snapshot: Snapshot, ending: bool) -> None:
        started, tagger = perf_counter(), snapshot.tagger()
        check_finite(values := tagger.measure(), snapshot.step)
        labels, cost = tagger.labels(self.corpus.text), perf_counter() - started
        self.progress.notes = tagger.notes()
        self._log(snapshot, values | self._note_clusters(snapshot, labels))
        gap = max(SCORE_EVERY, SCORE_PAYBACK * cost, SCORE_GROWTH * min(self.seconds, 300))
        self._next_score = self.seconds + gap
        if ending or self.seconds >= self._next_checkpoint:
            self._checkpoint(snapshot, tagger, labels, self.progress.scores, ending)

    def _checkpoint(
        self,
        snapshot: Snapshot,
        tagger: Tagger,
        labels: Ints,
        scores: dict[str, float],
        ending: bool,
    ) -> None:
        self._last_checkpoint, self._next_checkpoint = self.seconds, self.seconds + CHECKPOINT_EVERY
        if ending or self.run.method.own_vectors:  # an SVD can wait until it is needed
            cached_word_vectors(self.run.cache(snapshot.step), lambda: tagger, self.corpus.text)
        self._save_model(snapshot, labels, tagger.confidence(), scores)

    def _save_model(
        self, snapshot: Snapshot, labels: Ints, confidence: Floats | None, scores: dict[str, float]
    ) -> None:
        sure = {} if confidence is None else {CONFIDENCE: confidence}
        self._save(MODEL, snapshot, {LABELS: labels, **sure})
        set_fields(self.run, step=snapshot.step, seconds=self.seconds, scores=scores)

    def _save(self, milestone: str, snapshot: Snapshot, extra: Arrays) -> None:
        state = snapshot.state(milestone == MODEL)
        checkpoints.save(self.run.model_path(milestone), state, self.seconds, extra)

    def _log(self, snapshot: Snapshot, values: dict[str, float]) -> None:
        row = {"step": snapshot.step, "tokens": snapshot.tokens, "seconds": round(self.seconds, 3)}
        append_metrics(self.run.folder / METRICS, row | values)
        self._save_progress(snapshot)

    def _save_progress(self, snapshot: Snapshot) -> None:
        progress, done = self.progress, snapshot.step - self._start_step
        progress.step, progress.steps = snapshot.step, snapshot.steps
        progress.phase = snapshot.phase
        if done and self.seconds:
            progress.tokens_per_second = snapshot.tokens / self.seconds
            pace = (perf_counter() - self._start_clock) / done
            progress.seconds_left = pace * (snapshot.steps - snapshot.step)
        progress.save(self.run.folder / PROGRESS, durable=False)
