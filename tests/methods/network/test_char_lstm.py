import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from posmi_core.methods.network.model import spelling_states
from posmi_core.methods.network.spelling import MAX_CHARACTERS, Spellings, alphabet_of

ALPHABET, UNITS = "abç字😀", 3


def random_weights():
    rng = np.random.default_rng(0)
    shapes = {
        "characters": (len(ALPHABET) + 1, UNITS),
        "lstm_input": (2, UNITS, 4 * UNITS),
        "lstm_recurrent": (2, UNITS, 4 * UNITS),
        "lstm_bias": (2, 1, 4 * UNITS),
    }
    return {k: torch.tensor(rng.normal(size=v), requires_grad=True) for k, v in shapes.items()}


def ours(weights, words):
    packed = Spellings(words, alphabet_of([ALPHABET])).pack(np.arange(len(words)))
    return spelling_states(weights, weights["characters"][packed.characters], packed)


def torchs(weights, words):
    """torch's own bidirectional LSTM, a word at a time."""
    lstm, parameters = torch.nn.LSTM(UNITS, UNITS, bidirectional=True).double(), {}
    for side, name in enumerate(["l0", "l0_reverse"]):
        parameters[f"weight_ih_{name}"] = weights["lstm_input"][side].T
        parameters[f"weight_hh_{name}"] = weights["lstm_recurrent"][side].T
        parameters[f"bias_ih_{name}"] = weights["lstm_bias"][side, 0]
        parameters[f"bias_hh_{name}"] = torch.zeros(4 * UNITS, dtype=torch.float64)
    inputs = (weights["characters"][[ALPHABET.find(c) for c in word]] for word in words)
    finals = (torch.func.functional_call(lstm, parameters, (x,))[1][0] for x in inputs)
    return torch.stack([final.flatten() for final in finals])


@given(st.lists(st.text(ALPHABET + "?", min_size=1, max_size=6), min_size=1, max_size=6))
def test_states_and_gradients_equal_those_of_torchs_lstm(words):
    weights = random_weights()
    probe = torch.from_numpy(np.random.default_rng(1).normal(size=(len(words), 2 * UNITS)))
    actual, expected = (
        (states, torch.autograd.grad((states * probe).sum(), list(weights.values())))
        for states in (ours(weights, words), torchs(weights, words))
    )
    torch.testing.assert_close(actual, expected, atol=1e-11, rtol=1e-11)


def test_each_direction_reads_the_part_of_a_long_word_that_it_would_read_last():
    weights, word = random_weights(), "ab" * 2_500 + "ç字" * 2_500
    with torch.no_grad():
        end, start = torchs(weights, [word[-MAX_CHARACTERS:], word[:MAX_CHARACTERS]])
        expected = torch.cat([end[:UNITS], start[UNITS:]])
        torch.testing.assert_close(ours(weights, [word])[0], expected)
