"""Word vectors laid out in the plane."""

from collections.abc import Callable

import numpy as np

from posmi_core.corpus.text import Floats, Ints

ROWS_AT_ONCE = 512


def pca(vectors: Floats) -> Floats:
    """(n, 2) coordinates along the two directions of most variance."""
    centred = vectors - vectors.mean(0)
    directions = np.linalg.eigh((centred.T @ centred).astype(np.float64)).eigenvectors[:, :-3:-1]
    directions *= np.sign(directions[np.abs(directions).argmax(0), np.arange(directions.shape[1])])
    points = centred @ directions.astype(centred.dtype)
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))


def neighbour_graph(
    units: Floats, count: int, meanwhile: Callable[[], None] = lambda: None
) -> tuple[Ints, Floats]:
    """(n, count) each unit vector's nearest rows, itself first, and their cosine distances."""
    indices, distances = [], []
    for start in range(0, len(units), ROWS_AT_ONCE):
        meanwhile()
        block = (1 - units[start : start + ROWS_AT_ONCE] @ units.T).clip(min=0)
        np.fill_diagonal(block[:, start:], -1)
        near = np.argpartition(block, count - 1, axis=1)[:, :count]
        near = np.take_along_axis(near, np.take_along_axis(block, near, 1).argsort(1), 1)
        indices.append(near)
        distances.append(np.take_along_axis(block, near, 1).clip(min=0))
    return np.concatenate(indices), np.concatenate(distances)


def place_beside(points: Floats, units: Floats, guests: Floats) -> Floats:
    """(m, 2) places for more unit vectors, in the (n, 2) layout of `units`, which stays as it is.

    Each lies by its nearest vector. A mean of several could fall in the gap between two clusters.
    """
    blocks = np.array_split(guests, len(guests) // ROWS_AT_ONCE + 1)
    hosts = np.concatenate([(block @ units.T).argmax(1) for block in blocks])
    spacing = np.ptp(points, axis=0) / np.sqrt(len(points)) / 4
    spacing = spacing * np.bincount(hosts)[hosts, None] ** 0.25  # a crowd needs more
    places: Floats = points[hosts] + spacing * np.random.default_rng(0).normal(size=(len(hosts), 2))
    return places
