"""The graph of words along which the networks pass their messages.

Only some hundreds of words send messages: the commonest, and a sample of the rest. The most similar
sender is each other word's proxy, and sends in its place. So any words can be worked on apart from
the others, which makes a step of training cheap, and lets a vocabulary of any size pass in blocks.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.universal.clustering import CLUSTERS, WordClusters
from posmi_core.methods.universal.word_features import WordFeatures, row_shares
from posmi_core.numerics.sparse import Sparse, count_pairs, with_height
from posmi_core.numerics.threads import in_parallel

VERSION = 1
"""Rises with any change to the features or the links, which asks for new weights."""

KINDS = (
    *("left", "right", "second left", "second right", "beginning", "ending"),
    *("nearest", "nearest common", "cluster", "fine classes", "corpus"),
)
COMMON, SAMPLED = 192, 160  # senders
NEAREST, NEAREST_COMMON, COMMONEST = 8, 4, 100
FINE, PARTITIONS = 40, 3
ROWS_AT_ONCE = 4_096


class Graph(NamedTuple):
    """V words and then the edge of a sentence; S senders; G sources; K kinds of message."""

    features: Floats  # (V + 1, F)
    senders: Ints  # (S,) rows
    proxies: Ints  # (V + 1,) each row's place among the senders, or its proxy's
    sources: Sparse  # (G, S) each sender, and then the means of groups of them
    links: Sparse  # ((V + 1) K, G K) row v K + k averages the k-th messages of some sources

    def part(self, rows: Ints) -> tuple[Floats, Sparse]:
        """The features and the links of some rows."""
        kinds = len(KINDS)
        links = self.links[(rows[:, None] * kinds + np.arange(kinds)).ravel()]
        return self.features[rows].astype(np.float32), links


def _senders(counts: Ints) -> Ints:
    if len(counts) <= COMMON + SAMPLED:
        return np.arange(len(counts))
    ends = counts[COMMON:].cumsum()
    sampled = np.searchsorted(ends, (np.arange(SAMPLED) + 0.5) * ends[-1] / SAMPLED)
    return np.append(np.arange(COMMON), COMMON + np.unique(sampled))


def _nearest(points: Floats, among: Floats, count: int, threads: int = 1) -> Ints:
    """For each point, the places of its `count` nearest points in `among`, in no order."""
    count, offsets = min(count, len(among)), (among**2).sum(1) / 2

    def of_block(start: int) -> Ints:
        distances: Floats = offsets - points[start : start + ROWS_AT_ONCE] @ among.T
        if count == 1:
            return np.asarray(distances.argmin(1, keepdims=True))
        return distances.argpartition(count - 1)[:, :count].copy()

    starts = range(0, len(points), ROWS_AT_ONCE)
    return np.concatenate(list(in_parallel(of_block, starts, threads)))


def ones_at(columns: Ints, width: int) -> Sparse:
    """A matrix of that width, with ones in the columns that each row of `columns` lists."""
    rows = np.repeat(np.arange(len(columns)), columns.shape[1])
    return count_pairs(rows, columns.ravel(), (len(columns), width))


def _partition(points: Floats, senders: Ints, weights: Floats, rng: np.random.Generator) -> Ints:
    """(V, 1) each word's class, from a few rounds of k-means on the senders."""
    sending, size = points[senders], min(FINE, len(senders))
    centres = sending[rng.choice(len(sending), size, replace=False, p=weights / weights.sum())]
    for _ in range(2):
        members = ones_at(_nearest(sending, centres, 1), size).T * weights
        centres = row_shares(members) @ sending
    return _nearest(points, centres, 1)


def build_graph(features: WordFeatures, clusters: WordClusters, threads: int = 1) -> Graph:
    counts, letters = features.forms.counts, features.letters
    words, rng = _senders(counts), np.random.default_rng(0)
    size, edge = len(words) + 1, len(counts)
    marks = [0.5 * letters.signs[name] for name in ("capital", "digit", "punctuation")]
    points = np.column_stack([clusters.vectors, *marks]).astype(np.float32)
    counted = np.column_stack([points, 0.1 * np.log(counts)]).astype(np.float32)
    proxies = np.append(_nearest(counted, counted[words], 1, threads), size - 1)
    proxies[words] = np.arange(len(words))
    proxy_of = ones_at(proxies[:, None], size)
    weights = proxy_of[:-1].T @ np.sqrt(counts)

    direct = [
        *(pairs @ proxy_of for pairs in features.neighbours.values()),
        *(alike @ proxy_of[:-1] for alike in (letters.beginnings, letters.endings)),
        ones_at(_nearest(points, points[words], NEAREST, threads), size),
        ones_at(_nearest(points, points[:COMMONEST], NEAREST_COMMON, threads), size),
    ]
    fine = [_partition(points, words, weights[:-1], rng) + FINE * n for n in range(PARTITIONS)]
    groups = [
        ones_at(clusters.labels[:, None], CLUSTERS),
        ones_at(np.hstack(fine), FINE * PARTITIONS),
    ]
    means = [(group.T * np.sqrt(counts)) @ proxy_of[:-1] for group in groups]
    groups.append(ones_at(np.zeros((edge, 1), int), 1))
    means.append(csr_array((proxy_of[:-1].T @ counts)[None]))
    sources = row_shares(vstack([eye_array(size), *means], format="csr"))
    firsts = [0] * len(direct) + np.cumsum([size, *(g.shape[1] for g in groups[:-1])]).tolist()
    links = _interleaved([*direct, *groups], firsts, sources.shape[0])
    return Graph(features.table(clusters), np.append(words, edge), proxies, sources, links)


def _interleaved(matrices: list[Sparse], firsts: list[int], sources: int) -> Sparse:
    """Join a matrix for each kind of message into a graph's `links`. The edge receives nothing.

    firsts: the source that each matrix's first column stands for.
    """
    kinds, height = len(KINDS), matrices[0].shape[0] + 1

    def renumbered(kind: int) -> Sparse:
        shares = with_height(row_shares(matrices[kind]), height)
        columns = (shares.indices + firsts[kind]) * kinds + kind
        return csr_array((shares.data, columns, shares.indptr), (height, sources * kinds))

    by_kind = vstack(list(map(renumbered, range(kinds))), format="csr")
    links: Sparse = by_kind[np.arange(kinds * height).reshape(kinds, height).T.ravel()]
    return links
