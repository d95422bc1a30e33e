"""The members of a run: what each round of them sees, and their training, several at a time."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Resources
from posmi_core.methods.consensus.agreement import classes, describe
from posmi_core.methods.consensus.member import CpuMember, Member
from posmi_core.methods.consensus.problem import BOTH_SIDES, Problem
from posmi_core.methods.consensus.settings import MOST_LABELS, ConsensusSettings
from posmi_core.numerics.threads import in_parallel

# A round's members take these in turn. Two words on one side say enough once their classes show.
FIRST_VIEWS = (*[BOTH_SIDES] * 6, (-1,), (1,))
LATER_VIEWS = (*[BOTH_SIDES] * 4, (-1,), (1,), (-2, -1), (1, 2))
HEATS = {1: 0.3, 2: 0.5}  # at the first step, by the number of context words
LAST_HEAT, COOLING = 0.15, 0.7  # which is reached after this share of the steps
RATE, FINE_RATE, FIRST_SPREAD = 0.2, 0.3, 0.05
WORK_PER_PAUSE = 2**25  # words × labels × steps; some tenths of a second


class _Learner:
    def __init__(
        self,
        problem: Problem,
        settings: ConsensusSettings,
        device: str,
        number: int,
        offsets: tuple[int, ...],
    ) -> None:
        self._counts, words, view = problem.counts, problem.words.merged, problem.view(offsets)
        self.offsets = offsets
        self._heat, self._cold = HEATS[len(offsets)], COOLING * settings.member_steps
        self._rate = FINE_RATE if settings.fine else RATE
        rng = np.random.default_rng(np.random.SeedSequence(settings.seed, spawn_key=[number]))
        shape = words.features.shape[1], min(problem.labels, MOST_LABELS)
        start = FIRST_SPREAD * rng.standard_normal(shape, dtype=np.float32)
        parts = words, problem.counts, replace(view, linear=view.linear.merged), start
        if device == "cpu":
            self.member: Member = CpuMember(*parts)
        else:
            from posmi_core.methods.consensus.torch_member import TorchMember

            self.member = TorchMember(*parts, device)

    def take(self, steps: range) -> None:
        for step in steps:
            left = max(0, 1 - step / self._cold)
            self.member.step(self._rate, LAST_HEAT + left * (self._heat - LAST_HEAT))

    def opinion(self) -> Floats:
        return describe(*self.member.result(), self._counts)


class Ensemble:
    """A member's result depends on its number and the seed alone, and so not on the threads."""

    def __init__(
        self,
        problem: Problem,
        settings: ConsensusSettings,
        resources: Resources,
        finished: list[Floats],
    ) -> None:
        """finished: the (T, L) opinions of the members that have been trained."""
        self._problem, self._settings, self._resources = problem, settings, resources
        self._threads = resources.threads if resources.device == "cpu" else 1
        self._rounds = settings.rounds(len(problem.text.words), len(problem.text))
        self.finished, self._wave = finished, list[_Learner]()
        self.round, self.steps_taken = 1, 0  # of the members that trained last

    def opinions(self) -> list[Floats]:
        """Until a member has finished, those in training speak."""
        return self.finished or [learner.opinion() for learner in self._wave]

    def first_labels(self) -> Ints:
        """(T,) by the first member, finished or not."""
        own = self.finished[0] if self.finished else self._wave[0].member.result()[0]
        labels: Ints = own.argmax(1)
        return labels

    def bound(self) -> float | None:
        """Of a member that trained last, if one sees both neighbours: the others' lie lower."""
        return next((own.member.bound() for own in self._wave if own.offsets == BOTH_SIDES), None)

    def train(self) -> Iterator[int]:
        """Pauses now and then, with the number of steps that all members have taken together."""
        steps, cells = (
            self._settings.member_steps,
            len(self._problem.counts) * max(16, min(self._problem.labels, MOST_LABELS)),
        )
        stride = int(np.clip(WORK_PER_PAUSE // cells, 1, 200))
        for number, (start, end) in enumerate(pairwise(accumulate(self._rounds, initial=0)), 1):
            self.round = number
            problem = self._informed_by(start) if len(self.finished) < end else self._problem
            while (first := len(self.finished)) < end:
                self._wave.clear()
                self._wave = self._begin(
                    problem, range(first, min(first + self._threads, end)), start
                )
                self.steps_taken = done = 0
                if not first:
                    yield 0
                while done < steps:
                    more = stride if first else min(stride, max(1, done // 8))  # to be watched
                    self._advance(range(done, min(done + more, steps)))
                    self.steps_taken = done = min(done + more, steps)
                    if done == steps:
                        self.finished += in_parallel(_Learner.opinion, self._wave, len(self._wave))
                    yield first * steps + done * len(self._wave)
        self._wave.clear()

    def _informed_by(self, members: int) -> Problem:
        """With the classes that the first so many members have found, as context."""
        if not members:
            return self._problem
        rng, counts = np.random.default_rng([self._settings.seed, members]), self._problem.counts
        found = classes(self.finished[:members], counts, rng, self._resources.threads)
        return self._problem.with_classes(found)

    def _begin(self, problem: Problem, numbers: range, start: int) -> list[_Learner]:
        turns = LATER_VIEWS if start else FIRST_VIEWS
        offsets = {number: turns[(number - start) % len(turns)] for number in numbers}
        for own in offsets.values():
            problem.view(own)  # so that no two threads count it, or build what views share

        def learner(number: int) -> _Learner:
            return _Learner(
                problem, self._settings, self._resources.device, number, offsets[number]
            )

        return list(in_parallel(learner, numbers, len(numbers)))

    def _advance(self, steps: range) -> None:
        list(in_parallel(lambda learner: learner.take(steps), self._wave, len(self._wave)))
