"""The network's weights, and its two classifiers as functions of them.

    p(z | context) = softmax(Σ_j W_j e(word j of the context))
    q(z | word)    = softmax(W_w e(word) + W_c [forward LSTM; backward LSTM])

The table `words` has a row per word type, then the unknown word, then the boundary.
"""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from posmi_core.corpus.text import BOUNDARY, Ints, Text
from posmi_core.corpus.vectors import WordVectors
from posmi_core.methods.network import char_lstm, compiled
from posmi_core.methods.network.settings import NetworkSettings
from posmi_core.methods.network.spelling import Packed, alphabet_of
from posmi_core.methods.state import Arrays

Weights = Mapping[str, Tensor]

EMBEDDING_SPREAD = 0.02
"""torch's default of 1 buries what is learned about a rare word, and costs accuracy."""


def context_rows(ids: Ints, vocabulary_size: int) -> Ints:
    return np.where(ids == BOUNDARY, vocabulary_size + 1, ids)


def weight_shapes(
    text: Text, settings: NetworkSettings, embedding: int | None
) -> dict[str, tuple[int, ...]]:
    """embedding: the size of outside word vectors, if there are any."""
    d = embedding or settings.dimension
    h, k = settings.dimension // 2, settings.clusters
    shapes: dict[str, tuple[int, ...]] = {
        "words": (len(text.words) + 2, d),
        "p_output": (2 * settings.width * d, k),
        "q_word_output": (d, k),
    }
    if settings.characters:
        shapes["characters"] = (len(alphabet_of(text.words)) + 1, h)
        shapes["lstm_input"] = shapes["lstm_recurrent"] = (2, h, 4 * h)
        shapes["lstm_bias"] = (2, 1, 4 * h)
        shapes["q_spelling_output"] = (2 * h, k)
    return shapes


def initial_weights(
    text: Text, settings: NetworkSettings, vectors: WordVectors | None, rng: np.random.Generator
) -> Arrays:
    """Drawn on the host, so that a seed starts from the same point on every device."""
    weights = {}
    for name, shape in weight_shapes(
        text, settings, vectors.values.shape[1] if vectors else None
    ).items():
        if name in ("words", "characters"):
            weights[name] = rng.standard_normal(shape, dtype=np.float32)
        else:
            inputs = settings.dimension // 2 if name.startswith("lstm") else shape[0]
            weights[name] = (rng.uniform(-1, 1, shape) / inputs**0.5).astype(np.float32)
    weights["words"] *= EMBEDDING_SPREAD
    if settings.characters:
        weights["characters"][-1] = 0  # no training word has an unknown character
    if vectors:
        rows = vectors.rows_of(text.words)
        found = np.flatnonzero(rows >= 0)
        weights["words"][found] = vectors.values[rows[found]]
    return weights


def on_device(array: np.ndarray, like: Tensor) -> Tensor:
    return torch.from_numpy(array).to(like.device)


def spelling_states(
    weights: Weights, characters: Tensor, packed: Packed, threads: int = 1
) -> Tensor:
    """(W, 2h) both LSTMs' last states. characters: (C, h) the rows of `packed.characters`."""
    inputs, bias, recurrent = (weights[f"lstm_{name}"] for name in ("input", "bias", "recurrent"))
    if compiled.has_lstm(characters):
        states: Tensor = compiled.Lstm.apply(packed, threads, characters, inputs, bias, recurrent)  # type: ignore[no-untyped-call]
        return states
    table = torch.baddbmm(bias, characters.expand(2, -1, -1), inputs).flatten(0, 1)
    rows = on_device(packed.rows + np.array([0, len(characters)]), table)
    states = char_lstm.final_states(table, recurrent, rows, packed.sizes)
    return states.flatten(1).index_select(0, on_device(packed.places, table))


def read_words(weights: Weights, packed: Packed, threads: int = 1) -> Tensor:
    """`spelling_states`, from the whole table of characters."""
    table = weights["characters"]
    characters = table.index_select(0, on_device(packed.characters, table))
    return spelling_states(weights, characters, packed, threads)


def word_log_probabilities(weights: Weights, embedded: Tensor, states: Tensor | None) -> Tensor:
    """(B, K) log q(z | word), from embeddings (B, d) and spelling states (B, 2h)."""
    logits = embedded @ weights["q_word_output"]
    if states is not None:
        logits = torch.addmm(logits, states, weights["q_spelling_output"])
    return logits.log_softmax(1)


def context_log_probabilities(weights: Weights, embedded: Tensor) -> Tensor:
    """(B, K) log p(z | context), from the context's embeddings (B, 2H, d)."""
    return (embedded.flatten(1) @ weights["p_output"]).log_softmax(1)
