"""A text reduced to what the members need: sparse features, and counts of neighbours.

The classifiers are linear, so all tokens of a word share its logits. A step then costs as
much as the distinct pairs of neighbours, however long the corpus is, and is exact.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.consensus import features
from posmi_core.methods.consensus.punctuation import split_off_punctuation
from posmi_core.methods.consensus.settings import ConsensusSettings
from posmi_core.numerics.sparse import (
    Sparse,
    canonical,
    count_pairs,
    distinct_rows,
    incidence_by_columns,
    repeat_diagonally,
    with_height,
)
from posmi_core.numerics.threads import together
from posmi_core.spelling.alternations import Families
from posmi_core.spelling.case import as_forms, keeping_case

Window = tuple[int, ...]
"""The one or two places that a member sees as context, counted from the token."""

BOTH_SIDES = (-1, 1)
SPELLING_PENALTY, IDENTITY_PENALTY = 1.0, 1.5  # on q's weights
CONTEXT_SPELLING_PENALTY, CONTEXT_IDENTITY_PENALTY, CLASS_PENALTY = 10.0, 3.0, 3.0  # on p's
LEAST_TYPES, LEAST_CONTEXT_TYPES = 2, 5  # that must share a feature of spelling, for q and for p
LEAST_CONTEXT_COUNT = 3  # from which p knows a neighbour by name


@dataclass(frozen=True)
class Linear:
    """The inputs of a linear classifier, whose table of logits is `features @ weights`.

    Each weight w costs ½ penalty · w².
    """

    features: Sparse  # (rows, F)
    penalties: Floats  # (F,)

    @classmethod
    def evenly(cls, features: Sparse, penalty: float) -> "Linear":
        return cls(canonical(features), np.full(features.shape[1], penalty, dtype=np.float32))

    @classmethod
    def joined(cls, *parts: "Linear") -> "Linear":
        """All the features of some classifiers with the same rows."""
        matrix = canonical(hstack([part.features for part in parts], format="csr"))
        return cls(matrix, np.concatenate([part.penalties for part in parts]))

    @cached_property
    def transposed(self) -> Sparse:
        return canonical(self.features.T)

    def merged(self) -> "Linear":
        """The same model in about half of the weights: features that always occur together, as
        most words and their lower case do, share one."""
        with_penalties = hstack([self.transposed, csr_array(self.penalties[:, None])], format="csr")
        firsts, groups = distinct_rows(canonical(with_penalties))
        sizes = np.bincount(groups).astype(np.float32)
        matrix = canonical((diags_array(sizes) @ self.transposed[firsts]).T)
        return Linear(matrix, self.penalties[firsts] * sizes)

    def at_places(self, places: int) -> "Linear":
        """A copy of the rows and of the weights for each place of a window, then a blank row."""
        matrix = repeat_diagonally(self.features, places)
        return Linear(with_height(matrix, matrix.shape[0] + 1), np.tile(self.penalties, places))


class RowPairs(NamedTuple):
    """The P distinct contexts, each as its two rows, and how often each occurs."""

    firsts: Ints  # (P,)
    seconds: Ints  # (P,)
    counts: Floats  # (P,)


class ContextCounts(NamedTuple):
    """The contexts of all tokens, in one window.

    A token's context logits are the sum of two of the R rows of `Linear.at_places`. In a window of
    one place, the first of the two is the blank row.
    """

    neighbours: Sparse  # (T, R) how often each learned word has each row in its context
    transposed: Sparse  # (R, T)
    pairs: RowPairs


class Problem:
    """The members sort T learned forms into L labels. All forms serve as context."""

    words: Linear  # what q sees: a row for each learned form
    context: Linear  # what p sees of a neighbour: a row for each form, and one for the boundary

    def __init__(
        self,
        text: Text,
        settings: ConsensusSettings,
        windows: Iterable[Window] = (BOTH_SIDES,),
        threads: int = 1,
    ) -> None:
        self.text, self.kept = text, keeping_case(text) if settings.fold_case else None
        self.forms = forms = as_forms(text, self.kept)
        self.split = split_off_punctuation(
            forms.words, settings.clusters, settings.separate_punctuation
        )
        learned = self.split.learned
        self.labels = settings.clusters - self.split.punctuation_clusters
        self.counts = forms.counts[learned].astype(np.float32)
        self.rows = np.full(len(forms.words) + 1, -1, dtype=np.int32)  # of forms, among the learned
        self.rows[learned] = np.arange(len(learned))
        self.learned_forms = [forms.words[i] for i in learned.tolist()]
        self.windows: dict[Window, ContextCounts] = {}
        counting: list[Callable[[], None]] = [
            partial(self._count, window) for window in dict.fromkeys(windows)
        ]
        together([self._describe_words, self._find_alternations, *counting], threads)
        spelling = canonical(hstack([self._spelled, self._alternating], format="csr"))
        self.spelling = Linear.evenly(spelling, SPELLING_PENALTY)
        self.spelling_names += map(features.alternation_name, range(len(self.alternations)))
        self.words = Linear.joined(self.spelling, Linear.evenly(self._named, IDENTITY_PENALTY))

    def _find_alternations(self) -> None:
        families = Families(self.learned_forms)
        self.alternations = families.kept
        self._alternating, self.stems = families.of_own_words()

    def _describe_words(self) -> None:
        columns = features.word_features(self.learned_forms)
        self._spelled, self.spelling_names = incidence_by_columns(columns, LEAST_TYPES)
        self._named = incidence_by_columns(features.identities(self.learned_forms))[0]
        self._describe_neighbours()

    def _describe_neighbours(self) -> None:
        words = self.forms.words  # commonest first
        common = words[: np.count_nonzero(self.forms.counts >= LEAST_CONTEXT_COUNT)]
        spelled, names = incidence_by_columns(features.context_features(words), LEAST_CONTEXT_TYPES)
        named, identities = incidence_by_columns(features.identities(common))
        spelled, named = (with_height(matrix, len(words) + 1) for matrix in (spelled, named))
        edge = count_pairs(np.array([len(words)]), np.array([0]), (len(words) + 1, 1))
        self.context_names = [*names, *identities, features.EDGE]
        self.context = Linear.joined(
            Linear.evenly(spelled, CONTEXT_SPELLING_PENALTY),
            Linear.evenly(named, CONTEXT_IDENTITY_PENALTY),
            Linear.evenly(edge, CONTEXT_SPELLING_PENALTY),
        )

    def class_features(self, partitions: Sequence[Ints]) -> Linear:
        """More for p to see: each neighbour's class, in each of some (T,) labellings."""
        learned, height = self.split.learned, len(self.forms.words) + 1
        matrices = (count_pairs(learned, x, (height, int(x.max()) + 1)) for x in partitions)
        return Linear.joined(*(Linear.evenly(matrix, CLASS_PENALTY) for matrix in matrices))

    def _count(self, window: Window) -> None:
        size, targets = len(self.forms.words) + 1, self.rows[self.forms.tokens]
        is_learned, rows = targets >= 0, size * len(window) + 1
        sides = [
            self.forms.shifted(offset)[is_learned] % size + place * size  # BOUNDARY is the last
            for place, offset in enumerate(window)
        ]
        neighbours = count_pairs(
            np.tile(targets[is_learned], len(window)),
            np.concatenate(sides),
            (len(self.counts), rows),
        )
        first, second = sides if len(sides) == 2 else (np.full_like(sides[0], rows - 1), sides[0])
        counted = count_pairs(first, second, (rows, rows)).tocoo(copy=False)
        pairs = RowPairs(counted.row, counted.col, counted.data)
        self.windows[window] = ContextCounts(neighbours, canonical(neighbours.T), pairs)
