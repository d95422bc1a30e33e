"""k-means on word vectors."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from posmi_core.corpus.text import Floats
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.base import Cost
from posmi_core.methods.context_vectors import DIMENSION
from posmi_core.methods.rivals.learner import Learner
from posmi_core.methods.rivals.settings import KMeansSettings
from posmi_core.methods.rivals.tables import given_vectors
from posmi_core.methods.rivals.word_tagger import WordModel

MOST_ITERATIONS = 300


class KMeans(Learner[KMeansSettings]):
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
        """By k-means++."""
        rng, chosen, nearest = self.random(), list[int](), np.ones_like(self.weights)
        for _ in range(self.settings.clusters):
            chances = self.weights * (nearest.clip(min=0) + 1e-100)
            chosen.append(word := int(rng.choice(len(chances), p=chances / chances.sum())))
            own = self._squares - 2 * (self.vectors @ self.vectors[word]) + self._squares[word]
            nearest = np.minimum(nearest, own) if len(chosen) > 1 else own
        self.known["steps"] = self.settings.iterations or MOST_ITERATIONS
        self._assign(self.vectors[chosen])

    def advance(self, step: int) -> None:
        """An empty cluster starts again at the word that lies farthest from its centre."""
        labels, types = self.known["labels"], len(self.weights)
        members = csr_array(
            (self.weights, labels, np.arange(types + 1)), (types, self.settings.clusters)
        )
        sizes = members.sum(0)
        centres, empty = members.T @ self.vectors / sizes.clip(min=1)[:, None], sizes == 0
        if empty.any():
            farthest = np.argsort(-self.known["distances"], kind="stable")
            centres[empty] = self.vectors[farthest[: empty.sum()]]
        self._assign(centres)
        if self.settings.iterations is None and np.array_equal(labels, self.known["labels"]):
            self.known["steps"] = step

    def _assign(self, centres: Floats) -> None:
        costs = self.vectors @ (-2 * centres.T)
        costs += (centres**2).sum(1)
        labels = costs.argmin(1)
        distances = (costs[np.arange(len(labels)), labels] + self._squares).clip(min=0)
        self.known.update(centres=centres, labels=labels, distances=distances)

    def measures(self) -> dict[str, float]:
        return {"squared_error": float(np.average(self.known["distances"], weights=self.weights))}

    def model(self) -> WordModel:
        vectors = unit_rows(self.vectors).astype(np.float16) if self.resources.vectors else None
        return WordModel(self.known["labels"], self.measures(), vectors)

    def cost(self) -> Cost:
        given, size, types = self.resources.vectors, self.settings.clusters, len(self.text.words)
        width = given.values.shape[1] if given else DIMENSION
        memory = types * (4_000 + 24 * width + 16 * size) + 60 * len(self.text)
        return Cost(memory, 1e-10 * MOST_ITERATIONS * types * size * width)


implementation = KMeans.implementation
