"""Brown clustering (Brown et al. 1992), with Liang's window. The text is read as one stream."""

from functools import cached_property

import numpy as np
from pydantic import Field
from scipy.special import xlogy

from posmi_core.corpus.text import Ints, Text
from posmi_core.methods.base import Cost, Duration, Method, Resources
from posmi_core.methods.rivals import brown_kernels as kernels
from posmi_core.methods.rivals.brown_kernels import LOGS, Neighbours, Window
from posmi_core.methods.rivals.learner import Learned, Learner
from posmi_core.methods.rivals.word_tagger import WordModel
from posmi_core.methods.settings import Settings
from posmi_core.numerics.sparse import count_pairs

MOST_SWEEPS = 100
LEAST_ROUNDS, CELLS_PER_ROUND = 10, 2**29  # words are admitted in rounds of about a second at most


class BrownSettings(Settings):
    exchange: bool = Field(
        False,
        title="Refine by exchange",
        description="After merging, move single words between clusters until no move helps.",
    )


def _class_pairs(labels: Ints, clusters: int) -> Ints:
    cells = labels[:-1].astype(np.int64) * clusters + labels[1:]
    return np.bincount(cells, minlength=clusters**2).reshape(clusters, clusters)


def bit_strings(labels: Ints, clusters: int) -> list[str]:
    """Each cluster's path in the tree that merging makes of any labels of a text's tokens."""
    window, paths = Window.empty(clusters), [""] * clusters
    window.sizes[:] = np.bincount(labels, minlength=clusters)
    window.stale[:] = window.sizes > 0
    kernels.fill(window, _class_pairs(labels, clusters), LOGS)
    members = {cluster: [cluster] for cluster in np.flatnonzero(window.sizes).tolist()}
    while len(members) > 1:
        gone, kept = kernels.merge_cheapest(window, LOGS)
        for bit, slot in (("0", kept), ("1", gone)):
            for cluster in members[slot]:
                paths[cluster] = bit + paths[cluster]
        members[kept] += members.pop(gone)
    return paths


class _Learned(Learned):
    """The state in training. It also holds the arrays of a Window."""

    parents: Ints
    slots: Ints
    leaders: Ints
    labels: Ints  # (V,) by rank


class Brown(Learner[BrownSettings]):
    learned: _Learned

    passes = False

    @cached_property
    def ranks(self) -> Ints:
        """(V,) each word's turn, by which `learned` goes. The seed orders equally common words."""
        counts = self.text.counts
        return np.argsort(np.lexsort((self.random().random(len(counts)), -counts))).astype(np.int32)

    @cached_property
    def _tokens(self) -> Ints:
        return self.ranks[self.text.tokens]

    @cached_property
    def _neighbours(self) -> list[Neighbours]:
        tokens, shape = self._tokens, (len(self.text.words),) * 2
        sides = (
            count_pairs(tokens[:-1], tokens[1:], shape),
            count_pairs(tokens[1:], tokens[:-1], shape),
        )
        return [Neighbours(side.indptr, side.indices, side.data.astype(np.int64)) for side in sides]

    @cached_property
    def _rounds(self) -> list[Ints]:
        types, size = len(self.text.words), self.settings.clusters
        count = max(LEAST_ROUNDS, types * (size + 50) ** 2 // CELLS_PER_ROUND)
        return [np.arange(size), *np.array_split(np.arange(size, types), count)]

    def begin(self) -> None:
        types, slots = len(self.text.words), self.settings.clusters + 1
        vars(self.learned).update(Window.empty(slots)._asdict())
        self.learned.steps = len(self._rounds) - 1 + MOST_SWEEPS * self.settings.exchange
        self.learned.parents = np.arange(types)
        self.learned.slots = np.zeros(types, np.int64)
        self.learned.leaders = np.zeros(slots, np.int64)
        self.advance(0)

    def advance(self, step: int) -> None:
        learned, (after, before) = self.learned, self._neighbours
        if step < len(self._rounds):
            window = Window._make(getattr(learned, name) for name in Window._fields)
            words = self._rounds[step]
            forest = learned.parents, learned.slots, learned.leaders
            kernels.admit(window, words, np.bincount(self._tokens), after, before, *forest, LOGS)
            learned.labels = self._labels(sum(map(len, self._rounds[: step + 1])))
        elif not kernels.exchange(learned.labels, self._pairs(), after, before, LOGS):
            learned.steps = step

    def _labels(self, admitted: int) -> Ints:
        """Each word's class, in the order of their commonest words. The widest takes the rest."""
        roots = self.learned.parents[:admitted]
        while not np.array_equal(roots, further := roots[roots]):
            roots = further
        _, firsts, classes = np.unique(roots, return_index=True, return_inverse=True)
        labels = np.argsort(np.argsort(firsts))[classes]
        waiting = len(self.text.words) - admitted
        return np.append(labels, np.full(waiting, np.bincount(labels).argmax()))

    def _pairs(self) -> Ints:
        return _class_pairs(self.learned.labels[self._tokens], self.settings.clusters)

    def measures(self) -> dict[str, float]:
        shares = self._pairs() / max(1, len(self.text) - 1)
        joint, left, right = (xlogy(p, p).sum() for p in (shares, shares.sum(1), shares.sum(0)))
        return {"class_information": float((joint - left - right) / np.log(2))}

    def phase(self, step: int) -> str:
        rounds = len(self._rounds) - 1
        return f"exchange sweep {step - rounds}" if step > rounds else "merging"

    def model(self) -> WordModel:
        labels = self.learned.labels[self.ranks]
        paths = bit_strings(labels[self.text.tokens], self.settings.clusters)
        return WordModel(labels, self.measures(), notes={"bits": paths})

    def cost(self) -> Cost:
        types, size = len(self.text.words), self.settings.clusters
        return Cost(4_000 * types + 80 * len(self.text) + 100 * size**2, 1e-9 * types * size**2)


def brown_classes(text: Text, count: int) -> Ints:
    """(V,) each word's Brown cluster, in one call, for a method that builds on them."""
    learner = Brown(
        text, BrownSettings.parse({"clusters": min(count, len(text.words))}), Resources()
    )
    learner.begin()
    for step in range(1, learner.learned.steps + 1):
        learner.advance(step)
    labels: Ints = learner.learned.labels[learner.ranks]
    return labels


METHOD = Method(
    "brown",
    "Brown",
    "Merges word classes so as to keep the most information between neighbours. It also gives a "
    "tree of the clusters.",
    BrownSettings,
    Brown.implementation,
    curves=("class_information",),
    duration=Duration(0.2, 1),
)
