"""Contrastive estimation (Smith and Eisner 2005): a sentence should outscore its own edits.

Unless the prior's variance is given, a fit for each candidate comes first, with some text held out.
"""

from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Cost, Duration, Method, by_iterations
from posmi_core.methods.chains.chain import Chain
from posmi_core.methods.chains.lattices import SWAP, SWAP_OR_DELETE
from posmi_core.methods.rivals.chain_tagger import ChainModel
from posmi_core.methods.rivals.learner import LearnedChain, Learner
from posmi_core.methods.rivals.settings import (
    HISTORY,
    Decoding,
    DictionarySettings,
    decoding_field,
    iterations_field,
    order_field,
    spelling_field,
)
from posmi_core.methods.rivals.tables import allowed_tags, chain_cost, word_features
from posmi_core.numerics import lbfgs
from posmi_core.numerics.sparse import Sparse

EDITS = {"trans1": SWAP, "del1ortrans1": SWAP_OR_DELETE}
VARIANCES = (0.1, 1.0, 10.0)
MOST_ITERATIONS, HELD_OUT_TOKENS, NOISE = 200, 5_000, 0.1
SETTLED = 1e-4  # of the objective, per step


class ContrastiveCrfSettings(DictionarySettings):
    order: Literal["auto", "bigram", "trigram"] = order_field(
        "auto", " auto takes trigrams with a dictionary, and bigrams without."
    )
    iterations: int | None = iterations_field(None, "Steps of L-BFGS: until it settles, or 200.")
    neighbourhood: Literal["trans1", "del1ortrans1"] = Field(
        "trans1",
        title="Neighbourhood",
        description="Set each sentence against its swaps of two adjacent words, or against its "
        "deletions of a word too.",
    )
    variance: float | None = Field(
        None,
        ge=1e-6,
        le=1e12,
        title="Prior variance σ²",
        description="Of each weight. By default it is chosen on held-out text, without tags.",
    )
    spelling: bool = spelling_field(
        False, "Add features for capitals, hyphens, digits and endings."
    )
    decoding: Decoding = decoding_field("viterbi")


class _Learned(LearnedChain, lbfgs.Ascent):
    held_out: list[float]  # the contrast that each trial has reached
    variance: float
    fit_ends: int
    contrast: float


class ContrastiveCrf(Learner[ContrastiveCrfSettings]):
    learned: _Learned

    @cached_property
    def _features(self) -> Sparse:
        return word_features(self.text, self.settings.spelling)

    @cached_property
    def _forbidden(self) -> np.ndarray:
        return ~allowed_tags(self.resources.dictionary, self.text, self.settings.clusters)

    @property
    def _history(self) -> int:
        return HISTORY.get(self.settings.order, 2 if self.resources.dictionary else 1)

    @property
    def _most(self) -> int:
        return self.settings.iterations or MOST_ITERATIONS

    @cached_property
    def _kept(self) -> int:
        """How many sentences the trials train on. The rest, at most a fifth, are held out."""
        offsets, held_out = self.text.offsets, min(HELD_OUT_TOKENS, len(self.text) // 5)
        return max(1, int(np.searchsorted(offsets, len(self.text) - held_out)))

    @property
    def _trials(self) -> int:
        chosen = self.settings.variance is None and self._kept < self.text.sentence_count
        return len(VARIANCES) if chosen else 0

    @property
    def _trying(self) -> bool:
        return len(self.learned.held_out) < self._trials

    def begin(self) -> None:
        self.learned.held_out = []
        self._begin_fit(0)

    def _begin_fit(self, step: int) -> None:
        learned, size = self.learned, self.settings.clusters
        results = learned.held_out
        choice = len(results) if self._trying else int(np.argmax(results)) if results else 1
        learned.variance = self.settings.variance or VARIANCES[choice]
        learned.fit_ends = step + self._most
        learned.steps = learned.fit_ends + (self._trials - len(results)) * self._most
        count = (size + 1) ** (self._history + 1) + self._features.shape[1] * size
        noise = 0 if self._forbidden.any() else NOISE  # or all tags would stay alike
        lbfgs.begin(
            learned, self.objective, self.random().normal(0, noise, count).astype(np.float32)
        )

    def advance(self, step: int) -> None:
        learned = self.learned
        if step > learned.fit_ends:
            learned.held_out.append(self._contrast(self.text.offsets[self._kept :])[0])
            self._begin_fit(step - 1)
        lbfgs.ascend(learned, self.objective)
        if self.settings.iterations is None and lbfgs.recent_gain(learned) <= SETTLED * abs(
            learned.value
        ):
            learned.steps -= learned.fit_ends - step
            learned.fit_ends = step

    def objective(self, weights: Floats) -> tuple[float, Floats]:
        """Σ ln p(sentence | its neighbourhood) − |θ|² / 2σ². The transitions come first in θ."""
        learned, size = self.learned, self.settings.clusters
        shape = (size + 1,) * (self._history + 1)
        learned.transitions = weights[: np.prod(shape)].reshape(shape)
        learned.emissions = self._features @ weights[np.prod(shape) :].reshape(-1, size)
        learned.emissions[self._forbidden] = -np.inf
        offsets = self.text.offsets[: self._kept + 1] if self._trying else self.text.offsets
        value, gradient, learned.counts = self._contrast(offsets)
        learned.contrast = value / int(offsets[-1])
        return lbfgs.penalised(value, gradient, weights, 0.5 / learned.variance)

    def _contrast(self, offsets: Ints) -> tuple[float, Floats, Floats]:
        chain = Chain(self.learned.transitions, self.learned.emissions)
        written, edited = (
            chain.sums(self.text.tokens, offsets, edits, self.resources.threads)
            for edits in (0, EDITS[self.settings.neighbourhood])
        )
        by_feature = self._features.T @ (written.emissions - edited.emissions).astype(np.float32)
        parts = (written.transitions - edited.transitions).ravel(), by_feature.ravel()
        value = written.log_total - edited.log_total
        return value, np.concatenate(parts, dtype=np.float32), written.emissions

    def measures(self) -> dict[str, float]:
        return {"contrast": self.learned.contrast, "variance": self.learned.variance}

    def phase(self, step: int) -> str:
        return f"trying σ² = {self.learned.variance:g}" if self._trying else ""

    def model(self) -> ChainModel:
        learned = self.learned
        counts = learned.counts + 1e-6 * ~self._forbidden  # a held-out word has none
        return ChainModel(learned.transitions, learned.emissions, counts, self.measures())

    def cost(self) -> Cost:
        passes = 5 * min(self._most, MOST_ITERATIONS) * (1 + self._trials)
        return chain_cost(
            self.text, self.settings.clusters, self._history, passes, self.resources, 30
        )


METHOD = Method(
    "contrastive-crf",
    "Contrastive CRF",
    "Learns to prefer each sentence to its slight corruptions. Made for a tag dictionary.",
    ContrastiveCrfSettings,
    ContrastiveCrf.implementation,
    curves=("contrast", "variance"),
    duration=Duration(55, 1.1, by_iterations(150)),
    all_cores=True,
)
