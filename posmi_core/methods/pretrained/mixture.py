"""Gaussians with one shared covariance, by hard EM, on whitened vectors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from posmi_core.corpus.text import Floats, Ints

FIRST_DIMENSIONS, DIMENSIONS = 160, 384
LAST_ROUNDS = 3  # which see all dimensions
RIDGE, SMOOTHING = 1e-3, 0.1
PCA_TOKENS, ROWS_AT_ONCE = 50_000, 8_192


def in_blocks(vectors: Floats) -> Iterator[tuple[slice, Floats]]:
    """Vectors are kept at half precision, and computed with at single."""
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        yield rows, vectors[rows].astype(np.float32)


def add_by(sums: Floats, keys: Ints, rows: Floats) -> None:
    """Add each row to the sum that its key names."""
    used, places = np.unique(keys, return_inverse=True)
    ones = np.ones(len(keys), dtype=np.float32)
    sums[used] += csc_array((ones, places, np.arange(len(keys) + 1))) @ rows


class Whitening(NamedTuple):
    """Standardises and whitens. The directions of most variance come first."""

    mean: Floats  # (H,)
    matrix: Floats  # (H, D)

    @classmethod
    def of(cls, encoded: Floats) -> "Whitening":
        sample = encoded[:: 1 + len(encoded) // PCA_TOKENS].astype(np.float32)
        mean = sample.mean(0, dtype=np.float64).astype(np.float32)
        sample -= mean
        covariance = (sample.T @ sample).astype(np.float64) / len(sample)
        spread = np.sqrt(covariance.diagonal()).clip(min=1e-6)
        variances, directions = np.linalg.eigh(covariance / np.outer(spread, spread))
        size = np.clip((variances > 1e-4).sum(), 1, DIMENSIONS)
        whitening = (directions / np.sqrt(variances.clip(min=1e-4)))[:, ::-1][:, :size]
        return cls(mean, (whitening / spread[:, None]).astype(np.float32))

    def __call__(self, encoded: Floats) -> Floats:
        whitened = np.empty((len(encoded), self.matrix.shape[1]), dtype=np.float16)
        for rows, block in in_blocks(encoded):
            whitened[rows] = (block - self.mean) @ self.matrix
        return whitened


class Mixture(NamedTuple):
    """With a shared covariance, a cluster's log probability is linear in the vector. To that is
    added the log of how often the token's word has the cluster elsewhere."""

    weights: Floats  # (d, K) for the first d dimensions
    offsets: Floats  # (K,)
    uses: Floats  # (V + 1, K) tokens by word and cluster, smoothed; the last row is for new words

    @classmethod
    def of(cls, sums: Floats, uses: Ints, scatter: Floats) -> "Mixture":
        """From each cluster's sum of vectors, its words, and the sum of all outer products."""
        sizes = uses.sum(0)
        means, shares = sums / sizes.clip(min=1)[:, None], sizes.clip(min=1) / sizes.sum()
        within = (scatter - means.T @ sums) / sizes.sum() + RIDGE * np.eye(len(scatter))
        weights = np.linalg.solve(within, means.T)
        offsets = np.where(sizes > 0, np.log(shares), -1e30) - (means * weights.T).sum(1) / 2
        parts = weights, offsets, uses + SMOOTHING * len(shares) * shares
        return cls._make(np.ascontiguousarray(part, dtype=np.float32) for part in parts)

    def logits(self, vectors: Floats, words: Ints, counted: Ints | None = None) -> Floats:
        """counted: the clusters under which these very tokens are in `uses`, to leave out."""
        uses = self.uses[words]
        if counted is not None:
            uses[np.arange(len(uses)), counted] -= 1
        logits: Floats = vectors[:, : len(self.weights)] @ self.weights + self.offsets
        logits += np.log(uses.clip(min=1e-6))
        return logits


def rounds(
    vectors: Floats, words: Ints, labels: Ints, clusters: int, count: int
) -> Iterator[Mixture]:
    """The mixture of each round, starting from some labels.

    Early rounds see only the main directions. In all of them, a mixture can learn each common
    word by heart, and would keep the mistakes that it starts from.
    """
    scatter = np.zeros((vectors.shape[1],) * 2)
    for _, block in in_blocks(vectors):
        scatter += block.T @ block
    mixture, labels, cells = None, labels.copy(), (int(words.max()) + 2) * clusters
    for number in range(count):
        sums = np.zeros((clusters, vectors.shape[1]))
        for rows, block in in_blocks(vectors):
            if mixture:
                labels[rows] = mixture.logits(block, words[rows], labels[rows]).argmax(1)
            add_by(sums, labels[rows], block)
        grown = min(1, number / max(1, count - LAST_ROUNDS))
        size = int(FIRST_DIMENSIONS + grown * (DIMENSIONS - FIRST_DIMENSIONS))
        uses = np.bincount(words.astype(np.int64) * clusters + labels, minlength=cells)
        mixture = Mixture.of(sums[:, :size], uses.reshape(-1, clusters), scatter[:size, :size])
        yield mixture
