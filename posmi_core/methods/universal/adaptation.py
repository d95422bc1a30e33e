"""A softmax regression that learns the networks' tags from the corpus's spelling and neighbours.

The networks know no letter or word of the language. This regression does, so it evens out the
tags of rare words, and can tag unseen ones.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack
from scipy.special import softmax

from posmi_core.corpus.layers import Layers
from posmi_core.corpus.morphology import WordStructure, word_structures
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.regression import regress
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, incidence
from posmi_core.spelling.features import affixes, shape

RARE, MOST_TOKENS = 10, 40_000  # it learns from words of at most this count, and so many tokens
STEPS, PENALTY = 12, 1.0
LEAST_TYPES = 3  # words that must share a spelling feature
LEAST_COUNT = 3  # tokens that a word needs for a weight of its own


def spelling_features(word: str) -> list[str]:
    return ["", shape(word), *affixes(word, 4, 3)]


class Adaptation(NamedTuple):
    scores: Floats  # (V + 1, 3, 17) as the networks' are
    spelling_names: list[str]
    spelling_weights: Floats  # (S, 17)


def token_logits(scores: Floats, words: Ints, around: Ints) -> Floats:
    """(B, 17). around: (B, 2) neighbours, where BOUNDARY picks the edge's row."""
    logits: Floats = scores[words, 0] + scores[around[:, 0], 1] + scores[around[:, 1], 2]
    return logits


def _word_features(forms: Text, structures: Mapping[int, WordStructure]) -> Iterator[list[str]]:
    """Each word's spelling features, with its real affixes if it has been cut into morphemes.

    Those are named as strings of letters are, so that they also judge a word that is not cut.
    """
    for number, word in enumerate(forms.words):
        if structure := structures.get(number):
            prefixes = accumulate(affix.strip("-=~") for affix in structure.prefixes)
            suffixes = [affix.strip("-=~") for affix in structure.suffixes]
            endings = ("".join(suffixes[start:]) for start in range(len(suffixes)))
            names = [*("+" + start for start in prefixes), *("-" + end for end in endings)]
            yield ["", shape(word), *names, "stem " + structure.stem]
        else:
            yield spelling_features(word)


def _one_each(rows: Ints, height: int) -> Sparse:
    """A column for each of some rows, with a 1 in that row."""
    return count_pairs(rows, np.arange(len(rows)), (height, len(rows)))


def _neighbour_features(words: Sequence[str], counts: Ints, word_tags: Ints) -> Sparse:
    """A row for each word and the edge: its likeliest tag, its ending and, if common, itself."""
    size, common = len(words) + 1, np.append(np.flatnonzero(counts >= LEAST_COUNT), len(words))
    tags = count_pairs(np.arange(size), np.append(word_tags, len(UPOS)), (size, len(UPOS) + 1))
    endings, _ = incidence([*(["", *affixes(word, 2, 0)] for word in words), []], 3 * LEAST_TYPES)
    return canonical(hstack([tags, _one_each(common, size), endings]))


def fit_scores(
    forms: Text,
    positions: Ints,
    targets: Floats,
    word_tags: Ints,
    memorised: Ints,
    steps: int,
    structures: Mapping[int, WordStructure] | None = None,
) -> Adaptation:
    """Regress the (B, 17) targets of some tokens on their spelling and their two neighbours.

    word_tags: (V,) each word's likeliest tag. memorised: the words that get weights of their own.
    structures: the morphemes of those words that have been cut into any, by their numbers.
    """
    words, around = forms.tokens[positions], forms.contexts(positions, 1)
    spelled, names = incidence([*_word_features(forms, structures or {}), []], LEAST_TYPES)
    itself = canonical(hstack([spelled, _one_each(memorised, spelled.shape[0])]))
    beside = _neighbour_features(forms.words, forms.counts, word_tags)
    features = canonical(hstack([itself[words], beside[around[:, 0]], beside[around[:, 1]]]))
    used = np.unique(features.indices)
    weights = np.zeros((features.shape[1], len(UPOS)), np.float32)
    weights[used] = regress(features[:, used], targets, PENALTY, steps)
    centre, left, right = np.split(weights, np.cumsum([itself.shape[1], beside.shape[1]]))
    scores = np.stack([itself @ centre, beside @ left, beside @ right], axis=1)
    return Adaptation(scores, names, centre[: len(names)])


def _usual_structures(forms: Text, layers: Layers) -> dict[int, WordStructure]:
    """The commonest cutting into morphemes of each word that has any, by the word's number."""
    if not (layer := layers.morphemes):
        return {}
    cut, structures = layer.ids > 0, word_structures(layers)
    uses = count_pairs(forms.tokens[cut], layer.ids[cut], (len(forms.words), len(layer.values)))
    return {word: structures[usual] for word, usual in enumerate(uses.argmax(1).tolist()) if usual}


def adapt(
    forms: Text, scores: Floats, layers: Layers | None = None, steps: int = STEPS
) -> Adaptation:
    """Learn the tags that (V + 1, 3, 17) scores give to the tokens of rare words."""
    counts = forms.counts
    positions = np.flatnonzero((counts <= max(RARE, np.median(counts)))[forms.tokens])
    positions = positions[:: -(-len(positions) // MOST_TOKENS)]
    logits = token_logits(scores, forms.tokens[positions], forms.contexts(positions, 1))
    word_tags, none = scores[:-1, 0].argmax(1), np.zeros(0, np.intp)
    structures = _usual_structures(forms, layers) if layers else None
    return fit_scores(forms, positions, softmax(logits, axis=1), word_tags, none, steps, structures)
