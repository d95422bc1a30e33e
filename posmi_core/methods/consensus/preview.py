"""Cheap previews of a run in progress, and stable numbers for its clusters.

None of this changes what is learned. The first member's labels number the clusters of the first
two members, and those number all that come later. So the numbers depend on the seed alone, and not
on when anyone looked.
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
from posmi_core.methods.consensus.refinement import word_traits

NUMBERING_MEMBERS = 2  # the first so many, whose clusters give the numbers
PASSES = 2  # of k-means, for each update


def matching_numbers(labels: Ints, earlier: Ints, counts: Floats, size: int) -> Ints:
    """(size,) the new number of each label, under which most tokens keep their earlier one."""
    shared = np.bincount(labels * size + earlier, counts, size * size).reshape(size, size)
    numbers: Ints = linear_sum_assignment(shared, maximize=True)[1]
    return numbers


class RunningConsensus:
    """The clusters of the members so far. An update extends a PCA, and k-means goes on from the
    last clusters, so it costs the same however many members came before."""

    def __init__(self, problem: Problem, first_descriptions: Sequence[Floats], seed: int) -> None:
        self._counts, self._size = problem.counts, problem.labels
        self._sample = even_sample(self._counts**PCA_POWER)
        self._components = np.zeros((len(self._counts), 0), dtype=np.float32)
        vectors = self._extend_pca(first_descriptions)
        self._traits = word_traits(vectors, problem)
        vectors, rng = np.hstack([vectors, self._traits]), np.random.default_rng(seed)
        found = partition(vectors, self._counts, self._size, rng)
        numbers = matching_numbers(found, first_descriptions[0].argmax(1), self._counts, self._size)
        self.first_labels = self.labels = numbers[found]
        self._in_pca, self._voted = len(first_descriptions), 0

    def _extend_pca(self, descriptions: Sequence[Floats]) -> Floats:
        """(T, D) unit vectors, of these descriptions and all before."""
        (rows, shares), kept = self._sample, slice(-2 * descriptions[0].shape[1], None)
        joined = np.concatenate([self._components, *descriptions], axis=1, dtype=np.float32)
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

    def update(self, descriptions: Sequence[Floats]) -> None:
        """descriptions: by all the members so far, of which it takes the new ones."""
        if new := descriptions[self._in_pca :]:
            vectors = np.hstack([self._extend_pca(new), self._traits])
            for _ in range(PASSES):
                self.labels = self._closeness(vectors).argmax(1)
        for number in range(self._voted, len(descriptions)):
            self._votes[number % 2] += self._closeness(descriptions[number].astype(np.float32))
        self._in_pca = self._voted = len(descriptions)

    def agreement(self) -> float:
        """The percentage of tokens that both halves of the members put in the same cluster."""
        even, odd = self._votes.argmax(2)
        return 100 * float(np.average(even == odd, weights=self._counts))


class Previewer:
    """Shows the first member while that trains, and then the running consensus."""

    def __init__(self, problem: Problem, ensemble: Ensemble, seed: int) -> None:
        self._problem, self._ensemble, self._seed = problem, ensemble, seed
        self._shown = 0, len(ensemble.finished)  # the first member's steps, and the members

    @cached_property
    def _running(self) -> RunningConsensus:
        first = self._ensemble.finished[:NUMBERING_MEMBERS]
        return RunningConsensus(self._problem, first, self._seed)

    def numbered_labels(self) -> Ints:
        """(T,) the labels whose numbers the clusters should keep."""
        enough = len(self._ensemble.finished) >= NUMBERING_MEMBERS
        return self._running.first_labels if enough else self._ensemble.first_labels()

    def preview(self) -> Preview | None:
        """None if there is little to show that the last one did not."""
        ensemble, (shown_steps, shown_members) = self._ensemble, self._shown
        steps, members = ensemble.steps_taken, len(ensemble.finished)
        few_steps = steps < shown_steps + max(1, shown_steps // 8)
        if members == shown_members and (members or few_steps):
            return None
        self._shown = steps, members
        values: dict[str, float] = {"round": ensemble.round * (members >= NUMBERING_MEMBERS)}
        if (bound := ensemble.bound()) is not None:
            values["member_objective"] = bound
        if members < NUMBERING_MEMBERS:
            return Preview(self._of_tokens(ensemble.first_labels()), values)
        self._running.update(ensemble.finished)
        values["halves_agreement"] = self._running.agreement()
        return Preview(self._of_tokens(self._running.labels), values)

    def _of_tokens(self, labels: Ints) -> Ints:
        """(N,) from the (T,) labels of the learned forms."""
        problem, split = self._problem, self._problem.split
        of_forms = np.empty(len(problem.forms.words), dtype=np.int16)
        of_forms[split.learned] = labels
        of_forms[split.punctuation] = problem.labels + split.punctuation_labels
        of_tokens: Ints = of_forms[problem.forms.tokens]
        return of_tokens
