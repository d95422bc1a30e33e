"""The labels from which EM starts.

EM moves tokens between clusters, but cannot open a cluster for a class that the consensus left
inside another, as it often leaves adjectives among nouns. So the words are first clustered again,
by the consensus's vectors and the transformer's together.
"""

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.vectors import unit_rows
from posmi_core.methods.consensus.agreement import Clusters, best_of_tries, partition
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.pretrained.mixture import add_by, in_blocks
from posmi_core.spelling.case import as_forms

TRANSFORMER_WEIGHT = 0.6  # the length of its vectors, beside the consensus's 1
FINE_CLASSES, DIRECTIONS = 4, 2  # for each cluster
TRIES = 32


def starting_labels(text: Text, consensus: ConsensusModel, whitened: Floats, seed: int) -> Ints:
    """(N,) from the (N, D) vectors of the tokens. Punctuation keeps its clusters."""
    forms, size = as_forms(text, consensus.kept), len(consensus.shares)
    labels = consensus.posteriors.argmax(1)
    learned, rng = np.flatnonzero(labels < size), np.random.default_rng(seed)
    sums = np.zeros((len(labels), whitened.shape[1]), dtype=np.float32)
    for rows, block in in_blocks(whitened):
        add_by(sums, forms.tokens[rows], block)
    counts = forms.counts[learned].astype(np.float32)
    means = sums[learned] / counts[:, None]
    by_consensus = consensus.vectors[learned].astype(np.float32)
    classes = partition(by_consensus, counts, FINE_CLASSES * size, rng)
    directions = _separating_directions(means, np.sqrt(counts), classes)[: DIRECTIONS * size]
    joined = np.hstack([by_consensus, TRANSFORMER_WEIGHT * unit_rows(means @ directions.T)])
    labels[learned] = best_of_tries(joined, counts, size, TRIES, rng, threads=1).argmax(1)
    of_tokens: Ints = labels[forms.tokens]
    return of_tokens


def _separating_directions(vectors: Floats, weights: Floats, classes: Ints) -> Floats:
    """(C, D) the directions in which the classes' centres differ most, the main ones first.

    They keep the syntax in a transformer's vectors, and leave out most of the topic.
    """
    centres, sizes = Clusters.of(vectors, weights, classes, int(classes.max()) + 1)
    directions: Floats = np.linalg.svd(centres * np.sqrt(sizes)[:, None], full_matrices=False).Vh
    return directions
