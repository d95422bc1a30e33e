"""What every method takes, yields and leaves behind."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import Text
from posmi_core.corpus.vectors import WordVectors
from posmi_core.methods.tagger import Tagger

Arrays = dict[str, np.ndarray]


def _anew(name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
    return compute()


@dataclass(frozen=True)
class Resources:
    """What is resolved before training starts."""

    device: str = "cpu"
    threads: int = 1
    vectors: WordVectors | None = None
    dictionary: TagDictionary | None = None
    # Gives an array that is costly and depends on the text alone, by a name and a way to make it.
    remember: Callable[[str, Callable[[], np.ndarray]], np.ndarray] = _anew


@dataclass(frozen=True)
class State:
    """All that a method needs to rebuild its tagger and to go on training."""

    step: int
    arrays: Arrays
    values: Mapping[str, Any] = field(default_factory=dict)  # JSON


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


class Cost(NamedTuple):
    """Roughly what training takes, so that it can be refused at once."""

    memory: int  # bytes, at the most
    seconds: float = (
        0  # on one core, at no more than the default number of steps, if it can explode
    )


@dataclass(frozen=True)
class Implementation:
    """The part of a method that is slow to import."""

    train: Callable[[Text, Any, Resources, State | None], Iterator[Snapshot]]
    restore: Callable[[Text, Any, Resources, State], Tagger]
    cost: Callable[[Text, Any, Resources], Cost]
