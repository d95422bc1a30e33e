"""A text reduced to what the members need: sparse features, and counts of neighbours.

The classifiers are linear, so all tokens of a word share its logits. A step then costs as
much as the distinct pairs of neighbours, however long the corpus is, and is exact.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import block_diag, csr_array, hstack

from posmi_core.corpus.text import Floats, Text
from posmi_core.methods.consensus import features
from posmi_core.methods.consensus.roles import assign_roles
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, incidence
from posmi_core.spelling.alternations import Families
from posmi_core.spelling.case import as_forms, keeping_case

BOTH_SIDES = (-1, 1)
WORD_PENALTIES = 1.0, 1.5  # on a feature of spelling, and on one that names the word
CONTEXT_PENALTIES = 10.0, 3.0
LEAST_TYPES, LEAST_CONTEXT_TYPES, LEAST_CONTEXT_COUNT = 2, 5, 3


@dataclass(frozen=True)
class Linear:
    """A table of logits is `features @ weights`. Each weight w costs ½ penalty · w²."""

    features: Sparse  # (rows, F), all ones
    penalties: Floats  # (F,)

    @cached_property
    def transposed(self) -> Sparse:
        return canonical(self.features.T)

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
        self._targets = np.full(len(forms.words), -1, dtype=np.int32)
        self._targets[learned] = np.arange(len(learned))
        self._describe_words([forms.words[i] for i in learned.tolist()])
        self._describe_contexts()
        self._views: dict[tuple[int, ...], View] = {}

    def _describe_words(self, words: list[str]) -> None:
        self.families = Families(words)
        spelled = (features.word_features(word, self.families) for word in words)
        self.spelling, self.spelling_names = incidence(spelled, LEAST_TYPES)
        own = incidence(map(features.identities, words))[0]
        penalties = np.repeat(WORD_PENALTIES, [self.spelling.shape[1], own.shape[1]])
        self.words = Linear(canonical(hstack([self.spelling, own])), penalties.astype(np.float32))

    def _describe_contexts(self) -> None:
        """Forms with the same features, as most rare ones have, share a row."""
        words, common = self.forms.words, (self.forms.counts >= LEAST_CONTEXT_COUNT).tolist()
        spelled = list(map(features.context_features, words))
        frequent = set(incidence(spelled, LEAST_CONTEXT_TYPES)[1])
        described = [
            (*(features.identities(word) if named else ()), *filter(frequent.__contains__, names))
            for word, named, names in zip(words, common, spelled, strict=True)
        ]
        index: dict[tuple[str, ...], int] = {}
        rows = [index.setdefault(names, len(index)) for names in (*described, (features.EDGE,))]
        self._context_rows = np.array(rows, dtype=np.int32)  # BOUNDARY picks the last
        matrix, self.context_names = incidence(index)
        penalties = [CONTEXT_PENALTIES[features.is_identity(name)] for name in self.context_names]
        self._context = Linear(matrix, np.array(penalties, dtype=np.float32))

    def view(self, offsets: tuple[int, ...]) -> View:
        """offsets: one or two places, counted from the token. Each has weights of its own."""
        if offsets not in self._views:
            self._views[offsets] = self._count(offsets)
        return self._views[offsets]

    def _count(self, offsets: tuple[int, ...]) -> View:
        size, targets = self._context.features.shape[0], self._targets[self.forms.tokens]
        learned, rows = targets >= 0, size * len(offsets) + 1  # the last row is blank
        sides = [
            self._context_rows[self.forms.shifted(offset)[learned]] + place * size
            for place, offset in enumerate(offsets)
        ]
        counted = [count_pairs(targets[learned], side, (len(self.counts), rows)) for side in sides]
        neighbours = canonical(sum(counted[1:], counted[0]))
        blank = csr_array((1, 0))
        features = block_diag([*[self._context.features] * len(offsets), blank])
        first, second = sides if len(sides) == 2 else (np.full_like(sides[0], rows - 1), sides[0])
        return View(
            Linear(canonical(features), np.tile(self._context.penalties, len(offsets))),
            neighbours,
            canonical(neighbours.T),
            count_pairs(first, second, (rows, rows)),
        )
