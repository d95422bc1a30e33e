"""Word vectors from the corpus alone: an SVD of the counts of each word's two neighbours."""

from functools import lru_cache

import numpy as np
from scipy.sparse import diags_array, hstack

from posmi_core.corpus.text import Floats, Text
from posmi_core.corpus.vectors import unit_rows
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, incidence
from posmi_core.numerics.threads import single_blas
from posmi_core.spelling.features import classic_features

DIMENSION = 50
SMOOTHING, SPELLING_WEIGHT = 10, 0.1


def context_matrix(text: Text, spelling: bool) -> Sparse:
    """Ω of Stratos, Collins and Hsu (2016): a row per word, and a column per neighbour and side."""
    types = len(text.words)
    sides = (text.shifted(offset) % (types + 1) for offset in (-1, 1))  # the boundary comes last
    counts = canonical(hstack([count_pairs(text.tokens, s, (types, types + 1)) for s in sides]))
    if spelling:
        features = incidence(map(classic_features, text.words))[0]
        values = SPELLING_WEIGHT * np.sqrt(counts.power(2).sum(1) / features.sum(1))
        counts = canonical(hstack([counts, diags_array(values) @ features]))
    rows, columns = (diags_array((counts.sum(axis) + SMOOTHING) ** -0.25) for axis in (1, 0))
    return canonical(rows @ counts.sqrt() @ columns)


@lru_cache(maxsize=2)
def context_vectors(text: Text, dimension: int = DIMENSION, spelling: bool = True) -> Floats:
    """(V, at most `dimension`) the leading left singular vectors, with rows of length 1."""
    from sklearn.utils.extmath import randomized_svd

    with single_blas():
        left = randomized_svd(
            context_matrix(text, spelling),
            min(dimension, len(text.words)),
            n_oversamples=20,
            n_iter=8,
            random_state=0,
        )[0]
    return unit_rows(left)
