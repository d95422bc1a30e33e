"""The network's kernels, for tensors. Other devices and precisions take the same steps in torch."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from posmi_core.methods.network import kernels
from posmi_core.methods.network.kernels import ADAM
from posmi_core.methods.network.spelling import Packed
from posmi_core.numerics.threads import HelperThread
from posmi_core.support.private_apis.numba_vectors import LANES

_ONLY_ROW = np.zeros(1, dtype=np.int64)
_HELPER = HelperThread(lambda: torch.set_flush_denormal(True))  # to round as `computing` does


def _suits(tensor: Tensor) -> bool:
    return tensor.is_cpu and tensor.dtype == torch.float32


def has_lstm(characters: Tensor) -> bool:
    """Whether `Lstm` can take these embeddings."""
    return _suits(characters) and characters.shape[1] >= LANES


def _array(tensor: Tensor) -> np.ndarray:
    return np.ascontiguousarray(tensor.detach().numpy())


def _in_both_directions(work: Callable[[int], None], threads: int) -> None:
    """The directions write to separate arrays, so the threads change nothing in the result."""
    if threads == 1:
        work(0)
        work(1)
    else:
        _HELPER.share(work)


class Lstm(torch.autograd.Function):
    """(W, 2h) the last states of both LSTMs, as `char_lstm` gives them, but in the words' order."""

    @staticmethod
    def forward(ctx: Any, packed: Packed, threads: int, *weights: Tensor) -> Tensor:
        """weights: the rows of `packed.characters`, and the input, bias and recurrent ones."""
        characters, inputs, bias, recurrent = map(_array, weights)
        sizes, h = np.array(packed.sizes), characters.shape[1]
        rows = np.ascontiguousarray(packed.rows.T)
        trace = [np.empty((2, len(packed.rows), width), np.float32) for width in (4 * h, h, h)]

        def read(way: int) -> None:
            given = characters, inputs[way], bias[way], recurrent[way], rows[way], sizes
            kernels.lstm_forward(*given, *(part[way] for part in trace))

        _in_both_directions(read, threads)
        ctx.saved = packed, threads, characters, inputs, recurrent, rows, sizes, trace
        last_steps = (packed.places[:, None] < sizes).sum(1) - 1
        ends = (sizes.cumsum() - sizes)[last_steps] + packed.places
        return torch.from_numpy(np.hstack(trace[2].take(ends, 1)))

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor | None, ...]:
        packed, threads, characters, inputs, recurrent, rows, sizes, trace = ctx.saved
        h = characters.shape[1]
        by_length = _array(grads[0]).take(packed.places.argsort(), 0)
        d_states = np.ascontiguousarray(by_length.reshape(-1, 2, h).swapaxes(0, 1))
        shapes = (2, *characters.shape), inputs.shape, (2, 1, 4 * h), recurrent.shape
        found = [np.empty(shape, np.float32) for shape in shapes]

        def read_back(way: int) -> None:
            given = characters, inputs[way], recurrent[way], rows[way], sizes
            kernels.lstm_backward(*given, *(part[way] for part in (*trace, d_states, *found)))

        _in_both_directions(read_back, threads)
        return None, None, *map(torch.from_numpy, (found[0].sum(0), *found[1:]))


def descend(
    weight: Tensor, averages: Tensor, gradient: Tensor, step: int, rate: float, rows: Tensor | None
) -> None:
    """As `Adam.descend`."""
    if not _suits(weight):
        ADAM.descend(weight, averages, gradient, step, rate, rows)
        return
    shape = (1, -1) if rows is None else (-1, weight.shape[1])
    moments = averages.numpy().reshape(2, *shape)
    kernels.descend(
        weight.numpy().reshape(shape),
        moments[0],
        moments[1],
        np.ascontiguousarray(gradient.numpy()).reshape(shape),
        _ONLY_ROW if rows is None else rows.numpy().astype(np.int64, copy=False),
        ADAM.step_size(rate, step),
    )
