"""The network's kernels, for tensors. Other devices and precisions take the same steps in torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from posmi_core.methods.network import char_lstm, kernels
from posmi_core.methods.network.kernels import ADAM


def _suits(tensor: Tensor) -> bool:
    return tensor.device.type == "cpu" and tensor.dtype == torch.float32


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().contiguous().numpy()


def final_states(table: Tensor, recurrent: Tensor, rows: Tensor, sizes: Sequence[int]) -> Tensor:
    """As `char_lstm.final_states`."""
    if not _suits(table) or recurrent.shape[1] < kernels.NARROWEST:
        return char_lstm.final_states(table, recurrent, rows, sizes)
    states: Tensor = _Lstm.apply(table, recurrent, rows, sizes)  # type: ignore[no-untyped-call]
    return states


class _Lstm(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, table: Tensor, recurrent: Tensor, rows: Tensor, sizes: Sequence[int]
    ) -> Tensor:
        h, ctx.sizes, ctx.rows = recurrent.shape[1], np.array(sizes), _array(rows.T)
        trace = [table.new_empty(2, len(rows), width) for width in (4 * h, h, h)]
        for way in range(2):
            inputs = _array(table), _array(recurrent[way]), ctx.rows[way], ctx.sizes
            kernels.read(*inputs, *(_array(part[way]) for part in trace))
        ctx.save_for_backward(table, recurrent, *trace)
        words = np.arange(sizes[0])
        last_steps = (words[:, None] < ctx.sizes).sum(1) - 1
        ends = (ctx.sizes.cumsum() - ctx.sizes)[last_steps] + words
        return torch.from_numpy(_array(trace[2]).swapaxes(0, 1).take(ends, 0))

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, Tensor, None, None]:
        (table, recurrent, gates, cells, hiddens), sizes = ctx.saved_tensors, ctx.sizes
        d_gates, d_table = torch.empty_like(gates), torch.zeros_like(table)
        for way in range(2):
            trace = _array(gates[way]), _array(cells[way]), _array(grads[0][:, way]).copy()
            outputs = _array(d_gates[way]), _array(d_table)
            kernels.read_back(_array(recurrent[way].T), ctx.rows[way], sizes, *trace, *outputs)
        before = np.arange(sizes[0], sizes.sum()) - np.repeat(sizes[:-1], sizes[1:])
        earlier = torch.from_numpy(_array(hiddens).take(before, 1))
        return d_table, earlier.mT @ d_gates[:, sizes[0] :], None, None


def descend(
    weight: Tensor, averages: Tensor, gradient: Tensor, step: int, rate: float, rows: Tensor | None
) -> None:
    """As `Adam.descend`."""
    if not _suits(weight):
        ADAM.descend(weight, averages, gradient, step, rate, rows)
        return
    shape = (1, -1) if rows is None else (-1, weight.shape[1])
    means, squares = averages.view(2, *shape).numpy()
    kernels.descend(
        weight.view(shape).numpy(),
        means,
        squares,
        _array(gradient).reshape(shape),
        np.zeros(1, dtype=np.int64) if rows is None else rows.numpy().astype(np.int64),
        ADAM.step_size(rate, step),
    )
