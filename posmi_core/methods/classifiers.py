"""The optional ability that the measurement of gradient bias needs from a model."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Literal

from posmi_core.corpus.text import Ints

if TYPE_CHECKING:
    from torch import Tensor

Parameters = Literal["q-output", "q", "p", "embeddings", "all"]
"""Groups of weights. Only the embeddings serve both classifiers."""


class Classifiers(ABC):
    """q(z | word) and p(z | context) on the training text, at fixed weights.

    With the weights fixed, both are look-ups in float64 tables. A gradient is gathered
    per table row first, and then takes one backward pass to reach the parameters.
    """

    word_logits: Tensor  # (V, K)
    context_logits: Tensor  # (R, K) a context's logits are the sum of its rows

    @abstractmethod
    def context_rows(self, positions: Ints) -> Ints:
        """(B, C) the rows of `context_logits` that each token's context adds up."""

    @abstractmethod
    def size(self, parameters: Parameters) -> int:
        """P, the number of these parameters."""

    @abstractmethod
    def backpropagate(self, parameters: Parameters, words: Tensor, contexts: Tensor) -> Tensor:
        """(n, P) gradients, from n gradients of each table: (n, V, K) and (n, R, K).

        A table that does not depend on the parameters is ignored.
        """
