"""An HMM whose emissions are softmaxes of spelling features (Berg-Kirkpatrick et al. 2010)."""

from functools import cached_property

import numpy as np
from scipy.special import log_softmax

from posmi_core.corpus.text import Floats
from posmi_core.methods.base import Cost, Duration, Method, by_iterations
from posmi_core.methods.chains.chain import Chain
from posmi_core.methods.rivals.chain_tagger import ChainModel
from posmi_core.methods.rivals.learner import LearnedChain, Learner
from posmi_core.methods.rivals.settings import (
    Decoding,
    decoding_field,
    iterations_field,
    penalty_field,
)
from posmi_core.methods.rivals.tables import chain_cost, word_features
from posmi_core.methods.settings import Settings
from posmi_core.numerics import lbfgs
from posmi_core.numerics.sparse import Sparse

MOST_ITERATIONS, FIRST_WEIGHTS = 1_000, 0.01
SETTLED = 1e-5  # nats per token and step


class FeatureHmmSettings(Settings):
    iterations: int | None = iterations_field(None, "Steps of L-BFGS: until it settles, or 1,000.")
    penalty: float = penalty_field(0.5)
    decoding: Decoding = decoding_field("posterior")


class LearnedFeatures(LearnedChain, lbfgs.Ascent):
    log_likelihood: float


class FeatureHmm(Learner[FeatureHmmSettings]):
    learned: LearnedFeatures

    @cached_property
    def _features(self) -> Sparse:
        return word_features(self.text)

    def begin(self) -> None:
        size = self.settings.clusters
        count = (size + 1) ** 2 + self._features.shape[1] * size
        weights = self.random().uniform(-FIRST_WEIGHTS, FIRST_WEIGHTS, count).astype(np.float32)
        self.learned.steps = self.settings.iterations or MOST_ITERATIONS
        lbfgs.begin(self.learned, self.objective, weights)

    def advance(self, step: int) -> None:
        lbfgs.ascend(self.learned, self.objective)
        if self.settings.iterations is None and lbfgs.recent_gain(self.learned) < SETTLED * len(
            self.text
        ):
            self.learned.steps = step

    def objective(self, weights: Floats) -> tuple[float, Floats]:
        """ln p(corpus) − κ|w|². The transitions' weights come first, then (F, K) the features'."""
        text, tags, penalty = self.text, self.settings.clusters + 1, self.settings.penalty
        transitions = log_softmax(weights[: tags**2].reshape(tags, tags).astype(np.float64), axis=1)
        emissions = self._features @ weights[tags**2 :].reshape(-1, tags - 1)
        emissions -= emissions.max()
        factors = np.exp(emissions)
        totals = factors.sum(0, dtype=np.float64)
        emissions -= np.log(totals).astype(np.float32)
        sums = Chain(transitions, emissions).sums(
            text.tokens, text.offsets, threads=self.resources.threads
        )
        by_pair = sums.transitions - np.exp(transitions) * sums.transitions.sum(1, keepdims=True)
        counts = sums.emissions.astype(np.float32)
        factors *= (sums.transitions.sum(0)[:-1] / totals).astype(np.float32)
        by_feature = self._features.T @ (counts - factors)
        gradient = np.concatenate([by_pair.ravel(), by_feature.ravel()], dtype=np.float32)
        self.learned.transitions = transitions
        self.learned.emissions = emissions
        self.learned.counts = counts
        self.learned.log_likelihood = sums.log_total / len(text)
        return lbfgs.penalised(sums.log_total, gradient, weights, penalty)

    def measures(self) -> dict[str, float]:
        return {"log_likelihood": self.learned.log_likelihood}

    def model(self) -> ChainModel:
        learned = self.learned
        return ChainModel(learned.transitions, learned.emissions, learned.counts, self.measures())

    def cost(self) -> Cost:
        passes = 2 * min(self.settings.iterations or MOST_ITERATIONS, MOST_ITERATIONS)
        return chain_cost(self.text, self.settings.clusters, 1, passes, self.resources, tables=30)


METHOD = Method(
    "feature-hmm",
    "Feature HMM",
    "An HMM that emits words by their spelling features, trained by L-BFGS.",
    FeatureHmmSettings,
    FeatureHmm.implementation,
    curves=("log_likelihood",),
    duration=Duration(13, 1, by_iterations(550)),
)
