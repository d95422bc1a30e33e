"""A softmax regression that learns the networks' tags from the corpus's spelling and neighbours.

The networks know no letter or word of the language. This regression does, so it evens out the
tags of rare words, and can tag unseen ones.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, repeat
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import softmax

from posmi_core.corpus.layers import Layers
from posmi_core.corpus.morphology import WordStructure, word_structures
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.universal.regression import regress
from posmi_core.methods.universal.token_scores import token_logits
from posmi_core.numerics.sparse import (
    Sparse,
    canonical,
    count_pairs,
    incidence_by_columns,
    with_height,
)
from posmi_core.spelling.features import affixes, shape

RARE, MOST_TOKENS = 10, 40_000  # it learns from words of at most this count, and so many tokens
STEPS, PENALTY = 12, 1.0
ENDINGS, BEGINNINGS = 4, 3  # the most letters of either that make a feature
LEAST_TYPES = 3  # words that must share a spelling feature
LEAST_COUNT = 3  # tokens that a word needs for a weight of its own


def spelling_features(word: str) -> list[str]:
    return ["", shape(word), *affixes(word, ENDINGS, BEGINNINGS)]


class Adaptation(NamedTuple):
    scores: Floats  # (V + 1, 3, 17) as the networks' are
    spelling_names: list[str]
    spelling_weights: Floats  # (S, 17)


def _ending_columns(words: Sequence[str], longest: int) -> list[list[str]]:
    """For each length, every word's ending as `affixes` names it, or the empty string."""
    sizes = range(1, longest + 1)
    return [["-" + word[-size:] if len(word) > size else "" for word in words] for size in sizes]


def _real_affixes(structure: WordStructure) -> list[str]:
    """A word's stem, and its outer affixes named as strings of letters are.

    So what is learned of those also judges a word that has not been cut into morphemes.
    """
    prefixes = accumulate(affix.strip("-=~") for affix in structure.prefixes)
    suffixes = [affix.strip("-=~") for affix in structure.suffixes]
    endings = ["-" + "".join(suffixes[-count:]) for count in range(1, len(suffixes) + 1)]
    return ["stem " + structure.stem, *endings[:3], *("+" + start for start in prefixes)]


def _spelling_matrix(
    words: Sequence[str], structures: Mapping[int, WordStructure]
) -> tuple[Sparse, list[str]]:
    """The words' `spelling_features`, or else their real affixes, and an empty row for the edge."""
    lowers = [word.lower() for word in words]
    columns = _ending_columns(lowers, ENDINGS) + [
        ["+" + word[:size] if len(word) > size else "" for word in lowers]
        for size in range(1, BEGINNINGS + 1)
    ]
    for number, structure in structures.items():
        for column, name in zip(columns, chain(_real_affixes(structure), repeat("")), strict=False):
            column[number] = name
    matrix, names = incidence_by_columns([list(map(shape, words)), *columns], LEAST_TYPES)
    matrix = canonical(hstack([csr_array(np.ones((len(words), 1))), matrix], format="csr"))
    return with_height(matrix, len(words) + 1), ["", *names]


def _one_each(rows: Ints, height: int) -> Sparse:
    """A column for each of some rows, with a 1 in that row."""
    return count_pairs(rows, np.arange(len(rows)), (height, len(rows)))


def _neighbour_features(words: Sequence[str], counts: Ints, word_tags: Ints) -> Sparse:
    """A row for each word and the edge: its likeliest tag, its ending and, if common, itself."""
    size, common = len(words) + 1, np.append(np.flatnonzero(counts >= LEAST_COUNT), len(words))
    tags = count_pairs(np.arange(size), np.append(word_tags, len(UPOS)), (size, len(UPOS) + 1))
    columns = [["word"] * len(words), *_ending_columns([word.lower() for word in words], 2)]
    endings, _ = incidence_by_columns([[*column, ""] for column in columns], 3 * LEAST_TYPES)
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
    spelled, names = _spelling_matrix(forms.words, structures or {})
    itself = canonical(hstack([spelled, _one_each(memorised, spelled.shape[0])]))
    beside = _neighbour_features(forms.words, forms.counts, word_tags)
    features = canonical(hstack([itself[words], beside[around[:, 0]], beside[around[:, 1]]]))
    used = np.unique(features.indices)
    weights = np.zeros((features.shape[1], len(UPOS)), np.float32)
    weights[used] = regress(features[:, used], targets, PENALTY, steps)
    centre, left, right = np.split(weights, np.cumsum([itself.shape[1], beside.shape[1]]))
    scores = np.stack([itself @ centre, beside @ left, beside @ right], axis=1)
    return Adaptation(scores, names, centre[: len(names)])


def usual_structures(forms: Text, layers: Layers) -> dict[int, WordStructure]:
    """The commonest cutting into morphemes of each word that has any, by the word's number."""
    if not (layer := layers.morphemes):
        return {}
    cut, structures = layer.ids > 0, word_structures(layers)
    uses = count_pairs(forms.tokens[cut], layer.ids[cut], (len(forms.words), len(layer.values)))
    return {word: structures[usual] for word, usual in enumerate(uses.argmax(1).tolist()) if usual}


def adapt(
    forms: Text,
    scores: Floats,
    structures: Mapping[int, WordStructure] | None = None,
    steps: int = STEPS,
) -> Adaptation:
    """Learn the tags that (V + 1, 3, 17) scores give to the tokens of rare words."""
    counts = forms.counts
    positions = np.flatnonzero((counts <= max(RARE, np.median(counts)))[forms.tokens])
    positions = positions[:: -(-len(positions) // MOST_TOKENS)]
    logits = token_logits(scores, forms.tokens[positions], forms.contexts(positions, 1))
    word_tags, none = scores[:-1, 0].argmax(1), np.zeros(0, np.intp)
    return fit_scores(forms, positions, softmax(logits, axis=1), word_tags, none, steps, structures)
