"""One member on the CPU: two linear classifiers that climb

N · (H(Z) − H(q, p)) + temperature · Σ_tokens H(q(· | word)) − γ T · H_types(Z) − ½ Σ penalty · w².

H(Z) spreads the N tokens evenly over the labels. H_types counts each of the T words once, and
its term gathers them in a few: a language has a few open classes and many closed ones.
"""

from typing import Protocol

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.consensus import kernels
from posmi_core.methods.consensus.problem import ContextCounts, Linear
from posmi_core.numerics import lanes
from posmi_core.numerics.sparse import Sparse

TYPE_WEIGHT = 0.25  # γ
ADAM = kernels.ADAM


class Members(Protocol):
    """Members that take their steps together: one on a CPU core, or a batch on a GPU."""

    def step(self, q_rate: float, p_rate: float, temperature: float) -> None:
        """One step of Adam for both classifiers."""

    def results(self) -> list[tuple[Floats, Floats]]:
        """For each member: (T, L) q, and (T, L) each word's context logits, over all its tokens."""

    def labels(self) -> Ints:
        """(T,) each word's likeliest label, by the first member."""

    def bound(self) -> float:
        """H(Z) − H(q, p) of the first member."""


def _csr(matrix: Sparse) -> tuple[Ints, Ints, Floats]:
    return matrix.indptr, matrix.indices, matrix.data


def product(matrix: Sparse, table: Floats, out: Floats) -> None:
    """out = matrix @ table, for tables from `lanes.table`."""
    kernels.product(*_csr(matrix), table, out)


class Classifier:
    """The weights of a `Linear`, with its logits and their softmax kept up to date."""

    _normalise = staticmethod(kernels.softmax)

    def __init__(self, linear: Linear, labels: int, start: Floats | float = 0) -> None:
        self._linear, self._steps, (rows, features) = linear, 0, linear.features.shape
        self.weights, self._means, self._squares = (lanes.table(features, labels) for _ in range(3))
        self.logits, self.softmax, self.gradient = (lanes.table(rows, labels) for _ in range(3))
        self.mask = lanes.table(1, labels)
        self.mask[:, :labels], self.weights[:, :labels] = 1, start
        self._forward()

    def _forward(self) -> None:
        product(self._linear.features, self.weights, self.logits)
        self._normalise(self.logits, self.mask, self.softmax)

    def ascend(self, rate: float) -> None:
        """Follow `gradient`, which the caller has filled for the logits."""
        self._steps += 1
        columns, size = self._linear.transposed, ADAM.step_size(rate, self._steps)
        tables = self.gradient, self._linear.penalties, self.weights, self._means, self._squares
        kernels.ascend(*_csr(columns), *tables, size)
        self._forward()


class ContextClassifier(Classifier):
    """p(z | context). Its `softmax` is not normalised, as only products of two rows are."""

    _normalise = staticmethod(kernels.powers)

    def __init__(self, linear: Linear, contexts: ContextCounts, labels: int) -> None:
        super().__init__(linear, labels)
        self._contexts = contexts

    def count_labels(self, q: Floats) -> None:
        """Fill `gradient` with how often each row is the context of each of the labels q."""
        product(self._contexts.transposed, q, self.gradient)

    def learn(self, rate: float) -> None:
        """One step towards the labels whose counts are in `gradient`."""
        kernels.subtract_predictions(*self._contexts.pairs, self.softmax, self.gradient)
        self.ascend(rate)

    def cross_entropy(self, q: Floats) -> float:
        """H(q, p)."""
        self.count_labels(q)
        normalisers = kernels.log_normalisers(*self._contexts.pairs, self.softmax)
        chosen = (self.gradient * self.logits).sum(dtype=np.float64)
        return float((normalisers - chosen) / self._contexts.pairs.counts.sum(dtype=np.float64))


class CpuMember:
    def __init__(
        self, words: Linear, counts: Floats, context: Linear, contexts: ContextCounts, start: Floats
    ) -> None:
        """start: (F, L) the first weights of q. Those of p are zero."""
        self._neighbours, self._counts, self._labels = contexts.neighbours, counts, start.shape[1]
        self.q = Classifier(words, self._labels, start)
        self.p = ContextClassifier(context, contexts, self._labels)
        self._ones = np.ones_like(counts)

    def _log_shares(self, weights: Floats) -> Floats:
        """The logarithm of each label's share of the words, which have these weights."""
        sums = np.empty_like(self.q.mask)
        kernels.weighted_sum(weights, self.q.softmax, sums)
        logs: Floats = np.log(sums / sums.sum() + (1 - self.q.mask))
        return logs

    def step(self, q_rate: float, p_rate: float, temperature: float) -> None:
        q, p, counts = self.q, self.p, self._counts
        shares = self._log_shares(counts), TYPE_WEIGHT * self._log_shares(self._ones)
        product(self._neighbours, p.logits, q.gradient)
        kernels.word_gradient(q.logits, q.softmax, counts, *shares, float(temperature), q.gradient)
        p.count_labels(q.softmax)
        p.learn(p_rate)
        q.ascend(q_rate)

    def results(self) -> list[tuple[Floats, Floats]]:
        product(self._neighbours, self.p.logits, self.q.gradient)
        return [(self.q.softmax[:, : self._labels], self.q.gradient[:, : self._labels])]

    def labels(self) -> Ints:
        labels: Ints = self.q.softmax.argmax(1)
        return labels

    def bound(self) -> float:
        logs = self._log_shares(self._counts)
        return -float((np.exp(logs) * logs).sum()) - self.p.cross_entropy(self.q.softmax)
