"""A member in torch: the path for GPUs and, as autograd derives its step, the kernels' oracle."""

import numpy as np
import torch
from torch import Tensor

from posmi_core.corpus.text import Floats
from posmi_core.methods.consensus.kernels import ADAM
from posmi_core.methods.consensus.member import TYPE_WEIGHT
from posmi_core.methods.consensus.problem import Linear, View
from posmi_core.numerics.sparse import Sparse


def _moved(array: np.ndarray, device: str) -> Tensor:
    return torch.from_numpy(array).to(device, copy=True)


class _Entries:
    """A sparse matrix as dense tensors, because not every device has sparse ones."""

    def __init__(self, matrix: Sparse, device: str) -> None:
        entries, self._height = matrix.tocoo(), matrix.shape[0]
        self.rows, self.columns = (_moved(ids.astype(np.int64), device) for ids in entries.coords)
        self.values = _moved(entries.data, device)

    def __matmul__(self, dense: Tensor) -> Tensor:
        terms = dense.index_select(0, self.columns) * self.values[:, None]
        return dense.new_zeros(self._height, dense.shape[1]).index_add(0, self.rows, terms)


class _Classifier:
    def __init__(self, linear: Linear, start: Floats, device: str) -> None:
        self.features, self.weights = _Entries(linear.features, device), _moved(start, device)
        self._penalties = _moved(linear.penalties[:, None], device)
        self._averages = self.weights.new_zeros(2, *start.shape)

    def ascend(self, gradient: Tensor, step: int, rate: float) -> None:
        ADAM.descend(
            self.weights, self._averages, self._penalties * self.weights - gradient, step, rate
        )


class TorchMember:
    def __init__(
        self, words: Linear, counts: Floats, view: View, start: Floats, device: str
    ) -> None:
        zeros = np.zeros((view.linear.features.shape[1], start.shape[1]), dtype=np.float32)
        self.q, self.p = _Classifier(words, start, device), _Classifier(view.linear, zeros, device)
        self._neighbours, self._pairs = (_Entries(m, device) for m in (view.neighbours, view.pairs))
        self._counts, self._steps = _moved(counts[:, None], device), 0

    def _total_bound(self, q: Tensor, logits: Tensor) -> Tensor:
        """N · (H(Z) − H(q, p))."""
        sizes, pairs = (self._counts * q).sum(0), self._pairs
        both = logits.index_select(0, pairs.rows) + logits.index_select(0, pairs.columns)
        return (
            (q * (self._neighbours @ logits)).sum()
            - (pairs.values * both.logsumexp(1)).sum()
            - (sizes * (sizes / sizes.sum()).log()).sum()
        )

    def bound(self) -> float:
        q = (self.q.features @ self.q.weights).softmax(1)
        return float(self._total_bound(q, self.p.features @ self.p.weights) / self._counts.sum())

    def step(self, rate: float, heat: float) -> None:
        with torch.enable_grad():
            weights = [own.weights.detach().requires_grad_() for own in (self.q, self.p)]
            log_q = (self.q.features @ weights[0]).log_softmax(1)
            types = (q := log_q.exp()).sum(0)
            climbed = (
                self._total_bound(q, self.p.features @ weights[1])
                + TYPE_WEIGHT * (types * (types / types.sum()).log()).sum()
                - heat * (self._counts * q * log_q).sum()
            )
            gradients = torch.autograd.grad(climbed, weights)
        self._steps += 1
        for own, gradient in zip((self.q, self.p), gradients, strict=True):
            own.ascend(gradient, self._steps, rate)

    def result(self) -> tuple[Floats, Floats]:
        q = (self.q.features @ self.q.weights).softmax(1)
        scores = self._neighbours @ (self.p.features @ self.p.weights)
        return q.cpu().numpy(), scores.cpu().numpy()
