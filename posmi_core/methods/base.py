"""What a method is, and what it takes and yields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.layers import Layers
from posmi_core.corpus.text import Ints, Text
from posmi_core.corpus.vectors import WordVectors
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger


def _anew(name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    return compute()


class TranslationTagger(NamedTuple):
    """A tagger for the language of a translation or of glosses. Its clusters are `UPOS`."""

    language: str  # a `language_code`, or empty if it is not known
    tagger: Tagger
    words: frozenset[str]  # those that it has seen in lower case

    @classmethod
    def of(cls, language: str, tagger: Tagger, words: Iterable[str]) -> "TranslationTagger":
        return cls(language, tagger, frozenset(word for word in words if word == word.lower()))


@dataclass(frozen=True)
class Resources:
    """What is resolved before training starts."""

    device: str = "cpu"
    threads: int = 1
    vectors: WordVectors | None = None
    dictionary: TagDictionary | None = None
    # Gives an array that is costly and depends on the text alone, by a name and a way to make it.
    remember: Callable[[str, Callable[[], np.ndarray]], np.ndarray] = _anew
    layers: Layers = field(default_factory=Layers)  # of the training text, if the method uses them
    translation_tagger: TranslationTagger | None = None  # the user's own


class Preview(NamedTuple):
    """How the training text would be labelled, near enough, for far less than a tagger costs."""

    labels: Ints  # (N,)
    values: Mapping[str, float]


@dataclass(frozen=True)
class Snapshot:
    """Training as it stands after `step` of `steps`.

    `tagger` and `state` copy the model when called, which must be before the next
    snapshot is drawn. What they return does not change afterwards.
    """

    step: int
    steps: int
    tokens: int  # how many training has visited so far, repeats included
    values: Mapping[str, float]  # the method's own measures since the last snapshot
    tagger: Callable[[], Tagger]
    state: Callable[[bool], State]  # True: enough to continue from; False: enough to tag
    milestone: str | None = None  # a name under which these weights are worth keeping
    phase: str = ""  # what is being done now, in words for the user
    # If given, the curves come from it until the end. It gives None when it has nothing new.
    preview: Callable[[], Preview | None] | None = None
    tagger_seconds: float = 0  # about what building its tagger takes, which makes checkpoints rarer


class Cost(NamedTuple):
    """Roughly what training takes, so that it can be refused at once."""

    memory: int  # bytes, at the most
    # On one core, at no more than the default number of steps. Only a method that can take hours
    # needs to give it.
    seconds: float = 0


@dataclass(frozen=True)
class Implementation:
    """The part of a method that is slow to import."""

    train: Callable[[Text, Any, Resources, State | None], Iterator[Snapshot]]
    # Its text is the training text or, for a state from `Tagger.portable`, the words alone.
    restore: Callable[[Text, Any, Resources, State], Tagger]
    cost: Callable[[Text, Any, Resources], Cost]


class Duration(NamedTuple):
    """How long training takes on one core, for 100,000 tokens, 12 clusters and the defaults."""

    seconds: float = 10
    growth: float = 1  # the power of the number of clusters
    # What other settings multiply it by, on so many tokens.
    factor: Callable[[Mapping[str, Any], int], float] = lambda settings, tokens: 1

    def estimate(self, settings: Mapping[str, Any], tokens: int) -> float:
        seconds = self.seconds * (settings["clusters"] / 12) ** self.growth * tokens / 100_000
        return float(seconds * self.factor(settings, tokens))


def by_iterations(usual: int) -> Callable[[Mapping[str, Any], int], float]:
    """The factor of a method that takes about so many iterations, unless told otherwise."""
    return lambda settings, tokens: (settings["iterations"] or usual) / usual


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    summary: str
    settings: type[Settings]
    load: Callable[[], Implementation]
    curves: tuple[str, ...] = ()  # the measures of its own that are worth watching
    duration: Duration = Duration()  # noqa: RUF009 (a tuple)
    version: int = 1  # rises when the same settings stop giving the same labels
    has_gradients: bool = False  # whether its taggers offer `classifiers`
    all_cores: bool = False  # whether it takes every core unless told otherwise, or one
    outside_text: bool = False  # whether it has learned from text beyond the corpus
    universal_tags: bool = False  # whether its clusters are `UPOS`, learned from other languages
    uses_layers: bool = False  # whether it learns from translations, glosses and morphemes
    gpu: bool = False  # whether it can train on one
    own_vectors: bool = False  # whether it learns word vectors; if not, they come from an SVD
    package: str | None = "posmi"  # which offers it; None if the running program registered it
    registration: str = ""  # if so, this tells it from others that have had its name
    objective: Callable[[Any, Any], Any] | None = None  # as it was registered

    def __repr__(self) -> str:
        return f"<Method {self.name}: {self.summary}>"

    @property
    def rival(self) -> bool:
        """Whether it is one of posmi's classic methods."""
        return self.package == "posmi" and not self.gpu
