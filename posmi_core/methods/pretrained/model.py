"""What a pretrained run leaves behind. The transformer itself is not stored."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.pretrained.mixture import Mixture, Whitening, add_by, in_blocks
from posmi_core.methods.state import State, check_shapes

FINGERPRINT = "fingerprint"
SHAPES = {"mean": "H", "matrix": "HD", "weights": "dK", "offsets": "K", "uses": "WK"}
SHAPES |= {"posteriors": "VK", "vectors": "VD"}


class TrainingSummary(NamedTuple):
    """What is known of the training text, so that looking at it needs no transformer."""

    labels: Ints  # (N,)
    posteriors: Floats  # (V, K) the mean over each word's tokens
    vectors: Floats  # (V, D) the same

    @classmethod
    def of(cls, text: Text, vectors: Floats, mixture: Mixture) -> "TrainingSummary":
        labels = np.empty(len(text), dtype=np.int16)
        sizes = len(mixture.offsets), vectors.shape[1]
        sums = [np.zeros((len(text.words), size), dtype=np.float32) for size in sizes]
        for rows, block in in_blocks(vectors):
            posteriors = softmax(mixture.logits(block, text.tokens[rows]), axis=1)
            labels[rows] = posteriors.argmax(1)
            add_by(sums[0], text.tokens[rows], posteriors)
            add_by(sums[1], text.tokens[rows], block)
        counts = text.counts[:, None].astype(np.float32)
        return cls(labels, sums[0] / counts, (sums[1] / counts).astype(np.float16))


class PretrainedModel(NamedTuple):
    fingerprint: str  # of the transformer
    whitening: Whitening
    mixture: Mixture
    summary: TrainingSummary

    def state(self, step: int) -> State:
        arrays = self.whitening._asdict() | self.mixture._asdict() | self.summary._asdict()
        return State(step, arrays, {FINGERPRINT: self.fingerprint})

    @classmethod
    def from_state(cls, state: State, text: Text, clusters: int) -> "PretrainedModel":
        types = len(text.words)
        check_shapes(state.arrays, SHAPES, V=types, W=types + 1, K=clusters)
        return cls(
            state.values[FINGERPRINT],
            Whitening._make(state.arrays[name] for name in Whitening._fields),
            Mixture._make(state.arrays[name] for name in Mixture._fields),
            TrainingSummary._make(state.arrays[name] for name in TrainingSummary._fields),
        )
