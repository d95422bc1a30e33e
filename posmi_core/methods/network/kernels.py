"""The inner loops of the network's step on a CPU, with the GIL released.

The LSTM's are for one direction, in the layout of `char_lstm`. Their rows are no whole number
of vectors wide, so a row's last vector overlaps the one before it. No loop may therefore write
to what it reads, and a row needs at least `LANES` columns.
"""

from typing import Any

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.adam import Adam
from posmi_core.numerics.lanes import exp, inline, kernel
from posmi_core.support.private_apis.numba_vectors import LANES, larger, load, spread, store

SATURATED = 60.0
TILE_ROWS = 6  # with one vector each, which with their inputs fill AVX2's sixteen registers
ADAM = Adam()


@inline
def _sigmoid(x: Any) -> Any:
    return 1 / (1 + exp(larger(0 - larger(x, -SATURATED), -SATURATED)))


@inline
def _tanh(x: Any) -> Any:
    return 2 * _sigmoid(2 * x) - 1


@kernel
def _strips(matrix: Floats) -> Floats:
    """(strips × rows, LANES) a matrix cut into strips one vector wide, each in one stretch of
    memory, so that a strip stays in the fastest cache."""
    height, width = matrix.shape
    strips = np.empty((-(-width // LANES) * height, LANES), dtype=np.float32)
    for row in range(height):
        for strip in range(-(-width // LANES)):
            values = load(matrix, row, min(strip * LANES, width - LANES))
            store(strips, strip * height + row, 0, values)
    return strips


@kernel
def _multiply(left: Floats, strips: Floats, out: Floats) -> None:
    """out[:len(left)] = left @ the matrix of these `_strips`, in tiles that stay in registers."""
    (count, depth), width = left.shape, out.shape[1]
    whole = count - count % TILE_ROWS
    for strip in range(-(-width // LANES)):
        at, right = min(strip * LANES, width - LANES), strips[strip * depth :]
        for top in range(0, whole, TILE_ROWS):
            rows = left[top:]
            a = b = c = d = e = f = spread(0)
            for inner in range(np.uint64(depth)):
                x = load(right, inner, 0)
                a, b, c = a + rows[0, inner] * x, b + rows[1, inner] * x, c + rows[2, inner] * x
                d, e, f = d + rows[3, inner] * x, e + rows[4, inner] * x, f + rows[5, inner] * x
            for row, sums in ((0, a), (1, b), (2, c), (3, d), (4, e), (5, f)):
                store(out, top + row, at, sums)
        for top in range(whole, count, 2):
            first, second = left[top], left[min(top + 1, count - 1)]
            a = b = spread(0)
            for inner in range(np.uint64(depth)):
                x = load(right, inner, 0)
                a, b = a + first[inner] * x, b + second[inner] * x
            store(out, top, at, a)
            store(out, min(top + 1, count - 1), at, b)


@kernel
def _transposed(matrix: Floats) -> Floats:
    out = np.empty(matrix.shape[::-1], dtype=np.float32)
    for top in range(0, len(matrix), LANES):
        for column in range(np.uint64(len(out))):
            for row in range(np.uint64(top), np.uint64(min(top + LANES, len(matrix)))):
                out[column, row] = matrix[row, column]
    return out


@kernel
def lstm_forward(
    characters: Floats,
    inputs: Floats,
    bias: Floats,
    recurrent: Floats,
    rows: Ints,
    sizes: Ints,
    gates: Floats,
    cells: Floats,
    hiddens: Floats,
) -> None:
    """Fill the (P, 4h) gates, and the (P, h) cells and hidden states.

    characters: (C, h) embeddings. inputs, recurrent: (h, 4h). bias: (1, 4h).
    rows: (P,) the character that is read at each position.
    """
    h, start, before = len(recurrent), 0, 0
    table = np.empty((len(characters), 4 * h), dtype=np.float32)
    _multiply(characters, _strips(inputs), table)
    strips, added = _strips(recurrent), np.zeros((sizes[0], 4 * h), dtype=np.float32)
    for size in sizes:
        if start:
            _multiply(hiddens[before : before + size], strips, added)
        for word in range(size):
            here, row = start + word, rows[start + word]
            for lane in range(0, h, LANES):
                at = min(lane, h - LANES)
                for gate in range(4):
                    column = gate * h + at
                    x = load(table, row, column) + load(bias, 0, column) + load(added, word, column)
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
def _gate_gradients(
    recurrent: Floats, sizes: Ints, gates: Floats, cells: Floats, d_hiddens: Floats
) -> Floats:
    """(P, 4h) the gradient of the gates' inputs, from the last states', which is used up."""
    h, start, strips = cells.shape[1], len(cells), _strips(_transposed(recurrent))
    d_gates = np.empty_like(gates)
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
        d_cells, d_earlier = d_earlier, d_cells
        if step:
            _multiply(d_gates[start : start + sizes[step]], strips, d_hiddens)
    return d_gates


@kernel
def lstm_backward(
    characters: Floats,
    inputs: Floats,
    recurrent: Floats,
    rows: Ints,
    sizes: Ints,
    gates: Floats,
    cells: Floats,
    hiddens: Floats,
    d_states: Floats,
    d_characters: Floats,
    d_inputs: Floats,
    d_bias: Floats,
    d_recurrent: Floats,
) -> None:
    """Fill the gradients of `lstm_forward`'s weights, from the (W, h) one of the last states."""
    d_gates = _gate_gradients(recurrent, sizes, gates, cells, d_states.copy())
    d_table = np.zeros((len(characters), gates.shape[1]), dtype=np.float32)
    for here, row in enumerate(rows):
        _add(d_gates[here], d_table[row])
    d_bias[:] = 0
    for sums in d_table:
        _add(sums, d_bias[0])
    _multiply(_transposed(characters), _strips(d_table), d_inputs)
    _multiply(d_table, _strips(_transposed(inputs)), d_characters)
    earlier = np.empty((len(rows) - sizes[0], len(recurrent)), dtype=np.float32)
    start = place = 0
    for step in range(1, len(sizes)):  # each position past the first, and the state before it
        for word in range(sizes[step]):
            source, target = hiddens[start + word], earlier[place + word]
            for unit in range(len(source)):
                target[unit] = source[unit]
        start, place = start + sizes[step - 1], place + sizes[step]
    _multiply(_transposed(earlier), _strips(d_gates[sizes[0] :]), d_recurrent)


@kernel
def _add(values: Floats, sums: Floats) -> None:
    for column in range(len(values)):
        sums[column] += values[column]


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
