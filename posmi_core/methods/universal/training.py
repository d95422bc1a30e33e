"""Training: the snapshots of a consensus, each of which the networks turn into universal tags."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import takewhile

from posmi_core.corpus.builder import CorpusBuilder
from posmi_core.corpus.text import Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.base import Cost, Implementation, Resources, Snapshot
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal import trust
from posmi_core.methods.universal.clustering import consensus_cost, consensus_snapshots
from posmi_core.methods.universal.inference import Inference
from posmi_core.methods.universal.model import UniversalModel
from posmi_core.methods.universal.settings import UniversalSettings
from posmi_core.methods.universal.tagger import UniversalTagger
from posmi_core.methods.universal.trust import Trust
from posmi_core.methods.universal.weights import load_weights

CONSENSUS = "consensus/"  # before the names of its arrays, in the state of an unfinished run
SECONDS_PER_WORD = 5e-5  # of the vocabulary, for a model from before the end of training
TRANSLATION_TOKENS = 50_000  # from which the tags of a translation with no tagger are learned


def train(
    text: Text, settings: UniversalSettings, resources: Resources, state: State | None = None
) -> Iterator[Snapshot]:
    """The steps are those of the consensus. Until the last, a state holds that one's too."""
    inference = Inference(text, settings, resources, partial(quick_tagger, settings, resources))
    measured = inference.weights.card.trust
    seconds = SECONDS_PER_WORD * len(text.words)

    def snapshot(consensus: Snapshot) -> Snapshot:
        final = consensus.step == consensus.steps
        model = cache(lambda: inference.model(consensus.tagger(), rough=not final))
        if final:
            model()  # now, since this counts as training

        def state(resumable: bool) -> State:
            unfinished = consensus.state(True).arrays if resumable and not final else {}
            arrays = {CONSENSUS + name: array for name, array in unfinished.items()}
            values = {trust.KEY: measured.model_dump()}
            return State(consensus.step, model().arrays() | arrays, values)

        def tagger() -> Tagger:
            return UniversalTagger(text, model(), measured).with_layers(text, resources.layers)

        return replace(consensus, tagger=tagger, state=state, tagger_seconds=seconds)

    if state:
        arrays = {k.removeprefix(CONSENSUS): v for k, v in state.arrays.items() if CONSENSUS in k}
        state = State(state.step, arrays) if arrays else None
    for latest in consensus_snapshots(text, settings, resources, state):
        if latest.step < latest.steps:
            yield snapshot(latest)
    yield snapshot(latest)  # once the consensus has ended, and its members' memory is free


def quick_tagger(settings: UniversalSettings, resources: Resources, translation: Text) -> Tagger:
    """Train this method on the start of a translation, whose language has no tagger."""
    spans = takewhile(lambda span: span[0] < TRANSLATION_TOKENS, translation.spans())
    builder = CorpusBuilder(verbatim=True)
    builder.add((translation.spell(start, stop), [""] * (stop - start)) for start, stop in spans)
    quick = settings.model_copy(update={"effort": "quick"})
    bare = Resources(resources.device, resources.threads)
    (last,) = deque(train(builder.build().text, quick, bare), maxlen=1)
    return last.tagger()


def restore(text: Text, settings: UniversalSettings, resources: Resources, state: State) -> Tagger:
    model = UniversalModel.from_arrays(state.arrays, K=len(UPOS), P=3)
    return UniversalTagger(text, model, Trust.among(state.values))


def cost(text: Text, settings: UniversalSettings, resources: Resources) -> Cost:
    """This is also where a wrong file of weights is found, before anything is stored."""
    load_weights(settings.weights).without(settings.leave_out)
    memory, seconds = consensus_cost(text, settings, resources)
    per_token = 1_500 if resources.layers.translations else 80
    return Cost(memory + 5_000 * len(text.words) + per_token * len(text), seconds)


IMPLEMENTATION = Implementation(train, restore, cost)
