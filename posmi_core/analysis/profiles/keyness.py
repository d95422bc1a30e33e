"""The features that set a label apart from the rest or from another, and those that two share.

They are ranked by the log-likelihood ratio G² (Dunning 1993), which holds for small counts and
for a feature that only one side has. It is taken over tokens and again over
`ProfileFeatures.weights`, and the lower counts. The counts and shares that are shown are of tokens.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from posmi_core.analysis.profiles.features import LEAST_WORDS, FeatureSet, ProfileFeatures
from posmi_core.corpus.text import UNTAGGED, Floats, Ints

LEAST_SCORE = 3.84  # G² at which p = 0.05
LEAST_COUNT, LEAST_SHARE = 2, 0.01  # of the label's tokens
LETTER_KINDS = ("ending", "beginning")
EACH_KIND = 5
ALIKE = 2  # how many times the other's share a label may have of a feature that they share


class ProfileRow(NamedTuple):
    kind: str
    feature: str
    count: int  # type: ignore[assignment]
    share: float  # of the label's tokens, in percent
    other_count: int
    other_share: float
    words: int  # how many different words of the label show it
    other_words: int
    score: float  # G², which is negative if the other side has more of it


def log_likelihood_ratio(hits: Floats, total: float, other_hits: Floats, other: float) -> Floats:
    """G² of each 2 × 2 table. It is negative where the other side has the greater share."""
    pooled = (hits + other_hits) / (total + other)
    ratio = np.zeros(len(hits))
    for found, size in ((hits, total), (other_hits, other)):
        ratio += rel_entr(found, size * pooled)
        ratio += rel_entr((size - found).clip(min=0), size * (1 - pooled).clip(min=1e-12))
    signed: Floats = 2 * ratio * np.sign(hits * other - other_hits * total)
    return signed


class _Tally(NamedTuple):
    """How many tokens on one side of a comparison have each feature of a set."""

    counts: Floats  # (F,)
    size: float
    weighted_counts: Floats  # (F,)
    weight: float

    @classmethod
    def of(cls, features: ProfileFeatures, group: FeatureSet, positions: Ints) -> "_Tally":
        weights = features.weights[positions]
        weighted_counts = group.counts(positions, weights)
        return cls(group.counts(positions), len(positions), weighted_counts, weights.sum())

    def without(self, part: "_Tally") -> "_Tally":
        return _Tally(
            self.counts - part.counts,
            self.size - part.size,
            (self.weighted_counts - part.weighted_counts).clip(min=0),
            max(self.weight - part.weight, 0),
        )

    @property
    def shares(self) -> Floats:
        return 100 * self.counts / max(self.size, 1)

    def keyness(self, other: "_Tally") -> Floats:
        """(F,) how surely this side has more of each feature: by tokens or by weights, whichever
        is less sure. It is not positive where the other side has more."""
        if not (self.size and other.size):
            return np.zeros(len(self.counts))
        return np.minimum(
            log_likelihood_ratio(self.counts, self.size, other.counts, other.size),
            log_likelihood_ratio(
                self.weighted_counts, self.weight, other.weighted_counts, other.weight
            ),
        )


@dataclass(frozen=True, eq=False)
class Keyness:
    """Compares the labels of one corpus. Its tables have the columns of `ProfileRow`."""

    features: ProfileFeatures
    _totals: dict[FeatureSet, _Tally] = field(default_factory=dict)

    def _total(self, group: FeatureSet) -> _Tally:
        """Of all the tokens that have a label."""
        if group not in self._totals:
            positions = np.flatnonzero(self.features.labelled.labels != UNTAGGED)
            self._totals[group] = _Tally.of(self.features, group, positions)
        return self._totals[group]

    def distinctive(self, label: int, count: int = EACH_KIND) -> pd.DataFrame:
        """The features that a label has more of than all other labelled tokens, the surest first.

        count: how many of each kind to list at most.
        """
        return self.of_tokens(self.features.positions(label), self.features.all, count)

    def of_tokens(self, positions: Ints, groups: Sequence[FeatureSet], count: int) -> pd.DataFrame:
        """As `distinctive`, for any labelled tokens, such as a cluster's, and some sets alone."""
        rows = []
        for group in groups:
            inside = _Tally.of(self.features, group, positions)
            outside = self._total(group).without(inside)
            for column, score in self._best(group, positions, inside.keyness(outside), count):
                sides = (inside, positions), (outside, positions[:0])
                rows.append(self._row(group, column, score, *sides))
        return _table(rows).drop(columns="other_words")

    def differences(self, label: int, other: int, count: int = EACH_KIND) -> pd.DataFrame:
        """What a label has more of than another, and then, with negative scores, less of."""
        positions, other_positions = map(self.features.positions, (label, other))
        rows = []
        for group in self.features.all:
            first = _Tally.of(self.features, group, positions)
            second = _Tally.of(self.features, group, other_positions)
            more = self._best(group, positions, first.keyness(second), count)
            less = self._best(group, other_positions, second.keyness(first), count)
            sides = (first, positions), (second, other_positions)
            rows += [self._row(group, column, score, *sides) for column, score in more]
            rows += [self._row(group, column, -score, *sides) for column, score in less]
        return _table(rows)

    def shared(self, label: int, other: int, count: int = EACH_KIND) -> pd.DataFrame:
        """What two labels have about equally, and more than the rest. The lower score counts."""
        positions, other_positions = map(self.features.positions, (label, other))
        rows = []
        for group in self.features.all:
            first = _Tally.of(self.features, group, positions)
            second = _Tally.of(self.features, group, other_positions)
            rest = self._total(group).without(first).without(second)
            scores = np.minimum(first.keyness(rest), second.keyness(rest))
            lower, higher = np.sort([first.shares, second.shares], axis=0)
            scores[higher > ALIKE * lower] = 0
            sides = (first, positions), (second, other_positions)
            best = self._best(group, positions, scores, count)
            rows += [self._row(group, column, score, *sides) for column, score in best]
        return _table(rows)

    def _word_count(self, positions: Ints) -> int:
        return len(pd.unique(self.features.lowered.tokens[positions]))

    def _best(
        self, group: FeatureSet, positions: Ints, scores: Floats, count: int
    ) -> Iterator[tuple[int, float]]:
        """The columns with the highest scores, up to `count` of each kind, and those scores."""
        least_count = max(LEAST_COUNT, LEAST_SHARE * len(positions))
        eligible = np.flatnonzero(
            (scores >= LEAST_SCORE) & (group.counts(positions) >= least_count)
        )
        taken: dict[str, list[str]] = defaultdict(list)
        for column in eligible[np.argsort(-scores[eligible], kind="stable")].tolist():
            kind, name = group.features[column]
            if len(taken[kind]) == count:
                continue
            if kind in LETTER_KINDS and (
                any(_overlap(kind, name, better) for better in taken[kind])
                or self._word_count(group.having(column, positions)) < LEAST_WORDS
            ):
                continue
            taken[kind].append(name)
            yield column, float(scores[column])

    def _row(
        self, group: FeatureSet, column: int, score: float, *sides: tuple[_Tally, Ints]
    ) -> ProfileRow:
        (first, positions), (second, other_positions) = sides
        kind, name = group.features[column]
        return ProfileRow(
            kind=kind,
            feature=name,
            count=int(first.counts[column]),
            share=float(first.shares[column]),
            other_count=int(second.counts[column]),
            other_share=float(second.shares[column]),
            words=self._word_count(group.having(column, positions)),
            other_words=self._word_count(group.having(column, other_positions)),
            score=score,
        )


def _overlap(kind: str, one: str, other: str) -> bool:
    """Whether one ending is the end of another, as with `-ng` and `-ing`; or so for beginnings."""
    shorter, longer = sorted((one, other), key=len)
    return longer.endswith(shorter[1:]) if kind == "ending" else longer.startswith(shorter[:-1])


def _table(rows: list[ProfileRow]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=list(ProfileRow._fields))
    return table.sort_values("score", ascending=False, kind="stable", ignore_index=True)
