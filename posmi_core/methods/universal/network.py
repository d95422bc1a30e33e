"""The graph network, in numpy. `rebuilding.torch_network` is the same one, for training."""

from collections.abc import Mapping, Sequence

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.graph import KINDS, Graph
from posmi_core.numerics.sparse import Sparse
from posmi_core.numerics.threads import in_parallel

LAYERS = 3
EPSILON = 1e-5
ROWS_AT_ONCE = 1_024

Network = Mapping[str, Floats]
"""A matrix (out, in) named `X.weight` and a vector `X.bias` for each linear part X."""


def _linear(network: Network, name: str, inputs: Floats) -> Floats:
    outputs: Floats = inputs @ network[f"{name}.weight"].T
    outputs += network[f"{name}.bias"]
    return outputs


def _block(network: Network, name: str, inputs: Floats) -> Floats:
    hidden = _linear(network, f"{name}.first", inputs)
    return _linear(network, f"{name}.second", np.maximum(hidden, 0, out=hidden))


def _normalised(states: Floats) -> Floats:
    width = states.shape[1]
    centred: Floats = states - np.einsum("vh->v", states)[:, None] / width  # quicker than `mean`
    centred /= np.sqrt(np.einsum("vh,vh->v", centred, centred) / width + EPSILON)[:, None]
    return centred


def _update(network: Network, layer: int, states: Floats, received: Floats) -> None:
    inputs = np.hstack([_normalised(states), received.reshape(len(states), -1)])
    states += _block(network, f"update.{layer}", inputs)


def _messages(network: Network, graph: Graph) -> list[Floats]:
    """For each layer, a row for each source and kind of message. They depend on senders alone."""
    features, links = graph.part(graph.senders)
    states, messages = _block(network, "read", features), []
    for layer in range(LAYERS):
        sent = _linear(network, f"send.{layer}", graph.sources @ _normalised(states))
        messages.append(sent.reshape(len(sent) * len(KINDS), -1))
        _update(network, layer, states, links @ messages[-1])
    return messages


def _scores(network: Network, messages: list[Floats], features: Floats, links: Sparse) -> Floats:
    states = _block(network, "read", features)
    for layer, sent in enumerate(messages):
        _update(network, layer, states, links @ sent)
    return _linear(network, "head", _normalised(states))


def network_scores(networks: Sequence[Network], graph: Graph, threads: int = 1) -> Floats:
    """(V + 1, 3, 17) what a word adds to the logits of its own token, the next and the last."""
    messages, size = [_messages(network, graph) for network in networks], len(graph.features)
    sums = np.zeros((size, 3 * len(UPOS)), np.float32)

    def add_block(start: int) -> None:
        block = slice(start, start + ROWS_AT_ONCE)
        part = graph.part(np.arange(*block.indices(size)))
        for network, sent in zip(networks, messages, strict=True):
            sums[block] += _scores(network, sent, *part)

    list(in_parallel(add_block, range(0, size, ROWS_AT_ONCE), threads))
    sums /= len(networks)
    return sums.reshape(size, 3, len(UPOS))
