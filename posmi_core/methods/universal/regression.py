"""Softmax regression on sparse features."""

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.numerics import lbfgs
from posmi_core.numerics.sparse import Sparse, canonical


def regress(features: Sparse, targets: Floats, penalty: float, steps: int) -> Floats:
    """Return the (F, K) weights that minimise cross-entropy plus ½ penalty · |weights|².

    features: (N, F). targets: (N, K) probabilities. steps: of L-BFGS.
    """
    transposed, shape = canonical(features.T), (features.shape[1], targets.shape[1])
    expected = transposed @ targets  # (F, K)
    # The search runs on weights divided by these, so that rare features learn as fast as common.
    scales = 1 / np.sqrt(transposed.power(2).sum(1)[:, None] / 8 + penalty, dtype=np.float32)

    def objective(scaled: Floats) -> tuple[float, Floats]:
        weights = scales * scaled.reshape(shape)
        logits = np.ascontiguousarray((features @ weights).T)  # (K, N), which sums faster
        largest = logits.max(0)
        odds = np.exp(logits - largest)
        totals = odds.sum(0)
        value = ((expected - penalty / 2 * weights) * weights).sum(dtype=np.float64)
        value -= (largest + np.log(totals)).sum(dtype=np.float64)
        gradient = expected - transposed @ (odds / totals).T - penalty * weights
        return float(value), (scales * gradient).ravel()

    search = lbfgs.Ascent()
    lbfgs.begin(search, objective, np.zeros(shape[0] * shape[1], np.float32))
    for _ in range(steps):
        lbfgs.ascend(search, objective)
    weights: Floats = scales * search.weights.reshape(shape)
    return weights
