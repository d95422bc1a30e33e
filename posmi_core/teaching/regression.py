"""Softmax regression on top of a prior, from answers that may be wrong or name several tags.

It uses posmi's L-BFGS, which works in float32. scipy's L-BFGS-B gave the same accuracy, but took
twice as long on 5,000 and on 20,000 answers, and a user waits for this.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.special import softmax

from posmi_core.corpus.text import Floats
from posmi_core.numerics import lbfgs
from posmi_core.teaching.token_features import TokenFeatures

VARIANCE = 14.0  # of each weight, in the prior
PRIOR_WEIGHT, PRIOR_SPREAD = 0.85, 0.2  # the prior's weight before any answer, and its deviation
SLIPS = 0.04  # the share of answers that are taken to be given at random
MOST_DUAL = 2_000  # rows, up to which they are fewer unknowns than the features
STEPS, LEAST_GAIN = 100, 1e-4  # for each row
MOST_WORK = 5_000_000  # rows times steps


class Targets(NamedTuple):
    prior: Floats  # (B, T) log probabilities
    allowed: Floats  # (B, T) 1 for each tag that the answer allows
    weights: Floats  # (B,)


class Fit(NamedTuple):
    dense: Floats
    sparse: Floats
    prior_weight: float


def likelihood(logits: Floats, targets: Targets) -> tuple[float, Floats]:
    """The log probability of the answers, and its gradient."""
    likely = softmax(logits, axis=1)
    joint = likely * ((1 - SLIPS) * targets.allowed + SLIPS / logits.shape[1])
    total = joint.sum(1, keepdims=True)
    value = float(np.log(total[:, 0], dtype=np.float64) @ targets.weights)
    return value, targets.weights[:, None] * (joint / total - likely)


def _maximise(
    forward: Callable[[Floats], Floats],
    backward: Callable[[Floats], Floats],
    curvature: Floats,
    targets: Targets,
    variance: float,
) -> tuple[Floats, float]:
    """Return the likeliest (F, T) weights, and the prior's weight.

    forward: from weights to logits. backward: its transpose.
    curvature: (F,) the sum of squares of each feature, by which the steps are scaled.
    """
    prior = targets.prior - targets.prior.mean(1, keepdims=True)
    steps = ((0.03 * curvature + 1 / variance) ** -0.5).astype(np.float32)[:, None]
    steps = steps * targets.allowed.any(0)  # a tag that no answer gives must gain no token
    prior_step = float(0.3 * targets.weights.sum() + PRIOR_SPREAD**-2) ** -0.5

    def unpack(flat: Floats) -> tuple[Floats, float]:
        weights = steps * flat[:-1].reshape(len(steps), -1)
        return weights, PRIOR_WEIGHT + prior_step * float(flat[-1])

    def objective(flat: Floats) -> tuple[float, Floats]:
        weights, prior_weight = unpack(flat)
        value, errors = likelihood(forward(weights) + prior_weight * prior, targets)
        value, gradient = lbfgs.penalised(value, backward(errors), weights, 0.5 / variance)
        value -= 0.5 * ((prior_weight - PRIOR_WEIGHT) / PRIOR_SPREAD) ** 2
        slope = float((errors * prior).sum()) - (prior_weight - PRIOR_WEIGHT) / PRIOR_SPREAD**2
        return value, np.append(steps * gradient, np.float32(prior_step * slope))

    start = np.zeros(len(steps) * prior.shape[1] + 1, np.float32)
    lbfgs.begin(ascent := lbfgs.Ascent(), objective, start)
    for _ in range(min(STEPS, MOST_WORK // len(prior))):
        lbfgs.ascend(ascent, objective)
        if lbfgs.recent_gain(ascent) < LEAST_GAIN * targets.weights.sum():
            break
    return unpack(ascent.weights)


def regress(features: TokenFeatures, targets: Targets, variance: float = VARIANCE) -> Fit:
    dense, sparse, weights = features.dense, features.sparse, targets.weights
    if len(dense) <= MOST_DUAL:  # the same problem, in a basis of the rows' own span
        root = cholesky(features.products() + 1e-3 * np.eye(len(dense)), lower=True)
        short = root.astype(np.float32)
        found, prior_weight = _maximise(
            short.__matmul__, short.T.__matmul__, weights @ short**2, targets, variance
        )
        shares = solve_triangular(root.T, found).astype(np.float32)
        return Fit(dense.T @ shares, sparse.T @ shares, prior_weight)
    width = dense.shape[1]
    found, prior_weight = _maximise(
        lambda found: dense @ found[:width] + sparse @ found[width:],
        lambda errors: np.vstack([(errors.T @ dense).T, sparse.T @ errors]),
        np.append(np.einsum("b,bf,bf->f", weights, dense, dense), weights @ sparse.power(2)),
        targets,
        variance,
    )
    return Fit(found[:width], found[width:], prior_weight)
