"""Both character LSTMs in one pass, with their gradient written out.

At the paper's batch size torch's own LSTM is several times slower on a CPU, packed or
padded. This one looks each character's input projection up in a table, never touches
padding, and advances both directions in one matrix product.

Words come longest first, and position t of every word lies in one block of rows, so the
words still being read at step t are the first `sizes[t]`. P is the sum of the sizes.
Gates are in torch's order: input, forget, candidate, output.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor


def final_states(table: Tensor, recurrent: Tensor, rows: Tensor, sizes: Sequence[int]) -> Tensor:
    """(W, 2, h) the last hidden state of each word in each direction.

    table: (R, 4h) what a character adds to one direction's gates, the bias included.
    recurrent: (2, h, 4h) what the previous hidden state adds.
    rows: (P, 2) for each position and direction, the row of the table that it reads.
    """
    if torch.is_grad_enabled():
        states: Tensor = _Lstm.apply(table, recurrent, rows, sizes)  # type: ignore[no-untyped-call]
        return states
    return _forward(table, recurrent, rows, sizes)[0]


def _forward(table: Tensor, recurrent: Tensor, rows: Tensor, sizes: Sequence[int]) -> list[Tensor]:
    """The final states, then gates (P, 2, 4h), cells and hidden states (P, 2, h)."""
    h = recurrent.shape[1]
    gates = table.index_select(0, rows.flatten()).view(-1, 2, 4 * h)
    cells, hiddens = gates.new_empty(2, len(gates), 2, h)
    parts = (gates, *gates.chunk(4, dim=2), cells, hiddens)
    blocks = zip(sizes, *(part.split_with_sizes(sizes) for part in parts), strict=True)
    previous: tuple[Tensor, Tensor] | None = None
    for size, gate, admit, forget, candidate, output, cell, hidden in blocks:
        if previous:
            gate.transpose(0, 1).baddbmm_(previous[1][:size].transpose(0, 1), recurrent)
        gate[..., : 2 * h].sigmoid_()
        candidate.tanh_()
        output.sigmoid_()
        torch.mul(admit, candidate, out=cell)
        if previous:
            cell.addcmul_(forget, previous[0][:size])
        torch.tanh(cell, out=hidden).mul_(output)
        previous = cell, hidden
    ends = zip(hiddens.split_with_sizes(sizes), [*sizes[1:], 0], strict=True)
    finals = [hidden[going_on:] for hidden, going_on in ends]
    return [torch.cat(finals[::-1]), gates, cells, hiddens]


def _before(values: Tensor, sizes: Sequence[int]) -> Tensor:
    """For each position past the first step, the values one step earlier in the same word."""
    blocks = zip(values.split_with_sizes(sizes), [*sizes[1:], 0], strict=True)
    return torch.cat([block[:going_on] for block, going_on in blocks])


class _Lstm(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, table: Tensor, recurrent: Tensor, rows: Tensor, sizes: Sequence[int]
    ) -> Tensor:
        finals, *trace = _forward(table, recurrent, rows, sizes)
        ctx.save_for_backward(recurrent, rows, *trace)
        ctx.sizes, ctx.table_shape = sizes, table.shape
        return finals

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[Tensor, Tensor, None, None]:
        recurrent, rows, gates, cells, hiddens = ctx.saved_tensors
        sizes, first = ctx.sizes, ctx.sizes[0]
        admit, forget, candidate, output = gates.chunk(4, dim=2)
        squashed = cells.tanh()
        hidden_to_cell = torch.addcmul(output, hiddens, squashed, value=-1)

        # Each gate's gradient is a factor known now, times the gradient of the cell (the
        # first three) or of the hidden state (the last), which the loop below multiplies in.
        d_gates = torch.addcmul(gates, gates, gates, value=-1)  # the sigmoid's slope
        d_admit, d_forget, d_candidate, d_output = d_gates.chunk(4, dim=2)
        d_admit.mul_(candidate)
        d_forget[:first].zero_()
        d_forget[first:].mul_(_before(cells, sizes))
        torch.addcmul(admit, admit * candidate, candidate, value=-1, out=d_candidate)
        d_output.mul_(squashed)

        d_hiddens = grads[0].clone(memory_format=torch.contiguous_format)  # (W, 2, h)
        d_cells = torch.zeros_like(d_hiddens)
        transposed = recurrent.mT.contiguous()
        of_cell = d_gates.view(len(gates), 2, 4, -1)[:, :, :3]
        parts = (d_gates, of_cell, d_output, hidden_to_cell, forget)
        blocks = list(zip(sizes, *(part.split_with_sizes(sizes) for part in parts), strict=True))
        for step in reversed(range(len(sizes))):
            size, d_gate, d_cell_gates, d_output_gate, to_cell, kept = blocks[step]
            d_hidden, d_cell = d_hiddens[:size], d_cells[:size]
            d_cell.addcmul_(d_hidden, to_cell)
            d_cell_gates.mul_(d_cell.unsqueeze(2))
            d_output_gate.mul_(d_hidden)
            if step:
                d_cell.mul_(kept)
                d_hidden.transpose(0, 1).baddbmm_(d_gate.transpose(0, 1), transposed, beta=0)

        d_table = gates.new_zeros(ctx.table_shape)
        d_table.index_add_(0, rows.flatten(), d_gates.flatten(0, 1))
        d_recurrent = _before(hiddens, sizes).permute(1, 2, 0) @ d_gates[first:].transpose(0, 1)
        return d_table, d_recurrent, None, None
