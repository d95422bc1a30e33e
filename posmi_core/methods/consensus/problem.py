"""A text reduced to what the members need: sparse features, and counts of neighbours.

The classifiers are linear, so all tokens of a word share its logits. A step then costs as
much as the distinct pairs of neighbours, however long the corpus is, and is exact.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_diag, csr_array, diags_array, hstack

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.consensus import features
from posmi_core.methods.consensus.roles import assign_roles
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.numerics.sparse import (
    Sparse,
    canonical,
    count_pairs,
    distinct_rows,
    incidence_by_columns,
)
from posmi_core.spelling.alternations import Families
from posmi_core.spelling.case import as_forms, keeping_case

BOTH_SIDES = (-1, 1)
WORD_PENALTIES = 1.0, 1.5  # on a feature of spelling, and on one that names the word
CONTEXT_PENALTIES, CLASS_PENALTY = np.array([10, 3], dtype=np.float32), 3.0
LEAST_TYPES, LEAST_CONTEXT_TYPES, LEAST_CONTEXT_COUNT = 2, 5, 3


@dataclass(frozen=True)
class Linear:
    """A table of logits is `features @ weights`. Each weight w costs ½ penalty · w²."""

    features: Sparse  # (rows, F)
    penalties: Floats  # (F,)

    @cached_property
    def transposed(self) -> Sparse:
        return canonical(self.features.T)

    @cached_property
    def merged(self) -> "Linear":
        """The same model in about half of the weights: features that always occur together, as
        most words and their lower case do, share one."""
        firsts, groups = distinct_rows(
            canonical(hstack([self.transposed, csr_array(self.penalties[:, None])]))
        )
        sizes = np.bincount(groups).astype(np.float32)
        return Linear(
            canonical(self.features[:, firsts] @ diags_array(sizes)), self.penalties[firsts] * sizes
        )

    @classmethod
    def evenly(cls, features: Sparse, penalty: float) -> "Linear":
        return cls(canonical(features), np.full(features.shape[1], penalty, dtype=np.float32))


@dataclass(frozen=True)
class View:
    """One choice of context. A token's logits are the sum of two of its R rows."""

    linear: Linear
    neighbours: Sparse  # (T, R) how often each learned word has each row in its context
    transposed: Sparse
    pairs: Sparse  # (R, R) how often two rows make a context


class Problem:
    """The members sort T learned forms into L labels. All forms serve as context."""

    def __init__(self, text: Text, settings: ConsensusSettings) -> None:
        self.text, self.kept = text, keeping_case(text) if settings.fold_case else None
        self.forms = forms = as_forms(text, self.kept)
        self.roles = assign_roles(forms.words, settings.clusters, settings.separate_punctuation)
        learned, self.labels = self.roles.learned, settings.clusters - self.roles.mark_clusters
        self.counts = forms.counts[learned].astype(np.float32)
        self.rows = np.full(len(forms.words) + 1, -1, dtype=np.int32)  # of forms, among the learned
        self.rows[learned] = np.arange(len(learned))
        self._describe_words([forms.words[i] for i in learned.tolist()])
        self._describe_contexts()

    def _describe_words(self, words: list[str]) -> None:
        families = Families(words)
        spelled, names = incidence_by_columns(features.word_features(words), LEAST_TYPES)
        alternating, self.stems = families.of_own_words()
        self.spelling, self.alternations = canonical(hstack([spelled, alternating])), families.kept
        self.spelling_names = [*names, *map(features.alternation_name, range(len(families.kept)))]
        own = incidence_by_columns(features.identities(words))[0]
        penalties = np.repeat(WORD_PENALTIES, [self.spelling.shape[1], own.shape[1]])
        self.words = Linear(canonical(hstack([self.spelling, own])), penalties.astype(np.float32))

    def _describe_contexts(self) -> None:
        """A row for each form, and a last one for the boundary."""
        words = self.forms.words  # commonest first
        common = words[: np.count_nonzero(self.forms.counts >= LEAST_CONTEXT_COUNT)]
        spelled, names = incidence_by_columns(features.context_features(words), LEAST_CONTEXT_TYPES)
        rest = [""] * (len(words) - len(common))
        own, identities = incidence_by_columns(
            [column + rest for column in features.identities(common)]
        )
        self.context_names = [*names, *identities, features.EDGE]
        penalties = np.repeat(CONTEXT_PENALTIES[[0, 1, 0]], [len(names), len(identities), 1])
        self._set_contexts(
            Linear(canonical(block_diag([hstack([spelled, own]), [[1]]])), penalties)
        )

    def _set_contexts(self, by_form: Linear) -> None:
        """Forms with the same features, as most rare ones have, share a row."""
        firsts, rows = distinct_rows(by_form.features)
        self._by_form = by_form
        self._context_rows = rows.astype(np.int32)  # BOUNDARY picks the last
        self._context = Linear(canonical(by_form.features[firsts]), by_form.penalties)
        self._views: dict[tuple[int, ...], View] = {}
        self._by_places: dict[int, Linear] = {}

    def with_classes(self, partitions: Sequence[Ints]) -> "Problem":
        """A copy in which p also sees each neighbour's class, in each of some (T,) labellings."""
        height = len(self.forms.words) + 1
        classes = [
            count_pairs(self.roles.learned, x, (height, int(x.max()) + 1)) for x in partitions
        ]
        matrix, penalties = (
            canonical(hstack([self._by_form.features, *classes])),
            self._by_form.penalties,
        )
        added = np.full(matrix.shape[1] - len(penalties), CLASS_PENALTY, dtype=np.float32)
        (other := copy(self))._set_contexts(Linear(matrix, np.append(penalties, added)))
        return other

    def view(self, offsets: tuple[int, ...]) -> View:
        """offsets: one or two places, counted from the token. Each has weights of its own."""
        if offsets not in self._views:
            self._views[offsets] = self._count(offsets)
        return self._views[offsets]

    def _linear(self, places: int) -> Linear:
        """Views of as many places share this, and so what is worked out from it."""
        if places not in self._by_places:
            matrix = block_diag([*[self._context.features] * places, csr_array((1, 0))])
            penalties = np.tile(self._context.penalties, places)
            self._by_places[places] = Linear(canonical(matrix), penalties)
        return self._by_places[places]

    def _count(self, offsets: tuple[int, ...]) -> View:
        size, targets = self._context.features.shape[0], self.rows[self.forms.tokens]
        learned, rows = targets >= 0, size * len(offsets) + 1  # the last row is blank
        sides = [
            self._context_rows[self.forms.shifted(offset)[learned]] + place * size
            for place, offset in enumerate(offsets)
        ]
        counted = [count_pairs(targets[learned], side, (len(self.counts), rows)) for side in sides]
        neighbours = canonical(sum(counted[1:], counted[0]))
        first, second = sides if len(sides) == 2 else (np.full_like(sides[0], rows - 1), sides[0])
        return View(
            self._linear(len(offsets)),
            neighbours,
            canonical(neighbours.T),
            count_pairs(first, second, (rows, rows)),
        )
