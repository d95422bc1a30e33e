"""Cutting a text into what a transformer can read at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Ints, Text

TOKENS_PER_BLOCK = 2_048
PIECES_PER_BATCH = 768


class Window(NamedTuple):
    """The model reads tokens `left` to `right`, and those from `start` to `stop` are kept."""

    left: int
    start: int
    stop: int
    right: int
    pieces: int


def windows(text: Text, lengths: Ints, room: int) -> Iterator[Window]:
    """A sentence that fits is one window. In a longer one, windows overlap by half.

    lengths: (V,) each word's pieces, at most half of the `room`.
    """
    before = np.concatenate([[0], lengths[text.tokens].cumsum()])
    for first, end in text.spans():
        if (pieces := int(before[end] - before[first])) <= room:
            yield Window(first, first, end, end, pieces)
            continue
        start = first
        while start < end:
            stop = min(end, int(before.searchsorted(before[start] + room // 2, "right")) - 1)
            left = max(first, int(before.searchsorted(before[start] - room // 4)))
            right = min(end, int(before.searchsorted(before[stop] + room // 4, "right")) - 1)
            yield Window(left, start, stop, right, int(before[right] - before[left]))
            start = stop


def blocks(windows: Iterator[Window]) -> Iterator[list[Window]]:
    """Consecutive windows, as many as are encoded and cached together."""
    block: list[Window] = []
    for window in windows:
        if block and window.stop - block[0].start > TOKENS_PER_BLOCK:
            yield block
            block = []
        block.append(window)
    yield block


def batches(block: list[Window]) -> Iterator[list[Window]]:
    """Windows of like length, so that little is padding."""
    rest = sorted(block, key=lambda window: -window.pieces)
    while rest:
        size = max(1, PIECES_PER_BATCH // rest[0].pieces)
        yield rest[:size]
        rest = rest[size:]
