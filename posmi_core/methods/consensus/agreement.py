"""From the members' descriptions of each word to one vector, one cluster and a confidence.

A member's description of a word is the square root of a distribution over its labels.
"""

from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax, xlogy

from posmi_core.corpus.text import Floats, Ints
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.consensus.settings import fineness
from posmi_core.numerics.seeding import kmeans_plus_plus
from posmi_core.numerics.threads import in_parallel

CONTEXT_COUNT = 15  # at this count, a word's contexts weigh as much as its own classifier
SIZE_REWARD, FINE_SIZE_REWARD = 0.1, 0.06
SOFTNESS = 0.2  # the squared distance over which a cluster grows e times less likely
ROUNDS = 20
PCA_POWER = 1.2  # of a word's count, as its weight: common words should set the directions
WHITENING = 0.3  # from 0 to 1: how far the weak directions, which part closed classes, are raised
CLASS_SIZES = 0.25, 0.5, 1, 2, 4  # of the classes that later members see, in labels
SAMPLE_TOKENS, ROWS_AT_ONCE = 20_000, 4_096
MOST_MERGES = 128


def size_reward(clusters: int) -> float:
    """How much a cluster's log share counts against the squared distance to it.

    Among many clusters, a high reward can join a small corpus's nouns, names and adjectives.
    """
    return SIZE_REWARD + fineness(clusters) * (FINE_SIZE_REWARD - SIZE_REWARD)


def describe_words(q: Floats, scores: Floats, counts: Floats) -> Floats:
    """(T, L) one member's description of each word, as a unit vector at half precision.

    It mixes q with what the word's contexts predict, and the commoner the word, the more of those.
    """
    context_share = (counts / (counts + CONTEXT_COUNT))[:, None]
    by_context = softmax(scores / counts[:, None], axis=1)
    description: Floats = np.sqrt((1 - context_share) * q + context_share * by_context).astype(
        np.float16
    )
    return description


def _joined(descriptions: Sequence[Floats], rows: Ints | slice) -> Floats:
    return np.concatenate(
        [description[rows] for description in descriptions], axis=1, dtype=np.float32
    )


def even_sample(counts: Floats) -> tuple[Ints, Floats]:
    """The rows that an even sample of the counts meets, and the share of it that each has."""
    ends = counts.cumsum(dtype=np.float64)
    places = (np.arange(SAMPLE_TOKENS) + 0.5) * (ends[-1] / SAMPLE_TOKENS)
    rows, drawn = np.unique(np.searchsorted(ends, places), return_counts=True)
    return rows, (drawn / SAMPLE_TOKENS).astype(np.float32)


def embed(
    descriptions: Sequence[Floats],
    counts: Floats,
    size: int,
    rng: np.random.Generator,
    whitening: float = 0,
) -> Floats:
    """(T, size) unit vectors: the joined descriptions, by PCA over an even sample of the counts."""
    rows, shares = even_sample(counts)
    sample = _joined(descriptions, rows)
    mean = shares @ sample
    sample -= mean
    sample *= np.sqrt(shares)[:, None]
    # Subspace iteration, since the joined width grows with the members and the clusters.
    basis = rng.standard_normal((sample.shape[1], size + 10), dtype=np.float32)
    for _ in range(4):
        basis = np.linalg.qr(sample.T @ (sample @ basis)).Q
    reduced = sample @ basis
    variances, directions = np.linalg.eigh(reduced.T @ reduced)
    directions *= variances.clip(min=1e-4 * variances[-1] + 1e-12) ** (-whitening / 2)
    basis = basis @ directions[:, : -size - 1 : -1]
    blocks = (slice(at, at + ROWS_AT_ONCE) for at in range(0, len(counts), ROWS_AT_ONCE))
    vectors = (
        np.concatenate([_joined(descriptions, block) @ basis for block in blocks]) - mean @ basis
    )
    unit: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
    return unit


class Clusters(NamedTuple):
    """K clusters of word vectors, as k-means keeps them."""

    centres: Floats  # (K, D)
    weights: Floats  # (K,) tokens

    @classmethod
    def of(cls, vectors: Floats, counts: Floats, labels: Ints, size: int) -> "Clusters":
        members = csr_array((counts, labels, np.arange(len(labels) + 1)), (len(labels), size))
        weights = np.bincount(labels, counts, size).astype(np.float32)
        return cls(members.T @ vectors / weights.clip(min=1e-9)[:, None], weights)

    def closeness(self, vectors: Floats) -> Floats:
        """(T, K) minus the cost of putting each word in each cluster, up to a constant."""
        shares = (self.weights / self.weights.sum()).clip(min=1e-30)
        offsets = (
            size_reward(len(shares)) * np.log(shares)
            - (self.centres**2).sum(1)
            - 1e9 * (self.weights == 0)
        )
        scores: Floats = vectors @ (2 * self.centres.T)
        scores += offsets.astype(np.float32)
        return scores


def _merge(clusters: Clusters, size: int) -> Clusters:
    """Join the cheapest pair until `size` clusters are left."""
    used = clusters.weights > 0
    centres, weights = (part[used].astype(np.float64) for part in clusters)

    def costs_of(i: int) -> Floats:
        a, b = weights[i], weights
        spread = a * b / (a + b) * ((centres - centres[i]) ** 2).sum(1)
        costs = spread - size_reward(size) * (xlogy(a + b, a + b) - xlogy(a, a) - xlogy(b, b))
        return np.where((b > 0) & (np.arange(len(b)) != i), costs, np.inf)

    costs = np.stack([costs_of(i) for i in range(len(weights))])
    for _ in range(len(weights) - size):
        i, j = divmod(int(costs.argmin()), len(costs))
        centres[i] = np.average(centres[[i, j]], axis=0, weights=weights[[i, j]])
        weights[i], weights[j] = weights[i] + weights[j], 0
        costs[j] = costs[:, j] = np.inf
        costs[i] = costs[:, i] = costs_of(i)
    return Clusters(*(part[weights > 0].astype(np.float32) for part in (centres, weights)))


