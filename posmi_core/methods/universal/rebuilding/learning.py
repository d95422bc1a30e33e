"""Training one network. A step takes one corpus, and some of its tokens."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from posmi_core.corpus.text import UNTAGGED, Floats, Ints
from posmi_core.methods.universal.graph import Graph
from posmi_core.methods.universal.network import Network
from posmi_core.methods.universal.rebuilding.examples import StoredGraph, TaggedGraph
from posmi_core.methods.universal.rebuilding.recipe import Recipe
from posmi_core.methods.universal.rebuilding.torch_network import TorchNetwork
from posmi_core.methods.universal.rebuilding.variants import WHOLE
from posmi_core.numerics.devices import computing

ROWS = 32  # a step has a multiple of this


class _TaggedTokens(NamedTuple):
    """The T tokens of one corpus that have a gold tag."""

    graph: Graph
    words: Ints  # (T,)
    around: Ints  # (2, T) the proxies of the neighbours
    tags: Ints  # (T,)
    chances: Floats  # (T,) cumulative, of being drawn

    @classmethod
    def of(cls, corpus: TaggedGraph, power: float) -> "_TaggedTokens":
        forms, tagged = corpus.forms, corpus.tags != UNTAGGED
        around = corpus.graph.proxies[[forms.shifted(-1)[tagged], forms.shifted(1)[tagged]]]
        words = forms.tokens[tagged]
        chances = (forms.counts[words] ** (power - 1)).cumsum()
        return cls(corpus.graph, words, around.astype(np.int16), corpus.tags[tagged], chances)


def _loss(
    network: TorchNetwork, examples: _TaggedTokens, recipe: Recipe, rng: np.random.Generator
) -> torch.Tensor:
    graph, chances = examples.graph, examples.chances
    drawn = np.searchsorted(
        chances,
        (np.arange(recipe.tokens) + rng.random(recipe.tokens)) * (chances[-1] / recipe.tokens),
    )
    drawn = drawn.clip(max=len(chances) - 1)
    words = examples.words[drawn]
    places = graph.proxies[words]
    others = graph.senders[places] != words
    rows, order = np.unique(words[others], return_inverse=True)
    places[others] = len(graph.senders) + order
    padding = -(len(graph.senders) + len(rows)) % ROWS  # torch prepares a product for each size
    features, links = graph.part(np.append(graph.senders, np.pad(rows, (0, padding))))
    size = features.shape[1]
    inputs = torch.from_numpy(features) + recipe.shift * torch.randn(size)
    inputs += recipe.noise * torch.randn(inputs.shape)
    inputs *= functional.dropout(torch.ones(size), recipe.feature_dropout)
    with torch.autocast("cpu", torch.bfloat16, enabled=recipe.bfloat16):
        scores = network(
            inputs, graph.sources, links, recipe.dropout, recipe.message_dropout
        ).float()
    cells = 3 * np.vstack([places, examples.around[:, drawn]]) + np.arange(3)[:, None]
    chosen = scores.flatten(0, 1).index_select(0, torch.from_numpy(cells.ravel()))
    tags = torch.from_numpy(examples.tags[drawn]).long()
    logits = chosen.view(3, len(tags), -1).sum(0)
    return functional.cross_entropy(logits, tags, label_smoothing=recipe.smoothing)


def _chances(graphs: Sequence[StoredGraph], recipe: Recipe) -> Floats:
    """Each corpus's chance of being drawn. A group of many languages gets less than its share."""
    sizes = Counter(corpus.group for corpus in graphs)
    chances = np.array(
        [
            sizes[corpus.group] ** -recipe.balance
            * (recipe.whole if corpus.variant == WHOLE else 1)
            for corpus in graphs
        ]
    )
    shares: Floats = chances / chances.sum()
    return shares


def learn(graphs: Sequence[StoredGraph], recipe: Recipe, seed: int) -> Network:
    examples = [_TaggedTokens.of(corpus.load(), recipe.power) for corpus in graphs]
    chances = _chances(graphs, recipe) * [len(tokens.tags) > 0 for tokens in examples]
    rng = np.random.default_rng(seed)
    with computing(1), torch.random.fork_rng([]):
        torch.manual_seed(seed)
        network = TorchNetwork(examples[0].graph.features.shape[1], recipe.width, recipe.message)
        parameters = list(network.parameters())
        optimiser = torch.optim.AdamW(
            parameters, betas=(0.9, 0.98), weight_decay=recipe.decay, fused=True
        )
        order = rng.choice(len(examples), recipe.steps, p=chances / chances.sum())
        for step, drawn in enumerate(order):
            done = (step + 0.5) / recipe.steps
            optimiser.param_groups[0]["lr"] = recipe.rate * min(done / 0.05, (1 - done) / 0.95)
            optimiser.zero_grad()
            torch.autograd.backward(_loss(network, examples[drawn], recipe, rng))
            torch.nn.utils.clip_grad_norm_(parameters, 1, foreach=True)
            optimiser.step()
    return network.arrays()
