"""k-means on word vectors."""

from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from posmi_core.corpus.text import Floats, Ints
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.base import Cost, Duration, Method
from posmi_core.methods.context_vectors import DIMENSION
from posmi_core.methods.rivals.learner import Learned, Learner
from posmi_core.methods.rivals.settings import (
    iterations_field,
    vectors_field,
)
from posmi_core.methods.rivals.tables import given_vectors
from posmi_core.methods.rivals.word_tagger import WordModel
from posmi_core.methods.settings import Settings
from posmi_core.numerics.seeding import kmeans_plus_plus

MOST_ITERATIONS = 300


class KMeansSettings(Settings):
    iterations: int | None = iterations_field(None, "By default, until no word moves, or 300.")
    weighting: Literal["types", "tokens"] = Field(
        "tokens", title="Weighting", description="Count each word once, or as often as it occurs."
    )
    normalise: bool = Field(
        True, title="Normalise", description="Scale each of a file's vectors to length 1."
    )
    embeddings: str | None = vectors_field()


class _Learned(Learned):
    centres: Floats
    labels: Ints
    distances: Floats


class KMeans(Learner[KMeansSettings]):
    learned: _Learned

    @cached_property
    def vectors(self) -> Floats:
        vectors = given_vectors(self.text, self.resources)
        return (unit_rows(vectors) if self.settings.normalise else vectors).astype(np.float64)

    @cached_property
    def weights(self) -> Floats:
        counts = self.text.counts.astype(np.float64)
        return counts if self.settings.weighting == "tokens" else np.ones_like(counts)

    @cached_property
    def _squares(self) -> Floats:
        squares: Floats = (self.vectors**2).sum(1)
        return squares

    def begin(self) -> None:
        def distances_to(word: int) -> Floats:
            distances: Floats = self._squares - 2 * (self.vectors @ self.vectors[word])
            return distances + float(self._squares[word])

        size = self.settings.clusters
        chosen, _ = kmeans_plus_plus(distances_to, self.weights, size, self.random(), 1e-100)
        self.learned.steps = self.settings.iterations or MOST_ITERATIONS
        self._assign(self.vectors[chosen])

    def advance(self, step: int) -> None:
        """An empty cluster starts again at the word that lies farthest from its centre."""
        labels, types = self.learned.labels, len(self.weights)
        members = csr_array(
            (self.weights, labels, np.arange(types + 1)), (types, self.settings.clusters)
        )
        sizes: Floats = members.sum(0)
        centres, empty = members.T @ self.vectors / sizes.clip(min=1)[:, None], sizes == 0
        if empty.any():
            farthest = np.argsort(-self.learned.distances, kind="stable")
            centres[empty] = self.vectors[farthest[: empty.sum()]]
        self._assign(centres)
        if self.settings.iterations is None and np.array_equal(labels, self.learned.labels):
            self.learned.steps = step

    def _assign(self, centres: Floats) -> None:
        costs = self.vectors @ (-2 * centres.T)
        costs += (centres**2).sum(1)
        labels = costs.argmin(1)
        distances = (costs[np.arange(len(labels)), labels] + self._squares).clip(min=0)
        self.learned.centres = centres
        self.learned.labels = labels
        self.learned.distances = distances

    def measures(self) -> dict[str, float]:
        return {"squared_error": float(np.average(self.learned.distances, weights=self.weights))}

    def model(self) -> WordModel:
        vectors = unit_rows(self.vectors).astype(np.float16) if self.resources.vectors else None
        return WordModel(self.learned.labels, self.measures(), vectors)

    def cost(self) -> Cost:
        given, size, types = self.resources.vectors, self.settings.clusters, len(self.text.words)
        width = given.values.shape[1] if given else DIMENSION
        memory = types * (4_000 + 24 * width + 16 * size) + 60 * len(self.text)
        return Cost(memory, 1e-10 * MOST_ITERATIONS * types * size * width)


METHOD = Method(
    "kmeans",
    "k-means",
    "Clusters word vectors, from a file or from the corpus.",
    KMeansSettings,
    KMeans.implementation,
    curves=("squared_error",),
    duration=Duration(1, 0.3),
)
