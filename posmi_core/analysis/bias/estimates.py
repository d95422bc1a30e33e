"""From one ε per random partition to the bias, which is their expectation.

The length of the mean of a few ε overstates the bias, since it keeps some of their noise.
Inner products between different partitions' ε have the squared bias as their expectation.
"""

import math
from collections.abc import Callable

import numpy as np
from torch import Tensor

from posmi_core.analysis.bias.settings import ROUNDING
from posmi_core.corpus.text import Floats

ERRORS = 2  # standard errors to each side of a band
TINY = 1e-300


class BiasEstimate:
    """Estimates one loss's bias from its ε in each partition, by their inner products."""

    def __init__(self, gradient: Tensor) -> None:
        self._gradient, self._kept = gradient, list[Tensor]()
        self._square = float(gradient @ gradient)
        self._along, self._gram = list[float](), np.zeros((0, 0))

    def add(self, epsilon: Tensor) -> None:
        products = [float(epsilon @ kept.double()) for kept in self._kept]
        self._gram = np.pad(self._gram, (0, 1))
        self._gram[-1] = self._gram[:, -1] = [*products, float(epsilon @ epsilon)]
        self._along.append(float(epsilon @ self._gradient))
        self._kept.append(epsilon.float())

    def summary(self) -> dict[str, float | bool | None]:
        squares = self._band(lambda square, along: square)
        bias, low, high = (math.sqrt(max(square, 0)) for square in squares)
        fields: dict[str, float | bool | None] = {
            **_named("bias", (bias, low, high)),
            "gradient_norm": math.sqrt(self._square),
            "distinguishable": low > ROUNDING,
            "one_partition": math.sqrt(self._gram.diagonal().mean()),
        }
        cosines = _named("cosine", np.clip(self._band(self._cosine), -1, 1).tolist())
        fields |= cosines if low > ROUNDING else dict.fromkeys(cosines)
        return fields | _named("alignment", np.clip(self._band(self._alignment), -1, 1).tolist())

    def _cosine(self, square: float, along: float) -> float:
        """The cosine between the bias and the full gradient."""
        return along / math.sqrt(max(square * self._square, along**2, TINY))

    def _alignment(self, square: float, along: float) -> float:
        """The cosine between the full gradient and the mean minibatch gradient."""
        return self._cosine(self._square - 2 * along + square, self._square - along)

    def _band(self, statistic: Callable[[float, float], float]) -> tuple[float, float, float]:
        """A function of the squared bias and its product with the gradient, and its jackknife."""
        count, along = len(self._gram), np.array(self._along)
        if count == 1:  # one batch of everything, where nothing is random
            return (statistic(self._gram[0, 0], along[0]),) * 3

        def estimate(kept: Floats) -> float:
            pairs = np.outer(kept, kept) - np.diag(kept)
            return statistic((pairs * self._gram).sum() / pairs.sum(), kept @ along / kept.sum())

        value, without = estimate(np.ones(count)), [*map(estimate, 1 - np.eye(count))]
        margin = ERRORS * math.sqrt(count - 1) * float(np.std(without))
        return float(value), float(value - margin), float(value + margin)


def _named(name: str, band: tuple[float, float, float] | list[float]) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), band, strict=True))
