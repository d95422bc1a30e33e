"""Training one network. A step takes one lesson, and some of its tokens."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from posmi_core.corpus.text import UNTAGGED, Floats, Ints
from posmi_core.methods.universal.graph import Graph
from posmi_core.methods.universal.network import Network
from posmi_core.methods.universal.rebuilding.lessons import Lesson, Prepared
from posmi_core.methods.universal.rebuilding.recipe import Recipe
from posmi_core.methods.universal.rebuilding.torch_network import TorchNetwork
from posmi_core.methods.universal.rebuilding.variants import WHOLE
from posmi_core.numerics.devices import computing

ROWS = 32  # a step has a multiple of this


class _Examples(NamedTuple):
    """A lesson's T tagged tokens."""

    graph: Graph
    words: Ints  # (T,)
    around: Ints  # (2, T) the stand-ins of the neighbours
    tags: Ints  # (T,)
    chances: Floats  # (T,) cumulative, of being drawn

    @classmethod
    def of(cls, lesson: Lesson, power: float) -> "_Examples":
        forms, tagged = lesson.forms, lesson.tags != UNTAGGED
        around = lesson.graph.stand_ins[[forms.shifted(-1)[tagged], forms.shifted(1)[tagged]]]
        words = forms.tokens[tagged]
        chances = (forms.counts[words] ** (power - 1)).cumsum()
        return cls(lesson.graph, words, around.astype(np.int16), lesson.tags[tagged], chances)


def _loss(
    network: TorchNetwork, examples: _Examples, recipe: Recipe, rng: np.random.Generator
) -> torch.Tensor:
    graph, chances = examples.graph, examples.chances
    drawn = np.searchsorted(
        chances,
        (np.arange(recipe.tokens) + rng.random(recipe.tokens)) * (chances[-1] / recipe.tokens),
    )
    drawn = drawn.clip(max=len(chances) - 1)
    words = examples.words[drawn]
    places = graph.stand_ins[words]
    others = graph.senders[places] != words
    rows, order = np.unique(words[others], return_inverse=True)
    places[others] = len(graph.senders) + order
    padding = -(len(graph.senders) + len(rows)) % ROWS  # torch prepares a product for each size
    features, links = graph.part(np.pad(rows, (0, padding)))
    size = features.shape[1]
    inputs = torch.from_numpy(features) + recipe.shift * torch.randn(size)
    inputs += recipe.noise * torch.randn(inputs.shape)
    inputs *= functional.dropout(torch.ones(size), recipe.blindness)
    with torch.autocast("cpu", torch.bfloat16, enabled=recipe.bfloat16):
        scores = network(inputs, graph.sources, links, recipe.dropout, recipe.deafness).float()
    cells = 3 * np.vstack([places, examples.around[:, drawn]]) + np.arange(3)[:, None]
    chosen = scores.flatten(0, 1).index_select(0, torch.from_numpy(cells.ravel()))
    tags = torch.from_numpy(examples.tags[drawn]).long()
    logits = chosen.view(3, len(tags), -1).sum(0)
    return functional.cross_entropy(logits, tags, label_smoothing=recipe.smoothing)


def _chances(lessons: Sequence[Prepared], recipe: Recipe) -> Floats:
    """A group of many languages counts for less than their number."""
    sizes = Counter(lesson.group for lesson in lessons)
    chances = np.array(
        [
            sizes[lesson.group] ** -recipe.balance
            * (recipe.whole if lesson.variant == WHOLE else 1)
            for lesson in lessons
        ]
    )
    shares: Floats = chances / chances.sum()
    return shares


def learn(lessons: Sequence[Prepared], recipe: Recipe, seed: int) -> Network:
    examples = [_Examples.of(lesson.load(), recipe.power) for lesson in lessons]
    chances = _chances(lessons, recipe) * [len(own.tags) > 0 for own in examples]
    rng = np.random.default_rng(seed)
    with computing(1), torch.random.fork_rng([]):
        torch.manual_seed(seed)
        network = TorchNetwork(examples[0].graph.features.shape[1], recipe.width, recipe.message)
        parameters = list(network.parameters())
        optimiser = torch.optim.AdamW(
            parameters, betas=(0.9, 0.98), weight_decay=recipe.decay, fused=True
        )
        for step, own in enumerate(
            rng.choice(len(examples), recipe.steps, p=chances / chances.sum())
        ):
            done = (step + 0.5) / recipe.steps
            optimiser.param_groups[0]["lr"] = recipe.rate * min(done / 0.05, (1 - done) / 0.95)
            optimiser.zero_grad()
            torch.autograd.backward(_loss(network, examples[own], recipe, rng))
            torch.nn.utils.clip_grad_norm_(parameters, 1, foreach=True)
            optimiser.step()
    return network.arrays()
