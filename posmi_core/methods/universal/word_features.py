"""Each word of a corpus as numbers that mean the same in every language."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from scipy.special import entr

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.universal.clustering import CLUSTERS, WordClusters
from posmi_core.methods.universal.letters import LetterFeatures
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs

SIDES = {"left": -1, "right": 1}
PRIOR_TOKENS = 1  # a word's mean is drawn to the corpus's, as if by this many tokens
NEARBY = 100  # tokens, within which a word counts as repeated
LIMIT = 4  # standard deviations

Columns = Iterator[tuple[str, Floats]]
"""Features, each with a name for the reader. The networks know them by their order."""


class WordFeatures:
    """The networks' inputs for each word of a text.

    Those that depend on the text alone are worked out once, and the rest for each consensus.

    Row V stands for the edge of a sentence.
    """

    def __init__(self, forms: Text) -> None:
        self.forms, self.letters, size = forms, LetterFeatures.of(forms.words), len(forms.words)
        self._counts, self._lengths = forms.counts.astype(np.float64), np.diff(forms.offsets)
        self._around = {side: forms.shifted(step) % (size + 1) for side, step in SIDES.items()}
        self.neighbours = {
            step: count_pairs(forms.tokens, forms.shifted(step) % (size + 1), (size, size + 1))
            for step in (-1, 1, -2, 2)
        }
        absolute = chain(self.letters.signs.items(), self._frequency(), self._corpus())
        relative = self._places(), self._repeats(), self._neighbour_kinds(), self._agreement()
        self._absolute = [_stored(values) for _, values in absolute]
        self._relative = self._standardised(chain(self.letters.measures.items(), *relative))

    def table(self, clusters: WordClusters) -> Floats:
        """(V + 1, F) mostly standard scores within the corpus. The last column marks the edge."""
        columns = [
            *self._absolute,
            *(_stored(values) for _, values in self._classes(clusters)),
            *self._relative,
            *self._standardised(chain(self._similarity(clusters), self._syntax(clusters))),
        ]
        table = np.zeros((len(self._counts) + 1, len(columns) + 1), np.float16)
        table[:-1, :-1], table[-1, -1] = np.transpose(columns), LIMIT
        return table

    def _standardised(self, columns: Iterable[tuple[str, Floats]]) -> list[Floats]:
        weights = np.sqrt(self._counts) * (1.001 - self.letters.signs["punctuation"])
        return [_stored(_standard(values, weights)) for _, values in columns]

    def _mean(self, values: np.ndarray) -> Floats:
        """(V,) each word's smoothed mean of a value that each token has."""
        return self._smoothed_mean(np.bincount(self.forms.tokens, values, len(self._counts)))

    def _smoothed_mean(self, sums: np.ndarray) -> Floats:
        mean: Floats = (sums + PRIOR_TOKENS * sums.sum() / len(self.forms)) / (
            self._counts + PRIOR_TOKENS
        )
        return mean

    def _frequency(self) -> Columns:
        counts, shares = self._counts, self._counts / len(self.forms)
        rank = np.searchsorted(-counts, -counts) + np.searchsorted(-counts, -counts, "right") + 1
        yield "count", np.log(counts) / 2 - 0.7
        yield "share", np.log(shares + 1e-4) / 1.5 + 5
        yield "rank", np.log(rank / 2).clip(max=8) / 2 - 3
        yield "coverage", 3 * shares.cumsum()[(rank - 1) // 2] - 2
        yield "once", 1.0 * (counts == 1)

    def _corpus(self) -> Columns:
        signs, shares = self.letters.signs, self._counts / len(self.forms)
        whole = {
            "tokens": np.log(min(len(self.forms), 40_000) / 15_000),
            "variety": 3 * np.log(len(shares)) / np.log(len(self.forms) + 1) - 2.5,
            "sentences": np.log(np.clip(self._lengths.mean(), 4, 40) / 15),
            "letters": np.average(self.letters.measures["length"]) * 2 - 3.5,
            "punctuation": min(1, 20 * shares @ signs["punctuation"]),
            "capitals": min(1, 50 * shares @ signs["capital"]),
        }
        return ((f"corpus: {name}", np.full(len(shares), value)) for name, value in whole.items())

    def _places(self) -> Columns:
        forms, sizes = self.forms, np.repeat(self._lengths, self._lengths)
        before = np.arange(len(forms)) - np.repeat(forms.offsets[:-1], self._lengths)
        yield "place", self._mean((before + 0.5) / sizes)
        yield "from the start", self._mean(1 / (1 + before))
        yield "from the end", self._mean(1 / (sizes - before))
        yield "sentence length", self._mean(np.log(sizes))
        asking = np.add.reduceat(self.letters.signs["question"][forms.tokens], forms.offsets[:-1])
        yield "in a question", self._mean(np.repeat(asking > 0, self._lengths))

    def _repeats(self) -> Columns:
        """How much more often than by chance a word, or its stem, has just occurred."""
        forms, stems = self.forms, self.letters.stems
        before = np.arange(len(forms)) - np.repeat(forms.offsets[:-1], self._lengths)
        for unit, ids in ({"word": np.arange(len(self._counts))} | stems).items():
            tokens, gaps = ids[forms.tokens], np.full(len(forms), np.inf)
            order, counts = np.argsort(tokens, kind="stable"), np.bincount(tokens)
            again = np.flatnonzero(np.diff(tokens[order]) == 0)
            gaps[order[again + 1]] = order[again + 1] - order[again]
            for name, reach, chance in (
                ("nearby", NEARBY, NEARBY),
                ("at once", 4, 4),
                ("in its sentence", before, self._lengths.mean() / 2),
            )[: 1 if unit in stems else None]:
                expected = -counts * np.expm1((1 - counts) * chance / len(forms))
                seen = np.bincount(tokens, gaps <= reach)
                yield f"{unit}: repeated {name}", np.log((seen + 1) / (expected + 1))[ids]
            if unit in stems:
                yield f"{unit}: other tokens", np.log(counts[ids] / self._counts)

    def _agreement(self) -> Columns:
        """Words that agree often begin or end as their neighbours do."""
        for name, ids in self.letters.affixes.items():
            shares = np.bincount(ids, self._counts) / len(self.forms)
            for side, step in SIDES.items():
                pairs = self.neighbours[step][:, :-1].tocoo()
                same = pairs.data * (ids[pairs.row] == ids[pairs.col])
                seen = np.bincount(pairs.row, same, len(ids))
                yield f"{side}: same {name}", np.log((seen + 1) / (self._counts * shares[ids] + 1))

    def _neighbour_kinds(self) -> Columns:
        signs, counts = self.letters.signs, self._counts
        kinds = {name: np.append(signs[name], 0) for name in ("comma", "number", "capital")}
        kinds["edge"] = np.append(0 * counts, 1)
        kinds["break"] = np.append(signs["punctuation"], 1)
        kinds["rare"] = np.append(counts <= max(1, len(self.forms) / 10_000), 0)
        logs = np.log(np.append(counts, len(self._lengths)))
        for side, step in SIDES.items():
            pairs = self.neighbours[step]
            for name, kind in kinds.items():
                seen = pairs @ kind
                chance = counts * seen.sum() / len(self.forms)
                yield f"{side}: {name}", np.log((seen + 0.5) / (chance + 0.5))
            yield f"{side}: frequency", self._smoothed_mean(pairs @ logs)
            yield f"{side}: variety", np.log(np.diff(pairs.indptr) / counts) / np.log(counts + 2)
            yield f"{side}: commonest", (pairs.max(1).toarray() - 1) / (counts + 1)

    def _similarity(self, clusters: WordClusters) -> Columns:
        vectors, letters = clusters.vectors, self.letters
        for side, step in SIDES.items():
            sums = self.neighbours[step][:, :-1] @ vectors
            yield f"{side}: similarity", self._smoothed_mean((sums * vectors).sum(1))
        for name, links in (("beginning", letters.beginnings), ("ending", letters.endings)):
            yield f"{name}: similarity", ((row_shares(links) @ vectors) * vectors).sum(1)
        yield "agreement", clusters.confidence

    def _syntax(self, clusters: WordClusters) -> Columns:
        """How the cluster of a word's tokens goes with the clusters of their neighbours."""
        labels, size = np.append(clusters.labels, CLUSTERS).astype(np.int16), CLUSTERS + 1
        centre, (left, right) = labels[self.forms.tokens], map(labels.take, self._around.values())
        pairs = count_pairs(left, centre, (size, size)).toarray() + 0.5
        pairs[:, CLUSTERS] += np.bincount(centre[right == CLUSTERS], minlength=size)
        bond = np.log(pairs * pairs.sum() / pairs.sum(0) / pairs.sum(1)[:, None]).astype(np.float32)
        centres = (
            count_pairs(centre, self.forms.tokens, (size, len(self._counts))) @ clusters.vectors
        )
        centres /= np.linalg.norm(centres, axis=1, keepdims=True).clip(min=1e-9)
        yield "left: bond", self._mean(bond[left, centre])
        yield "right: bond", self._mean(bond[centre, right])
        yield "can be left out", self._mean(bond[left, right])
        yield "joins its like", self._mean((centres @ centres.T)[left, right])
        yield "typical", (centres[clusters.labels] * clusters.vectors).sum(1)
        for side, beside in zip(SIDES, (left, right), strict=True):
            table = count_pairs(self.forms.tokens, beside, (len(self._counts), size)).toarray()
            usual = (table.sum(0) + 1) / (table.sum() + size)
            shares = (table + 3 * usual) / (self._counts[:, None] + 3)
            yield f"{side}: entropy", entr(shares).sum(1)
            yield f"{side}: divergence", np.sqrt((shares * np.log(shares / usual)).sum(1).clip(0))

    def _classes(self, clusters: WordClusters) -> Columns:
        counts, labels, total = self._counts, clusters.labels, len(self.forms)
        tokens, types, once = (
            np.bincount(labels, weights, CLUSTERS) for weights in (counts, None, counts == 1)
        )
        yield "class: tokens", (np.log(tokens / total + 0.002) + 2.5)[labels]
        yield "class: types", (np.log(types / len(counts) + 0.002) / 1.5 + 1.5)[labels]
        yield "class: openness", (np.log(once / (tokens + 1) + 0.01) + 2)[labels]
        yield "class: spread", _spread(self.forms, labels, tokens)[labels]


def _spread(forms: Text, labels: Ints, tokens: np.ndarray) -> Floats:
    """In how many more sentences each cluster occurs than by chance. Nearly each has a verb."""
    lengths = np.diff(forms.offsets)
    sentences = np.repeat(np.arange(len(lengths)), lengths)
    present = count_pairs(labels[forms.tokens], sentences, (CLUSTERS, len(lengths)))
    sizes, number = np.unique(lengths, return_counts=True)
    chance = (1 - (1 - tokens[:, None] / len(forms)) ** sizes) @ number
    spread: Floats = 10 * np.log((np.diff(present.indptr) + 5) / (chance + 5))
    return spread


def _stored(values: Floats) -> Floats:
    """Within the limit, and in little memory."""
    return np.clip(values, -LIMIT, LIMIT).astype(np.float16)


def _standard(values: Floats, weights: Floats) -> Floats:
    centred = values - np.average(values, weights=weights)
    scores: Floats = centred / np.sqrt(np.average(centred**2, weights=weights) + 1e-4)
    return scores


def row_shares(matrix: Sparse) -> Sparse:
    """Each row sums to 1, unless it is empty."""
    rows = canonical(matrix).copy()
    rows.data /= np.repeat(rows.sum(1), np.diff(rows.indptr)).clip(min=1e-30)
    return rows
