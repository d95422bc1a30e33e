"""The members of a run: what each round of them sees, and their training, several at a time."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Resources
from posmi_core.methods.consensus.agreement import describe_words, word_classes
from posmi_core.methods.consensus.member import CpuMember, Members
from posmi_core.methods.consensus.problem import BOTH_SIDES, Linear, Problem, Window
from posmi_core.methods.consensus.settings import MOST_LABELS, ConsensusSettings, fineness
from posmi_core.numerics.devices import memory_of
from posmi_core.numerics.threads import in_parallel, together
from posmi_core.support.memory import release_freed_memory

# A round's members take these in turn. Two words on one side say enough once their classes show.
FIRST_WINDOWS = (*[BOTH_SIDES] * 6, (-1,), (1,))
LATER_WINDOWS = (*[BOTH_SIDES] * 4, (-1,), (1,), (-2, -1), (1, 2))
FIRST_TEMPERATURES = {1: 0.3, 2: 0.5}  # by the number of context words
LAST_TEMPERATURE, COOLING = 0.15, 0.7  # which is reached after this share of the steps
RATE, FINE_RATE, FIRST_SPREAD = 0.2, 0.3, 0.05
P_SHARE_TOKENS, P_SHARES = (60_000, 90_000), (1.0, 0.2)  # p's share of that rate, by the tokens
WORK_PER_PAUSE = 2**25  # words × labels × steps; some tenths of a second
MANY_CELLS = 2**20  # words × labels, past which a member takes about 50 MB


class _Batch(NamedTuple):
    """Members that see the same window, and take their steps together."""

    numbers: list[int]
    window: Window
    members: Members


class _OnCpu:
    """Starts each member as a batch of its own, for a thread of its own."""

    def __init__(self, problem: Problem, words: Linear, threads: int) -> None:
        self._problem, self._words = problem, words
        self.most_members = self.threads = threads

    def use_context(self, context: Linear) -> None:
        self._contexts = {places: context.at_places(places) for places in (1, 2)}

    def start(self, windows: dict[int, Window], weights: dict[int, Floats]) -> list[_Batch]:
        def batch(number: int) -> _Batch:
            window, problem = windows[number], self._problem
            context = self._contexts[len(window)], problem.windows[window]
            member = CpuMember(self._words, problem.counts, *context, weights[number])
            return _Batch([number], window, member)

        return list(in_parallel(batch, windows, self.threads))


class _OnGpu:
    """Starts a batch for each window. A whole round trains at once, if it fits in memory."""

    threads = 1  # which only queues the work

    def __init__(self, problem: Problem, words: Linear, resources: Resources) -> None:
        from posmi_core.methods.consensus.gpu_members import DeviceContexts, DeviceLinear

        self._counts, self._device = problem.counts, resources.device
        self._words = DeviceLinear(words, self._device)
        copies = in_parallel(
            lambda counts: DeviceContexts(counts, self._device),
            problem.windows.values(),
            resources.threads,
        )
        self._windows = dict(zip(problem.windows, copies, strict=True))
        rows = 2 * len(problem.windows[BOTH_SIDES].pairs.counts) + 30 * len(problem.forms.words)
        member_bytes = 4 * rows * min(problem.labels, MOST_LABELS)
        self.most_members = max(1, memory_of(self._device) // 4 // member_bytes)

    def use_context(self, context: Linear) -> None:
        from posmi_core.methods.consensus.gpu_members import DeviceLinear

        self._contexts = {n: DeviceLinear(context.at_places(n), self._device) for n in (1, 2)}

    def start(self, windows: dict[int, Window], weights: dict[int, Floats]) -> list[_Batch]:
        from posmi_core.methods.consensus.gpu_members import GpuMembers

        batches = []
        for window in dict.fromkeys(windows.values()):
            numbers = [number for number in windows if windows[number] == window]
            context = self._contexts[len(window)], self._windows[window]
            starts = [weights[number] for number in numbers]
            members = GpuMembers(self._words, self._counts, *context, starts)
            batches.append(_Batch(numbers, window, members))
        return batches


class Ensemble:
    """Trains the members, round by round.

    A member's result depends on its number and the seed alone, and so not on the threads.
    """

    def __init__(
        self,
        problem: Problem,
        settings: ConsensusSettings,
        resources: Resources,
        finished: list[Floats],
    ) -> None:
        """finished: the (T, L) descriptions by the members that have been trained already."""
        self._problem, self._settings, self._threads = problem, settings, resources.threads
        self._rounds = settings.rounds(len(problem.text.words))
        self.size = sum(self._rounds)
        self._context: Linear
        words, self._context = together(
            [problem.words.merged, problem.context.merged], self._threads
        )
        self._weights_shape = len(words.penalties), min(problem.labels, MOST_LABELS)
        self._device = (
            _OnCpu(problem, words, self._threads)
            if resources.device == "cpu"
            else _OnGpu(problem, words, resources)
        )
        self.finished, self._training = finished, list[_Batch]()
        self.round, self.steps_taken = 1, 0  # of the members that trained last

    def descriptions(self) -> list[Floats]:
        """By the finished members or, until there is one, by those in training."""
        return self.finished or self._describe()

    def first_labels(self) -> Ints:
        """(T,) by the first member, finished or not."""
        return self.finished[0].argmax(1) if self.finished else self._training[0].members.labels()

    def bound(self) -> float | None:
        """Of a member that trained last, if one sees both neighbours: the others' lie lower."""
        seeing_both = (batch for batch in self._training if batch.window == BOTH_SIDES)
        return next((batch.members.bound() for batch in seeing_both), None)

    def train(self) -> Iterator[int]:
        """Pauses now and then, with the number of steps that all members have taken together."""
        for number, (start, end) in enumerate(pairwise(accumulate(self._rounds, initial=0)), 1):
            self.round = number
            if len(self.finished) < end:
                self._device.use_context(self._context_after(start))
            turns = LATER_WINDOWS if start else FIRST_WINDOWS
            while (first := len(self.finished)) < end:
                numbers = range(first, min(first + self._device.most_members, end))
                yield from self._train_together(
                    {n: turns[(n - start) % len(turns)] for n in numbers}
                )
        self._training.clear()

    def _context_after(self, members: int) -> Linear:
        """What p sees of a neighbour, with the classes that the first so many members found."""
        if not members:
            return self._context
        rng, counts = np.random.default_rng([self._settings.seed, members]), self._problem.counts
        classes = word_classes(self.finished[:members], counts, rng, self._threads)
        return Linear.joined(self._context, self._problem.class_features(classes))

    def _train_together(self, windows: dict[int, Window]) -> Iterator[int]:
        """windows: by the members' numbers."""
        earlier, steps = len(self.finished), self._settings.member_steps
        cells = len(self._problem.counts) * max(16, self._weights_shape[1])
        stride = int(np.clip(WORK_PER_PAUSE // cells, 1, 200))
        self._training.clear()  # before the next ones take their memory
        if cells > MANY_CELLS:
            release_freed_memory()
        weights = in_parallel(self._first_weights, windows, self._threads)
        self._training = self._device.start(windows, dict(zip(windows, weights, strict=True)))
        self.steps_taken = 0
        if not earlier:
            yield 0
        while (done := self.steps_taken) < steps:
            more = stride if earlier else min(stride, max(1, done // 8))  # the first are watched
            self.steps_taken = min(done + more, steps)
            take = partial(self._take_steps, range(done, self.steps_taken))
            list(in_parallel(take, self._training, self._device.threads))
            if self.steps_taken == steps:
                self.finished += self._describe()
            yield earlier * steps + self.steps_taken * len(windows)

    def _first_weights(self, number: int) -> Floats:
        """Drawn on the host, so that a seed starts from the same point on every device."""
        rng = np.random.default_rng(np.random.SeedSequence(self._settings.seed, spawn_key=[number]))
        return FIRST_SPREAD * rng.standard_normal(self._weights_shape, dtype=np.float32)

    def _p_share(self) -> float:
        """The learning rate of p, as a share of q's.

        In a large corpus, a member whose p takes short steps ends far more accurate. But full steps
        keep the members unlike, which helps their consensus, so the first round always takes them.
        For fine classes a member has few steps, and p needs them in full.
        """
        if self.round == 1:
            return 1
        share = float(np.interp(len(self._problem.text), P_SHARE_TOKENS, P_SHARES))
        return share + fineness(self._settings.clusters) * (1 - share)

    def _take_steps(self, steps: range, batch: _Batch) -> None:
        rate = RATE + fineness(self._settings.clusters) * (FINE_RATE - RATE)
        p_rate = rate * self._p_share()
        drop = FIRST_TEMPERATURES[len(batch.window)] - LAST_TEMPERATURE
        for step in steps:
            left = max(0, 1 - step / (COOLING * self._settings.member_steps))
            batch.members.step(rate, p_rate, LAST_TEMPERATURE + left * drop)

    def _describe(self) -> list[Floats]:
        """The descriptions by the members in training, in the order of their numbers."""
        results = {
            number: result
            for batch in self._training
            for number, result in zip(batch.numbers, batch.members.results(), strict=True)
        }

        def describe(number: int) -> Floats:
            return describe_words(*results[number], self._problem.counts)

        return list(in_parallel(describe, sorted(results), self._threads))
