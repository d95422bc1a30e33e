"""What the members' opinions of a word leave out: its relatives, and a few plain traits."""

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.methods.consensus.problem import Problem
from posmi_core.numerics.sparse import Sparse, count_pairs

CLOSED_SHARE = 1 / 3_000  # of the tokens, at which a word is as likely to be closed as open
STEM_PULL, STEM_DOUBT, STEM_PASSES = 2.0, 0.3, 2
COARSE_LABELS = 17  # twice as many part inflections and small classes, which stems would rejoin
CLOSED, CAPITAL, DIGIT = 0.5, 0.7, 1.0  # the weights of the traits
BETWEEN_ALIKE, BESIDE_ALIKE = 3.0, 2.0
LIKENESS_COUNT = 30  # at this count, half of a word's mean likeness is believed
TOKENS_AT_ONCE = 8_192


def refine(vectors: Floats, problem: Problem) -> Floats:
    """(T, D + 6) from the learned words' (T, D) unit vectors."""
    counts, words = problem.counts, [problem.forms.words[i] for i in problem.roles.learned.tolist()]
    closed = counts / (counts + CLOSED_SHARE * counts.sum())
    coarse = float(np.clip(2 - problem.labels / COARSE_LABELS, 0, 1))
    columns = [
        towards_relatives(vectors, problem.stems, 1 - closed, coarse * STEM_PULL),
        coarse * CLOSED * closed,
        [CAPITAL * word[0].isupper() for word in words],
        [DIGIT * any(map(str.isdigit, word)) for word in words],
        likenesses(vectors, problem) * [BETWEEN_ALIKE, BESIDE_ALIKE, BESIDE_ALIKE],
    ]
    return np.column_stack([np.asarray(column, dtype=np.float32) for column in columns])


def towards_relatives(vectors: Floats, stems: Sparse, openness: Floats, pull: float) -> Floats:
    """Mix each word with the others on its stems, so that a verb's forms lie together."""
    own = stems.sum(1)[:, None]

    def over_relatives(values: Floats) -> Floats:
        weighted = openness[:, None] * values
        sums: Floats = stems @ (stems.T @ weighted) - own * weighted
        return sums

    relatives = over_relatives(np.ones_like(vectors[:, :1]))
    weights, mixed = pull * openness[:, None] / (relatives + STEM_DOUBT), vectors
    for _ in range(STEM_PASSES):
        mixed = (vectors + weights * over_relatives(mixed)) / (1 + weights * relatives)
    return mixed


def likenesses(vectors: Floats, problem: Problem) -> Floats:
    """(T, 3) how alike a word's two neighbours are, and how like the left and the right one it is.

    The first sets conjunctions apart. Each is a mean cosine, less that of all words.
    """
    forms, counts, types = problem.forms, problem.counts, len(vectors)
    rows = np.where(problem.rows < 0, types, problem.rows)  # marks and edges are like nothing
    padded = np.vstack([vectors, np.zeros_like(vectors[:1])])
    left, word, right = (rows[forms.shifted(offset)] for offset in (-1, 0, 1))
    between = np.concatenate(
        [
            np.einsum("ij,ij->i", padded[left[own]], padded[right[own]])
            for at in range(0, len(word), TOKENS_AT_ONCE)
            for own in [slice(at, at + TOKENS_AT_ONCE)]
        ]
    )
    beside = [
        np.einsum("ij,ij->i", count_pairs(word, side, (types + 1, types + 1)) @ padded, padded)
        for side in (left, right)
    ]
    sums = np.column_stack([np.bincount(word, between, types + 1), *beside])[:types]
    means: Floats = sums - np.outer(counts, sums.sum(0) / counts.sum())
    return means / (counts + LIKENESS_COUNT)[:, None]
