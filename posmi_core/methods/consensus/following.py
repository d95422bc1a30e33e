"""Following a run cheaply, and keeping its clusters' numbers. None of this changes what is learned.

The first member's labels number the clusters of the first two members, and those number all that
come later. So the numbers depend on the seed alone, and not on when anyone looked.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from posmi_core.corpus.text import Floats, Ints
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.base import Preview
from posmi_core.methods.consensus.agreement import (
    PCA_POWER,
    WHITENING,
    Clusters,
    even_sample,
    partition,
)
from posmi_core.methods.consensus.ensemble import Ensemble
from posmi_core.methods.consensus.problem import Problem
from posmi_core.methods.consensus.refinement import refine

FOUNDERS = 2  # the members whose clusters give the numbers
PASSES = 2  # of k-means, for each hearing


def numbering(labels: Ints, earlier: Ints, counts: Floats, size: int) -> Ints:
    """(size,) the new number of each label, under which most tokens keep their earlier one."""
    shared = np.bincount(labels * size + earlier, counts, size * size).reshape(size, size)
    numbers: Ints = linear_sum_assignment(shared, maximize=True)[1]
    return numbers


class Tally:
    """The members' clusters so far. Each hearing updates a PCA, and k-means goes on from the last
    clusters, so it costs the same however many members have been heard."""

    def __init__(self, problem: Problem, founders: Sequence[Floats], seed: int) -> None:
        self._counts, self._size = problem.counts, problem.labels
        self._sample = even_sample(self._counts**PCA_POWER)
        self._components = np.zeros((len(self._counts), 0), dtype=np.float32)
        vectors = self._absorb(founders)
        self._traits = refine(vectors, problem)[:, vectors.shape[1] :]
        vectors, rng = np.hstack([vectors, self._traits]), np.random.default_rng(seed)
        found = partition(vectors, self._counts, self._size, rng)
        numbers = numbering(found, founders[0].argmax(1), self._counts, self._size)
        self.first_labels = self.labels = numbers[found]
        self._absorbed, self._voted = len(founders), 0

    def _absorb(self, opinions: Sequence[Floats]) -> Floats:
        """(T, D) unit vectors, of these opinions and all before."""
        (rows, shares), kept = self._sample, slice(-2 * opinions[0].shape[1], None)
        joined = np.concatenate([self._components, *opinions], axis=1, dtype=np.float32)
        joined -= shares @ joined[rows]
        sample = joined[rows] * np.sqrt(shares)[:, None]
        variances, directions = np.linalg.eigh(sample.T @ sample)
        self._components = joined @ directions[:, kept]
        scales = variances[kept].clip(min=1e-4 * variances[-1] + 1e-12) ** (-WHITENING / 2)
        return unit_rows(self._components * scales)

    def _closeness(self, vectors: Floats) -> Floats:
        return Clusters.of(vectors, self._counts, self.labels, self._size).closeness(vectors)

    @cached_property
    def _votes(self) -> Floats:
        """(2, T, L) of the even members, and of the odd ones."""
        return np.zeros((2, len(self._counts), self._size), dtype=np.float32)

    def hear(self, opinions: Sequence[Floats]) -> None:
        """opinions: all so far, of which it takes the new ones."""
        if new := opinions[self._absorbed :]:
            vectors = np.hstack([self._absorb(new), self._traits])
            for _ in range(PASSES):
                self.labels = self._closeness(vectors).argmax(1)
        for number in range(self._voted, len(opinions)):
            self._votes[number % 2] += self._closeness(opinions[number].astype(np.float32))
        self._absorbed = self._voted = len(opinions)

    def agreement(self) -> float:
        """The percentage of tokens that both halves of the members put in the same cluster."""
        even, odd = self._votes.argmax(2)
        return 100 * float(np.average(even == odd, weights=self._counts))


class Follower:
    """It shows the first member while that trains, and then the tally."""

    def __init__(self, problem: Problem, ensemble: Ensemble, seed: int) -> None:
        self._problem, self._ensemble, self._seed = problem, ensemble, seed
        self._shown = 0, len(ensemble.finished)  # the first member's steps, and the members

    @cached_property
    def _tally(self) -> Tally:
        return Tally(self._problem, self._ensemble.finished[:FOUNDERS], self._seed)

    def order(self, labels: Ints) -> Ints:
        """(L,) which of these (T,) labels should be cluster 0, which cluster 1, and so on."""
        problem, ensemble = self._problem, self._ensemble
        founded = len(ensemble.finished) >= FOUNDERS
        earlier = self._tally.first_labels if founded else ensemble.first_labels()
        return np.argsort(numbering(labels, earlier, problem.counts, problem.labels))

    def preview(self) -> Preview | None:
        """None if there is little to show that the last one did not."""
        ensemble, (steps, members) = self._ensemble, self._shown
        now = ensemble.steps_taken, len(ensemble.finished)
        if now[1] == members and (members or now[0] < steps + max(1, steps // 8)):
            return None
        self._shown = now
        values: dict[str, float] = {"round": ensemble.round * (now[1] >= FOUNDERS)}
        if (bound := ensemble.bound()) is not None:
            values["member_objective"] = bound
        if now[1] < FOUNDERS:
            return Preview(self._of_tokens(ensemble.first_labels()), values)
        self._tally.hear(ensemble.finished)
        values["halves_agreement"] = self._tally.agreement()
        return Preview(self._of_tokens(self._tally.labels), values)

    def _of_tokens(self, labels: Ints) -> Ints:
        learned, marks, size = self._problem.roles
        of_forms = np.empty(len(learned) + len(marks), dtype=np.int16)
        of_forms[learned] = labels
        of_forms[marks] = self._problem.labels + np.arange(len(marks)).clip(max=size - 1)
        of_tokens: Ints = of_forms[self._problem.forms.tokens]
        return of_tokens
