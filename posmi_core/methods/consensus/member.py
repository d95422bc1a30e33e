"""One member on the CPU: two linear classifiers that climb

N · (H(Z) − H(q, p)) + heat · Σ_tokens H(q(· | word)) − γ T · H_types(Z) − ½ Σ penalty · w².

H(Z) spreads the N tokens evenly over the labels. H_types counts each of the T words once, and
its term gathers them in a few: a language has a few open classes and many closed ones.
"""

from typing import Protocol

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.consensus import kernels
from posmi_core.methods.consensus.problem import Linear, View
from posmi_core.numerics import lanes
from posmi_core.numerics.sparse import Sparse

TYPE_WEIGHT = 0.25  # γ


class Member(Protocol):
    def step(self, rate: float, heat: float) -> None: ...

    def result(self) -> tuple[Floats, Floats]:
        """(T, L) q, and (T, L) each word's context logits, summed over its tokens."""

    def bound(self) -> float:
        """H(Z) − H(q, p)."""


def _parts(matrix: Sparse) -> tuple[Ints, Ints, Floats]:
    return matrix.indptr, matrix.indices, matrix.data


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
        kernels.product(*_parts(self._linear.features), self.weights, self.logits)
        self._normalise(self.logits, self.mask, self.softmax)

    def ascend(self, rate: float) -> None:
        """Follow `gradient`, which the caller has filled for the logits."""
        self._steps += 1
        columns, size = self._linear.transposed, kernels.ADAM.step_size(rate, self._steps)
        tables = self.gradient, self._linear.penalties, self.weights, self._means, self._squares
        kernels.ascend(*_parts(columns), *tables, size)
        self._forward()


class ContextClassifier(Classifier):
    """Its `softmax` is not normalised, as only products of two rows are."""

    _normalise = staticmethod(kernels.powers)


def learn_contexts(view: View, p: ContextClassifier, q: Floats, rate: float) -> None:
    """One step of p towards the labels q."""
    kernels.product(*_parts(view.transposed), q, p.gradient)
    kernels.subtract_predictions(*_parts(view.pairs), p.softmax, p.gradient)
    p.ascend(rate)


def cross_entropy(view: View, p: ContextClassifier, q: Floats) -> float:
    """H(q, p)."""
    kernels.product(*_parts(view.transposed), q, p.gradient)
    normalisers = kernels.log_normalisers(*_parts(view.pairs), p.softmax)
    chosen = (p.gradient * p.logits).sum(dtype=np.float64)
    return float((normalisers - chosen) / view.pairs.data.sum(dtype=np.float64))


class CpuMember:
    def __init__(self, words: Linear, counts: Floats, view: View, start: Floats) -> None:
        """start: (F, K) the first weights of q. Those of p are zero."""
        self._view, self._counts, self._labels = view, counts, start.shape[1]
        self.q, self.p = (
            Classifier(words, self._labels, start),
            ContextClassifier(view.linear, self._labels),
        )
        self._ones = np.ones_like(counts)

    def _log_shares(self, weights: Floats) -> Floats:
        sums = np.empty_like(self.q.mask)
        kernels.weighted_sum(weights, self.q.softmax, sums)
        logs: Floats = np.log(sums / sums.sum() + (1 - self.q.mask))
        return logs

    def step(self, rate: float, heat: float) -> None:
        q, p, counts = self.q, self.p, self._counts
        shares = self._log_shares(counts), TYPE_WEIGHT * self._log_shares(self._ones)
        kernels.product(*_parts(self._view.neighbours), p.logits, q.gradient)
        kernels.word_gradient(q.logits, q.softmax, counts, *shares, float(heat), q.gradient)
        learn_contexts(self._view, p, q.softmax, rate)
        q.ascend(rate)

    def result(self) -> tuple[Floats, Floats]:
        kernels.product(*_parts(self._view.neighbours), self.p.logits, self.q.gradient)
        return self.q.softmax[:, : self._labels], self.q.gradient[:, : self._labels]

    def bound(self) -> float:
        logs = self._log_shares(self._counts)
        entropy = -float((np.exp(logs) * logs).sum())
        return entropy - cross_entropy(self._view, self.p, self.q.softmax)
