"""A consensus, then the encoding of the corpus, then rounds of EM, as snapshots."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from posmi_core.corpus.text import Text
from posmi_core.methods.base import Cost, Implementation, Resources, Snapshot
from posmi_core.methods.consensus import method as consensus
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.pretrained.hub import load_config
from posmi_core.methods.pretrained.mixture import DIMENSIONS, Mixture, Whitening, rounds
from posmi_core.methods.pretrained.model import FINGERPRINT, PretrainedModel, TrainingSummary
from posmi_core.methods.pretrained.settings import PretrainedSettings
from posmi_core.methods.pretrained.start import starting_labels
from posmi_core.methods.pretrained.tagger import PretrainedTagger
from posmi_core.methods.state import MODEL, State
from posmi_core.methods.tagger import Tagger
from posmi_core.numerics.threads import single_blas


def train(
    text: Text, settings: PretrainedSettings, resources: Resources, state: State | None = None
) -> Iterator[Snapshot]:
    """A step is a consensus member's, then a token encoded, then a round.

    Until the first round, the run's model is the consensus. A run that is continued keeps its
    stored model until it has caught up.
    """
    first = consensus.steps(text, settings.start)
    steps = first + len(text) + settings.iterations
    if state is None or state.step < first:
        for early in consensus.train(text, settings.start, resources, state):
            yield replace(early, steps=steps, tokens=0, phase="first, a consensus")
        state = early.state(False)
    stored, start = state, {k: v for k, v in state.arrays.items() if k.startswith(MODEL)}

    def snapshot(step: int, phase: str, model: Callable[[], State] = lambda: stored) -> Snapshot:
        if step <= stored.step:
            step, model = stored.step, lambda: stored

        def state(resumable: bool) -> State:
            return State(step, model().arrays | (start if step < steps else {}), model().values)

        def tagger() -> Tagger:
            return restore(text, settings, resources, model())

        return Snapshot(step, steps, min(step - first, len(text)), {}, tagger, state, phase=phase)

    yield snapshot(first, "loading the model")
    from posmi_core.methods.pretrained.encoder import encoder

    reader = encoder(settings.model, settings.layer, resources.device)
    vectors = np.empty((len(text), reader.size), dtype=np.float16)
    for block, compute in reader.encode(text, resources.threads):
        yield snapshot(first + block.start, f"{block.start:,} of {len(text):,} tokens encoded")
        name = f"encoded-{reader.fingerprint}-{block.start}-{block.stop}"
        vectors[block.start : block.stop] = resources.remember(name, compute)

    with single_blas():
        whitening = Whitening.of(vectors)
        whitened = whitening(vectors)
    del vectors

    def summarised(step: int, mixture: Mixture) -> State:
        with single_blas():
            summary = TrainingSummary.of(text, whitened, mixture)
        return PretrainedModel(reader.fingerprint, whitening, mixture, summary).state(step)

    with single_blas():
        labels = starting_labels(text, ConsensusModel.from_arrays(start), whitened, settings.seed)
    mixtures = rounds(whitened, text.tokens, labels, settings.clusters, settings.iterations)
    for number in range(1, settings.iterations + 1):
        with single_blas():
            step, mixture = first + len(text) + number, next(mixtures)
        phase = f"round {number:,} of {settings.iterations:,}"
        yield snapshot(step, phase, cache(partial(summarised, step, mixture)))


def restore(text: Text, settings: PretrainedSettings, resources: Resources, state: State) -> Tagger:
    if FINGERPRINT not in state.values:
        return consensus.restore(text, settings.start, resources, state)
    return PretrainedTagger(
        text, settings, resources, PretrainedModel.from_state(state, text, settings.clusters)
    )


def cost(text: Text, settings: PretrainedSettings, resources: Resources) -> Cost:
    """This is also where a missing package or model is found, before anything is stored."""
    config = load_config(settings.model, settings.layer)
    size = config.hidden_size
    weights = 4 * size * (config.vocab_size + 12 * size * config.num_hidden_layers)
    vectors = 2 * (size + DIMENSIONS) * len(text) + 12 * DIMENSIONS * len(text.words)
    return max(
        consensus.cost(text, settings.start, resources), Cost(int(weights + vectors + 2**29))
    )


IMPLEMENTATION = Implementation(train, restore, cost)
