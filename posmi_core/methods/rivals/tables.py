"""Small operations on the tables of counts, probabilities and features that the rivals keep."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import eye_array, hstack

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.base import Cost, Resources
from posmi_core.methods.chains.chain import LONGEST_SENTENCE
from posmi_core.methods.context_vectors import context_vectors
from posmi_core.numerics.sparse import Sparse, canonical, incidence
from posmi_core.spelling.backoff import Backoff
from posmi_core.spelling.features import classic_features
from posmi_core.support.errors import PosmiError
from posmi_core.support.limits import MAX_TRIGRAM_CLUSTERS

TINY = 1e-30


def normalised(counts: np.ndarray, axis: int) -> Floats:
    """Counts divided by their sum along an axis. A slice with nothing in it stays zero."""
    shares: Floats = counts / counts.sum(axis, keepdims=True).clip(min=TINY)
    return shares


def logarithm(values: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(values)


def allowed_tags(dictionary: TagDictionary | None, text: Text, clusters: int) -> np.ndarray:
    """(V, K) whether each word may have each tag."""
    if dictionary is None:
        return np.ones((len(text.words), clusters), dtype=bool)
    return dictionary.allowed(text.words)


def within(dictionary: TagDictionary | None, words: Sequence[str], rows: Floats) -> Floats:
    """Rows of weights with the forbidden tags at zero, and at least one tag above it."""
    return rows if dictionary is None else (rows + TINY) * dictionary.allowed(words)


def padded(labels: Ints, offsets: Ints, boundary: int, gap: int) -> tuple[Ints, Ints]:
    """The labels with `gap` boundaries around each sentence, and (N,) where each token went."""
    sentences = len(offsets) - 1
    places = np.arange(len(labels)) + np.repeat(gap * np.arange(1, sentences + 1), np.diff(offsets))
    tags = np.full(len(labels) + gap * (sentences + 1), boundary, dtype=np.int32)
    tags[places] = labels
    return tags, places


def count_transitions(labels: Ints, offsets: Ints, clusters: int, history: int = 1) -> Ints:
    """A square, or with a history of 2 a cube, in which `clusters` is the boundary."""
    tags, places = padded(labels, offsets, clusters, history)
    ends, shape = np.append(places, places[offsets[1:] - 1] + 1), (clusters + 1,) * (history + 1)
    cells = np.ravel_multi_index([tags[ends - back] for back in range(history, -1, -1)], shape)
    return np.bincount(cells, minlength=(clusters + 1) ** (history + 1)).reshape(shape)


def word_features(text: Text, spelling: bool = True) -> Sparse:
    """(V, F) a feature for each word, then those of spelling."""
    identities = eye_array(len(text.words))
    if not spelling:
        return canonical(identities)
    return canonical(hstack([identities, incidence(map(classic_features, text.words), 2)[0]]))


def given_vectors(text: Text, resources: Resources) -> Floats:
    """(V, D) from a file, or else from the corpus. Words that a file lacks back off by spelling."""
    if (vectors := resources.vectors) is None:
        return context_vectors(text)
    rows = vectors.rows_of(text.words)
    found = [word for word, row in zip(text.words, rows.tolist(), strict=True) if row >= 0]
    return Backoff(found).rows(vectors.values[rows[rows >= 0]], text.words)


def chain_cost(
    text: Text, clusters: int, history: int, passes: float, resources: Resources, tables: int = 6
) -> Cost:
    """The cost of so many forward-backward passes, with `tables` copies of the parameters."""
    tags, dictionary = clusters + 1, resources.dictionary
    width, live = tags + 15, float(tags)
    if dictionary and history == 2:
        sizes = [len(dictionary.words.get(word, dictionary.tags)) for word in text.words]
        live = float(np.average(sizes, weights=text.counts))
    depth, longest = tags ** (history - 1), min(int(np.diff(text.offsets).max()), LONGEST_SENTENCE)
    cells = depth * tags * width + len(text.words) * width
    lattices = 36 * longest * depth * width * resources.threads
    seconds = 2e-10 * len(text) * live ** (history - 1) * tags * width + 2e-8 * cells
    memory = 8 * tables * cells + lattices + 4_000 * len(text.words) + 100 * len(text)
    if history == 2 and clusters > MAX_TRIGRAM_CLUSTERS:
        raise PosmiError(
            f"A trigram model with {clusters} clusters would take about {memory / 2**30:,.1f} GB "
            f"of memory, and {seconds:,.0f} s for each pass over the corpus. posmi's limit is "
            f"{MAX_TRIGRAM_CLUSTERS} clusters. Choose fewer, or set order to bigram."
        )
    return Cost(memory, passes * seconds)
