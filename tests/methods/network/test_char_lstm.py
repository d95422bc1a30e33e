import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from posmi_core.methods.network import model
from posmi_core.methods.network.model import spelling_states
from posmi_core.methods.network.spelling import MAX_CHARACTERS, Spellings, alphabet_of

ALPHABET, UNITS = "abç字😀", 3


def random_weights(units=UNITS):
    rng = np.random.default_rng(0)
    shapes = {
        "characters": (len(ALPHABET) + 1, units),
        "lstm_input": (2, units, 4 * units),
        "lstm_recurrent": (2, units, 4 * units),
        "lstm_bias": (2, 1, 4 * units),
    }
    return {k: torch.tensor(rng.normal(size=v), requires_grad=True) for k, v in shapes.items()}


def ours(weights, words):
    packed = Spellings(words, alphabet_of([ALPHABET])).pack(np.arange(len(words)))
    return spelling_states(weights, weights["characters"][packed.characters], packed)


def torchs(weights, words):
    """torch's own bidirectional LSTM, a word at a time."""
    units = weights["characters"].shape[1]
    lstm, parameters = torch.nn.LSTM(units, units, bidirectional=True).double(), {}
    for side, name in enumerate(["l0", "l0_reverse"]):
        parameters[f"weight_ih_{name}"] = weights["lstm_input"][side].T
        parameters[f"weight_hh_{name}"] = weights["lstm_recurrent"][side].T
        parameters[f"bias_ih_{name}"] = weights["lstm_bias"][side, 0]
        parameters[f"bias_hh_{name}"] = torch.zeros(4 * units, dtype=torch.float64)
    inputs = (weights["characters"][[ALPHABET.find(c) for c in word]] for word in words)
    finals = (torch.func.functional_call(lstm, parameters, (x,))[1][0] for x in inputs)
    return torch.stack([final.flatten() for final in finals])


@pytest.mark.slow
@given(st.lists(st.text(ALPHABET + "?", min_size=1, max_size=6), min_size=1, max_size=6))
def test_states_and_gradients_equal_those_of_torchs_lstm(words):
    weights = random_weights()
    probe = torch.from_numpy(np.random.default_rng(1).normal(size=(len(words), 2 * UNITS)))
    actual, expected = (
        (states, torch.autograd.grad((states * probe).sum(), list(weights.values())))
        for states in (ours(weights, words), torchs(weights, words))
    )
    torch.testing.assert_close(actual, expected, atol=1e-11, rtol=1e-11)


@pytest.mark.parametrize(("units", "count"), [(16, 1), (37, 2), (48, 7), (100, 12)])
def test_the_kernels_give_the_states_and_gradients_of_torchs_lstm(units, count, monkeypatch):
    monkeypatch.delattr(model, "char_lstm")
    rng = np.random.default_rng(units)
    words = ["".join(rng.choice(list(ALPHABET), n)) for n in rng.integers(1, 7, count)]
    probe, results = torch.from_numpy(rng.normal(size=(count, 2 * units))), []
    for read, precision in ((ours, torch.float32), (torchs, torch.float64)):
        weights = {k: (v / units**0.25).to(precision) for k, v in random_weights(units).items()}
        states = read(weights, words)
        gradients = torch.autograd.grad((states * probe).sum(), list(weights.values()))
        results.append([states, *gradients])
    torch.testing.assert_close(*results, atol=2e-4, rtol=1e-4, check_dtype=False)


def test_saturated_gates_stay_finite_in_the_kernels():
    weights = {name: 100 * weight for name, weight in random_weights(32).items()}
    states = ours({name: weight.float() for name, weight in weights.items()}, ["abç", "a"])
    torch.testing.assert_close(states.double(), torchs(weights, ["abç", "a"]), atol=1e-3, rtol=0)


def test_each_direction_reads_the_part_of_a_long_word_that_it_would_read_last():
    weights, word = random_weights(), "ab" * 2_500 + "ç字" * 2_500
    with torch.no_grad():
        end, start = torchs(weights, [word[-MAX_CHARACTERS:], word[:MAX_CHARACTERS]])
        expected = torch.cat([end[:UNITS], start[UNITS:]])
        torch.testing.assert_close(ours(weights, [word])[0], expected)
