"""What the rivals share: each is a Learner, and this turns one into snapshots."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import deepcopy
from functools import cache, partial
from typing import Any, ClassVar, Generic, TypeVar, get_type_hints

import numpy as np

from posmi_core.corpus.text import Floats, Text
from posmi_core.methods.base import Cost, Implementation, Resources, Snapshot
from posmi_core.methods.rivals.chain_tagger import ChainModel, ChainTagger
from posmi_core.methods.rivals.word_tagger import WordModel, WordTagger
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import MODEL, State, pack, unpack
from posmi_core.methods.tagger import Tagger
from posmi_core.numerics.threads import single_blas

S = TypeVar("S", bound=Settings)
LEARNED = "known/"


class Learned:
    """All that changes in training, as arrays or JSON, so that it can continue."""

    steps: int  # at which training ends; a learner lowers it when it has converged


class LearnedChain(Learned):
    transitions: Floats
    emissions: Floats
    counts: Floats  # (V, K) how often each word has each tag, by the model's own account


class Learner(ABC, Generic[S]):
    learned: Learned  # of the subclass that each learner declares here

    passes: ClassVar[bool] = True  # whether a step is a pass over the tokens

    def __init__(self, text: Text, settings: S, resources: Resources) -> None:
        self.text, self.settings, self.resources = text, settings, resources
        self.learned = get_type_hints(type(self))["learned"]()

    @abstractmethod
    def begin(self) -> None:
        """Fill `learned` for step 0."""

    @abstractmethod
    def advance(self, step: int) -> None:
        """Take a step. The first is step 1."""

    @abstractmethod
    def measures(self) -> dict[str, float]:
        """The values for the curves. They must be cheap, since every step asks for them."""

    @abstractmethod
    def model(self) -> ChainModel | WordModel:
        """The model as it stands, which shares no array that a later step changes."""

    @abstractmethod
    def cost(self) -> Cost:
        """The memory and time that training needs, which is asked before it is accepted."""

    def phase(self, step: int) -> str:
        return ""

    def random(self, step: int = 0) -> np.random.Generator:
        return np.random.default_rng([self.settings.seed, step])

    @classmethod
    def implementation(cls) -> Implementation:
        return Implementation(
            lambda text, settings, resources, state: snapshots(
                cls(text, settings, resources), state
            ),
            restore,
            lambda text, settings, resources: cls(text, settings, resources).cost(),
        )


def _tagger(
    text: Text, settings: Any, resources: Resources, model: ChainModel | WordModel
) -> Tagger:
    if isinstance(model, WordModel):
        return WordTagger(text, model, settings.clusters, resources.dictionary)
    return ChainTagger(text, model, settings.decoding == "viterbi", resources.dictionary)


def _stored_model(state: State, text: Text, clusters: int) -> ChainModel | WordModel:
    kind, types = WordModel if MODEL + "labels" in state.arrays else ChainModel, len(text.words)
    return kind.from_arrays(state.arrays, V=types, W=types + 1, K=clusters, T=clusters + 1)


def restore(text: Text, settings: Any, resources: Resources, state: State) -> Tagger:
    return _tagger(text, settings, resources, _stored_model(state, text, settings.clusters))


def snapshots(learner: Learner[Any], state: State | None) -> Iterator[Snapshot]:
    text, learned, clusters = learner.text, learner.learned, learner.settings.clusters
    as_tagger = partial(_tagger, text, learner.settings, learner.resources)

    def current_model() -> ChainModel | WordModel:
        model = learner.model()
        return model.with_pairs(text, clusters) if isinstance(model, WordModel) else model

    def snapshot(step: int) -> Snapshot:
        model, steps = cache(current_model), learned.steps

        def save(resumable: bool) -> State:
            more = pack(LEARNED, deepcopy(vars(learned))) if resumable and step < steps else {}
            return State(step, model().arrays() | more)

        tokens, phase = len(text) * (step if learner.passes else 1), learner.phase(step)
        values = learner.measures()
        return Snapshot(step, steps, tokens, values, lambda: as_tagger(model()), save, phase=phase)

    with single_blas():
        if state is None:
            learner.begin()
        elif stored := unpack(LEARNED, state.arrays):
            vars(learned).update(deepcopy(stored))
        else:  # it had taken its last step
            tagger = partial(as_tagger, _stored_model(state, text, clusters))
            yield Snapshot(state.step, state.step, len(text), {}, tagger, lambda _: state)
            return
        yield snapshot(step := state.step if state else 0)
        while step < learned.steps:
            learner.advance(step := step + 1)
            yield snapshot(step)
