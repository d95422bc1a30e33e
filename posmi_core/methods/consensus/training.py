"""A consensus run, as snapshots."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from posmi_core.corpus.text import Floats, Text
from posmi_core.methods.base import Preview, Resources, Snapshot
from posmi_core.methods.consensus.agreement import agree, pooled
from posmi_core.methods.consensus.ensemble import LATER_WINDOWS, Ensemble
from posmi_core.methods.consensus.fitting import fit
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.consensus.preview import Previewer, matching_numbers
from posmi_core.methods.consensus.problem import Problem
from posmi_core.methods.consensus.refinement import refine
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.methods.consensus.tagger import ConsensusTagger
from posmi_core.methods.state import State
from posmi_core.numerics.threads import single_blas, together

# The final clustering is the best of so many tries, or of fewer where there are many clusters.
TRIES, CLUSTERS_TRIED = 24, 1_200
MEMBER = "member/"  # in a state, before the number of a finished member


def train(
    text: Text, settings: ConsensusSettings, resources: Resources, state: State | None, steps: int
) -> Iterator[Snapshot]:
    """A state holds the finished members. The others start again, and reach the same result."""
    threads, rounds = resources.threads, settings.rounds(len(text.words))
    problem = Problem(text, settings, LATER_WINDOWS, threads)
    stored = state.arrays if state else {}
    finished = [stored[name] for name in sorted(stored) if name.startswith(MEMBER)]
    ensemble = Ensemble(problem, settings, resources, finished)
    previewer = Previewer(problem, ensemble, settings.seed)

    def model(tries: int) -> ConsensusModel:
        descriptions, rng = ensemble.descriptions(), np.random.default_rng(settings.seed)
        counts, size = problem.counts, problem.labels
        vectors, numbered = together(
            [lambda: refine(pooled(descriptions, counts, rng), problem), previewer.numbered_labels],
            threads,
        )
        clusters = agree(vectors, descriptions, counts, size, tries, rng, threads)
        order = matching_numbers(clusters.posteriors.argmax(1), numbered, counts, size).argsort()
        return fit(problem, clusters._replace(posteriors=clusters.posteriors[:, order]), threads)

    def phase() -> str:
        if not finished:
            return f"the first member, step {ensemble.steps_taken:,} of {settings.member_steps:,}"
        if len(finished) == sum(rounds):
            return "pooling the members"
        return f"round {ensemble.round}: {len(finished)} of {sum(rounds)} members trained"

    def snapshot(
        step: int,
        model: Callable[[], ConsensusModel],
        descriptions: list[Floats],
        preview: Callable[[], Preview | None] = lambda: None,
    ) -> Snapshot:
        def state(resumable: bool) -> State:
            kept = {f"{MEMBER}{number:04}": table for number, table in enumerate(descriptions)}
            return State(step, model().arrays() | (kept if resumable else {}))

        def tagger() -> ConsensusTagger:
            return ConsensusTagger(text, model())

        return Snapshot(step, steps, step * len(text), {}, tagger, state, None, phase(), preview)

    with single_blas():
        for step in ensemble.train():
            if state and step <= state.step:  # still catching up
                stored_model = cache(partial(ConsensusModel.from_arrays, stored))
                yield snapshot(state.step, stored_model, finished[:])
            else:
                yield snapshot(step, cache(partial(model, 1)), finished[:], previewer.preview)
        last = model(max(2, min(TRIES, CLUSTERS_TRIED // problem.labels)))
    yield snapshot(steps, lambda: last, [])


def load_kernels() -> None:
    """Load the kernels, or on a new machine compile them, by training on two words."""
    text = Text(("a", "b"), np.arange(2, dtype=np.int32), np.array([0, 2]))
    settings = ConsensusSettings.parse({"clusters": 2, "iterations": 1})
    list(train(text, settings, Resources(), state=None, steps=10**6))
