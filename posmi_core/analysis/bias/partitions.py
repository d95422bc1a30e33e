"""A corpus cut into minibatches, and those laid out as arrays of bounded size."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from posmi_core.analysis.bias.settings import Batching
from posmi_core.corpus.text import Ints, Text

PADDING = -1
FLOATS_AT_ONCE = 2**17  # keeps each array in the processor's cache


@dataclass(frozen=True)
class BatchGroup:
    """B consecutive minibatches, a row each. Only a lone, long one comes in several pieces."""

    first: int  # the number of its first minibatch
    sizes: Ints  # (B,)
    pieces: list[Ints]  # (B, L) token positions, or PADDING


@dataclass(frozen=True)
class Partition:
    order: Ints  # (N,) every token position once
    bounds: Ints  # minibatch k is order[bounds[k]:bounds[k + 1]]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def groups(self, clusters: int) -> Iterator[BatchGroup]:
        room, sizes, first = max(1, FLOATS_AT_ONCE // clusters), np.diff(self.bounds), 0
        while first < len(sizes):
            # A minibatch takes a row of K floats per token, and K such rows for its joint table.
            longest = np.maximum.accumulate(sizes[first : first + room // clusters + 1])
            fitting = longest.clip(min=clusters) * np.arange(1, len(longest) + 1) <= room
            count = max(1, int(fitting.sum()))
            chosen, columns = sizes[first : first + count], np.arange(longest[count - 1])
            places = self.bounds[first : first + count, None] + columns
            rows = np.where(
                columns < chosen[:, None], self.order.take(places, mode="clip"), PADDING
            )
            yield BatchGroup(first, chosen, np.split(rows, range(room, len(columns), room), axis=1))
            first += count


def sentences_per_batch(text: Text, size: int) -> int:
    return max(1, round(size * text.sentence_count / len(text)))


def actual_size(text: Text, size: int, batching: Batching) -> int:
    """Whole sentences can only come near a size: this is the mean that they reach."""
    if batching == "random":
        return size
    return round(sentences_per_batch(text, size) * len(text) / text.sentence_count)


def whole(text: Text) -> Partition:
    return Partition(np.arange(len(text)), np.array([0, len(text)]))


def draw_partition(
    text: Text, size: int, batching: Batching, rng: np.random.Generator
) -> Partition:
    """The last minibatch takes what is left, so it may be short."""
    if batching == "random":
        return Partition(rng.permutation(len(text)), np.r_[0 : len(text) : size, len(text)])
    shuffled = rng.permutation(text.sentence_count)
    lengths = np.diff(text.offsets)[shuffled]
    starts = lengths.cumsum() - lengths
    order = np.arange(len(text)) + np.repeat(text.offsets[shuffled] - starts, lengths)
    return Partition(order, np.append(starts[:: sentences_per_batch(text, size)], len(text)))
