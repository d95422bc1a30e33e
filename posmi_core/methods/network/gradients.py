"""The network as `Classifiers`: from gradients of its logits to gradients of its weights."""

import numpy as np
import torch
from torch import Tensor

from posmi_core.corpus.text import Ints, Text
from posmi_core.methods.classifiers import Classifiers, Parameters
from posmi_core.methods.network import model
from posmi_core.methods.network.spelling import Spellings, alphabet_of

OUTPUTS = ("q_word_output", "q_spelling_output")
SPELLING = ("characters", "lstm_input", "lstm_recurrent", "lstm_bias")
GROUPS: dict[Parameters, tuple[str, ...]] = {
    "q-output": OUTPUTS,
    "q": (*OUTPUTS, *SPELLING),
    "p": ("p_output",),
    "embeddings": ("words",),
    "all": (*OUTPUTS, *SPELLING, "p_output", "words"),
}


class NetworkClassifiers(Classifiers):
    """Works in float64, but for the LSTM, which keeps the precision of the weights."""

    def __init__(self, text: Text, weights: model.Weights, states: Tensor | None) -> None:
        self._text, self._weights = text, weights
        self._spellings = Spellings(text.words, alphabet_of(text.words))
        self._table = weights["words"].double()  # (V + 2, d)
        self._inputs = {"q_word_output": self._table[: len(text.words)]}
        if states is not None:
            self._inputs["q_spelling_output"] = states.double()
        parts = [inputs @ weights[name].double() for name, inputs in self._inputs.items()]
        self.word_logits = sum(parts[1:], parts[0])
        self._by_place = weights["p_output"].double().view(-1, *weights["q_word_output"].shape)
        self.context_logits = (self._table @ self._by_place).flatten(0, 1)  # (2H (V + 2), K)

    def context_rows(self, positions: Ints) -> Ints:
        places = len(self._by_place)
        around = self._text.contexts(positions, places // 2)
        rows = model.context_rows(around, len(self._text.words))
        return rows + np.arange(places) * len(self._table)

    def names(self, parameters: Parameters) -> list[str]:
        """The weights in a group, in the order in which gradients hold them."""
        return [name for name in GROUPS[parameters] if name in self._weights]

    def size(self, parameters: Parameters) -> int:
        return sum(self._weights[name].numel() for name in self.names(parameters))

    def backpropagate(self, parameters: Parameters, words: Tensor, contexts: Tensor) -> Tensor:
        names, found = self.names(parameters), dict[str, Tensor]()
        used = words.any(0).any(1).nonzero()[:, 0]  # a small minibatch has few words
        words = words.index_select(1, used)
        for name, inputs in self._inputs.items():
            if name in names:
                rows = inputs if len(used) == len(inputs) else inputs.index_select(0, used)
                found[name] = torch.einsum("wd,nwk->ndk", rows, words)
        if "characters" in names:
            found |= self._through_lstm(used.numpy(), words)
        if "p_output" in names or "words" in names:
            by_place = torch.unflatten(contexts, 1, (len(self._by_place), -1))  # (n, 2H, V + 2, K)
            if "p_output" in names:
                found["p_output"] = torch.einsum("vd,njvk->njdk", self._table, by_place)
            if "words" in names:
                found["words"] = torch.einsum("njvk,jdk->nvd", by_place, self._by_place)
                if len(used):
                    as_targets = words @ self._weights["q_word_output"].double().T
                    found["words"].index_add_(1, used, as_targets)
        return torch.cat([found[name].flatten(1) for name in names], 1)

    def _through_lstm(self, used: Ints, d_logits: Tensor) -> dict[str, Tensor]:
        leaves = {name: self._weights[name].detach().requires_grad_() for name in SPELLING}
        sums = {name: d_logits.new_zeros(len(d_logits), *w.shape) for name, w in leaves.items()}
        output = self._weights["q_spelling_output"]
        for some in self._spellings.chunks(used):
            with torch.enable_grad():
                states = model.read_words(leaves, self._spellings.pack(used[some]))
            for number, d_states in enumerate(d_logits[:, some].to(output.dtype) @ output.T):
                grads = torch.autograd.grad(states, [*leaves.values()], d_states, retain_graph=True)
                for name, gradient in zip(leaves, grads, strict=True):
                    sums[name][number] += gradient
        return sums