def cluster_once(
    vectors: Floats, counts: Floats, size: int, rng: np.random.Generator
) -> tuple[float, Clusters]:
    """Minimise Σ count · (‖v − centre‖² − size_reward · log share). Gives that, up to a shift."""
    many = min(3 * size, size + MOST_MERGES, len(vectors))
    squares = np.einsum("ij,ij->i", vectors, vectors)
    _, labels = kmeans_plus_plus(
        lambda row: squares + squares[row] - 2 * (vectors @ vectors[row]), counts, many, rng, 1e-9
    )
    clusters = _merge(Clusters.of(vectors, counts, labels, many), size)
    return _kmeans(clusters, vectors, counts)


def _kmeans(clusters: Clusters, vectors: Floats, counts: Floats) -> tuple[float, Clusters]:
    """Run k-means from these clusters. Gives the cost, as `cluster_once` does, and the result."""
    labels = np.full(len(vectors), -1)
    for _ in range(ROUNDS):
        before, labels = labels, clusters.closeness(vectors).argmax(1)
        if np.array_equal(before, labels):
            break
        clusters = Clusters.of(vectors, counts, labels, len(clusters.weights))
    return -float(counts @ clusters.closeness(vectors).max(1)), clusters


class AgreedClusters(NamedTuple):
    """The clustering of T words into L clusters, the largest first."""

    posteriors: Floats  # (T, L)
    vectors: Floats  # (T, D)
    confidence: Floats  # (T,)


def confidence(
    descriptions: Sequence[Floats], counts: Floats, labels: Ints, threads: int
) -> Floats:
    """(T,) the share of members that, on their own description, put a word nearest its cluster."""

    def agrees(description: Floats) -> np.ndarray:
        table = description.astype(np.float32)
        clusters = Clusters.of(table, counts, labels, int(labels.max()) + 1)
        same: np.ndarray = clusters.closeness(table).argmax(1) == labels
        return same

    share: Floats = np.mean(
        list(in_parallel(agrees, descriptions, threads)), axis=0, dtype=np.float32
    )
    return share


def _trial_words(counts: Floats, size: int) -> tuple[Ints | slice, Floats]:
    """The rows, and their weights, that stand for a large corpus while clusterings are tried."""
    rows, shares = even_sample(counts)
    if 10 * size < len(rows) < len(counts):
        return rows, shares * SAMPLE_TOKENS
    return slice(None), counts


def partition(
    vectors: Floats, counts: Floats, size: int, rng: np.random.Generator, start: Ints | None = None
) -> Ints:
    """(T,) labels from one try or, if that costs less, by going on from the labels `start`."""
    rows, weights = _trial_words(counts, size)
    sample = vectors[rows]
    attempts = [cluster_once(sample, weights, size, rng)]
    if start is not None:
        attempts.append(_kmeans(Clusters.of(sample, weights, start[rows], size), sample, weights))
    labels: Ints = min(attempts, key=itemgetter(0))[1].closeness(vectors).argmax(1)
    return labels


def word_classes(
    descriptions: Sequence[Floats], counts: Floats, rng: np.random.Generator, threads: int
) -> list[Ints]:
    """(T,) labellings of the words, from coarse to fine."""
    labels = descriptions[0].shape[1]
    vectors = embed(descriptions, counts**PCA_POWER, 2 * labels, rng)

    def at_size(given: tuple[float, np.random.Generator]) -> Ints:
        return partition(vectors, counts, max(2, int(given[0] * labels)), given[1])

    return list(
        in_parallel(at_size, zip(CLASS_SIZES, rng.spawn(len(CLASS_SIZES)), strict=True), threads)
    )


def pooled(descriptions: Sequence[Floats], counts: Floats, rng: np.random.Generator) -> Floats:
    """(T, 2L) unit vectors that sum up all the members' descriptions."""
    return embed(descriptions, counts**PCA_POWER, 2 * descriptions[0].shape[1], rng, WHITENING)


def best_of_tries(
    vectors: Floats, counts: Floats, size: int, tries: int, rng: np.random.Generator, threads: int
) -> Floats:
    """(T, at most `size`) each word's `Clusters.closeness`, in the cheapest clustering found."""
    rows, weights = _trial_words(counts, size)
    attempt = partial(cluster_once, vectors[rows], weights, size)
    best = min(in_parallel(attempt, rng.spawn(tries), threads), key=itemgetter(0))[1]
    return _kmeans(best, vectors, counts)[1].closeness(vectors)


def agree(
    vectors: Floats,
    descriptions: Sequence[Floats],
    counts: Floats,
    size: int,
    tries: int,
    rng: np.random.Generator,
    threads: int,
) -> AgreedClusters:
    """Cluster the words' vectors, and see how far the members agree with the result."""
    closeness = best_of_tries(vectors, counts, size, tries, rng, threads)
    posteriors = np.zeros((len(counts), size), dtype=np.float32)
    posteriors[:, : closeness.shape[1]] = softmax(closeness / SOFTNESS, axis=1)
    order = np.argsort(-np.bincount(posteriors.argmax(1), counts, size), kind="stable")
    posteriors = posteriors[:, order]
    agreeing = confidence(descriptions, counts, posteriors.argmax(1), threads)
    return AgreedClusters(posteriors, unit_rows(vectors), agreeing)
