"""The graph network, in numpy. `rebuilding.torch_network` is the same one, for training."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from posmi_core.corpus.text import Floats, Ints
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.graph import KINDS, ROWS_AT_ONCE, Graph
from posmi_core.numerics.sparse import Sparse
from posmi_core.numerics.threads import in_parallel

LAYERS = 3
EPSILON = 1e-5

Network = Mapping[str, Floats]
"""A matrix (out, in) named `X.weight` and a vector `X.bias` for each linear part X."""


def _forward(network: Network, features: Floats, sources: Sparse, links: Sparse) -> Floats:
    def linear(name: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ network[f"{name}.weight"].T
        outputs += network[f"{name}.bias"]
        return outputs

    def block(name: str, inputs: Floats) -> Floats:
        return linear(f"{name}.second", np.maximum(linear(f"{name}.first", inputs), 0))

    def normalised(states: Floats) -> Floats:
        centred = states - states.mean(1, keepdims=True)
        scaled: Floats = centred / np.sqrt(np.square(centred).mean(1, keepdims=True) + EPSILON)
        return scaled

    states = block("read", features)
    for layer in range(LAYERS):
        inputs = normalised(states)
        sent = linear(f"send.{layer}", sources @ inputs[: sources.shape[1]])
        received = (links @ sent.reshape(len(sent) * len(KINDS), -1)).reshape(len(inputs), -1)
        states += block(f"update.{layer}", np.hstack([inputs, received]))
    return linear("head", normalised(states))


def _mean_scores(networks: Sequence[Network], graph: Graph, rows: Ints) -> Floats:
    features, links = graph.part(rows)
    total = sum(_forward(network, features, graph.sources, links) for network in networks)
    mean: Floats = np.asarray(total)[len(graph.senders) :] / len(networks)
    return mean


def network_scores(networks: Sequence[Network], graph: Graph, threads: int = 1) -> Floats:
    """(V + 1, 3, 17) what a word adds to the logits of its own token, the next and the last."""
    size = len(graph.features)
    blocks = np.array_split(np.arange(size), -(-size // (ROWS_AT_ONCE // 2)))
    scores = in_parallel(partial(_mean_scores, networks, graph), blocks, threads)
    return np.concatenate(list(scores)).reshape(size, 3, len(UPOS))
