"""A consensus run, as snapshots."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from posmi_core.corpus.text import Floats, Text
from posmi_core.methods.base import Resources, Snapshot
from posmi_core.methods.consensus.agreement import agree
from posmi_core.methods.consensus.ensemble import Ensemble
from posmi_core.methods.consensus.fitting import fit
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.problem import Problem
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.consensus.tagger import ConsensusTagger
from posmi_core.methods.state import State
from posmi_core.numerics.threads import single_blas

TRIES = 5  # of clustering, at the end; a snapshot on the way makes one
OPINION = "opinion/"


def train(
    text: Text, settings: ConsensusSettings, resources: Resources, state: State | None = None
) -> Iterator[Snapshot]:
    """A state holds the finished members. The others start again, and reach the same result."""
    problem, steps = Problem(text, settings), settings.members * settings.iterations
    stored = state.arrays if state else {}
    finished = [stored[name] for name in sorted(stored) if name.startswith(OPINION)]
    ensemble = Ensemble(problem, settings, resources, finished)

    def model(tries: int) -> ConsensusModel:
        with single_blas():
            opinions, rng = ensemble.opinions(), np.random.default_rng(settings.seed)
            return fit(problem, agree(opinions, problem.counts, tries, rng, resources.threads))

    def snapshot(
        step: int, model: Callable[[], ConsensusModel], opinions: list[Floats]
    ) -> Snapshot:
        def state(resumable: bool) -> State:
            kept = {f"{OPINION}{number:04}": own for number, own in enumerate(opinions)}
            return State(step, model().arrays() | (kept if resumable else {}))

        def tagger() -> ConsensusTagger:
            return ConsensusTagger(text, model())

        phase = f"{step // settings.iterations} of {settings.members} members trained"
        return Snapshot(step, steps, step * len(text), {}, tagger, state, phase=phase)

    for step in ensemble.train():
        if state and step <= state.step:  # still catching up
            yield snapshot(
                state.step, cache(partial(ConsensusModel.from_arrays, stored)), finished[:]
            )
        else:
            yield snapshot(step, cache(partial(model, 1)), finished[:])
    last = model(TRIES)
    yield snapshot(steps, lambda: last, [])


def load_kernels() -> None:
    """Load them, or on a new machine compile them, by training on two words."""
    text = Text(("a", "b"), np.arange(2, dtype=np.int32), np.array([0, 2]))
    list(train(text, ConsensusSettings.parse({"clusters": 2, "iterations": 1}), Resources()))
