"""How much memory training the network takes."""

import math

import numpy as np

from posmi_core.corpus.text import Text
from posmi_core.methods.base import Cost, Resources
from posmi_core.methods.network.model import weight_shapes
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.network.spelling import MAX_CHARACTERS

WEIGHT_COPIES = 11  # with Adam's two averages, a checkpoint of all three, and word vectors
LSTM_FLOATS = 16  # gates, states and their gradients, per character and dimension


def estimate_memory(text: Text, settings: NetworkSettings, resources: Resources) -> Cost:
    vectors = resources.vectors
    shapes = weight_shapes(text, settings, vectors.values.shape[1] if vectors else None)
    if settings.batching == "sentence":
        batch = int(np.diff(text.offsets).max())
    else:
        batch = min(len(text), settings.batch_size)
    floats = WEIGHT_COPIES * sum(map(math.prod, shapes.values()))
    floats += 3 * len(text.words) * settings.clusters + 8 * len(text)
    floats += batch * (3 * shapes["p_output"][0] + 16 * settings.clusters)
    if settings.characters:
        lengths = sorted(min(len(word), MAX_CHARACTERS) for word in text.words)
        floats += LSTM_FLOATS * settings.dimension * sum(lengths[-batch:])
    return Cost(4 * floats)
