"""What a run has learned from its answers. The log is the truth: all this can be learned again."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.corrections import Corrections
from posmi_core.model.estimate import Estimate
from posmi_core.model.lesson import Lesson
from posmi_core.model.taught import Reading
from posmi_core.support import disk
from posmi_core.support.errors import PosmiError
from posmi_core.teaching import learner
from posmi_core.teaching.learner import Outcome
from posmi_core.teaching.pupil import Pupil, Remember
from posmi_core.teaching.recording import earlier

REMEMBERED = 3  # lessons
CURVE_POINTS = 7


class Taught(NamedTuple):
    lesson: Lesson
    outcome: Outcome


def lesson_key(corrections: Corrections) -> str:
    """The same for all logs that teach the same."""
    return _key(corrections, len(corrections.edits))


@lru_cache(maxsize=8)
def _key(own: Corrections, edits: int) -> str:
    held_out = sorted(own.checks.keys() & own.answers.keys())
    parts = (
        own.unmoved().edits,
        own.moves,
        sorted(own.pins),
        own.listed,
        own.answers,
        own.elsewhere,
        held_out,
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Tutor:
    """Teaches one stored model, under any corrections."""

    def __init__(self, folder: Path, step: int, pupil: Callable[[Remember], Pupil]) -> None:
        self._folder, self._stamp, self._make_pupil = folder, f"{learner.VERSION} {step}", pupil
        self._lock, self._taught = threading.RLock(), dict[str, Taught]()
        self._past: dict[str, Lesson] = {}  # those of the last curve

    @cached_property
    def pupil(self) -> Pupil:
        def remember(name: str, make: Callable[[], np.ndarray]) -> np.ndarray:
            return self._stored(name, "", lambda: {name: make()})[name]

        return self._make_pupil(remember)

    def _stored(
        self, name: str, key: str, make: Callable[[], dict[str, np.ndarray]]
    ) -> dict[str, np.ndarray]:
        path, stamp = self._folder / f"teaching-{name}.safetensors", f"{self._stamp} {key}"
        with suppress(PosmiError):
            arrays, found = disk.load_arrays(path)
            if found == stamp:
                return arrays
        arrays = make()
        with suppress(OSError, PosmiError):
            path.parent.mkdir(parents=True, exist_ok=True)
            disk.save_arrays(path, arrays, stamp, durable=False)
        return arrays

    def taught(self, corrections: Corrections) -> Taught:
        def learn() -> dict[str, np.ndarray]:
            lesson = learner.learn(self.pupil, corrections)
            return lesson.arrays() | learner.apply(self.pupil, corrections, lesson)._asdict()

        if found := self._taught.get(key := lesson_key(corrections)):
            return found
        with self._lock:
            if key not in self._taught:
                arrays = self._stored("lesson", key, learn)
                outcome = Outcome(*(arrays[name] for name in Outcome._fields))
                kept = list(self._taught.items())[1 - REMEMBERED :]
                self._taught = dict(kept) | {key: Taught(Lesson.from_arrays(arrays), outcome)}
            return self._taught[key]

    def outcome(self, corrections: Corrections) -> Outcome:
        """Also where nothing has been taught."""
        if corrections.taught:
            return self.taught(corrections).outcome
        return learner.apply(self.pupil, corrections, None)

    def guesses(
        self, corrections: Corrections, positions: Ints, lesson: Lesson | None = None
    ) -> tuple[Ints, Floats]:
        """Labels and probabilities for some tokens, without any answer about those themselves."""
        text, (labels, trained) = self.pupil.text, self.pupil.at(positions)
        if corrections.taught:
            lesson = lesson or self.taught(corrections).lesson
            reading = Reading(lesson, text.words, corrections, text)
            return reading.decide(positions, labels, trained, obey=False)
        table, taken = corrections.token_routes(text)
        taken = taken[positions]
        return table[taken, labels], corrections.reroute(trained, table, taken)

    def estimate(self, corrections: Corrections, lesson: Lesson | None = None) -> Estimate:
        """Of corrections that have checks."""
        checks, names = corrections.checks, corrections.names
        labels = self.guesses(corrections, np.array(list(checks)), lesson)[0].tolist()
        pairs = zip(labels, checks.values(), strict=True)
        return Estimate.of(sum(names[c] == corrections.name_of(t) for c, t in pairs), len(checks))

    def curve(self, corrections: Corrections) -> pd.DataFrame:
        """The estimate after round numbers of the answers, and after all, on the same checks."""
        count, rows, lessons = corrections.answer_count, [], {}
        rounds = [step * 10**power for power in range(1, 7) for step in (1, 2, 5)]
        for size in [0] * bool(count) + [size for size in rounds if size < count][-CURVE_POINTS:]:
            key = lesson_key(past := earlier(corrections, size))
            if past.taught:
                lessons[key] = self._past.get(key) or learner.learn(self.pupil, past)
            rows.append(self.estimate(past, lessons.get(key))._asdict() | {"answers": size})
        self._past = lessons
        return pd.DataFrame([*rows, self.estimate(corrections)._asdict() | {"answers": count}])
