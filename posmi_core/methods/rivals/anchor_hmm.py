"""The anchor HMM (Stratos, Collins and Hsu 2016): each tag owns a word that no other emits, and
every other word's contexts are a mixture of the anchors'."""

from functools import cached_property

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Cost, Duration, Method
from posmi_core.methods.context_vectors import context_vectors
from posmi_core.methods.rivals.chain_tagger import ChainModel
from posmi_core.methods.rivals.learner import LearnedChain, Learner
from posmi_core.methods.rivals.settings import (
    Decoding,
    decoding_field,
    iterations_field,
    spelling_field,
)
from posmi_core.methods.rivals.tables import TINY, chain_cost, logarithm, normalised
from posmi_core.methods.settings import Settings
from posmi_core.numerics.lanes import kernel
from posmi_core.numerics.sparse import Sparse, count_pairs

MOST_STEPS, LEAST_GAP = 1_000, 1e-10
CELLS_AT_ONCE = 2**22


class AnchorHmmSettings(Settings):
    iterations: int = iterations_field(1, "Rounds of EM for the transitions.")
    candidates: int = Field(
        300,
        ge=2,
        title="Candidates",
        description="Anchors are chosen among this many of the commonest words.",
    )
    spelling: bool = spelling_field(
        True, "Add capitals, hyphens, digits and endings to a word's contexts."
    )
    decoding: Decoding = decoding_field("posterior")


def find_anchors(rows: Floats, count: int) -> Ints:
    """Choose rows, each the farthest from the span of those before it. Ties go to the first."""
    rest, anchors = rows.astype(np.float64), list[int]()
    for _ in range(count):
        distances = (rest**2).sum(1).round(5)
        distances[anchors] = -1
        anchors.append(anchor := int(distances.argmax()))
        direction = rest[anchor] / max(float(np.linalg.norm(rest[anchor])), TINY)
        rest -= np.outer(rest @ direction, direction)
    return np.array(anchors)


@kernel
def _frank_wolfe(gram: Floats, products: Floats, weights: Floats) -> None:
    """Fill each row of `weights` with the point w of the simplex that minimises
    ½ w · gram · w − w · the same row of `products`."""
    size = len(gram)
    even, gram_mixture = gram.sum(1) / size, np.empty(size)  # gram @ mixture
    for row in range(len(products)):
        mixture, target = weights[row], products[row]
        mixture[:], gram_mixture[:] = 1 / size, even
        for _ in range(MOST_STEPS):
            best, along, square = 0, 0.0, 0.0
            for t in range(size):
                along += mixture[t] * (gram_mixture[t] - target[t])
                square += mixture[t] * gram_mixture[t]
                if gram_mixture[t] - target[t] < gram_mixture[best] - target[best]:
                    best = t
            gap = along - (gram_mixture[best] - target[best])
            if gap < LEAST_GAP:
                break
            step = min(1.0, gap / max(gram[best, best] - 2 * gram_mixture[best] + square, 1e-300))
            for t in range(size):
                mixture[t] *= 1 - step
                gram_mixture[t] += step * (gram[best, t] - gram_mixture[t])
            mixture[best] += step


def convex_weights(rows: Floats, corners: Floats) -> Floats:
    """(V, K) for each row, the mixture of the corners that lies nearest to it."""
    corners, weights = corners.astype(np.float64), np.empty((len(rows), len(corners)))
    _frank_wolfe(corners @ corners.T, rows @ corners.T, weights)
    return weights


class _Learned(LearnedChain):
    anchors: Ints
    transition_counts: Floats
    bigram_likelihood: float


class AnchorHmm(Learner[AnchorHmmSettings]):
    learned: _Learned

    @cached_property
    def _bigrams(self) -> Sparse:
        """(V, V + 1) counts of word bigrams. The last column is the end of a sentence."""
        types = len(self.text.words)
        return count_pairs(self.text.tokens, self.text.shifted(1) % (types + 1), (types, types + 1))

    def begin(self) -> None:
        text, settings, size = self.text, self.settings, self.settings.clusters
        rows = context_vectors(text, size, settings.spelling)
        anchors = find_anchors(rows[: max(settings.candidates, size)], size)
        weights = convex_weights(rows, rows[anchors])
        weights[anchors] = np.eye(size)
        counts = weights * text.counts[:, None]
        transitions = np.ones((size + 1, size + 1))
        transitions[-1] = [*weights[text.tokens[text.offsets[:-1]]].sum(0), 0]
        self.learned.steps = settings.iterations
        self.learned.anchors = anchors
        self.learned.counts = counts
        self.learned.transitions = normalised(transitions, 1)
        self._count()

    def advance(self, step: int) -> None:
        self.learned.transitions[:-1] = normalised(self.learned.transition_counts + TINY, 1)
        self._count()

    def _count(self) -> None:
        """Expected transitions in the word bigrams, each taken as a sentence of its own."""
        counts = self.learned.counts
        transitions = self.learned.transitions[:-1]
        bigrams = self._bigrams
        first = counts / counts.sum()  # P(word, tag)
        second = np.pad(normalised(counts, 0), (0, 1))  # P(word | tag)
        second[-1, -1] = 1
        pushed = first @ transitions
        words, nexts = bigrams.nonzero()
        size = CELLS_AT_ONCE // len(transitions)
        joint = np.concatenate(
            [
                np.einsum("bk,bk->b", pushed[words[at : at + size]], second[nexts[at : at + size]])
                for at in range(0, len(words), size)
            ]
        ).clip(min=TINY)
        ratios = csr_array((bigrams.data / joint, bigrams.indices, bigrams.indptr), bigrams.shape)
        self.learned.transition_counts = transitions * (first.T @ (ratios @ second))
        self.learned.bigram_likelihood = float(bigrams.data @ np.log(joint)) / len(self.text)

    def measures(self) -> dict[str, float]:
        return {"bigram_likelihood": self.learned.bigram_likelihood}

    def model(self) -> ChainModel:
        learned = self.learned
        emissions = logarithm(normalised(learned.counts, 0)).astype(np.float32)
        notes = {"anchor": [self.text.words[word] for word in learned.anchors.tolist()]}
        transitions = logarithm(learned.transitions)
        return ChainModel(transitions, emissions, learned.counts, self.measures(), notes=notes)

    def cost(self) -> Cost:
        size = self.settings.clusters
        chain = chain_cost(self.text, size, 1, 3, self.resources, tables=12)
        return Cost(chain.memory, chain.seconds + 2e-9 * MOST_STEPS * size * len(self.text.words))


METHOD = Method(
    "anchor-hmm",
    "Anchor HMM",
    "Finds a word that belongs to each tag alone, and reads all others as their mixtures.",
    AnchorHmmSettings,
    AnchorHmm.implementation,
    curves=("bigram_likelihood",),
    duration=Duration(1, 1),
)
