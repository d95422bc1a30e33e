"""What the members' descriptions of a word leave out: its relatives, and a few plain traits."""

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.methods.consensus.problem import BOTH_SIDES, Problem
from posmi_core.methods.consensus.settings import fineness
from posmi_core.numerics.sparse import Sparse

CLOSED_SHARE = 1 / 3_000  # of the tokens, at which a word is as likely to be closed as open
STEM_PULL, STEM_SMOOTHING, STEM_PASSES = 2.0, 0.3, 2
CLOSED, CAPITAL, DIGIT = 0.5, 0.7, 1.0  # the weights of the traits
BETWEEN_WEIGHT, BESIDE_WEIGHT = 3.0, 2.0
SIMILARITY_COUNT = 30  # at this count, a word's mean similarity is shrunk by half
TOKENS_AT_ONCE = 8_192


def refine(vectors: Floats, problem: Problem) -> Floats:
    """(T, D + 6) from the learned words' (T, D) unit vectors."""
    openness, pull = 1 - _closedness(problem.counts), _coarseness(problem) * STEM_PULL
    mixed = towards_relatives(vectors, problem.stems, openness, pull)
    return np.hstack([mixed, word_traits(vectors, problem)], dtype=np.float32)


def _coarseness(problem: Problem) -> float:
    """Stems and counts would join again what a fine tag set parts, so they fade out."""
    return 1 - fineness(problem.labels + problem.split.punctuation_clusters)


def _closedness(counts: Floats) -> Floats:
    """(T,) how likely each word is to be of a closed class, by its count alone."""
    closedness: Floats = counts / (counts + CLOSED_SHARE * counts.sum())
    return closedness


def word_traits(vectors: Floats, problem: Problem) -> Floats:
    """(T, 6) how common each word is, a capital, a digit, and `neighbour_similarities`."""
    words = problem.learned_forms
    columns = [
        _coarseness(problem) * CLOSED * _closedness(problem.counts),
        [CAPITAL * word[0].isupper() for word in words],
        [DIGIT * (not word.isalpha() and any(map(str.isdigit, word))) for word in words],
        neighbour_similarities(vectors, problem) * [BETWEEN_WEIGHT, BESIDE_WEIGHT, BESIDE_WEIGHT],
    ]
    return np.column_stack([np.asarray(column, dtype=np.float32) for column in columns])


def towards_relatives(vectors: Floats, stems: Sparse, openness: Floats, pull: float) -> Floats:
    """Mix each word with the others on its stems, so that a verb's forms lie together."""
    stem_counts = stems.sum(1)[:, None]

    def over_relatives(values: Floats) -> Floats:
        weighted = openness[:, None] * values
        sums: Floats = stems @ (stems.T @ weighted) - stem_counts * weighted
        return sums

    relatives = over_relatives(np.ones_like(vectors[:, :1]))
    weights, mixed = pull * openness[:, None] / (relatives + STEM_SMOOTHING), vectors
    for _ in range(STEM_PASSES):
        mixed = (vectors + weights * over_relatives(mixed)) / (1 + weights * relatives)
    return mixed


def _dots(first: Floats, second: Floats) -> Floats:
    dots: Floats = np.einsum("ij,ij->i", first, second)
    return dots


def neighbour_similarities(vectors: Floats, problem: Problem) -> Floats:
    """(T, 3) how alike a word's two neighbours are, and how like the left and the right one it is.

    The first sets conjunctions apart. Each is a mean cosine, less that of all words.
    """
    forms, counts, learned = problem.forms, problem.counts, problem.split.learned
    # A row for each form and for the boundary. Punctuation and the boundary are like nothing.
    by_form = np.zeros((len(forms.words) + 1, vectors.shape[1]), dtype=np.float32)
    by_form[learned] = vectors
    left, right = forms.shifted(-1), forms.shifted(1)
    blocks = (slice(at, at + TOKENS_AT_ONCE) for at in range(0, len(forms), TOKENS_AT_ONCE))
    between = [_dots(by_form.take(left[at], 0), by_form.take(right[at], 0)) for at in blocks]
    neighbours, size = problem.windows[BOTH_SIDES].neighbours, len(by_form)
    beside = [_dots(neighbours[:, at : at + size] @ by_form, vectors) for at in (0, size)]
    sums = np.column_stack([np.bincount(forms.tokens, np.concatenate(between))[learned], *beside])
    means: Floats = sums - np.outer(counts, sums.sum(0) / counts.sum())
    return means / (counts + SIMILARITY_COUNT)[:, None]
