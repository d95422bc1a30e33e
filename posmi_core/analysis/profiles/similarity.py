"""Which labels are used alike, and which words are typical or marginal members of theirs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from posmi_core.analysis.profiles.features import FeatureSet, ProfileFeatures
from posmi_core.corpus.text import UNTAGGED, Floats, Ints

MOST_FEATURES = 300  # of each set: the commonest, since the others say little of a whole label
SMOOTHING = 0.1  # the share of the whole corpus's habits in each label's
LEAST_TOKENS, MOST_WORDS = 3, 2_000  # of the words that are ranked
SHRINKAGE = 3  # tokens like the label's average, which are added to each word


def count_by(rows: Ints, size: int, group: FeatureSet, values: Ints, weights: Floats) -> Floats:
    """(size, F) the weight of each feature in each row, from a row, value and weight per token."""
    by_value = csr_array((weights, (rows, values)), shape=(size, group.matrix.shape[0]))
    counts: Floats = (by_value @ group.matrix).toarray()
    return counts


def commonest_features(group: FeatureSet, positions: Ints, weights: Floats) -> FeatureSet:
    """The same set with only the features that are commonest among some tokens."""
    counts = group.counts(positions, weights)
    columns = np.argsort(-counts, kind="stable")[: min(MOST_FEATURES, np.count_nonzero(counts))]
    features = [group.features[column] for column in columns]
    return FeatureSet(group.values, group.matrix[:, columns], features)


@dataclass(frozen=True, eq=False)
class LabelHabits:
    """How often each label has each neighbouring label, affix, gloss label and place."""

    features: ProfileFeatures

    @cached_property
    def _counts(self) -> dict[FeatureSet, Floats]:
        """(K, F) for each set of features."""
        features, labelled = self.features, self.features.labelled
        positions = np.flatnonzero(labelled.labels != UNTAGGED)
        labels, weights = labelled.labels[positions], features.weights[positions]
        sets = [*features.neighbouring_labels, features.affixes, *features.glosses, features.places]
        groups = [commonest_features(group, positions, weights) for group in sets]
        return {
            group: count_by(labels, len(labelled.names), group, group.values[positions], weights)
            for group in groups
        }

    @cached_property
    def _shares(self) -> dict[FeatureSet, Floats]:
        """(K, F + 1) a distribution for each label and set. The last column is for no feature."""
        labelled, shares = self.features.labelled, {}
        sizes = np.bincount(labelled.labels + 1, self.features.weights, len(labelled.names) + 1)[1:]
        for group, counts in self._counts.items():
            counts = np.column_stack([counts, (sizes - counts.sum(1)).clip(min=1e-6)])
            of_labels, of_corpus = counts / counts.sum(1)[:, None], counts.sum(0) / counts.sum()
            shares[group] = (1 - SMOOTHING) * of_labels + SMOOTHING * of_corpus
        return shares

    def tree(self) -> tuple[list[int], Floats]:
        """The labels in use, and scipy's average linkage of them by Hellinger distance."""
        from scipy.cluster.hierarchy import linkage

        labels = self.features.labelled.in_use
        roots = np.sqrt(np.hstack(list(self._shares.values()))[labels] / (2 * len(self._shares)))
        return labels, linkage(roots, "average") if len(labels) > 1 else np.zeros((0, 4))

    def members(self, label: int) -> pd.DataFrame:
        """A label's repeated words, the most typical first: word, count, fit and resembles.

        `resembles` is the other label whose habits suit the word's tokens best. `fit` is the log
        likelihood of a token under its label less that under the other, on average.
        """
        features, labelled = self.features, self.features.labelled
        positions = features.positions(label)
        counts = np.bincount(features.lowered.tokens[positions])
        ranked = np.count_nonzero(counts >= LEAST_TOKENS) or np.count_nonzero(counts)
        words = np.argsort(-counts, kind="stable")[: min(ranked, MOST_WORDS)]
        row_of_word = np.full(len(counts), -1)
        row_of_word[words] = np.arange(len(words))
        rows = row_of_word[features.lowered.tokens[positions]]
        positions, rows, counts = positions[rows >= 0], rows[rows >= 0], counts[words]

        likelihoods = np.zeros((len(words), len(labelled.names)))  # of all a word's tokens
        for group, shares in self._shares.items():
            seen = count_by(rows, len(words), group, group.values[positions], np.ones(len(rows)))
            seen = np.column_stack([seen, (counts - seen.sum(1)).clip(min=0)])
            overlap = (seen.sum(1) / counts)[:, None]  # -g, -ng and -ing are one piece of evidence
            likelihoods += seen @ np.log(shares).T / overlap
        average = (likelihoods / counts[:, None]).mean(0)
        per_token = (likelihoods + SHRINKAGE * average) / (counts[:, None] + SHRINKAGE)
        rivals = [other for other in labelled.in_use if other != label] or [label]
        best_rivals = np.array(rivals)[per_token[:, rivals].argmax(1)]

        spellings = pd.Series(features.text.tokens[positions]).groupby(rows).min()  # commonest
        columns = {
            "word": [features.text.words[word] for word in spellings],
            "count": counts,
            "fit": per_token[:, label] - per_token[np.arange(len(words)), best_rivals],
            "resembles": [labelled.names[other] for other in best_rivals],
        }
        table = pd.DataFrame(columns)
        return table.sort_values("fit", ascending=False, kind="stable", ignore_index=True)
