"""CRF autoencoders (Ammar et al. 2014; Lin et al. 2015): a CRF tags a sentence, and each tag must
regenerate its word's Brown class, or its vector. An HMM trains first, to give the first decoder."""

from abc import abstractmethod
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Cost, Implementation
from posmi_core.methods.chains.chain import Chain, Sums
from posmi_core.methods.rivals.brown import brown_classes
from posmi_core.methods.rivals.chain_tagger import ChainModel, token_scores
from posmi_core.methods.rivals.feature_hmm import FeatureHmm
from posmi_core.methods.rivals.hmm import Hmm
from posmi_core.methods.rivals.learner import Learner
from posmi_core.methods.rivals.settings import (
    AutoencoderSettings,
    CrfAutoencoderSettings,
    FeatureHmmSettings,
    GaussianAutoencoderSettings,
    HmmSettings,
)
from posmi_core.methods.rivals.tables import chain_cost, given_vectors, normalised
from posmi_core.numerics import lbfgs
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, incidence
from posmi_core.spelling.features import affixes, shape, signs

S = TypeVar("S", bound=AutoencoderSettings)

COMMON_WORD, AFFIX_SHARE = 100, 1 / 500


class Autoencoder(Learner[S]):
    @abstractmethod
    def decoder(self, counts: Floats) -> Floats:
        """(V, K) ln R, the score of each word under each tag, from (V, K) expected counts."""

    @cached_property
    def _starter(self) -> Hmm | FeatureHmm:
        own = self.settings
        values: dict[str, Any] = {"clusters": own.clusters, "seed": own.seed}
        values["iterations"] = own.start_iterations
        starter: Hmm | FeatureHmm = (
            Hmm(self.text, HmmSettings(**values), self.resources)
            if own.start == "hmm"
            else FeatureHmm(self.text, FeatureHmmSettings(**values), self.resources)
        )
        starter.known = self.known
        return starter

    @cached_property
    def _features(self) -> Sparse:
        """(V + 1, F). The last row is the boundary."""
        words, counts = self.text.words, self.text.counts.tolist()
        pieces = [[name for name in affixes(word, 3, 3) if len(name) > 2] for word in words]
        common = set(incidence(pieces, int(AFFIX_SHARE * len(words)) + 1)[1])
        rows = [
            [shape(word), *signs(word)[1:], *filter(common.__contains__, own)]
            + ["=" + word.lower()] * (count >= COMMON_WORD)
            for word, own, count in zip(words, pieces, counts, strict=True)
        ]
        return incidence([*rows, ["boundary"]])[0]

    @cached_property
    def _around(self) -> list[Ints]:
        return [self.text.shifted(offset) % (len(self.text.words) + 1) for offset in (-1, 0, 1)]

    @cached_property
    def _gatherers(self) -> list[Sparse]:
        """For each side, (V + 1, N) ones that sum the tokens' rows by the word on that side."""
        size = len(self.text.words) + 1, len(self.text)
        return [count_pairs(ids, np.arange(size[1]), size) for ids in self._around]

    @property
    def _started(self) -> bool:
        return "decoder" in self.known

    def begin(self) -> None:
        self._starter.begin()
        self.known["steps"] += self.settings.iterations

    def advance(self, step: int) -> None:
        known, size = self.known, self.settings.clusters
        if step <= self.settings.start_iterations:
            return self._starter.advance(step)
        started, known["decoder"] = self._started, self.decoder(known["counts"])
        if started:
            lbfgs.look_again(known, self.objective)
        else:
            count = (size + 1) ** 2 + 3 * self._features.shape[1] * size
            lbfgs.begin(known, self.objective, np.zeros(count, dtype=np.float32))
        lbfgs.ascend(known, self.objective)
        return None

    def _tables(self, weights: Floats) -> tuple[Floats, Floats]:
        """The transitions, and (3, V + 1, K) the scores of a word before, at and after a token."""
        tags = self.settings.clusters + 1
        by_side = weights[tags**2 :].reshape(3, -1, tags - 1)
        return weights[: tags**2].reshape(tags, tags), np.stack(
            [self._features @ w for w in by_side]
        )

    def _sums(self, transitions: Floats, scores: Floats) -> Sums:
        rows = np.arange(len(scores), dtype=np.int32)
        return Chain(transitions, scores).sums(
            rows, self.text.offsets, threads=self.resources.threads
        )

    def objective(self, weights: Floats) -> tuple[float, Floats]:
        """Σ ln Z(scores + ln R) − ln Z(scores), less the penalty."""
        known, (transitions, tables) = self.known, self._tables(weights)
        scores = token_scores(tables[1], tables[::2], self._around)
        free = self._sums(transitions, scores)
        bound = self._sums(transitions, scores + known["decoder"].take(self.text.tokens, axis=0))
        surplus = (bound.emissions - free.emissions).astype(np.float32)
        parts = [self._features.T @ (gather @ surplus) for gather in self._gatherers]
        parts.insert(0, bound.transitions - free.transitions)
        value = bound.log_total - free.log_total
        known["counts"] = (self._gatherers[1] @ bound.emissions)[:-1]
        known["reconstruction"] = value / len(self.text)
        gradient = np.concatenate([part.ravel() for part in parts], dtype=np.float32)
        return lbfgs.penalised(value, gradient, weights, self.settings.penalty)

    def measures(self) -> dict[str, float]:
        name = "reconstruction" if self._started else "log_likelihood"
        return {name: self.known[name]}

    def phase(self, step: int) -> str:
        return "" if self._started else f"training the {self.settings.start} to start from"

    def model(self) -> ChainModel:
        if not self._started:
            return self._starter.model()
        transitions, tables = self._tables(self.known["weights"])
        emissions = tables[1, :-1] + self.known["decoder"]
        return ChainModel(
            transitions, emissions, self.known["counts"], self.measures(), tables[::2]
        )

    def cost(self) -> Cost:
        size, start = self.settings.clusters, self._starter.cost()
        own = chain_cost(self.text, size, 1, 8 * min(self.settings.iterations, 50), self.resources)
        by_token = len(self.text) * ((size + 8) * (36 + 16 * self.resources.threads) + 100)
        return Cost(start.memory + by_token, start.seconds + own.seconds)


