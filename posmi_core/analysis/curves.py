"""The curves of a model that is trained in memory."""

from time import perf_counter

import numpy as np

from posmi_core.analysis.metrics import score
from posmi_core.methods.base import Snapshot
from posmi_core.model.planning import Plan

POINTS = 200  # at most, evenly spaced over the steps
SCORING_SHARE = 0.03  # of the time, so that curves hardly slow training down


class CurveCollector:
    """Collects rows such as a stored run has. They never steer training."""

    def __init__(self, plan: Plan) -> None:
        self.rows: list[dict[str, float]] = []
        self._plan, self._start, self._scoring_seconds = plan, perf_counter(), 0.0

    def observe(self, snapshot: Snapshot) -> None:
        last = snapshot.step == snapshot.steps
        if not last and snapshot.step < len(self.rows) * snapshot.steps / POINTS:
            return
        seconds = (now := perf_counter()) - self._start - self._scoring_seconds
        values = dict(snapshot.values)
        if last or (snapshot.step and self._scoring_seconds <= SCORING_SHARE * seconds):
            values |= self._measure(snapshot, last)
            self._scoring_seconds += perf_counter() - now
        if values:
            place = {"step": snapshot.step, "tokens": snapshot.tokens, "seconds": round(seconds, 3)}
            self.rows.append(place | values)

    def _measure(self, snapshot: Snapshot, last: bool) -> dict[str, float]:
        corpus, names = self._plan.corpus, self._plan.names
        if snapshot.preview and not last:
            if (preview := snapshot.preview()) is None:
                return {}
            labels, values, names = preview.labels, dict(preview.values), ()
        else:
            tagger = snapshot.tagger()
            labels, values = tagger.labels(corpus.text), tagger.measure()
        scores = score(labels, corpus.gold, names).known() if corpus.gold else {}
        return values | scores | {"clusters_used": int(np.count_nonzero(np.bincount(labels)))}
