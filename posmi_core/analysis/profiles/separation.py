"""How well the text alone tells the words of two classes apart, by cross-validation over words."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from posmi_core.analysis.profiles.features import ProfileFeatures
from posmi_core.analysis.profiles.similarity import commonest_features, count_by
from posmi_core.corpus.morphology import word_structures
from posmi_core.corpus.text import UNTAGGED, Floats, Ints
from posmi_core.numerics.sparse import numbering
from posmi_core.support.errors import PosmiError, quote

FOLDS, LEAST_WORDS, MOST_WORDS = 5, 5, 300  # words of each class: the commonest
CHANCE = 50
CIRCULAR_TEST = (
    "The model made its labels from these same features, so it is no surprise that they differ, "
    "and no evidence that the language has two classes. Compare gold tags or a dictionary's "
    "classes to learn how well the text tells them apart."
)


class Separation(NamedTuple):
    """The mean of the two classes' accuracies in percent, with its 95% interval."""

    accuracy: float
    low: float
    high: float
    words: int
    other_words: int

    def __str__(self) -> str:
        verdict = "better than chance" if self.low > CHANCE else "not clearly better than chance"
        return (
            f"The text alone puts {self.accuracy:.0f}% of their words in the right class (95% "
            f"interval {self.low:.0f} to {self.high:.0f}), which is {verdict} ({CHANCE}%). That is "
            f"over {self.words:,} and {self.other_words:,} words, each held out in turn."
        )


def _lexemes(features: ProfileFeatures) -> Ints:
    """(N,) a number for each token's stem, or else its word, so that no stem is in two folds."""
    lowered, layers = features.lowered, features.labelled.corpus.layers
    if layers.morphemes is None:
        return lowered.tokens
    stems = [structure.stem for structure in word_structures(layers)]
    ids, _ = numbering([*lowered.words, *stems])
    of_stems = ids[len(lowered.words) :][layers.morphemes.ids]
    return np.where(layers.morphemes.ids > 0, of_stems, lowered.tokens)


def _word_vectors(features: ProfileFeatures, positions: Ints, rows: Ints, size: int) -> Floats:
    """(size, D) each word's affixes, neighbouring words and their affixes. No label is used."""
    affixes, weights = features.affixes, 1 / np.bincount(rows)[rows]
    neighbours = [affixes.of_neighbour(features.text, offset) for offset in (-1, 1)]
    blocks = []
    for every_feature in (affixes, *neighbours, *features.neighbouring_words):
        group = commonest_features(every_feature, positions, weights)
        roots = np.sqrt(count_by(rows, size, group, group.values[positions], weights))
        blocks.append(roots / np.linalg.norm(roots, axis=1, keepdims=True).clip(min=1))
    return np.hstack([*blocks, np.ones((size, 1))])


def separation(features: ProfileFeatures, label: int, other: int) -> Separation:
    """Classify each word of two labels by a logistic regression that was trained on other words.

    A word belongs to its commonest label. The interval is from the posterior of the balanced
    accuracy (Brodersen et al. 2010). Raises PosmiError where the figure would mean nothing.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    labelled = features.labelled
    if labelled.origin == "model":
        raise PosmiError(CIRCULAR_TEST)
    lexemes = _lexemes(features)
    tokens = pd.DataFrame({"word": lexemes, "label": labelled.labels})
    pairs = tokens[labelled.labels != UNTAGGED].value_counts().reset_index()  # commonest first
    usual = pairs.drop_duplicates("word")
    members = [usual["word"][usual["label"] == one][:MOST_WORDS] for one in (label, other)]
    for one, words in zip((label, other), members, strict=True):
        if len(words) < LEAST_WORDS:
            raise PosmiError(
                f"The texts have too few words of {quote(labelled.names[one])} to test how well "
                f"they can be told apart: {len(words)}, and it takes {LEAST_WORDS}."
            )
    sizes = [len(words) for words in members]
    rows = pd.Index(pd.concat(members)).get_indexer(pd.Index(lexemes))
    positions = np.flatnonzero(rows >= 0)
    vectors = _word_vectors(features, positions, rows[positions], sum(sizes))

    classes = np.repeat([0, 1], sizes)
    classifier = LogisticRegression(class_weight="balanced", solver="liblinear", random_state=0)
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    is_right = cross_val_predict(classifier, vectors, classes, cv=folds) == classes
    right = np.bincount(classes, is_right)
    draws = np.random.default_rng(0).beta(right + 0.5, sizes - right + 0.5, (20_000, 2)).mean(1)
    accuracy = float(100 * np.mean(right / sizes))
    low, high = (100 * np.quantile(draws, [0.025, 0.975])).tolist()
    return Separation(accuracy, min(low, accuracy), max(high, accuracy), *sizes)
