"""Members on a GPU, trained as one batch. They take the steps of `member.CpuMember`.

Every table has the axes (row, member, label). The members share all their sparse matrices, so one
product serves them all.
"""

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.consensus.member import ADAM, TYPE_WEIGHT
from posmi_core.methods.consensus.problem import ContextCounts, Linear
from posmi_core.numerics.device_sparse import DeviceMatrix, to_device
from posmi_core.numerics.sparse import Sparse, canonical


class DeviceLinear:
    """A `Linear`, copied to a device."""

    def __init__(self, linear: Linear, device: str) -> None:
        self.features = DeviceMatrix(linear.features, device)
        self.transposed = DeviceMatrix(linear.transposed, device)
        self.penalties = to_device(linear.penalties[:, None, None], device)


class DeviceContexts:
    """`ContextCounts`, copied to a device. P is the number of distinct contexts."""

    def __init__(self, counts: ContextCounts, device: str) -> None:
        self.neighbours = DeviceMatrix(counts.neighbours, device)
        self.transposed = DeviceMatrix(counts.transposed, device)
        (firsts, seconds, tokens), width = counts.pairs, counts.neighbours.shape[1]
        rows, starts = np.column_stack([firsts, seconds]).ravel(), 2 * np.arange(len(tokens) + 1)

        def by_context(values: Floats) -> Sparse:
            return csr_array((values.repeat(2), rows, starts), (len(tokens), width))

        self.context_rows = DeviceMatrix(by_context(np.ones_like(tokens)), device)  # (P, R)
        self.row_tokens = DeviceMatrix(canonical(by_context(tokens).T), device)  # (R, P)
        self.tokens = to_device(tokens, device)  # (P,)


class _Classifiers:
    """The weights of one classifier in every member, with their logits kept up to date."""

    def __init__(self, linear: DeviceLinear, weights: Tensor) -> None:
        self._linear, self.weights, self._steps = linear, weights, 0
        self._averages = weights.new_zeros(2, *weights.shape)
        self.logits = linear.features @ weights

    def descend(self, gradient: Tensor, rate: float) -> None:
        """gradient: of the loss, for the logits."""
        self._steps += 1
        slopes = (self._linear.transposed @ gradient).addcmul_(self._linear.penalties, self.weights)
        ADAM.descend(self.weights, self._averages, slopes, self._steps, rate)
        self.logits = self._linear.features @ self.weights


class GpuMembers:
    """Members that see the same window."""

    def __init__(
        self,
        words: DeviceLinear,
        counts: Floats,
        context: DeviceLinear,
        contexts: DeviceContexts,
        starts: list[Floats],
    ) -> None:
        """starts: for each member, the (F, L) first weights of q. Those of p are zero."""
        device, self._contexts = str(words.penalties.device), contexts
        weights = torch.stack([to_device(start, device) for start in starts], 1)
        self.q = _Classifiers(words, weights)
        self.p = _Classifiers(
            context, weights.new_zeros(len(context.penalties), *weights.shape[1:])
        )
        self._counts = to_device(counts[:, None, None], device)

    def step(self, q_rate: float, p_rate: float, temperature: float) -> None:
        contexts, q = self._contexts, self.q.logits.softmax(2)
        log_sizes, log_types = (self._counts * q).sum(0).log_(), q.sum(0).log_()
        # How the loss changes with q, up to a constant for each word, which the softmax removes.
        entropies = torch.add(log_sizes, self.q.logits, alpha=temperature)
        slopes = torch.addcmul(-TYPE_WEIGHT * log_types, self._counts, entropies)
        slopes -= contexts.neighbours @ self.p.logits
        slopes -= (q * slopes).sum(2, keepdim=True)
        predicted = contexts.row_tokens @ (contexts.context_rows @ self.p.logits).softmax(2)
        self.p.descend(predicted.sub_(contexts.transposed @ q), p_rate)
        self.q.descend(slopes.mul_(q), q_rate)

    def results(self) -> list[tuple[Floats, Floats]]:
        tables = self.q.logits.softmax(2), self._contexts.neighbours @ self.p.logits
        q, scores = (table.transpose(0, 1).contiguous().cpu().numpy() for table in tables)
        return list(zip(q, scores, strict=True))

    def labels(self) -> Ints:
        return self.q.logits[:, 0].argmax(1).cpu().numpy()

    def bound(self) -> float:
        contexts, q, logits = self._contexts, self.q.logits[:, 0].softmax(1), self.p.logits[:, 0]
        sizes = self._counts[:, 0, 0] @ q
        normalisers = contexts.tokens @ (contexts.context_rows @ logits).logsumexp(1)
        cross_entropy = (normalisers - (q * (contexts.neighbours @ logits)).sum()) / sizes.sum()
        return float(torch.special.entr(sizes / sizes.sum()).sum() - cross_entropy)
