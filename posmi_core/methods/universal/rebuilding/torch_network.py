"""The graph network in torch, with the noise that it is trained under."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.graph import KINDS
from posmi_core.methods.universal.network import EPSILON, LAYERS, Network
from posmi_core.numerics.sparse import Sparse


def _times(matrix: Sparse, dense: Tensor) -> Tensor:
    wide = dense.to(torch.promote_types(dense.dtype, torch.float32))
    return torch.from_numpy(matrix @ wide.numpy()).to(dense.dtype)


class _Product(torch.autograd.Function):
    """scipy's sparse products are several times faster than torch's, on the CPU."""

    @staticmethod
    def forward(context: Any, matrix: Sparse, dense: Tensor) -> Tensor:
        context.matrix = matrix
        return _times(matrix, dense.detach())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor]:
        return None, _times(context.matrix.T, gradient)


product: Callable[[Sparse, Tensor], Tensor] = _Product.apply


class _Block(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(inputs, width), nn.Linear(width, width)

    def forward(self, inputs: Tensor, dropout: float) -> Tensor:
        """Units drop out for all the words of a step, which no average over them can undo."""
        weight = self.second.weight * functional.dropout(torch.ones_like(self.first.bias), dropout)
        return functional.linear(self.first(inputs).relu_(), weight, self.second.bias)


class _Sending(nn.Module):
    def __init__(self, width: int, message: int) -> None:
        super().__init__()
        linear = nn.Linear(width, len(KINDS) * message)
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, states: Tensor, kept: Tensor) -> Tensor:
        """(sources × kinds, message). kept: (kinds,) what each kind is multiplied by."""
        kept = kept.repeat_interleave(message := len(self.bias) // len(KINDS))
        sent = functional.linear(states, self.weight * kept[:, None], self.bias * kept)
        return sent.view(-1, message)


class TorchNetwork(nn.Module):
    def __init__(self, features: int, width: int, message: int) -> None:
        super().__init__()
        received = len(KINDS) * message
        self.read = _Block(features, width)
        self.send = nn.ModuleList(_Sending(width, message) for _ in range(LAYERS))
        self.update = nn.ModuleList(_Block(width + received, width) for _ in range(LAYERS))
        self.head = nn.Linear(width, 3 * len(UPOS))

    def forward(
        self,
        features: Tensor,
        sources: Sparse,
        links: Sparse,
        dropout: float = 0,
        message_dropout: float = 0,
    ) -> Tensor:
        """(rows, 3, 17). message_dropout: the chance that a whole kind of message is dropped."""
        states = self.read(features, dropout)
        kept = functional.dropout(torch.ones(len(KINDS)), message_dropout)
        for send, update in zip(self.send, self.update, strict=True):
            inputs = _normalised(states)
            sent = send(product(sources, inputs[: sources.shape[1]]), kept)
            received = product(links, sent).view(len(inputs), -1)
            states = states + update(torch.cat([inputs, received], 1), dropout)
        scores: Tensor = self.head(_normalised(states)).view(len(states), 3, -1)
        return scores

    def arrays(self) -> Network:
        """The weights by name, rounded as they will be stored."""
        return {name: array.half().float().numpy() for name, array in self.state_dict().items()}


def _normalised(states: Tensor) -> Tensor:
    return functional.layer_norm(states, states.shape[1:], eps=EPSILON)
