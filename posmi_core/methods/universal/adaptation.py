"""A tagger of the corpus's own, which learns the network's tags from spelling and neighbours.

The network knows no letter or word of the language. This one does, so it evens out the tags of
rare words, and can tag unseen ones.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.numerics.adam import Adam
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, incidence
from posmi_core.spelling.features import affixes, shape

RARE, MOST_TOKENS = 10, 40_000  # it learns from words of at most this count, and so many tokens
STEPS, RATE, PENALTY = 30, 0.2, 1.0
SHARPNESS = 1.0  # of the targets
LEAST_TYPES, LEAST_COUNT = 3, 3
ADAM = Adam(0.8, 0.99, 1e-3)


def spelling_features(word: str) -> list[str]:
    return ["", shape(word), *affixes(word, 4, 3)]


class Adaptation(NamedTuple):
    scores: Floats  # (V + 1, 3, 17) as the network's are
    spelling_names: list[str]
    spelling_weights: Floats  # (S, 17)


def token_logits(scores: Floats, words: Ints, around: Ints) -> Floats:
    """(B, 17). around: (B, 2) neighbours, where BOUNDARY picks the edge's row."""
    logits: Floats = scores[words, 0] + scores[around[:, 0], 1] + scores[around[:, 1], 2]
    return logits


def regress(features: Sparse, targets: Floats, steps: int) -> Floats:
    """Softmax regression, with a cost of ½ PENALTY · w² for each weight."""
    weights, mean, square = np.zeros((3, features.shape[1], targets.shape[1]), np.float32)
    transposed = canonical(features.T)
    for step in range(1, steps + 1):
        gradient = transposed @ (softmax(features @ weights, axis=1) - targets) + PENALTY * weights
        mean += (1 - ADAM.first) * (gradient - mean)
        square += (1 - ADAM.second) * (gradient**2 - square)
        rate = ADAM.step_size(RATE * min(1, 2 - 2 * (step - 1) / steps), step)
        weights -= rate * mean / (np.sqrt(square) + ADAM.epsilon)
    return np.asarray(weights)


def _as_neighbours(words: Sequence[str], counts: Ints, scores: Floats) -> Sparse:
    """A row for each word and the edge: its likeliest tag, its ending and, if common, itself."""
    size, named = len(words) + 1, np.append(np.flatnonzero(counts >= LEAST_COUNT), len(words))
    tags = np.append(scores[:-1, 0].argmax(1), len(UPOS))
    parts = [
        count_pairs(np.arange(size), tags, (size, len(UPOS) + 1)),
        count_pairs(named, np.arange(len(named)), (size, len(named))),
        incidence([*(["", *affixes(word, 2, 0)] for word in words), []], 3 * LEAST_TYPES)[0],
    ]
    return canonical(hstack(parts))


def adapt(forms: Text, scores: Floats, steps: int = STEPS) -> Adaptation:
    counts = forms.counts
    positions = np.flatnonzero((counts <= max(RARE, np.median(counts)))[forms.tokens])
    positions = positions[:: -(-len(positions) // MOST_TOKENS)]
    words, around = forms.tokens[positions], forms.contexts(positions, 1)
    targets = softmax(SHARPNESS * token_logits(scores, words, around), axis=1)
    spelled, names = incidence([*map(spelling_features, forms.words), []], LEAST_TYPES)
    beside = _as_neighbours(forms.words, counts, scores)
    features = canonical(hstack([spelled[words], beside[around[:, 0]], beside[around[:, 1]]]))
    used = np.unique(features.indices)
    weights = np.zeros((features.shape[1], len(UPOS)), np.float32)
    weights[used] = regress(features[:, used], targets, steps)
    own, left, right = np.split(weights, [len(names), len(names) + beside.shape[1]])
    return Adaptation(np.stack([spelled @ own, beside @ left, beside @ right], axis=1), names, own)
