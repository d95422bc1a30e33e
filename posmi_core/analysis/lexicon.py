"""What a run makes of each word type, and what each cluster is like."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import softmax

from posmi_core.analysis.concordance import concordance, reference_of, spread
from posmi_core.analysis.metrics import commonest_label
from posmi_core.analysis.tables import with_names
from posmi_core.analysis.words import commonest_words, word_table
from posmi_core.corpus.text import BOUNDARY, Corpus, Floats, Ints, Text
from posmi_core.corpus.vectors import unit_rows
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs

SOFTNESS = 0.1  # the cosine over which a cluster grows e times less likely
SHOWN, EXAMPLES = 8, 2
TYPICAL_COUNTS = 3, 300  # rarer words are noisy, and commoner ones are each a class of their own
LEAST_EVIDENCE, LEAST_LIFT, LEAST_STEM = 4, 1.5, 3


class ClusterCard(NamedTuple):
    """What the Lexicon page and the report say of one cluster."""

    cluster: int
    name: str
    tokens: int
    types: int
    share: float  # of all tokens
    commonest: list[str]
    typical: list[str]
    suffixes: list[str]
    prefixes: list[str]
    before: list[str]
    after: list[str]
    examples: list[tuple[str, str, str]]  # left, word, right
    references: list[str]  # of the examples
    positions: Ints  # of all its tokens


@lru_cache(maxsize=2)
def _affixes_of(text: Text) -> tuple[Sparse, list[str]]:
    """(V, A) which words have which affixes, and their names: -ing ends a word, +un begins one.

    An affix must leave a stem. Words that differ only in letter case count once.
    """
    lower = pd.Series(text.words, dtype=str).str.lower().drop_duplicates()
    room = lower.str.len() - LEAST_STEM
    endings = ["-" + lower[room >= size].str[-size:] for size in (1, 2, 3, 4)]
    beginnings = ["+" + lower[room >= size].str[:size] for size in (1, 2, 3)]
    found = pd.concat(endings + beginnings)
    columns, names = found.factorize()
    shape = (len(text.words), len(names))
    return count_pairs(found.index.to_numpy(), columns, shape), list(map(str, names.tolist()))


def _typical_features(counts: Sparse, sizes: Ints, cluster: int) -> list[int]:
    """The features that are common in a cluster and commoner there than elsewhere, best first.

    counts: (K, F) by cluster and feature. sizes: (K,) how many chances each cluster had.
    """
    in_cluster = counts[[cluster]].toarray()[0]  # (F,)
    overall_rate = counts.sum(0).clip(min=1) / max(1, sizes.sum())
    lift = in_cluster / max(1, sizes[cluster]) / overall_rate
    found = np.flatnonzero((in_cluster >= LEAST_EVIDENCE) & (lift >= LEAST_LIFT))
    strength = in_cluster[found] * np.log(lift[found])
    best: list[int] = found[np.argsort(-strength, kind="stable")[:50]].tolist()
    return best


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The word types of a labelled corpus, each with its usual cluster."""

    corpus: Corpus
    labels: Ints  # (N,)
    names: Sequence[str]
    posteriors: Floats  # (V, K)
    vectors: Floats  # (V, D) of length 1
    confidence: Floats | None  # (V,) the method's own
    pins: set[str]
    moved: np.ndarray | bool = False  # (V,) whether the user has said where each word belongs

    @cached_property
    def clusters(self) -> Ints:
        """(V,) each word's commonest label."""
        return commonest_label(self.corpus.text, self.labels)[0]

    @cached_property
    def pinned(self) -> np.ndarray:
        return np.array([word in self.pins for word in self.corpus.text.words])

    @cached_property
    def _members(self) -> Sparse:
        types = len(self.clusters)
        return count_pairs(self.clusters, np.arange(types), (len(self.names), types))

    @cached_property
    def cosines(self) -> Floats:
        """(V, K) to each cluster's mean vector. A cluster without words is farthest."""
        cosines: Floats = self.vectors @ unit_rows(self._members @ self.vectors).T
        cosines[:, self._members.sum(1) == 0] = -9
        return cosines

    def beliefs(self, nearness: float) -> Floats:
        """(V, K) posteriors with a share from the vectors, which rank what a method rules out."""
        near = softmax(self.cosines / SOFTNESS, axis=1)
        beliefs: Floats = (1 - nearness) * self.posteriors + nearness * near
        return beliefs

    @cached_property
    def table(self) -> pd.DataFrame:
        """The `word_table`, with any name, and each word's runner_up and whether it is pinned."""
        chosen, others = (np.arange(len(self.clusters)), self.clusters), self.beliefs(0.01)
        others[chosen] = -1
        others[:, np.bincount(self.labels, minlength=len(self.names)) == 0] = -2
        sure = self.posteriors[chosen] if self.confidence is None else self.confidence
        table = word_table(self.corpus, self.labels, np.where(self.pinned | self.moved, 1, sure))
        table.insert(4, "runner_up", np.array(self.names, dtype=object)[others.argmax(1)])
        table.insert(5, "pinned", self.pinned)
        return with_names(table, self.names)

    @cached_property
    def _affixes(self) -> tuple[Sparse, list[str]]:
        matrix, names = _affixes_of(self.corpus.text)
        return self._members @ matrix, names

    @cached_property
    def _neighbours(self) -> list[Sparse]:
        text, shape = self.corpus.text, (len(self.names), len(self.clusters))
        counts = []
        for side in (text.shifted(offset) for offset in (-1, 1)):
            pairs = self.labels.astype(np.int64) * shape[1] + side
            found, times = np.unique(pairs[side != BOUNDARY], return_counts=True)
            counts.append(canonical(csr_array((times, np.divmod(found, shape[1])), shape)))
        return counts

    @cached_property
    def _commonest(self) -> list[list[str]]:
        return commonest_words(self.corpus.text, self.labels, len(self.names), SHOWN)

    def _typical_affixes(self, cluster: int) -> tuple[list[str], list[str]]:
        """A cluster's endings, such as -ing, and its beginnings, such as un-."""
        counts, names = self._affixes
        found = [names[at] for at in _typical_features(counts, self._members.sum(1), cluster)]
        endings = _distinct([name[1:] for name in found if name[0] == "-"])
        beginnings = _distinct([name[1:] for name in found if name[0] == "+"])
        return [f"-{ending}" for ending in endings], [f"{start}-" for start in beginnings]

    def card(self, cluster: int) -> ClusterCard:
        text, members = self.corpus.text, np.flatnonzero(self.clusters == cluster)
        counts, positions = text.counts[members], np.flatnonzero(self.labels == cluster)
        too_rare_or_common = (counts < TYPICAL_COUNTS[0]) | (counts > TYPICAL_COUNTS[1])
        typical = members[np.lexsort((-self.cosines[members, cluster], too_rare_or_common))[:SHOWN]]
        of_typical = positions[np.isin(text.tokens[positions], typical[:4])]
        shown = spread(of_typical if len(typical) else positions, EXAMPLES)
        lines = concordance(self.corpus, shown, width=5)
        suffixes, prefixes = self._typical_affixes(cluster)
        before, after = (
            _typical_features(side, side.sum(1), cluster)[:SHOWN] for side in self._neighbours
        )
        return ClusterCard(
            cluster=cluster,
            name=self.names[cluster],
            tokens=len(positions),
            types=len(members),
            share=len(positions) / len(text),
            commonest=self._commonest[cluster],
            typical=[text.words[word] for word in typical.tolist()],
            suffixes=suffixes,
            prefixes=prefixes,
            before=[text.words[word] for word in before],
            after=[text.words[word] for word in after],
            examples=list(zip(lines["left"], lines["word"], lines["right"], strict=True)),
            references=[reference_of(self.corpus, position) for position in shown.tolist()],
            positions=positions,
        )

    def halves(self, cluster: int) -> list[str]:
        """The words that 2-means would take out of a cluster: the half with fewer tokens."""
        from sklearn.cluster import KMeans

        text, members = self.corpus.text, np.flatnonzero((self.clusters == cluster) & ~self.pinned)
        vectors = self.vectors[members]
        if not len(members) or (vectors == vectors[0]).all():
            return []
        sides = KMeans(2, n_init=3, random_state=0).fit_predict(
            vectors, sample_weight=text.counts[members] ** 0.5
        )
        smaller = np.bincount(sides, text.counts[members]).argmin()
        return [text.words[word] for word in members[sides == smaller].tolist()]


def _distinct(pieces: list[str]) -> list[str]:
    """The best few affixes, without any that overlaps a better one."""
    kept: list[str] = []
    for piece in pieces:
        if len(kept) < 5 and not any(piece in other or other in piece for other in kept):
            kept.append(piece)
    return kept
