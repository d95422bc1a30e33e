"""The members of a run: what each one sees, and their training, several at a time."""

from collections.abc import Iterator

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.methods.base import Resources
from posmi_core.methods.consensus.agreement import describe
from posmi_core.methods.consensus.member import CpuMember, Member
from posmi_core.methods.consensus.problem import BOTH_SIDES, Problem
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.numerics.threads import in_parallel

VIEWS = (*[BOTH_SIDES] * 6, (-1,), (1,))  # members take them in turn
HEATS = {1: 0.3, 2: 0.5}  # at the first step, by the number of context words
LAST_HEAT, COOLING = 0.15, 0.7  # which is reached after this share of the steps
RATE, FIRST_SPREAD = 0.2, 0.05
WORK_PER_PAUSE = 2**25  # words × labels × steps; some tenths of a second


class _Learner:
    def __init__(
        self, problem: Problem, settings: ConsensusSettings, device: str, number: int
    ) -> None:
        offsets, self._counts = VIEWS[number % len(VIEWS)], problem.counts
        self._heat, self._cold = HEATS[len(offsets)], COOLING * settings.iterations
        rng = np.random.default_rng(np.random.SeedSequence(settings.seed, spawn_key=[number]))
        shape = problem.words.features.shape[1], problem.labels
        start = FIRST_SPREAD * rng.standard_normal(shape, dtype=np.float32)
        parts = problem.words, problem.counts, problem.view(offsets), start
        if device == "cpu":
            self._member: Member = CpuMember(*parts)
        else:
            from posmi_core.methods.consensus.torch_member import TorchMember

            self._member = TorchMember(*parts, device)

    def take(self, steps: range) -> None:
        for step in steps:
            left = max(0, 1 - step / self._cold)
            self._member.step(RATE, LAST_HEAT + left * (self._heat - LAST_HEAT))

    def opinion(self) -> Floats:
        return describe(*self._member.result(), self._counts)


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
        self._problem, self._settings, self._device = problem, settings, resources.device
        self._threads = resources.threads if resources.device == "cpu" else 1
        self.finished, self._wave = finished, list[_Learner]()

    def opinions(self) -> list[Floats]:
        """Until a member has finished, those in training speak."""
        return self.finished or [learner.opinion() for learner in self._wave]

    def train(self) -> Iterator[int]:
        """Pauses now and then, with the number of steps that all members have taken together."""
        members, steps = self._settings.members, self._settings.iterations
        stride = int(
            np.clip(
                WORK_PER_PAUSE // (len(self._problem.counts) * max(16, self._problem.labels)),
                1,
                200,
            )
        )
        while (first := len(self.finished)) < members:
            numbers = range(first, min(first + self._threads, members))
            self._wave.clear()
            self._wave = [_Learner(self._problem, self._settings, self._device, n) for n in numbers]
            for done in range(0, steps, stride):
                yield first * steps + done * len(numbers)
                self._advance(range(done, min(done + stride, steps)))
            self.finished += in_parallel(_Learner.opinion, self._wave, len(numbers))
        self._wave.clear()

    def _advance(self, steps: range) -> None:
        list(in_parallel(lambda learner: learner.take(steps), self._wave, len(self._wave)))
