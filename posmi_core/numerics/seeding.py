"""k-means++. scikit-learn's is slower, and slow to import: see docs/benchmarks/speed.md."""

from collections.abc import Callable

import numpy as np

from posmi_core.corpus.text import Floats, Ints


def kmeans_plus_plus(
    distances_to: Callable[[int], Floats],
    weights: Floats,
    size: int,
    rng: np.random.Generator,
    floor: float,
) -> tuple[list[int], Ints]:
    """The rows chosen as centres, and which of those each row is nearest.

    distances_to: gives every row's squared distance to one row.
    floor: added to each, so that a row can be drawn even when all lie on centres.
    """
    chosen, labels = list[int](), np.zeros(len(weights), dtype=np.intp)
    nearest = np.ones_like(weights)
    for label in range(size):
        chances = (weights * (nearest.clip(min=0) + floor)).cumsum(dtype=np.float64)
        chosen.append(int(np.searchsorted(chances, rng.random() * chances[-1])))
        distances = distances_to(chosen[-1])
        labels[distances < nearest] = label
        nearest = np.minimum(nearest, distances) if label else distances
    return chosen, labels
