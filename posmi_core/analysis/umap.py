"""UMAP (McInnes, Healy and Melville 2018), set to spread each cluster out and show what is in it.

umap-learn compiles for longer than all of this takes, in every process, and holds the GIL. The
graph is as it makes it. The forces differ: see `descend`.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array, csr_array

from posmi_core.analysis.projection import neighbour_graph, pca
from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.lanes import kernel

NEIGHBOURS = 10  # with the word itself
FEWEST_WORDS = 30  # below this a layout means nothing
EPOCHS, EPOCHS_AT_ONCE, RATE, SPREAD = 500, 20, 0.5, 10.0
SAMPLES = 10  # words that push a word away, each time that a neighbour pulls it
REPULSION = (0.3, 12.0)  # at first, while the clusters gather, and from halfway on
SOFTNESS, LONGEST_PUSH = 0.5, 4.0
# UMAP's minimum distance. Common words get more, or the closed classes would be specks.
ROOM, MORE_ROOM, COMMON_SHARE = 0.2, 1.0, 0.03
GRAVITY = 0.003  # without which the parts that have no ties would drift off
USUAL_SIZE = 5_000  # fewer words get more room and more gravity, so as to fill the map too

Edges = tuple[Ints, Ints, Floats]  # heads, tails and weights


def fuzzy_graph(rows: Ints, distances: Floats) -> coo_array:
    """(n, n) symmetric memberships, from what `neighbour_graph` gives."""
    size, count = rows.shape
    others = distances[:, 1:].astype(np.float64)
    nearest = np.where(others > 0, others, np.inf).min(1, keepdims=True)
    excess = (others - nearest).clip(min=0)
    low, high = np.full((size, 1), -20.0), np.full((size, 1), 5.0)  # bounds of log σ
    for _ in range(24):
        middle = (low + high) / 2
        weights = np.exp(-excess / np.exp(middle))
        wide = weights.sum(1, keepdims=True) > np.log2(count)
        low, high = np.where(wide, low, middle), np.where(wide, middle, high)
    starts = np.arange(size + 1) * (count - 1)
    graph = csr_array((weights.ravel(), rows[:, 1:].ravel(), starts), (size, size))
    return coo_array(graph + graph.T - graph * graph.T)


def umap(units: Floats, meanwhile: Callable[[], None] = lambda: None) -> Floats:
    """(n, 2) a layout of unit vectors, commonest word first. It starts from their PCA.

    meanwhile: is called often, and may raise to end the work.
    """
    graph = fuzzy_graph(*neighbour_graph(units, NEIGHBOURS, meanwhile))
    heads, tails = (side.astype(np.int32) for side in graph.coords)
    start, size, rng = pca(units), len(units), np.random.default_rng(0)
    start = SPREAD * start / max(np.abs(start).max(), 1e-6) + rng.normal(0, 0.01, start.shape)
    points = start.astype(np.float32)
    few = np.sqrt(USUAL_SIZE / size)
    room = few * (ROOM + MORE_ROOM / (1 + (np.arange(size) / (COMMON_SHARE * size)) ** 2))
    edges = (heads, tails, graph.data)
    for first in range(0, EPOCHS, EPOCHS_AT_ONCE):
        meanwhile()
        strangers = rng.permuted(
            np.tile(np.arange(size, dtype=np.int32), (EPOCHS_AT_ONCE, 1)), axis=1
        )
        _epochs(points, room, edges, strangers, first, few * GRAVITY)
    return points


@kernel
def _epochs(
    points: Floats, room: Floats, edges: Edges, strangers: Ints, first: int, gravity: float
) -> None:
    """One for each row of strangers. Each return to Python would wait for other threads."""
    for row in range(len(strangers)):
        done = (first + row) / EPOCHS
        repulsion = REPULSION[0] * (REPULSION[1] / REPULSION[0]) ** min(1, 2 * done)
        descend(points, room, edges, strangers[row], first + row, repulsion, RATE * (1 - done))
        for word in range(len(points)):
            for axis in range(2):
                points[word, axis] *= 1 - gravity * (1 - done)


@kernel
def descend(
    points: Floats,
    room: Floats,
    edges: Edges,
    strangers: Ints,
    epoch: int,
    repulsion: float,
    rate: float,
) -> None:
    """A step for each edge, up -log(1 + excess²), where the excess is its length past the mean
    room of its ends; and up repulsion / (1 - SOFTNESS) × log((SOFTNESS + d²) / (1 + d²)) for the
    distance d from its head to each of the next SAMPLES strangers."""
    (heads, tails, weights), turn = edges, 0
    for edge in range(len(heads)):
        if int((epoch + 1) * weights[edge]) == int(epoch * weights[edge]):
            continue  # an edge's weight is the share of the epochs in which it is due
        head, tail = heads[edge], tails[edge]
        x, y = points[head, 0], points[head, 1]
        across, up = x - points[tail, 0], y - points[tail, 1]
        length = np.sqrt(across * across + up * up) + 1e-9
        excess = max(length - (room[head] + room[tail]) / 2, 0)
        pull = 2 * excess / length / (1 + excess * excess)
        points[tail, 0] += rate * pull * across
        points[tail, 1] += rate * pull * up
        step_x, step_y = -pull * across, -pull * up
        for _ in range(SAMPLES):
            turn = turn + 1 if turn + 1 < len(strangers) else 0
            across, up = x - points[strangers[turn], 0], y - points[strangers[turn], 1]
            square = across * across + up * up
            push = 2 * repulsion / ((SOFTNESS + square) * (1 + square))
            step_x += min(max(push * across, -LONGEST_PUSH), LONGEST_PUSH)
            step_y += min(max(push * up, -LONGEST_PUSH), LONGEST_PUSH)
        points[head, 0] += rate * step_x
        points[head, 1] += rate * step_y
