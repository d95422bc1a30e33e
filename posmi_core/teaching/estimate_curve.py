"""A session's accuracy as it was after fewer answers, measured on today's spot checks."""

import numpy as np
import pandas as pd

from posmi_core.model.corrections import Corrections
from posmi_core.model.edits import Forget, ListWords, NarrowTokens, TagTokens, TagWords
from posmi_core.model.log import EditLog
from posmi_core.teaching.labelling import Labelling
from posmi_core.teaching.session import Session

MOST_POINTS = 7
ROUND_NUMBERS = [step * 10**power for power in range(1, 7) for step in (1, 2, 5)]


def _log_after(session: Session, count: int) -> EditLog:
    """Return a log with today's clusters and checks, and only the first `count` answers."""
    settled = len(session.log.inherited) if session.trained.stages else 0
    edits = session.corrections.edits
    past = Corrections(session.log.names, edits[:settled])
    left = count - past.answer_count
    for edit in edits[settled:]:
        if isinstance(edit, TagTokens):
            first = {"positions": edit.positions[:left], "clusters": edit.clusters[:left]}
            if left:
                past.apply(edit.model_copy(update=first))
        elif isinstance(edit, ListWords):
            words = np.random.default_rng(0).permutation(list(edit.words))[:left].tolist()
            if left:
                past.apply(ListWords(words={word: edit.words[word] for word in words}))
        elif left or not isinstance(edit, NarrowTokens | TagWords | Forget):
            past.apply(edit)
        left = max(0, count - past.answer_count) if left else 0
    return EditLog(session.log.names, tuple(past.edits))


def estimate_curve(session: Session, known: dict[str, Labelling] | None = None) -> pd.DataFrame:
    """Return the estimate after round numbers of the answers, and after all of them.

    known: the labellings of the last curve, which one more check does not change. It is updated.
    """
    count, log = session.corrections.answer_count, session.log
    start = Corrections(log.names, log.inherited).answer_count if session.trained.stages else 0
    sizes = [start, *[size for size in ROUND_NUMBERS if start < size < count][-MOST_POINTS:]]
    known, used, points = {} if known is None else known, {}, {}
    for size in sizes if session.corrections.checks and start < count else ():
        past = session.trial(log=_log_after(session, size))
        past.labelling = used[past.key] = known.get(past.key) or past.labelling
        points[size] = past.estimate
    known.clear()
    known |= used
    points[count] = session.estimate
    curve = pd.DataFrame([e._asdict() | {"answers": size} for size, e in points.items() if e])
    return curve.filter(["accuracy", "low", "high", "checked", "answers"])
