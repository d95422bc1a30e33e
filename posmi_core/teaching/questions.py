"""Which tokens to ask about: those that teach most, or for a spot check any at random."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from posmi_core.corpus.text import Floats, Ints
from posmi_core.numerics.threads import single_blas
from posmi_core.teaching.features import Features, tokens_at
from posmi_core.teaching.pupil import Pupil

POOL, MOST_POOL, MOST_KNOWN = 2_000, 5_000, 1_500
NOISE, LEAST_DOUBT = 0.15, 0.05
DRAWN_BY, WEIGHED_BY, OWN_DOUBT = 1.0, 0.0, 0.5  # powers of the doubt


def greedy(covariance: Floats, weights: Floats, noise: Floats, count: int) -> list[int]:
    """Each pick most reduces the weighted variance of a Gaussian process, given those before."""
    gains, variances = weights @ covariance**2, covariance.diagonal().copy()
    factors, picks = np.zeros((count, len(weights)), covariance.dtype), list[int]()
    for step in range(count):
        scores = gains / (variances + noise)
        scores[picks] = -np.inf
        picks.append(best := int(scores.argmax()))
        past = factors[:step]
        new = (covariance[best] - past[:, best] @ past) / np.sqrt(variances[best] + noise[best])
        weighted = weights * new
        gains += new * (
            new * (weighted @ new) - 2 * (covariance @ weighted - past @ weighted @ past)
        )
        variances -= new**2
        factors[step] = new
    return picks


def best_questions(pupil: Pupil, doubt: Floats, known: Ints, free: Ints, count: int) -> Ints:
    """Some of the `free` positions, best first.

    doubt: (N,) from 0 to 1. known: the positions whose tags were given.
    """
    random = np.random.default_rng(len(known))
    doubt = doubt[free].astype(np.float32) + LEAST_DOUBT
    order = np.argsort(random.exponential(size=len(free)) / doubt**DRAWN_BY)
    pool = order[: np.clip(6 * count, POOL, MOST_POOL)]
    if not len(pool):
        return free
    known = random.permutation(known)[:MOST_KNOWN]
    with single_blas():
        among = Features(pupil, tokens_at(pupil, np.append(known, free[pool]))).products()
        covariance = among[(size := len(known)) :, size:]
        if size:
            root = cholesky(
                among[:size, :size] + NOISE * np.eye(size, dtype=np.float32), lower=True
            )
            explained = solve_triangular(root, among[:size, size:], lower=True)
            covariance = covariance - explained.T @ explained
        own = doubt[pool]
        picks = greedy(
            covariance,
            own**WEIGHED_BY,
            NOISE / own**OWN_DOUBT,
            min(count, MOST_POOL // 4, len(pool)),
        )
    rest = np.delete(order, picks)[: count - len(picks)]
    return free[np.append(pool[picks], rest)]


def random_questions(size: int, taken: Ints, count: int) -> Ints:
    """The next of one shuffle of all positions, so that asking twice gives the same ones."""
    order = np.random.default_rng([size, 1]).permutation(size)[: count + len(taken)]
    return order[~np.isin(order, taken)][:count]
