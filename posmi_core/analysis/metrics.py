"""How well labels agree with gold tags, or with other labels."""

from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import UNTAGGED, Gold, Ints, Text


class Scores(NamedTuple):
    many_to_one: float  # percent
    one_to_one: float  # percent, under the best assignment
    v_measure: float  # percent
    variation_of_information: float  # bits


def contingency(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Ints:
    """How many tokens have each pair of labels. Untagged tokens are left out."""
    cells = (rows.astype(np.int64) * shape[1] + columns)[columns != UNTAGGED]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log2(shares)).sum())


def score_table(counts: Ints) -> Scores:
    """counts: (K, G) tokens by cluster and tag."""
    from scipy.optimize import linear_sum_assignment

    total = counts.sum()
    separate = _entropy(counts.sum(0)) + _entropy(counts.sum(1))
    shared = max(0.0, separate - _entropy(counts))
    return Scores(
        many_to_one=float(100 * counts.max(1).sum() / total),
        one_to_one=float(100 * counts[linear_sum_assignment(counts, maximize=True)].sum() / total),
        v_measure=200 * shared / separate if separate else 100.0,
        variation_of_information=max(0.0, separate - 2 * shared),
    )


def score(labels: Ints, gold: Gold) -> Scores:
    return score_table(contingency(labels, gold.tags, (int(labels.max()) + 1, len(gold.names))))


def commonest_label(text: Text, labels: Ints) -> tuple[Ints, Ints]:
    """(V,) each word's commonest label, or UNTAGGED, and (V,) how many of its tokens have it."""
    size = int(labels.max()) + 1
    keys = (text.tokens.astype(np.int64) * size + labels)[labels != UNTAGGED]
    pairs, counts = np.unique(keys, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    words, first = np.unique(pairs[order] // size, return_index=True)
    best, support = np.full(len(text.words), UNTAGGED), np.zeros(len(text.words), dtype=np.int64)
    best[words], support[words] = pairs[order[first]] % size, counts[order[first]]
    return best, support


def accuracy_floor(gold: Gold) -> float:
    """The percentage that is right when every token gets the commonest tag."""
    return float(100 * gold.counts.max() / gold.counts.sum())


def accuracy_ceiling(text: Text, gold: Gold) -> float:
    """The most that any labelling with one tag per word can get right."""
    return float(100 * commonest_label(text, gold.tags)[1].sum() / gold.counts.sum())
