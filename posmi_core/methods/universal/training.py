"""A consensus, and then the network's reading of it, as snapshots."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

from posmi_core.corpus.text import Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.base import Cost, Implementation, Resources, Snapshot
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal import trust
from posmi_core.methods.universal.adaptation import STEPS, adapt
from posmi_core.methods.universal.description import Description
from posmi_core.methods.universal.graph import build_graph
from posmi_core.methods.universal.model import UniversalModel, summarise
from posmi_core.methods.universal.network import network_scores
from posmi_core.methods.universal.settings import UniversalSettings
from posmi_core.methods.universal.sketch import Sketch, consensus_cost, consensus_snapshots
from posmi_core.methods.universal.tagger import UniversalTagger
from posmi_core.methods.universal.trust import Trust
from posmi_core.methods.universal.weights import Weights, load_weights
from posmi_core.numerics.threads import single_blas
from posmi_core.spelling.case import as_forms, keeping_case

CONSENSUS = "consensus/"
HASTY_STEPS = 6  # of the adaptation


def _weights(settings: UniversalSettings) -> Weights:
    return load_weights(settings.weights).without(settings.leave_out)


class Reader:
    """The networks, at work on one text."""

    def __init__(self, text: Text, settings: UniversalSettings, threads: int) -> None:
        self._text, self._weights, self._threads = text, _weights(settings), threads
        self._kept, self.trust = keeping_case(text), self._weights.card.trust

    @cached_property
    def _description(self) -> Description:
        return Description(as_forms(self._text, self._kept))

    def read(self, consensus: Tagger, hasty: bool = False) -> UniversalModel:
        """hasty: for a snapshot on the way, which asks only one network."""
        networks, card = self._weights.networks[: 1 if hasty else None], self._weights.card
        with single_blas():
            sketch = Sketch.of(consensus, self._text, forms := self._description.forms)
            scores = network_scores(networks, build_graph(self._description, sketch), self._threads)
            own, measures = (
                adapt(forms, scores, HASTY_STEPS if hasty else STEPS),
                consensus.measure(),
            )
            return summarise(
                forms, self._kept, scores, own, card.temperature, sketch.vectors, measures
            )


def train(
    text: Text, settings: UniversalSettings, resources: Resources, state: State | None = None
) -> Iterator[Snapshot]:
    """The steps are those of the consensus. Until the last, a state holds that one's too."""
    reader = Reader(text, settings, resources.threads)

    def snapshot(early: Snapshot) -> Snapshot:
        final = early.step == early.steps
        model = cache(lambda: reader.read(early.tagger(), hasty=not final))
        if final:
            model()  # now, since this counts as training

        def state(resumable: bool) -> State:
            own = early.state(True).arrays if resumable and not final else {}
            arrays = {CONSENSUS + name: array for name, array in own.items()}
            values = {trust.KEY: reader.trust.model_dump()}
            return State(early.step, model().arrays() | arrays, values)

        def tagger() -> Tagger:
            return UniversalTagger(text, model(), reader.trust)

        return replace(early, tagger=tagger, state=state)

    if state:
        own = {k.removeprefix(CONSENSUS): v for k, v in state.arrays.items() if CONSENSUS in k}
        state = State(state.step, own) if own else None
    return map(snapshot, consensus_snapshots(text, settings, resources, state))


def restore(text: Text, settings: UniversalSettings, resources: Resources, state: State) -> Tagger:
    model = UniversalModel.from_arrays(state.arrays, K=len(UPOS), P=3)
    return UniversalTagger(text, model, Trust.among(state.values))


def cost(text: Text, settings: UniversalSettings, resources: Resources) -> Cost:
    """This is also where a wrong file of weights is found, before anything is stored."""
    _weights(settings)
    memory, seconds = consensus_cost(text, settings, resources)
    return Cost(memory + 5_000 * len(text.words) + 80 * len(text), seconds)


IMPLEMENTATION = Implementation(train, restore, cost)
