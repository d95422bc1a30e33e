"""Adam that moves only the embedding rows which a minibatch used."""

import torch
from torch import Tensor

BETAS = (0.9, 0.999)
EPSILON = 1e-8


def adam_step(
    weight: Tensor, averages: Tensor, gradient: Tensor, step: int, rate: float, rows: Tensor | None
) -> None:
    """Descend in place, as torch's Adam does, or with `rows` as its SparseAdam does.

    averages: (2, *weight.shape) running means of the gradient and of its square.
    gradient: for all of the weight, or for its distinct `rows`.
    step: counts from 1.
    """
    mean, square = averages if rows is None else (part.index_select(0, rows) for part in averages)
    mean.lerp_(gradient, 1 - BETAS[0])
    square.mul_(BETAS[1]).addcmul_(gradient, gradient, value=1 - BETAS[1])
    size = rate * (1 - BETAS[1] ** step) ** 0.5 / (1 - BETAS[0] ** step)
    spread = square.sqrt().add_(EPSILON)
    if rows is None:
        weight.addcdiv_(mean, spread, value=-size)
    else:
        weight.index_add_(0, rows, torch.div(mean, spread, out=spread), alpha=-size)
        averages[0].index_copy_(0, rows, mean)
        averages[1].index_copy_(0, rows, square)
