"""CRF autoencoders (Ammar et al. 2014; Lin et al. 2015): a CRF tags a sentence, and each tag must
regenerate its word's Brown class, or its vector. An HMM trains first, to give the first decoder."""

from abc import abstractmethod
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array
from scipy.special import digamma

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Cost, Duration, Method
from posmi_core.methods.chains.chain import Chain, PathSums
from posmi_core.methods.rivals.brown import brown_classes
from posmi_core.methods.rivals.chain_tagger import ChainModel, token_scores
from posmi_core.methods.rivals.feature_hmm import FeatureHmm, FeatureHmmSettings, LearnedFeatures
from posmi_core.methods.rivals.hmm import Hmm, HmmSettings, LearnedHmm
from posmi_core.methods.rivals.learner import Learner
from posmi_core.methods.rivals.settings import (
    ITERATION_LIMIT,
    Decoding,
    decoding_field,
    iterations_field,
    penalty_field,
    vectors_field,
)
from posmi_core.methods.rivals.tables import chain_cost, given_vectors, normalised
from posmi_core.methods.settings import Settings
from posmi_core.numerics import lbfgs
from posmi_core.numerics.sparse import Sparse, canonical, count_pairs, incidence
from posmi_core.spelling.features import affixes, shape, signs


class AutoencoderSettings(Settings):
    iterations: int = iterations_field(50, "Rounds of a step for the CRF and one for the decoder.")
    start: Literal["hmm", "feature-hmm"] = Field(
        "feature-hmm", title="Start from", description="The model that gives the first decoder."
    )
    start_iterations: int = Field(
        200,
        ge=1,
        le=ITERATION_LIMIT,
        title="Iterations of the start",
        description="How long that model trains.",
    )
    penalty: float = penalty_field(1.0)
    decoding: Decoding = decoding_field("viterbi")


class CrfAutoencoderSettings(AutoencoderSettings):
    classes: int = Field(
        100,
        ge=2,
        le=1_000,
        title="Brown classes",
        description="Each tag must regenerate its word's class, out of this many.",
    )
    eta: float = Field(
        1.1, ge=0.01, le=1e6, title="Decoder prior η", description="Its Dirichlet prior."
    )


class GaussianAutoencoderSettings(AutoencoderSettings):
    variance: float = Field(
        0.45,
        ge=1e-3,
        le=1e3,
        title="Variance",
        description="Of each Gaussian, as a multiple of the variance of the word vectors.",
    )
    embeddings: str | None = vectors_field()


S = TypeVar("S", bound=AutoencoderSettings)

COMMON_WORD, AFFIX_SHARE = 100, 1 / 500


class _Learned(LearnedHmm, LearnedFeatures):
    """The autoencoder's state in training. The HMM that it starts from writes to the same one."""

    decoder: Floats
    classes: Ints
    reconstruction: float


