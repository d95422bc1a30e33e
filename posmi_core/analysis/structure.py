"""The shape of any labelling: which clusters follow which, their sizes, and clusters per word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from posmi_core.analysis.tables import distinct_titles, with_names
from posmi_core.analysis.words import commonest_words
from posmi_core.corpus.text import Ints, Text
from posmi_core.numerics.sparse import Sparse, count_pairs

EDGE = "sentence edge"
RARE = 0.01  # a transition that is less likely than this counts as absent
LEAST_COUNT, MOST_CLUSTERS = 2, 6  # a word seen once has one cluster anyway


@dataclass(frozen=True, eq=False)
class Structure:
    text: Text
    labels: Ints  # (N,)
    names: Sequence[str]

    @cached_property
    def _by_word(self) -> Sparse:
        return count_pairs(self.text.tokens, self.labels, (len(self.text.words), len(self.names)))

    @cached_property
    def order(self) -> Ints:
        """The clusters in use, largest first."""
        tokens = np.bincount(self.labels)
        return np.argsort(-tokens, kind="stable")[: np.count_nonzero(tokens)]

    def sizes(self) -> pd.DataFrame:
        """A row per cluster: cluster, any name, tokens, types and examples."""
        return self._sizes.copy()

    @cached_property
    def _sizes(self) -> pd.DataFrame:
        size = len(self.names)
        columns = {
            "cluster": np.arange(size),
            "tokens": np.bincount(self.labels, minlength=size),
            "types": np.bincount(self._by_word.indices, minlength=size),
            "examples": [
                " ".join(words) for words in commonest_words(self.text, self.labels, size, 6)
            ],
        }
        return with_names(pd.DataFrame(columns), distinct_titles(self.names))

    @cached_property
    def _pairs(self) -> Ints:
        """How often each cluster follows each, in `order` and with the sentence edge last."""
        size, used = len(self.names), np.append(self.order, len(self.names))
        stream = np.insert(self.labels.astype(np.int64), self.text.offsets, size)
        pairs = np.bincount(stream[:-1] * (size + 1) + stream[1:], minlength=(size + 1) ** 2)
        ordered: Ints = pairs.reshape(size + 1, -1)[np.ix_(used, used)]
        return ordered

    def transitions(self) -> pd.DataFrame:
        """P(column | row), in percent."""
        titles = distinct_titles(self.names)
        names = [*(titles[cluster] for cluster in self.order), EDGE]
        shares = 100 * self._pairs / self._pairs.sum(1, keepdims=True)
        return pd.DataFrame(shares, pd.Index(names, name="from"), names)

    def clusters_at(self, row: int, column: int) -> tuple[int, int]:
        """The two clusters of a cell of `transitions`, with -1 for the edge of a sentence."""
        first, second = np.append(self.order, -1)[[row, column]].tolist()
        return first, second

    def positions(self, first: int, second: int) -> Ints:
        """Where the second cluster follows the first: at the first's token, if that is no edge."""
        offsets = self.text.offsets
        if first < 0:
            return offsets[np.flatnonzero(self.labels[offsets[:-1]] == second)]
        after = np.roll(self.labels, -1)
        after[offsets[1:] - 1] = -1
        return np.flatnonzero((self.labels == first) & (after == second))

    @cached_property
    def _per_word(self) -> Ints:
        counts: Ints = np.diff(self._by_word.indptr)[self.text.counts >= LEAST_COUNT]
        return counts

    def clusters_per_word(self) -> pd.DataFrame:
        """How many of the repeated words have 1, 2, ... clusters. The last row includes more."""
        words = np.bincount(self._per_word.clip(max=MOST_CLUSTERS), minlength=MOST_CLUSTERS + 1)
        return pd.DataFrame({"clusters": np.arange(1, MOST_CLUSTERS + 1), "words": words[1:]})

    def summary(self) -> dict[str, float]:
        pairs, sizes = self._pairs, self.sizes().iloc[self.order]
        shares = pairs / pairs.sum(1, keepdims=True)
        return {
            "sparsity": float(100 * np.mean(shares < RARE)),
            "next_entropy": float(abs(pairs[pairs > 0] @ np.log2(shares[pairs > 0])) / pairs.sum()),
            "type_inequality": _gini(sizes["types"].to_numpy()),
            "token_inequality": _gini(sizes["tokens"].to_numpy()),
            "clusters_per_word": float(self._per_word.mean()) if len(self._per_word) else 1.0,
        }


def _gini(sizes: Ints) -> float:
    return float(np.abs(sizes[:, None] - sizes).mean() / (2 * sizes.mean()))