class CrfAutoencoder(Autoencoder[CrfAutoencoderSettings]):
    def decoder(self, counts: Floats) -> Floats:
        if "classes" not in self.known:
            self.known["classes"] = brown_classes(self.text, self.settings.classes)
        classes = self.known["classes"]
        members = canonical(csr_array((np.ones(len(classes)), (classes, np.arange(len(classes))))))
        expected = members @ counts.astype(np.float64) + self.settings.eta
        scores: Floats = (digamma(expected) - digamma(expected.sum(0)))[classes]
        return scores.astype(np.float32)


class GaussianAutoencoder(Autoencoder[GaussianAutoencoderSettings]):
    @cached_property
    def _vectors(self) -> Floats:
        """Centred, and scaled to a mean variance of 1 over tokens and dimensions."""
        vectors, shares = (
            given_vectors(self.text, self.resources),
            self.text.counts / len(self.text),
        )
        centred = vectors - shares @ vectors
        scaled: Floats = centred / max(np.sqrt((shares @ centred**2).mean()), 1e-12)
        return scaled

    def decoder(self, counts: Floats) -> Floats:
        vectors, variance = self._vectors, self.settings.variance
        means = normalised(counts, 0).T @ vectors
        distances = (vectors**2).sum(1)[:, None] - 2 * vectors @ means.T + (means**2).sum(1)
        scores: Floats = -0.5 * (
            distances / variance + vectors.shape[1] * np.log(2 * np.pi * variance)
        )
        return scores.astype(np.float32)


def implementation(name: str) -> Implementation:
    return (GaussianAutoencoder if "gaussian" in name else CrfAutoencoder).implementation(name)
