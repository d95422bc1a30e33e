"""A trained network as a Tagger."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from posmi_core import objectives
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.base import Resources
from posmi_core.methods.network import model
from posmi_core.methods.network.gradients import NetworkClassifiers
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.network.spelling import Spellings, alphabet_of
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.numerics.devices import computing

TOKENS_AT_ONCE = 4096
MOST_MEASURED = 2**24  # tokens × clusters, for a registered objective, which needs them at once
WEIGHTS = "weights/"


class NetworkTagger(Tagger):
    def __init__(
        self,
        text: Text,
        settings: NetworkSettings,
        resources: Resources,
        weights: model.Weights,
        objective: str | objectives.Function,
    ) -> None:
        self.clusters, self.weights = settings.clusters, weights
        self._text, self._settings, self._objective = text, settings, objective
        self._threads, self._alphabet = resources.threads, alphabet_of(text.words)
        self._vocabulary_encoding: tuple[Tensor, Tensor | None] | None = None

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        if self._settings.decoding == "word":
            by_word = self._log_q(text.words).exp().cpu().numpy()
            for positions in _blocks(text):
                yield by_word[text.tokens[positions]]
        else:
            for log_q, log_p in self._both_classifiers(text):
                yield (log_q + log_p).softmax(1).cpu().numpy()

    def labels(self, text: Text) -> Ints:
        if self._settings.decoding != "word":
            return super().labels(text)
        labels: Ints = self.word_posteriors(text).argmax(1).astype(np.int16)[text.tokens]
        return labels

    def word_posteriors(self, text: Text) -> Floats:
        """(V, K) q(z | word), under either decoding rule."""
        return self._log_q(text.words).exp().cpu().numpy()

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """The embedding and the LSTM states, each at length 1. As trained, the states are
        about ten times as long, and a word's neighbours would only be spelled like it."""
        rows, states = self._encode(words)
        parts = [self.weights["words"].index_select(0, rows), states]
        return torch.cat([normalize(part) for part in parts if part is not None], 1).cpu().numpy()

    def context_posteriors(self, text: Text, positions: Ints) -> Floats:
        return self._log_p(text, self._rows(text.words), positions).exp().cpu().numpy()

    def measure(self) -> dict[str, float]:
        pieces = ((len(q), objectives.moments(q, p)) for q, p in self._both_classifiers(self._text))
        with computing():
            whole, name = objectives.pooled(pieces), self._objective
            value = (
                objectives.OBJECTIVES[name](whole) if isinstance(name, str) else self._value(name)
            )
        return {
            "objective": value.item(),
            "entropy": objectives.entropy(whole.q_marginal).item(),
            "cross_entropy": whole.cross_entropy.item(),
        }

    def _value(self, function: objectives.Function) -> Tensor:
        step = -(-len(self._text) * self.clusters // MOST_MEASURED)
        blocks = [
            (q[::step].clone(), p[::step].clone()) for q, p in self._both_classifiers(self._text)
        ]
        return objectives.evaluate(function, *map(torch.cat, zip(*blocks, strict=True)))

    def portable(self, order: Ints) -> State:
        arrays = {name: weight.cpu().numpy() for name, weight in self.weights.items()}
        arrays["words"] = arrays["words"][np.append(order, [-2, -1])]
        return State(0, {WEIGHTS + name: array for name, array in arrays.items()})

    def classifiers(self) -> NetworkClassifiers:
        return NetworkClassifiers(self._text, self.weights, self._encode(self._text.words)[1])

    def _both_classifiers(self, text: Text) -> Iterator[tuple[Tensor, Tensor]]:
        """(B, K) log q and log p for each block of tokens."""
        log_q, rows = self._log_q(text.words), self._rows(text.words)
        for positions in _blocks(text):
            words = model.on_device(text.tokens[positions], log_q)
            yield log_q.index_select(0, words), self._log_p(text, rows, positions)

    def _rows(self, words: Sequence[str]) -> Ints:
        """Each word's row in the table of embeddings."""
        unknown = len(self._text.words)
        if words is self._text.words:
            return np.arange(unknown)
        return self._text.ids_of(words, unknown)

    def _log_p(self, text: Text, rows: Ints, positions: Ints) -> Tensor:
        table = self.weights["words"]
        with_boundary = np.append(rows, len(table) - 1)  # the id -1 picks the last entry
        around = with_boundary[text.contexts(positions, self._settings.width)]
        with computing():
            embedded = torch.embedding(table, model.on_device(around, table))
            return model.context_log_probabilities(self.weights, embedded)

    def _log_q(self, words: Sequence[str]) -> Tensor:
        rows, states = self._encode(words)
        with computing():
            embedded = self.weights["words"].index_select(0, rows)
            return model.word_log_probabilities(self.weights, embedded, states)

    def _encode(self, words: Sequence[str]) -> tuple[Tensor, Tensor | None]:
        """Embedding rows and LSTM states. Those of the training vocabulary are kept."""
        is_vocabulary = words is self._text.words
        if is_vocabulary and self._vocabulary_encoding:
            return self._vocabulary_encoding
        rows = model.on_device(self._rows(words), self.weights["words"])
        encoding = rows, self._spelling_states(words) if self._settings.characters else None
        if is_vocabulary:
            self._vocabulary_encoding = encoding
        return encoding

    def _spelling_states(self, words: Sequence[str]) -> Tensor:
        spellings, table = Spellings(words, self._alphabet), self.weights["characters"]
        states = table.new_empty(len(words), 2 * table.shape[1])
        with torch.no_grad(), computing():
            for some in spellings.chunks(np.arange(len(words))):
                read = model.read_words(self.weights, spellings.pack(some), self._threads)
                states.index_copy_(0, model.on_device(some, table), read)
        return states


def _blocks(text: Text) -> Iterator[Ints]:
    for start in range(0, len(text), TOKENS_AT_ONCE):
        yield np.arange(start, min(start + TOKENS_AT_ONCE, len(text)))
