"""Gaussians with one shared covariance, by hard EM, on whitened vectors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from posmi_core.corpus.text import Floats, Ints

FIRST_DIMENSIONS, DIMENSIONS = 96, 384
LAST_ROUNDS = 3  # which see all dimensions
RIDGE = 1e-3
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


class Projection(NamedTuple):
    """Standardises and whitens. The directions of most variance come first."""

    mean: Floats  # (H,)
    matrix: Floats  # (H, D)

    @classmethod
    def of(cls, encoded: Floats) -> "Projection":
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
    """With a shared covariance, a cluster's log probability is linear in the vector."""

    weights: Floats  # (d, K) for the first d dimensions
    offsets: Floats  # (K,)

    @classmethod
    def of(cls, sums: Floats, sizes: Ints, scatter: Floats) -> "Mixture":
        """From each cluster's sum of vectors and its size, and the sum of all outer products."""
        means = sums / sizes.clip(min=1)[:, None]
        within = (scatter - means.T @ sums) / sizes.sum() + RIDGE * np.eye(len(scatter))
        weights = np.linalg.solve(within, means.T)
        shares = np.where(sizes > 0, np.log(sizes.clip(min=1) / sizes.sum()), -1e30)
        offsets = shares - (means * weights.T).sum(1) / 2
        return cls(np.ascontiguousarray(weights, dtype=np.float32), offsets.astype(np.float32))

    def logits(self, vectors: Floats) -> Floats:
        logits: Floats = vectors[:, : len(self.weights)] @ self.weights + self.offsets
        return logits


def rounds(vectors: Floats, labels: Ints, clusters: int, count: int) -> Iterator[Mixture]:
    """The mixture of each round, starting from some labels.

    Early rounds see only the main directions. In all of them, a mixture can learn each common
    word by heart, and would keep the mistakes that it starts from.
    """
    scatter = np.zeros((vectors.shape[1],) * 2)
    for _, block in in_blocks(vectors):
        scatter += block.T @ block
    mixture, labels = None, labels.copy()
    for number in range(count):
        sums = np.zeros((clusters, vectors.shape[1]))
        for rows, block in in_blocks(vectors):
            if mixture:
                labels[rows] = mixture.logits(block).argmax(1)
            add_by(sums, labels[rows], block)
        grown = min(1, number / max(1, count - LAST_ROUNDS))
        size = int(FIRST_DIMENSIONS + grown * (DIMENSIONS - FIRST_DIMENSIONS))
        sizes = np.bincount(labels, minlength=clusters)
        yield (mixture := Mixture.of(sums[:, :size], sizes, scatter[:size, :size]))
