"""Chains of tags, by enumerating every path in float64."""

from itertools import product

import numpy as np
import torch


def path_scores(transitions, emissions):
    """Every path for (n, K) emission scores, and a tensor of their scores."""
    size, history = emissions.shape[1], transitions.dim() - 1
    paths = list(product(range(size), repeat=len(emissions)))
    tags = torch.tensor([[size] * history + [*path, size] for path in paths])
    grams = tuple(tags[:, at : at + len(emissions) + 1] for at in range(history + 1))
    emitted = emissions[torch.arange(len(emissions)), tags[:, history:-1]]
    return paths, transitions[grams].sum(1) + emitted.sum(1)


def log_total(transitions, emissions, strings):
    """ln Σ over some strings of rows, and over their paths."""
    scores = [path_scores(transitions, emissions[list(string)])[1] for string in strings]
    return torch.cat(scores).logsumexp(0)


def neighbourhood(words, swaps, deletions):
    words, places = tuple(words), range(len(words))
    swapped = {(*words[:i], words[i + 1], words[i], *words[i + 2 :]) for i in places[:-1] if swaps}
    return {words} | swapped | {words[:i] + words[i + 1 :] for i in places if deletions}


def sentences_of(text):
    return [text.tokens[start:stop].tolist() for start, stop in text.spans()]


def variable(array):
    return torch.tensor(np.asarray(array, dtype=np.float64), requires_grad=True)