class Autoencoder(Learner[S]):
    learned: _Learned

    @abstractmethod
    def decoder(self, counts: Floats) -> Floats:
        """(V, K) ln R, the score of each word under each tag, from (V, K) expected counts."""

    @cached_property
    def _starting_hmm(self) -> Hmm | FeatureHmm:
        settings = self.settings
        values: dict[str, Any] = {"clusters": settings.clusters, "seed": settings.seed}
        values["iterations"] = settings.start_iterations
        starter: Hmm | FeatureHmm = (
            Hmm(self.text, HmmSettings(**values), self.resources)
            if settings.start == "hmm"
            else FeatureHmm(self.text, FeatureHmmSettings(**values), self.resources)
        )
        starter.learned = self.learned
        return starter

    @cached_property
    def _features(self) -> Sparse:
        """(V + 1, F) the features of each word. The last row is the boundary."""
        words, counts = self.text.words, self.text.counts.tolist()
        pieces = [[name for name in affixes(word, 3, 3) if len(name) > 2] for word in words]
        common = set(incidence(pieces, int(AFFIX_SHARE * len(words)) + 1)[1])
        rows = [
            [shape(word), *signs(word)[1:], *filter(common.__contains__, word_affixes)]
            + ["=" + word.lower()] * (count >= COMMON_WORD)
            for word, word_affixes, count in zip(words, pieces, counts, strict=True)
        ]
        return incidence([*rows, ["boundary"]])[0]

    @cached_property
    def _around(self) -> list[Ints]:
        return [self.text.shifted(offset) % (len(self.text.words) + 1) for offset in (-1, 0, 1)]

    @cached_property
    def _sum_by_neighbour(self) -> list[Sparse]:
        """For each side, (V + 1, N) ones that sum the tokens' rows by the word on that side."""
        size = len(self.text.words) + 1, len(self.text)
        return [count_pairs(ids, np.arange(size[1]), size) for ids in self._around]

    @property
    def _started(self) -> bool:
        return hasattr(self.learned, "decoder")

    def begin(self) -> None:
        self._starting_hmm.begin()
        self.learned.steps += self.settings.iterations

    def advance(self, step: int) -> None:
        learned, size = self.learned, self.settings.clusters
        if step <= self.settings.start_iterations:
            return self._starting_hmm.advance(step)
        started, learned.decoder = self._started, self.decoder(learned.counts)
        if started:
            lbfgs.reevaluate(learned, self.objective)
        else:
            count = (size + 1) ** 2 + 3 * self._features.shape[1] * size
            lbfgs.begin(learned, self.objective, np.zeros(count, dtype=np.float32))
        lbfgs.ascend(learned, self.objective)
        return None

    def _tables(self, weights: Floats) -> tuple[Floats, Floats]:
        """The transitions, and (3, V + 1, K) the scores of a word before, at and after a token."""
        tags = self.settings.clusters + 1
        by_side = weights[tags**2 :].reshape(3, -1, tags - 1)
        return weights[: tags**2].reshape(tags, tags), np.stack(
            [self._features @ w for w in by_side]
        )

    def _sums(self, transitions: Floats, scores: Floats) -> PathSums:
        rows = np.arange(len(scores), dtype=np.int32)
        return Chain(transitions, scores).sums(
            rows, self.text.offsets, threads=self.resources.threads
        )

    def objective(self, weights: Floats) -> tuple[float, Floats]:
        """Σ ln Z(scores + ln R) − ln Z(scores), less the penalty."""
        learned, (transitions, tables) = self.learned, self._tables(weights)
        scores = token_scores(tables[1], tables[::2], self._around)
        free = self._sums(transitions, scores)
        bound = self._sums(transitions, scores + learned.decoder.take(self.text.tokens, axis=0))
        surplus = (bound.emissions - free.emissions).astype(np.float32)
        parts = [self._features.T @ (gather @ surplus) for gather in self._sum_by_neighbour]
        parts.insert(0, bound.transitions - free.transitions)
        value = bound.log_total - free.log_total
        learned.counts = (self._sum_by_neighbour[1] @ bound.emissions)[:-1]
        learned.reconstruction = value / len(self.text)
        gradient = np.concatenate([part.ravel() for part in parts], dtype=np.float32)
        return lbfgs.penalised(value, gradient, weights, self.settings.penalty)

    def measures(self) -> dict[str, float]:
        name = "reconstruction" if self._started else "log_likelihood"
        return {name: getattr(self.learned, name)}

    def phase(self, step: int) -> str:
        return "" if self._started else f"training the {self.settings.start} to start from"

    def model(self) -> ChainModel:
        if not self._started:
            return self._starting_hmm.model()
        transitions, tables = self._tables(self.learned.weights)
        emissions = tables[1, :-1] + self.learned.decoder
        return ChainModel(transitions, emissions, self.learned.counts, self.measures(), tables[::2])

    def cost(self) -> Cost:
        size, start = self.settings.clusters, self._starting_hmm.cost()
        passes = chain_cost(
            self.text, size, 1, 8 * min(self.settings.iterations, 50), self.resources
        )
        by_token = len(self.text) * ((size + 8) * (36 + 16 * self.resources.threads) + 100)
        return Cost(start.memory + by_token, start.seconds + passes.seconds)


class CrfAutoencoder(Autoencoder[CrfAutoencoderSettings]):
    def decoder(self, counts: Floats) -> Floats:
        if not hasattr(self.learned, "classes"):
            self.learned.classes = brown_classes(self.text, self.settings.classes)
        classes = self.learned.classes
        members = canonical(csr_array((np.ones(len(classes)), (classes, np.arange(len(classes))))))
        expected = members @ counts.astype(np.float64) + self.settings.eta
        scores: Floats = (digamma(expected) - digamma(expected.sum(0)))[classes]
        return scores.astype(np.float32)


class GaussianAutoencoder(Autoencoder[GaussianAutoencoderSettings]):
    @cached_property
    def _vectors(self) -> Floats:
        """The word vectors, centred, with a mean variance of 1 over tokens and dimensions."""
        vectors = given_vectors(self.text, self.resources)
        shares = self.text.counts / len(self.text)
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


CATEGORICAL = Method(
    "crf-autoencoder",
    "CRF autoencoder",
    "A CRF's tags must regenerate each word's Brown class.",
    CrfAutoencoderSettings,
    CrfAutoencoder.implementation,
    curves=("log_likelihood", "reconstruction"),
    duration=Duration(10, 1),
)


GAUSSIAN = Method(
    "gaussian-crf-autoencoder",
    "Gaussian autoencoder",
    "A CRF's tags must regenerate each word's vector.",
    GaussianAutoencoderSettings,
    GaussianAutoencoder.implementation,
    curves=("log_likelihood", "reconstruction"),
    duration=Duration(10, 1),
)
