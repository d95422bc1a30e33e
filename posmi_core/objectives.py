"""The objectives of Stratos (2019), as pure functions in nats, to be maximised.

An objective depends on its tokens only through the few means in `Moments`. Means of
pieces combine, so a corpus too large for one tensor is measured exactly, piece by piece.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import torch
from torch import Tensor

from posmi_core.support.errors import PosmiError


class Moments(NamedTuple):
    """Means over tokens, for K labels. Leading axes, if any, hold separate batches."""

    joint: Tensor  # (..., K, K) mean of p(z | context) q(z' | word), with z down the rows
    cross_entropy: Tensor  # (...) H(q, p)
    uncertainty: Tensor  # (...) H(Z | context) + H(Z' | word)

    @property
    def p_marginal(self) -> Tensor:
        return self.joint.sum(-1)  # (..., K)

    @property
    def q_marginal(self) -> Tensor:
        return self.joint.sum(-2)  # (..., K)


def moments(log_q: Tensor, log_p: Tensor) -> Moments:
    """Summarise a batch of B tokens.

    log_q: (..., B, K) log q(z | word).
    log_p: (..., B, K) log p(z | context). Both are finite log_softmax outputs.
    """
    q, p, size = log_q.exp(), log_p.exp(), log_q.shape[-2]
    return Moments(
        joint=p.mT @ q / size,
        cross_entropy=(q * log_p).sum((-2, -1)) / -size,
        uncertainty=(q * log_q + p * log_p).sum((-2, -1)) / -size,
    )


def pooled(pieces: Iterable[tuple[int, Moments]]) -> Moments:
    """The moments of several batches taken together, from each one's size and moments."""
    total, sums = 0, list[Tensor]()
    for size, piece in pieces:
        total += size
        sums = [size * mean + (sums[i] if sums else 0) for i, mean in enumerate(piece)]
    return Moments(*(summed / total for summed in sums))


def entropy(probabilities: Tensor) -> Tensor:
    """Entropy along the last axis. It and its gradient stay finite at zero."""
    floor = torch.finfo(probabilities.dtype).tiny
    return -(probabilities * probabilities.clamp_min(floor).log()).sum(-1)


def variational(batch: Moments) -> Tensor:
    """Equation 7: H(Z) - H(q, p), a lower bound on I(context; Z)."""
    return entropy(batch.q_marginal) - batch.cross_entropy


def generalized_brown(batch: Moments) -> Tensor:
    """Equation 4. Its logarithm splits, which leaves I(context; Z) + I(word; Z')."""
    return entropy(batch.p_marginal) + entropy(batch.q_marginal) - batch.uncertainty


def joint_brown(batch: Moments) -> Tensor:
    """I(Z; Z') of the joint table, which is Brown's objective when clusters are hard."""
    return entropy(batch.p_marginal) + entropy(batch.q_marginal) - entropy(batch.joint.flatten(-2))


OBJECTIVES: dict[str, Callable[[Moments], Tensor]] = {
    "variational": variational,
    "generalized-brown": generalized_brown,
    "joint-brown": joint_brown,
}


Function = Callable[[Tensor, Tensor], Tensor]
"""A registered objective. It takes a batch's log q and log p, and need not depend on means."""


def evaluate(function: Function, log_q: Tensor, log_p: Tensor) -> Tensor:
    value: object = function(log_q, log_p)
    if not isinstance(value, Tensor) or value.numel() != 1:
        raise PosmiError("An objective must return a torch tensor that holds one number.")
    if log_q.requires_grad and not value.requires_grad:
        raise PosmiError("The objective has no gradient. Compute it from log_q and log_p in torch.")
    return value.reshape(())
