"""The inner loops of the network's step on a CPU, with the GIL released.

The LSTM's are for one direction, in the layout of `char_lstm`. Their rows are no whole number
of vectors wide, so a row's last vector overlaps the one before it. No loop may therefore write
to what it reads, and a row needs at least `NARROWEST` columns.
"""

from typing import Any

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.adam import Adam
from posmi_core.numerics.lanes import exp, inline, kernel
from posmi_core.support.private_apis.numba_vectors import LANES, larger, load, spread, store

NARROWEST = 2 * LANES
SATURATED = 60.0
ADAM = Adam()


@inline
def _sigmoid(x: Any) -> Any:
    return 1 / (1 + exp(larger(0 - larger(x, -SATURATED), -SATURATED)))


@inline
def _tanh(x: Any) -> Any:
    return 2 * _sigmoid(2 * x) - 1


@inline
def _product(left: Floats, first: int, count: int, right: Floats, out: Floats) -> None:
    """out[:count] = left[first : first + count] @ right, in tiles that stay in registers."""
    for tile in range(0, right.shape[1], NARROWEST):
        at = min(tile, right.shape[1] - NARROWEST)
        for a in range(0, count, 3):
            b, c = min(a + 1, count - 1), min(a + 2, count - 1)
            i, j, k = np.uint32(first + a), np.uint32(first + b), np.uint32(first + c)
            a0 = a1 = b0 = b1 = c0 = c1 = spread(0)
            for inner in range(np.uint32(len(right))):
                low, high = load(right, inner, at), load(right, inner, at + LANES)
                a0, a1 = a0 + left[i, inner] * low, a1 + left[i, inner] * high
                b0, b1 = b0 + left[j, inner] * low, b1 + left[j, inner] * high
                c0, c1 = c0 + left[k, inner] * low, c1 + left[k, inner] * high
            for row, low, high in ((a, a0, a1), (b, b0, b1), (c, c0, c1)):
                store(out, row, at, low)
                store(out, row, at + LANES, high)


@kernel
def read(
    table: Floats,
    recurrent: Floats,
    rows: Ints,
    sizes: Ints,
    gates: Floats,
    cells: Floats,
    hiddens: Floats,
) -> None:
    """Fill the (P, 4h) gates, and the (P, h) cells and hidden states."""
    h, start, before = len(recurrent), 0, 0
    added = np.zeros((sizes[0], 4 * h), dtype=np.float32)
    for size in sizes:
        if start:
            _product(hiddens, before, size, recurrent, added)
        for word in range(size):
            here, row = start + word, rows[start + word]
            for lane in range(0, h, LANES):
                at = min(lane, h - LANES)
                for gate in range(4):
                    column = gate * h + at
                    x = load(table, row, column) + load(added, word, column)
                    store(gates, here, column, _tanh(x) if gate == 2 else _sigmoid(x))
            for lane in range(0, h, LANES):
                at = min(lane, h - LANES)
                cell = load(gates, here, at) * load(gates, here, 2 * h + at)
                if start:
                    cell = cell + load(gates, here, h + at) * load(cells, before + word, at)
                store(cells, here, at, cell)
                store(hiddens, here, at, load(gates, here, 3 * h + at) * _tanh(cell))
        start, before = start + size, start


@kernel
def read_back(
    transposed: Floats,
    rows: Ints,
    sizes: Ints,
    gates: Floats,
    cells: Floats,
    d_hiddens: Floats,
    d_gates: Floats,
    d_table: Floats,
) -> None:
    """From the (W, h) gradient of the last states, which is used up, fill that of the gates'
    inputs, and add it to the table's."""
    h, start = cells.shape[1], len(cells)
    d_cells, d_earlier = np.zeros_like(d_hiddens), np.zeros_like(d_hiddens)
    for step in range(len(sizes) - 1, -1, -1):
        start -= sizes[step]
        for word in range(sizes[step]):
            here = start + word
            for lane in range(0, h, LANES):
                at = min(lane, h - LANES)
                admit, forget = load(gates, here, at), load(gates, here, h + at)
                new, output = load(gates, here, 2 * h + at), load(gates, here, 3 * h + at)
                squashed, d_hidden = _tanh(load(cells, here, at)), load(d_hiddens, word, at)
                d_cell = load(d_cells, word, at) + d_hidden * output * (1 - squashed * squashed)
                old = load(cells, here - sizes[step - 1], at) if step else spread(0)
                store(d_gates, here, at, d_cell * new * admit * (1 - admit))
                store(d_gates, here, h + at, d_cell * old * forget * (1 - forget))
                store(d_gates, here, 2 * h + at, d_cell * admit * (1 - new * new))
                store(d_gates, here, 3 * h + at, d_hidden * squashed * output * (1 - output))
                store(d_earlier, word, at, d_cell * forget)
            sums, own = d_table[rows[here]], d_gates[here]
            for column in range(4 * h):
                sums[column] += own[column]
        d_cells, d_earlier = d_earlier, d_cells
        if step:
            _product(d_gates, start, sizes[step], transposed, d_hiddens)


@kernel
def descend(
    weights: Floats, means: Floats, squares: Floats, gradient: Floats, rows: Ints, size: float
) -> None:
    """Adam's step on some rows of the tables. The gradient has only those."""
    fade, square_fade = np.float32(1 - ADAM.first), np.float32(1 - ADAM.second)
    rate, epsilon = np.float32(size), np.float32(ADAM.epsilon)
    for place, row in enumerate(rows):
        slopes, weight, mean, square = gradient[place], weights[row], means[row], squares[row]
        for i in range(len(slopes)):
            mean[i] += fade * (slopes[i] - mean[i])
            square[i] += square_fade * (slopes[i] * slopes[i] - square[i])
            weight[i] -= rate * mean[i] / (np.sqrt(square[i]) + epsilon)
