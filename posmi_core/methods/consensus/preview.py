"""Cheap previews of a run in progress, and stable numbers for its clusters.

None of this changes what is learned. The first member's labels number the clusters of the first
two members, and those number all that come later. So the numbers depend on the seed alone, and not
on when anyone looked.
"""

from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Preview
from posmi_core.methods.consensus.agreement import Clusters, partition, pooled
from posmi_core.methods.consensus.ensemble import Ensemble
from posmi_core.methods.consensus.problem import Problem
from posmi_core.methods.consensus.refinement import refine

NUMBERING_MEMBERS = 2  # the first so many, whose clusters give the numbers
MEMBER_GROWTH = 1.4  # of their number, from one preview to the next


def matching_numbers(labels: Ints, earlier: Ints, counts: Floats, size: int) -> Ints:
    """(size,) the new number of each label, under which most tokens keep their earlier one."""
    shared = np.bincount(labels * size + earlier, counts, size * size).reshape(size, size)
    numbers: Ints = linear_sum_assignment(shared, maximize=True)[1]
    return numbers


class Previewer:
    """Shows the first member while that trains. From then on it clusters the members so far as the
    end of the run will, but with one new try and the last preview's clusters in place of many."""

    def __init__(self, problem: Problem, ensemble: Ensemble, seed: int) -> None:
        self._problem, self._ensemble, self._seed = problem, ensemble, seed
        self._shown_steps, self._shown_members = 0, len(ensemble.finished)
        self._labels: Ints | None = None
        self._votes = np.zeros((2, len(problem.counts), problem.labels), dtype=np.float32)
        self._voters = 0

    @cached_property
    def _numbering_labels(self) -> Ints:
        first, problem = self._ensemble.finished[:NUMBERING_MEMBERS], self._problem
        rng = np.random.default_rng(self._seed)
        found = partition(pooled(first, problem.counts, rng), problem.counts, problem.labels, rng)
        return self._renumbered(found, first[0].argmax(1))

    def _renumbered(self, labels: Ints, earlier: Ints) -> Ints:
        return matching_numbers(labels, earlier, self._problem.counts, self._problem.labels)[labels]

    def numbered_labels(self) -> Ints:
        """(T,) the labels whose numbers the clusters should keep."""
        enough = len(self._ensemble.finished) >= NUMBERING_MEMBERS
        return self._numbering_labels if enough else self._ensemble.first_labels()

    def _has_news(self) -> bool:
        ensemble, steps, members = self._ensemble, self._shown_steps, self._shown_members
        if not ensemble.finished:
            return ensemble.steps_taken >= steps + max(1, steps // 8)
        due = min(MEMBER_GROWTH * members, ensemble.size)
        return members < len(ensemble.finished) >= due

    def preview(self) -> Preview | None:
        """None if there is little to show that the last one did not."""
        if not self._has_news():
            return None
        ensemble, members = self._ensemble, len(self._ensemble.finished)
        self._shown_steps, self._shown_members = ensemble.steps_taken, members
        values: dict[str, float] = {"round": ensemble.round * (members >= NUMBERING_MEMBERS)}
        if (bound := ensemble.bound()) is not None:
            values["member_objective"] = bound
        if members < NUMBERING_MEMBERS:
            return Preview(self._of_tokens(ensemble.first_labels()), values)
        problem, rng = self._problem, np.random.default_rng(self._seed)
        vectors = refine(pooled(ensemble.finished, problem.counts, rng), problem)
        found = partition(vectors, problem.counts, problem.labels, rng, self._labels)
        self._labels = labels = self._renumbered(found, self._numbering_labels)
        values["halves_agreement"] = self._halves_agreement(labels)
        return Preview(self._of_tokens(labels), values)

    def _halves_agreement(self, labels: Ints) -> float:
        """The percentage of tokens that the even and the odd members put in the same cluster.

        A member votes once, on the clusters of the first preview that it is part of.
        """
        counts, finished = self._problem.counts, self._ensemble.finished
        for number in range(self._voters, len(finished)):
            table = finished[number].astype(np.float32)
            clusters = Clusters.of(table, counts, labels, self._problem.labels)
            self._votes[number % 2] += clusters.closeness(table)
        self._voters = len(finished)
        even, odd = self._votes.argmax(2)
        return 100 * float(np.average(even == odd, weights=counts))

    def _of_tokens(self, labels: Ints) -> Ints:
        """(N,) from the (T,) labels of the learned forms."""
        problem, split = self._problem, self._problem.split
        of_forms = np.empty(len(problem.forms.words), dtype=np.int16)
        of_forms[split.learned] = labels
        of_forms[split.punctuation] = problem.labels + split.punctuation_labels
        of_tokens: Ints = of_forms[problem.forms.tokens]
        return of_tokens
