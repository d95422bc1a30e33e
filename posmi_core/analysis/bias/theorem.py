"""Theorem 4.1 of Stratos (2019), term by term as printed, with no autograd and no objective.

Both formulas are sums of ∇q(z | y) over tokens, so each comes out as the coefficients of
those gradients. Minibatch k counts M_k / N, which is the paper's 1 / K when all are equal.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from posmi_core.analysis.bias.partitions import BatchGroup, Partition, whole
from posmi_core.corpus.text import Ints, Text

FORMULAS = ("variational", "generalized-brown")


class Theorem:
    def __init__(
        self, text: Text, clusters: int, outputs: Callable[[Ints], tuple[Tensor, Tensor]]
    ) -> None:
        """outputs: (B, L, K) log q and log p of some tokens; padding has probability 0."""
        self._text, self._clusters, self._outputs = text, clusters, outputs
        (everything,) = whole(text).groups(clusters)
        self._p, self._q, self._pairs = self._estimates(everything)

    def _estimates(self, group: BatchGroup) -> tuple[Tensor, Tensor, Tensor]:
        """For each minibatch p̂_k(z), q̂_k(z′) and Σ p(z | x) q(z′ | y), on axes (k, z, z′)."""
        p_sum, q_sum, pairs = (torch.zeros((), dtype=torch.float64) for _ in range(3))
        for positions in group.pieces:
            q, p = (output.exp() for output in self._outputs(positions))
            p_sum, q_sum, pairs = p_sum + p.sum(1), q_sum + q.sum(1), pairs + p.mT @ q
        sizes = torch.from_numpy(group.sizes)[:, None]
        return (p_sum / sizes)[:, :, None], (q_sum / sizes)[:, None, :], pairs

    def epsilon(
        self, partition: Partition, check_stop: Callable[[], None] = lambda: None
    ) -> Tensor:
        """(2, V, K) for each formula, the coefficient in ε of ∇ log q(z | word)."""
        text, n = self._text, len(self._text)
        sums = torch.zeros(len(FORMULAS), len(text.words), self._clusters, dtype=torch.float64)
        for group in partition.groups(self._clusters):
            check_stop()
            p_k, q_k, pairs_k = self._estimates(group)
            m = torch.from_numpy(group.sizes.astype(np.float64))[:, None, None]
            epsilon_k = m / n * self._pairs / self._q - pairs_k / q_k
            log_ratio = (self._p * self._q / (p_k * q_k)).log()
            for positions in group.pieces:
                q, p = (output.exp() for output in self._outputs(positions))
                # ∇q̂_k(z) is Σ ∇q(z | y) / M_k, and ∇q is q ∇ log q.
                variational = m / n * (self._q / q_k).log() / m
                brown = (epsilon_k.sum(1, keepdim=True) / m + p @ log_ratio) / n
                words = torch.from_numpy(text.tokens[positions.ravel()]).long()
                for total, coefficients in zip(sums, (variational, brown), strict=True):
                    total.index_add_(0, words, (coefficients * q).flatten(0, 1))
        return sums
