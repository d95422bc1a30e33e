"""What a run has learned from its answers. The log is the truth: all this can be learned again."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from posmi_core import disk
from posmi_core.corpus.text import Floats, Ints
from posmi_core.errors import PosmiError
from posmi_core.model.corrections import Corrections
from posmi_core.model.estimate import Estimate
from posmi_core.model.lesson import Lesson
from posmi_core.model.taught import Reading
from posmi_core.teaching import learner
from posmi_core.teaching.learner import Outcome
from posmi_core.teaching.pupil import Pupil, Remember

REMEMBERED = 3  # lessons


class Taught(NamedTuple):
    lesson: Lesson
    outcome: Outcome


def lesson_key(corrections: Corrections) -> str:
    """The same for all logs that teach the same."""
    return _key(corrections, len(corrections.edits))


@lru_cache(maxsize=8)
def _key(own: Corrections, edits: int) -> str:
    held_out = sorted(own.checks.keys() & own.answers.keys())
    parts = own.unmoved().edits, own.moves, own.listed, own.answers, own.elsewhere, held_out
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Tutor:
    """Teaches one stored model, under any corrections."""

    def __init__(self, folder: Path, step: int, pupil: Callable[[Remember], Pupil]) -> None:
        self._folder, self._stamp, self._make_pupil = folder, f"{learner.VERSION} {step}", pupil
        self._lock, self._taught = threading.RLock(), dict[str, Taught]()
        self._right: dict[tuple[str, int], int] = {}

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
            reading = Reading(
                lesson or self.taught(corrections).lesson, text.words, corrections, text
            )
            return reading.decide(positions, labels, trained, obey=False)
        table, taken = corrections.token_routes(text)
        return table[taken[positions], labels], corrections.reroute(
            trained, table, taken[positions]
        )

    def estimate(self, corrections: Corrections, past: bool = False) -> Estimate | None:
        """past: whether these are earlier corrections, whose lesson is not worth keeping."""
        if not (checks := corrections.checks):
            return None
        key = lesson_key(corrections), hash(tuple(checks.items()))
        if key not in self._right:
            lesson = learner.learn(self.pupil, corrections) if past and corrections.taught else None
            labels, names = (
                self.guesses(corrections, np.array(list(checks)), lesson)[0],
                corrections.names,
            )
            pairs = zip(labels.tolist(), checks.values(), strict=True)
            self._right[key] = sum(names[label] == corrections.name_of(tag) for label, tag in pairs)
        return Estimate.of(self._right[key], len(checks))
