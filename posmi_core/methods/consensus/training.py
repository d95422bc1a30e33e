"""A consensus run, as snapshots."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain

import numpy as np

from posmi_core.corpus.text import Floats, Text
from posmi_core.methods.base import Resources, Snapshot
from posmi_core.methods.consensus.agreement import agree, pooled
from posmi_core.methods.consensus.ensemble import Ensemble
from posmi_core.methods.consensus.fitting import fit
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.problem import Problem
from posmi_core.methods.consensus.refinement import refine
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.consensus.tagger import ConsensusTagger
from posmi_core.methods.state import State
from posmi_core.numerics.threads import single_blas

# Of clustering, at the end. A snapshot on the way makes one, and many clusters need fewer.
TRIES, CLUSTERS_TRIED = 24, 1_200
OPINION = "opinion/"


def train(
    text: Text, settings: ConsensusSettings, resources: Resources, state: State | None, steps: int
) -> Iterator[Snapshot]:
    """A state holds the finished members. The others start again, and reach the same result."""
    problem, members = Problem(text, settings), sum(settings.rounds(len(text.words)))
    stored = state.arrays if state else {}
    finished = [stored[name] for name in sorted(stored) if name.startswith(OPINION)]
    ensemble = Ensemble(problem, settings, resources, finished)

    def model(tries: int) -> ConsensusModel:
        with single_blas():
            opinions, rng = ensemble.opinions(), np.random.default_rng(settings.seed)
            counts = problem.counts
            vectors = refine(pooled(opinions, counts, rng), problem)
            verdict = agree(
                vectors, opinions, counts, problem.labels, tries, rng, resources.threads
            )
            return fit(problem, verdict)

    def snapshot(
        step: int, model: Callable[[], ConsensusModel], opinions: list[Floats]
    ) -> Snapshot:
        def state(resumable: bool) -> State:
            kept = {f"{OPINION}{number:04}": own for number, own in enumerate(opinions)}
            return State(step, model().arrays() | (kept if resumable else {}))

        def tagger() -> ConsensusTagger:
            return ConsensusTagger(text, model())

        done = step // settings.iterations
        phase = (
            f"{done} of {members} members trained" if done < members else "pooling their opinions"
        )
        return Snapshot(step, steps, step * len(text), {}, tagger, state, phase=phase)

    for step in chain(ensemble.train(), [members * settings.iterations]):
        if state and step <= state.step:  # still catching up
            yield snapshot(
                state.step, cache(partial(ConsensusModel.from_arrays, stored)), finished[:]
            )
        else:
            yield snapshot(step, cache(partial(model, 1)), finished[:])
    last = model(max(2, min(TRIES, CLUSTERS_TRIED // problem.labels)))
    yield snapshot(steps, lambda: last, [])


def load_kernels() -> None:
    """Load them, or on a new machine compile them, by training on two words."""
    text = Text(("a", "b"), np.arange(2, dtype=np.int32), np.array([0, 2]))
    list(
        train(
            text,
            ConsensusSettings.parse({"clusters": 2, "iterations": 1}),
            Resources(),
            None,
            10**6,
        )
    )
