"""How similar words follow corrected ones, and which word is best to ask about next.

What each corrected word's belief got wrong is spread to the others by Gaussian-process regression.
Two words are similar by their vectors, more so with the same shape, ending or lower case.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import diags_array

from posmi_core.analysis.lexicon import Lexicon
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.model.corrections import Corrections
from posmi_core.numerics.sparse import Sparse, canonical, incidence
from posmi_core.spelling.features import affixes, shape

NEARNESS, LOYALTY = (
    0.7,
    0.1,
)  # the shares of a belief that come from the vectors, and from the label
REACH, NEIGHBOUR = 4, 30  # in distances to the so-manyth neighbour among the common words
OTHER_SHAPE, SAME_SPELLING, SAME_LETTERS = 0.7, 0.5, 0.3
NOISE, LEAST_DOUBT = 0.1, 0.1
MOST_EVIDENCE, ROWS_AT_ONCE = 1_500, 2_048


class _Spelling(NamedTuple):
    features: Sparse  # (V, F) rows of length 1, with rarer features weighing more
    shapes: Ints
    lowers: Ints


@lru_cache(maxsize=2)
def _spelling(text: Text) -> _Spelling:
    shapes = list(map(shape, text.words))
    ones = incidence(([*affixes(w, 4, 0), s] for w, s in zip(text.words, shapes, strict=True)), 2)[
        0
    ]
    weighted = ones @ diags_array(np.sqrt(np.log(len(shapes) / ones.sum(0))))
    features = diags_array(1 / np.sqrt(weighted.power(2).sum(1)).clip(min=1e-9)) @ weighted
    kinds = (
        pd.factorize(np.array(x, object))[0] for x in (shapes, list(map(str.lower, text.words)))
    )
    return _Spelling(canonical(features), *kinds)


def _reach(vectors: Floats) -> float:
    distances = np.sort(1 - vectors[:: max(1, len(vectors) // 300)] @ vectors[:3_000].T, axis=1)
    return REACH * max(
        float(np.median(distances[:, min(NEIGHBOUR, distances.shape[1] // 10)])), 1e-3
    )


def similarities(lexicon: Lexicon, rows: Ints, columns: Ints, reach: float) -> Floats:
    features, shapes, lowers = _spelling(lexicon.corpus.text)
    near = np.exp((lexicon.vectors[rows] @ lexicon.vectors[columns].T - 1) / reach)
    similar: Floats = near * np.where(shapes[rows, None] == shapes[columns], 1, OTHER_SHAPE)
    similar += SAME_SPELLING * np.sqrt(near) * (features[rows] @ features[columns].T).toarray()
    similar += SAME_LETTERS * (lowers[rows, None] == lowers[columns])
    return similar


class Outcome(NamedTuple):
    posteriors: Floats  # (V, K)
    labels: Ints  # (V,)
    confidence: Floats  # (V,) the probability of the label's name


def propagate(unmoved: Lexicon, corrections: Corrections) -> Outcome:
    """unmoved: under the same corrections but for the moves and pins, which are the evidence.

    Clusters with one name pool their probabilities, and a word takes the best within the best name.
    """
    text, size = unmoved.corpus.text, len(corrections.names)
    every, certain = np.arange(len(text.words)), np.eye(size, dtype=np.float32)
    scores = (1 - LOYALTY) * unmoved.beliefs(NEARNESS) + LOYALTY * certain[unmoved.clusters]
    targets = corrections.targets(text)
    if len(known := np.flatnonzero(targets >= 0)[:MOST_EVIDENCE]):
        reach = _reach(unmoved.vectors)
        among = similarities(unmoved, known, known, reach) + NOISE * np.eye(len(known))
        weights = np.linalg.solve(among, certain[targets[known]] - scores[known])
        for rows in np.array_split(every, -(-len(every) // ROWS_AT_ONCE)):
            scores[rows] += similarities(unmoved, rows, known, reach) @ weights
    pinned = np.array([word in corrections.pins for word in corrections.deciding_words(text)])
    scores[pinned] = certain[targets[pinned]]
    scores[:, list(corrections.merged)] = 0
    names = pd.factorize(np.array(corrections.names, object))[0]
    pooled = scores @ np.eye(names.max() + 1, dtype=np.float32)[names]
    labels = np.where(names == pooled.argmax(1)[:, None], scores, -np.inf).argmax(1)
    posteriors = scores.clip(min=0) + 1e-9 * certain[labels]
    return Outcome(posteriors / posteriors.sum(1, keepdims=True), labels, pooled.max(1).clip(0, 1))


def review_queue(unmoved: Lexicon, corrections: Corrections, count: int) -> pd.DataFrame:
    """The unpinned words with the most tokens at risk, with their likeliest cluster and doubt."""
    text, outcome = unmoved.corpus.text, propagate(unmoved, corrections)
    doubt = 1 - outcome.confidence.astype(np.float64)
    order = np.argsort(-text.counts * (LEAST_DOUBT + doubt), kind="stable")[
        : count + len(corrections.pins)
    ]
    best = [word for word in order.tolist() if text.words[word] not in corrections.pins][:count]
    columns = {"count": text.counts[best], "cluster": outcome.labels[best], "doubt": doubt[best]}
    return pd.DataFrame({"word": [text.words[word] for word in best], **columns})
