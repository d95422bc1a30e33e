"""A hidden Markov model, trained by Baum-Welch."""

import numpy as np

from posmi_core.corpus.text import Floats
from posmi_core.methods.base import Cost
from posmi_core.methods.chains.chain import Chain
from posmi_core.methods.rivals.chain_tagger import ChainModel
from posmi_core.methods.rivals.learner import Learner
from posmi_core.methods.rivals.settings import HISTORY, HmmSettings
from posmi_core.methods.rivals.tables import allowed_tags, chain_cost, logarithm, normalised

MOST_ITERATIONS = 1_000
SETTLED = 1e-7  # nats per token and iteration
LEAST_COUNT = 1e-20  # a history that never occurs gets an even distribution


class Hmm(Learner[HmmSettings]):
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
        self.known["steps"] = settings.iterations or MOST_ITERATIONS
        self._estimate(transitions, emissions)

    def advance(self, step: int) -> None:
        known = self.known
        before = known["log_likelihood"]
        self._estimate(known["transition_counts"], known["counts"])
        if self.settings.iterations is None and known["log_likelihood"] - before < SETTLED:
            known["steps"] = step

    def _estimate(self, transition_counts: Floats, counts: Floats) -> None:
        """Set the model from counts, and count afresh under it."""
        text, threads = self.text, self.resources.threads
        transitions = np.log(normalised(transition_counts + LEAST_COUNT, -1))
        emissions = logarithm(normalised(counts, 0).astype(np.float32))
        sums = Chain(transitions, emissions).sums(text.tokens, text.offsets, threads=threads)
        self.known.update(
            transitions=transitions,
            emissions=emissions,
            transition_counts=sums.transitions,
            counts=sums.emissions,
            log_likelihood=sums.log_total / len(text),
        )

    def measures(self) -> dict[str, float]:
        return {"log_likelihood": self.known["log_likelihood"]}

    def model(self) -> ChainModel:
        known = self.known
        return ChainModel(
            known["transitions"], known["emissions"], known["counts"], self.measures()
        )

    def cost(self) -> Cost:
        settings = self.settings
        passes = min(settings.iterations or MOST_ITERATIONS, MOST_ITERATIONS)
        return chain_cost(
            self.text, settings.clusters, HISTORY[settings.order], passes, self.resources
        )


implementation = Hmm.implementation
