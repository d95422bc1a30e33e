"""Nearest words by cosine."""

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.corpus.vectors import unit_rows


def nearest(units: Floats, query: Floats, count: int, eligible: np.ndarray) -> tuple[Ints, Floats]:
    """The `count` eligible rows of (V, D) unit vectors nearest a (D,) query, and their cosines."""
    candidates = np.flatnonzero(eligible)
    cosines = np.einsum("vd,d->v", units, unit_rows(query))[candidates].clip(-1, 1)
    best = np.argsort(-cosines, kind="stable")[:count]
    return candidates[best], cosines[best]
