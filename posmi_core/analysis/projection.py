"""Word vectors laid out in the plane."""

import numpy as np

from posmi_core.corpus.text import Floats, Ints

UMAP_NEIGHBOURS = 15
UMAP_FEWEST_WORDS = 2 * UMAP_NEIGHBOURS  # below this it fails or means nothing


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
    for start in range(0, len(units), 512):
        block = (1 - units[start : start + 512] @ units.T).clip(min=0)
        np.fill_diagonal(block[:, start:], -1)
        near = np.argpartition(block, count - 1, axis=1)[:, :count]
        near = np.take_along_axis(near, np.take_along_axis(block, near, 1).argsort(1), 1)
        indices.append(near)
        distances.append(np.take_along_axis(block, near, 1).clip(min=0))
    return np.concatenate(indices), np.concatenate(distances)


def umap(units: Floats) -> Floats:
    """(n, 2) a UMAP layout. It holds the GIL while it compiles: call it in its own process.

    Exact neighbours take less time than compiling the library's approximate search, and
    starting from PCA keeps the layout oriented like the picture that it replaces.
    """
    from umap import UMAP

    start = pca(units)
    layout = UMAP(
        n_neighbors=UMAP_NEIGHBOURS,
        min_dist=0.25,
        metric="cosine",
        init=10 * start / max(np.abs(start).max(), 1e-6),
        precomputed_knn=neighbour_graph(units, UMAP_NEIGHBOURS),
        random_state=0,
        n_jobs=1,
    )
    return np.asarray(layout.fit_transform(units), dtype=np.float32)
