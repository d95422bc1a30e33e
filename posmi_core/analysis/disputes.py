"""The words that two runs put in different classes, whatever they number them."""

import numpy as np

from posmi_core.corpus.text import Ints


def disputed_words(ours: Ints, theirs: Ints, counts: Ints) -> Ints:
    """The ids of the words whose two clusters do not match, from each word's clusters and count.

    Two clusters match if either shares more tokens with the other than with any else. So a cluster
    that one run splits and the other keeps whole is no dispute.
    """
    shared = np.zeros((ours.max() + 1, theirs.max() + 1), dtype=np.int64)
    np.add.at(shared, (ours, theirs), counts)
    return np.flatnonzero((shared.argmax(1)[ours] != theirs) & (shared.argmax(0)[theirs] != ours))
