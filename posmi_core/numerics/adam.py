"""Adam, for tensors and for kernels. Importing it does not import torch.

torch's own optimisers are slower on the few embedding rows of a minibatch, and would make a
consensus import torch. docs/benchmarks/speed.md has the figures.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from torch import Tensor


class Adam(NamedTuple):
    first: float = 0.9  # the decay of the mean gradient
    second: float = 0.999  # and of its square
    epsilon: float = 1e-8

    def step_size(self, rate: float, step: int) -> float:
        """The learning rate with Adam's two bias corrections. step: counts from 1."""
        return float(rate * (1 - self.second**step) ** 0.5 / (1 - self.first**step))

    def descend(
        self,
        weight: Tensor,
        averages: Tensor,
        gradient: Tensor,
        step: int,
        rate: float,
        rows: Tensor | None = None,
    ) -> None:
        """In place, as torch's Adam does, or with `rows` as its SparseAdam does.

        averages: (2, *weight.shape) running means of the gradient and of its square.
        gradient: for all of the weight, or for its distinct `rows`.
        """
        mean, square = averages if rows is None else (x.index_select(0, rows) for x in averages)
        mean.lerp_(gradient, 1 - self.first)
        square.mul_(self.second).addcmul_(gradient, gradient, value=1 - self.second)
        size, spread = self.step_size(rate, step), square.sqrt().add_(self.epsilon)
        if rows is None:
            weight.addcdiv_(mean, spread, value=-size)
        else:
            weight.index_add_(0, rows, mean / spread, alpha=-size)
            averages[0].index_copy_(0, rows, mean)
            averages[1].index_copy_(0, rows, square)
