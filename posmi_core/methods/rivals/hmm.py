"""A hidden Markov model, trained by Baum-Welch."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.methods.base import Cost, Duration, Method, by_iterations
from posmi_core.methods.chains.chain import Chain
from posmi_core.methods.rivals.chain_tagger import ChainModel
from posmi_core.methods.rivals.learner import LearnedChain, Learner
from posmi_core.methods.rivals.settings import (
    HISTORY,
    Decoding,
    DictionarySettings,
    Order,
    decoding_field,
    iterations_field,
    order_field,
)
from posmi_core.methods.rivals.tables import allowed_tags, chain_cost, logarithm, normalised

MOST_ITERATIONS = 1_000
SETTLED = 1e-7  # nats per token and iteration
LEAST_COUNT = 1e-20  # a history that never occurs gets an even distribution


class HmmSettings(DictionarySettings):
    order: Order = order_field("bigram")
    iterations: int | None = iterations_field(
        None, "By default, until the likelihood settles, or 1,000."
    )
    decoding: Decoding = decoding_field("posterior")


class LearnedHmm(LearnedChain):
    transition_counts: Floats
    log_likelihood: float


class Hmm(Learner[HmmSettings]):
    learned: LearnedHmm

    def begin(self) -> None:
        """A dictionary tells the tags apart. Without one, only noise can."""
        settings, dictionary, rng = self.settings, self.resources.dictionary, self.random()
        transitions = np.ones((settings.clusters + 1,) * (HISTORY[settings.order] + 1))
        emissions = allowed_tags(dictionary, self.text, settings.clusters).astype(np.float64)
        if dictionary is None or not emissions.min() < 1:
            transitions, emissions = (
                np.abs(rng.normal(size=x.shape)) for x in (transitions, emissions)
            )
        transitions[..., -1, -1] = 0  # no sentence is empty
        self.learned.steps = settings.iterations or MOST_ITERATIONS
        self._estimate(transitions, emissions)

    def advance(self, step: int) -> None:
        learned = self.learned
        before = learned.log_likelihood
        self._estimate(learned.transition_counts, learned.counts)
        if self.settings.iterations is None and learned.log_likelihood - before < SETTLED:
            learned.steps = step

    def _estimate(self, transition_counts: Floats, counts: Floats) -> None:
        """Set the model from counts, and count afresh under it."""
        text, threads = self.text, self.resources.threads
        transitions = np.log(normalised(transition_counts + LEAST_COUNT, -1))
        emissions = logarithm(normalised(counts, 0).astype(np.float32))
        sums = Chain(transitions, emissions).sums(text.tokens, text.offsets, threads=threads)
        self.learned.transitions = transitions
        self.learned.emissions = emissions
        self.learned.transition_counts = sums.transitions
        self.learned.counts = sums.emissions
        self.learned.log_likelihood = sums.log_total / len(text)

    def measures(self) -> dict[str, float]:
        return {"log_likelihood": self.learned.log_likelihood}

    def model(self) -> ChainModel:
        learned = self.learned
        return ChainModel(learned.transitions, learned.emissions, learned.counts, self.measures())

    def cost(self) -> Cost:
        settings = self.settings
        passes = min(settings.iterations or MOST_ITERATIONS, MOST_ITERATIONS)
        return chain_cost(
            self.text, settings.clusters, HISTORY[settings.order], passes, self.resources
        )


def _work(settings: Mapping[str, Any], tokens: int) -> float:
    dense = settings["order"] == "trigram" and not settings["dictionary"]
    return by_iterations(350)(settings, tokens) * int(settings["clusters"] if dense else 1)


METHOD = Method(
    "hmm",
    "HMM",
    "A hidden Markov model, trained by Baum-Welch (EM) for the greatest likelihood.",
    HmmSettings,
    Hmm.implementation,
    curves=("log_likelihood",),
    duration=Duration(4, 1.3, _work),
)
