"""Which tokens each step sees. All of it follows from the seed and the step's number."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from posmi_core.corpus.text import Ints, Text
from posmi_core.methods.network.model import context_rows
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.network.spelling import Packed, Spellings, alphabet_of


class Stream(IntEnum):
    WEIGHTS = 0
    ORDER = 1
    DROPOUT = 2


def random_stream(seed: int, stream: Stream, number: int = 0) -> np.random.Generator:
    return np.random.default_rng([seed, stream, number])


@dataclass(frozen=True)
class Batch:
    """B tokens, in terms of the few embedding rows that they use."""

    rows: Ints  # (R,) distinct rows of the word table
    targets: Ints  # (B,) indices into rows
    contexts: Ints  # (B, 2H) indices into rows
    spellings: Packed | None  # of the distinct target words
    spelled: Ints  # (B,) indices into those words


class Batches:
    def __init__(self, text: Text, settings: NetworkSettings) -> None:
        self._text, self._settings = text, settings
        self._by_sentence = settings.batching == "sentence"
        self.per_epoch = (
            text.sentence_count if self._by_sentence else math.ceil(len(text) / settings.batch_size)
        )
        self._spellings = Spellings(text.words, alphabet_of(text.words))
        hiding = settings.word_dropout / (text.counts + settings.word_dropout)
        self._hiding = np.append(hiding, [0, 0])  # by row of the word table
        self._epoch, self._order = -1, np.arange(0, dtype=np.int32)

    def _shuffled(self, epoch: int) -> Ints:
        if epoch != self._epoch:
            count = self._text.sentence_count if self._by_sentence else len(self._text)
            self._epoch, self._order = epoch, np.arange(count, dtype=np.int32)
            random_stream(self._settings.seed, Stream.ORDER, epoch).shuffle(self._order)
        return self._order

    def tokens_before(self, step: int) -> int:
        """How many tokens the first `step` batches hold."""
        epoch, number = divmod(step, self.per_epoch)
        if self._by_sentence:
            seen, offsets = self._shuffled(epoch)[:number], self._text.offsets
            return epoch * len(self._text) + int((offsets[seen + 1] - offsets[seen]).sum())
        return epoch * len(self._text) + number * self._settings.batch_size

    def positions(self, step: int) -> Ints:
        """The tokens of the step that follows `step` finished ones."""
        epoch, number = divmod(step, self.per_epoch)
        order, size = self._shuffled(epoch), self._settings.batch_size
        if self._by_sentence:
            return np.arange(*self._text.offsets[order[number] : order[number] + 2])
        return order[number * size : (number + 1) * size]

    def draw(self, step: int) -> Batch:
        text, settings, positions = self._text, self._settings, self.positions(step)
        words, unknown = text.tokens[positions], len(text.words)
        around = context_rows(text.contexts(positions, settings.width), unknown)
        seen = np.column_stack([words, around])
        draws = random_stream(settings.seed, Stream.DROPOUT, step).random(seen.shape)
        seen[draws < self._hiding[seen]] = unknown
        rows, local = np.unique(seen.astype(np.int64), return_inverse=True)
        distinct, spelled = np.unique(words, return_inverse=True)
        packed = self._spellings.pack(distinct) if settings.characters else None
        return Batch(rows, local[:, 0].copy(), local[:, 1:].copy(), packed, spelled)
