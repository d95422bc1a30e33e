"""Another tool's labels as a Tagger. It has no model, so it knows only its own text."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.base import Implementation, Method, Resources
from posmi_core.methods.context_vectors import context_vectors
from posmi_core.methods.settings import Settings
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.numerics.sparse import count_pairs
from posmi_core.spelling.backoff import Backoff
from posmi_core.support.errors import PosmiError

TOKENS_AT_ONCE = 8_192


def refuse(*arguments: Any) -> NoReturn:
    raise PosmiError(
        "This run holds another tool's labels and no model, so it cannot tag new text. "
        "A refit of it can."
    )


class ImportedTagger(Tagger):
    def __init__(self, text: Text, settings: Settings, resources: Resources, state: State) -> None:
        self.clusters, self._text, self._labels = settings.clusters, text, state.arrays["labels"]
        if (
            self._labels.shape != text.tokens.shape
            or not 0 <= self._labels.min() <= self._labels.max() < self.clusters
        ):
            raise ValueError("The labels are not of this corpus.")
        self._backoff = Backoff(text.words)

    def labels(self, text: Text) -> Ints:
        if not text.same_as(self._text):
            refuse()
        return self._labels

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        labels, certain = self.labels(text), np.eye(self.clusters, dtype=np.float32)
        return (
            certain[labels[at : at + TOKENS_AT_ONCE]]
            for at in range(0, len(labels), TOKENS_AT_ONCE)
        )

    @cached_property
    def _by_word(self) -> Floats:
        text = self._text
        counts = count_pairs(text.tokens, self._labels, (len(text.words), self.clusters)).toarray()
        shares: Floats = counts / counts.sum(1, keepdims=True)
        return shares

    def word_posteriors(self, text: Text) -> Floats:
        return self._backoff.rows(self._by_word, text.words)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._backoff.rows(context_vectors(self._text), words)

    def portable(self, order: Ints) -> State:
        return State(0, {})


METHOD = Method(
    "imported",
    "Imported",
    "Another tool's labels.",
    Settings,
    lambda: Implementation(refuse, ImportedTagger, refuse),
)
