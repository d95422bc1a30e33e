"""Word vectors laid out in the plane."""

import warnings

import numpy as np

from posmi_core.corpus.text import Floats, Ints

ROWS_AT_ONCE = 512
UMAP_FEWEST_WORDS = 30  # below this a layout means nothing
UMAP_NEIGHBOURS = 10  # counting the word itself


def pca(vectors: Floats) -> Floats:
    """(n, 2) coordinates along the two directions of most variance."""
    centred = vectors - vectors.mean(0)
    directions = np.linalg.eigh((centred.T @ centred).astype(np.float64)).eigenvectors[:, :-3:-1]
    directions *= np.sign(directions[np.abs(directions).argmax(0), np.arange(directions.shape[1])])
    points = centred @ directions.astype(centred.dtype)
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))


def neighbour_graph(units: Floats, count: int) -> tuple[Ints, Floats]:
    """(n, count) each unit vector's nearest rows, itself first, and their cosine distances."""
    indices, distances = [], []
    for start in range(0, len(units), ROWS_AT_ONCE):
        block = (1 - units[start : start + ROWS_AT_ONCE] @ units.T).clip(min=0)
        np.fill_diagonal(block[:, start:], -1)
        near = np.argpartition(block, count - 1, axis=1)[:, :count]
        near = np.take_along_axis(near, np.take_along_axis(block, near, 1).argsort(1), 1)
        indices.append(near)
        distances.append(np.take_along_axis(block, near, 1).clip(min=0))
    return np.concatenate(indices), np.concatenate(distances)


def umap(units: Floats) -> Floats:
    """(n, 2) umap-learn's layout of unit vectors, starting from their PCA.

    umap-learn compiles its code on first use, and holds the GIL meanwhile. So call this in a
    process of its own, as `jobs.projections` does.
    """
    from posmi_core.support.private_apis.umap_import import import_umap

    start = pca(units)
    start = 10 * start / max(np.abs(start).max(), 1e-6)
    start += np.random.default_rng(0).normal(0, 0.01, start.shape)  # parts equal vectors
    room = float(np.clip(0.3 * np.sqrt(5_000 / len(units)), 0.3, 0.9))  # more for fewer words
    # With umap-learn's defaults each cluster is a blob. More repulsion shows what is in it.
    reducer = import_umap().UMAP(
        n_neighbors=UMAP_NEIGHBOURS,
        precomputed_knn=neighbour_graph(units, UMAP_NEIGHBOURS),
        metric="cosine",
        init=start,
        compatibility_layout=False,  # its newer optimiser, which is several times as fast
        n_epochs=500,
        min_dist=room,
        repulsion_strength=3,
        random_state=0,
        n_jobs=1,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn")  # says that it cannot add points later
        return np.asarray(reducer.fit_transform(units))


def umap_file(source: str, result: str) -> None:
    """`umap` from one .npy file to another, for a worker process."""
    np.save(result, umap(np.load(source)))


def place_beside(points: Floats, units: Floats, extra_units: Floats) -> Floats:
    """(m, 2) places for extra unit vectors in `points`, the (n, 2) layout of `units`.

    Each lies by its nearest vector. A mean of several could fall in the gap between two clusters.
    """
    blocks = np.array_split(extra_units, len(extra_units) // ROWS_AT_ONCE + 1)
    nearest = np.concatenate([(block @ units.T).argmax(1) for block in blocks])  # (m,)
    spacing = np.ptp(points, axis=0) / np.sqrt(len(points)) / 4  # (2,)
    crowding = np.bincount(nearest)[nearest, None] ** 0.25  # many by one point need more room
    offsets = spacing * crowding * np.random.default_rng(0).normal(size=(len(nearest), 2))
    places: Floats = points[nearest] + offsets
    return places
