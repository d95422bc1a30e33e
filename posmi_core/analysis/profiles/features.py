"""The features by which a linguist tells word classes apart, for every token of a corpus."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex
from scipy.sparse import hstack

from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.corpus.morphology import grammatical_labels, word_structures
from posmi_core.corpus.text import BOUNDARY, UNTAGGED, Floats, Ints, Text
from posmi_core.numerics.sparse import (
    Sparse,
    canonical,
    count_pairs,
    incidence,
    incidence_by_columns,
    numbering,
)
from posmi_core.spelling.case import WORDLIKE

START, END = "[start]", "[end]"  # of the sentence, in a frame
SHAPES = ("begins with a capital", "has a digit", "punctuation or a symbol")
LONGEST_ENDING, LONGEST_BEGINNING = 4, 3  # in letters
LEAST_WORDS = 3  # letters that fewer words share are no affix
LETTER = regex.compile(r"\p{L}")
SHORTEST_REST = 2  # letters that an ending or a beginning must leave of its word


class Feature(NamedTuple):
    kind: str  # such as `label before`
    name: str  # such as `DET`


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """Some related features. Each token has one value, such as its gloss, which has features."""

    values: Ints  # (N,) rows of the matrix; the first row has no feature
    matrix: Sparse  # (values, F) of ones
    features: Sequence[Feature]  # (F,)

    @classmethod
    def of(cls, codes: Ints, describe: Callable[[int], Iterable[Feature]]) -> "FeatureSet":
        """codes: (N,) any numbers. describe: gives the features of the tokens that have a code."""
        values, distinct = pd.factorize(codes)
        rows = [[], *(list(describe(code)) for code in distinct.tolist())]
        return cls((values + 1).astype(np.int32), *incidence(rows))

    def of_neighbour(self, text: Text, offset: int) -> "FeatureSet":
        """The same features, of the token before (-1) or after (1) in the sentence."""
        values = replace(text, tokens=self.values).shifted(offset).clip(min=0)
        side = " before" if offset < 0 else " after"
        features = [Feature(kind + side, name) for kind, name in self.features]
        return FeatureSet(values, self.matrix, features)

    def counts(self, positions: Ints, weights: Floats | None = None) -> Floats:
        """(F,) how many of some tokens have each feature."""
        by_value = np.bincount(self.values[positions], weights, minlength=self.matrix.shape[0])
        counts: Floats = by_value.astype(np.float64) @ self.matrix
        return counts

    def having(self, column: int, positions: Ints) -> Ints:
        """Those of the positions whose tokens have one feature."""
        has_it = self.matrix @ (np.arange(len(self.features)) == column) > 0
        return np.asarray(positions[has_it[self.values[positions]]])


def _letter_affixes(text: Text) -> FeatureSet:
    """The last and the first letters of each word that has letters."""
    words = ["", *(word if word.isalpha() or LETTER.search(word) else "" for word in text.words)]
    endings = [
        ["-" + word[-size:] if len(word) >= size + SHORTEST_REST else "" for word in words]
        for size in range(1, LONGEST_ENDING + 1)
    ]
    beginnings = [
        [word[:size] + "-" if len(word) >= size + SHORTEST_REST else "" for word in words]
        for size in range(1, LONGEST_BEGINNING + 1)
    ]
    matrices, features = [], list[Feature]()
    for kind, columns in (("ending", endings), ("beginning", beginnings)):
        matrix, names = incidence_by_columns(columns, LEAST_WORDS)
        matrices.append(matrix)
        features += [Feature(kind, name) for name in names]
    return FeatureSet(text.tokens + 1, canonical(hstack(matrices)), features)


def _shape(word: str) -> int:
    """0 for a plain word, or else the sum of the bits of its SHAPES."""
    if word.isalpha():
        return int(word[0].isupper())
    return word[0].isupper() + 2 * any(map(str.isdigit, word)) + 4 * (not WORDLIKE.search(word))


def _shapes(code: int) -> Iterable[Feature]:
    return [Feature("shape", name) for bit, name in enumerate(SHAPES) if code >> bit & 1]


def _places(code: int) -> Iterable[Feature]:
    is_first, is_last = divmod(code, 2)
    return [Feature("place", "first")] * is_first + [Feature("place", "last")] * is_last


@dataclass(frozen=True, eq=False)
class ProfileFeatures:
    """Each set of features is made when it is first asked for. Letter case is ignored."""

    labelled: LabelledCorpus

    @property
    def text(self) -> Text:
        return self.labelled.corpus.text

    @cached_property
    def lowered(self) -> Text:
        """The text in lower case, so that `The` and `the` count as one word."""
        ids, index = numbering(word.lower() for word in self.text.words)
        return Text(tuple(index), ids.astype(np.int32)[self.text.tokens], self.text.offsets)

    @cached_property
    def affixes(self) -> FeatureSet:
        """The file's morphemes if it has them for most tokens, or else first and last letters."""
        layers, lowered = self.labelled.corpus.layers, self.lowered
        if layers.morphemes is None or 2 * layers.morphemes.token_count < len(lowered):
            return _letter_affixes(lowered)
        structures = word_structures(layers)
        return FeatureSet.of(
            layers.morphemes.ids,
            lambda value: [
                *(Feature("prefix", prefix) for prefix in structures[value].prefixes),
                *(Feature("suffix", suffix) for suffix in structures[value].suffixes),
            ],
        )

    @cached_property
    def glosses(self) -> list[FeatureSet]:
        """The grammatical labels of a token's gloss and of its neighbours', if there are any."""
        if (layer := self.labelled.corpus.layers.glosses) is None:
            return []
        labels = FeatureSet.of(
            layer.ids,
            lambda gloss: (
                Feature("gloss", name) for name in grammatical_labels(layer.values[gloss])
            ),
        )
        return [labels, *self._on_both_sides(labels)]

    @cached_property
    def neighbouring_labels(self) -> list[FeatureSet]:
        names = self.labelled.names
        labels = FeatureSet.of(
            self.labelled.labels,
            lambda label: [] if label == UNTAGGED else [Feature("label", names[label])],
        )
        return self._on_both_sides(labels)

    @cached_property
    def neighbouring_words(self) -> list[FeatureSet]:
        lowered = self.lowered
        repeated = np.flatnonzero(lowered.counts > 1)
        shape = len(lowered.words) + 1, len(repeated)
        matrix = count_pairs(repeated + 1, np.arange(len(repeated)), shape)
        features = [Feature("word", lowered.words[word]) for word in repeated.tolist()]
        return self._on_both_sides(FeatureSet(lowered.tokens + 1, matrix, features))

    @cached_property
    def frames(self) -> FeatureSet:
        """The labels on both sides at once, such as `DET _ VERB`."""
        names = ["", "", *self.labelled.names]  # the sentence's edge, no label, and the labels
        numbered = replace(self.text, tokens=self.labelled.labels.astype(np.int32) + 1)
        before, after = (numbered.shifted(offset) - BOUNDARY for offset in (-1, 1))

        def describe(code: int) -> list[Feature]:
            left, right = divmod(code, len(names))
            name = f"{names[left] or START} _ {names[right] or END}"
            return [] if 1 in (left, right) else [Feature("frame", name)]

        return FeatureSet.of(before * len(names) + after, describe)

    @cached_property
    def places(self) -> FeatureSet:
        """Whether a token is first or last in its sentence, if punctuation is passed over."""
        text = self.text
        is_wordlike = [bool(word.isalnum() or WORDLIKE.search(word)) for word in text.words]
        is_word = np.array(is_wordlike)[text.tokens]
        words_before = np.append(0, is_word.cumsum())  # (N + 1,) from the start of the corpus
        lengths = np.diff(text.offsets)
        is_first = words_before[:-1] == np.repeat(words_before[text.offsets[:-1]], lengths)
        is_last = words_before[1:] == np.repeat(words_before[text.offsets[1:]], lengths)
        return FeatureSet.of(2 * is_first + is_last, _places)

    @cached_property
    def openness(self) -> FeatureSet:
        """Words that occur once show that a class takes new members (Baayen's productivity)."""
        is_single = self.lowered.counts[self.lowered.tokens] == 1
        return FeatureSet.of(
            is_single.astype(np.int8),
            lambda single: [Feature("openness", "a word that occurs once")] * single,
        )

    @cached_property
    def all(self) -> list[FeatureSet]:
        text = self.text
        return [
            self.affixes,
            FeatureSet.of(np.array(list(map(_shape, text.words)))[text.tokens], _shapes),
            *self.glosses,
            *self.neighbouring_labels,
            *self.neighbouring_words,
            self.frames,
            self.places,
            self.openness,
        ]

    def _on_both_sides(self, features: FeatureSet) -> list[FeatureSet]:
        return [features.of_neighbour(self.text, offset) for offset in (-1, 1)]

    def positions(self, label: int, feature: Feature | None = None) -> Ints:
        """Where a label occurs, or where it does with one feature."""
        positions = np.flatnonzero(self.labelled.labels == label)
        if feature is None:
            return positions
        for group in self.all:
            if feature in group.features:
                return group.having(group.features.index(feature), positions)
        return positions[:0]

    @cached_property
    def weights(self) -> Floats:
        """(N,) weights under which a word with n tokens of a label counts as 1 + ln n of them.

        So a habit of many words outweighs that of one frequent word.
        """
        labels = self.labelled.labels.astype(np.int64) + 1
        pairs, _ = pd.factorize(labels * len(self.lowered.words) + self.lowered.tokens)
        counts = np.bincount(pairs)
        weights: Floats = ((1 + np.log(counts)) / counts)[pairs]
        return weights
