"""The Bayesian HMM of Goldwater and Griffiths (2007).

Its tagger is the HMM whose parameters are their posterior means under the latest sample.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Literal

import numpy as np
from pydantic import Field
from scipy.special import gammaln

from posmi_core.corpus.text import Floats, Ints
from posmi_core.methods.base import Cost, Duration, Method, by_iterations
from posmi_core.methods.rivals import gibbs
from posmi_core.methods.rivals.chain_tagger import ChainModel
from posmi_core.methods.rivals.learner import Learned, Learner
from posmi_core.methods.rivals.settings import (
    HISTORY,
    Decoding,
    DictionarySettings,
    Order,
    decoding_field,
    iterations_field,
    order_field,
)
from posmi_core.methods.rivals.tables import (
    allowed_tags,
    chain_cost,
    count_transitions,
    logarithm,
    normalised,
    padded,
)
from posmi_core.methods.rivals.word_tagger import WordModel
from posmi_core.numerics import lanes

STRIDE = 0.1  # a proposal's standard deviation, as a share of the prior's present value
PRIOR_RANGE = 1e-6, 1e6
LARGEST_BINNED = 64

Evidence = Callable[[Floats], Floats]


class BayesianHmmSettings(DictionarySettings):
    order: Order = order_field("trigram")
    iterations: int = iterations_field(2_000, "Sweeps of the sampler over the corpus.")
    sampling: Literal["token", "word"] = Field(
        "token", title="Sampling", description="A tag for each token, or one for all of a word's."
    )
    priors: Literal["fixed", "inferred", "inferred-per-tag"] = Field(
        "inferred-per-tag",
        title="Priors",
        description="Keep α and β as given, or sample them too, with one β or one for each tag.",
    )
    alpha: float = Field(
        0.003,
        ge=1e-6,
        le=1e6,
        title="Transition prior α",
        description="The Dirichlet prior on transitions, or where it starts. Small is sparse.",
    )
    beta: float = Field(
        1.0,
        ge=1e-6,
        le=1e6,
        title="Emission prior β",
        description="The Dirichlet prior on each tag's words, or where it starts.",
    )
    first_temperature: float = Field(
        2.0, ge=0.01, le=100, title="First temperature", description="Above 1, the sampler roams."
    )
    last_temperature: float = Field(
        0.08,
        ge=0.01,
        le=100,
        title="Last temperature",
        description="Below 1, it settles. With both at 1 there is no annealing.",
    )
    decoding: Decoding = decoding_field("posterior")


def transition_evidence(counts: gibbs.Counts) -> Evidence:
    """ln p(tags | α), for α as an array of one."""
    _, values, times = gibbs.count_histogram(counts.grams, False, LARGEST_BINNED)
    histories, size = counts.histories[counts.histories > 0], counts.grams.shape[1]

    def evidence(alpha: Floats) -> Floats:
        cells = times @ (gammaln(values + alpha) - gammaln(alpha))
        return np.array([cells + (gammaln(size * alpha) - gammaln(histories + size * alpha)).sum()])

    return evidence


def emission_evidence(counts: gibbs.Counts, vocabulary: Ints) -> Evidence:
    """(K,) ln p(a tag's words | its β). vocabulary: (K,) how many words each tag may emit."""
    tags, values, times = gibbs.count_histogram(counts.emitted, True, LARGEST_BINNED)

    def evidence(betas: Floats) -> Floats:
        cells = times * (gammaln(values + betas[tags]) - gammaln(betas)[tags])
        wholes: Floats = gammaln(vocabulary * betas) - gammaln(counts.totals + vocabulary * betas)
        return np.bincount(tags, cells, len(betas)) + wholes

    return evidence


def metropolis(values: Floats, evidence: Evidence, rng: np.random.Generator) -> Floats:
    """One Metropolis-Hastings step for each value, under a flat prior."""
    new = rng.normal(values, STRIDE * values)
    new = np.where((new < PRIOR_RANGE[0]) | (new > PRIOR_RANGE[1]), values, new)
    hastings = np.log(values / new) + (new - values) ** 2 * (values**-2 - new**-2) / (2 * STRIDE**2)
    accepted = rng.random(len(values)) < np.exp(
        (evidence(new) - evidence(values) + hastings).clip(max=0)
    )
    return np.where(accepted, new, values)


class _Learned(Learned):
    """The state in training. It also holds the arrays of `gibbs.Counts`."""

    tags: Ints
    alpha: Floats
    betas: Floats
    temperature: float
    log_joint: float


class BayesianHmm(Learner[BayesianHmmSettings]):
    learned: _Learned

    @cached_property
    def _allowed(self) -> np.ndarray:
        return allowed_tags(self.resources.dictionary, self.text, self.settings.clusters)

    @cached_property
    def _options(self) -> tuple[Floats, Ints]:
        table = lanes.table(*self._allowed.shape)
        table[:, : self.settings.clusters] = self._allowed
        return table, self._allowed.sum(1)

    @cached_property
    def _vocabulary(self) -> Ints:
        sizes: Ints = self._allowed.sum(0).clip(min=1)
        return sizes

    @cached_property
    def _places(self) -> Ints:
        return padded(self.text.tokens, self.text.offsets, 0, 2)[1]

    @cached_property
    def _places_by_word(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.text.tokens, kind="stable")
        return self._places[order], np.append(0, self.text.counts.cumsum())

    @property
    def counts(self) -> gibbs.Counts:
        return gibbs.Counts._make(getattr(self.learned, name) for name in gibbs.Counts._fields)

    def priors(self) -> gibbs.Priors:
        size, betas = self.settings.clusters, self.learned.betas
        table = lanes.table(2, size)
        table[:], table[:, :size] = 1, [betas, betas * self._vocabulary]
        return gibbs.Priors(float(self.learned.alpha[0]), table)

    def begin(self) -> None:
        text, settings, choices = self.text, self.settings, self._options[1]
        options = np.argsort(~self._allowed, axis=1, kind="stable")
        if settings.sampling == "word":
            labels = options[np.arange(len(choices)), self.random().integers(choices)][text.tokens]
        else:
            labels = options[text.tokens, self.random().integers(choices[text.tokens])]
        self.learned.steps = settings.iterations
        self.learned.alpha = np.array([settings.alpha])
        self.learned.betas = np.full(settings.clusters, settings.beta)
        self.learned.temperature = settings.first_temperature
        self.set_sample(labels)

    def set_sample(self, labels: Ints) -> None:
        text, size = self.text, self.settings.clusters
        grams = count_transitions(labels, text.offsets, size, HISTORY[self.settings.order])
        grams = grams.reshape(-1, size + 1)
        cells = text.tokens.astype(np.int64) * size + labels
        emitted = np.bincount(cells, minlength=len(text.words) * size).reshape(-1, size)
        tables = grams, grams.sum(1), emitted, emitted.sum(0)
        counts = gibbs.Counts._make(table.astype(np.int32) for table in tables)
        vars(self.learned).update(counts._asdict())
        self.learned.tags = padded(labels, text.offsets, size, 2)[0]
        self._weigh(None)

    def sample(self) -> Ints:
        """(N,) each token's tag."""
        labels: Ints = self.learned.tags[self._places]
        return labels

    def advance(self, step: int) -> None:
        learned, settings, rng = self.learned, self.settings, self.random(step)
        way = (step - 1) / (settings.iterations - 1) if settings.iterations > 1 else 1
        learned.temperature = (
            settings.first_temperature ** (1 - way) * settings.last_temperature**way
        )
        by_word = settings.sampling == "word"
        places, groups = self._places_by_word if by_word else (self._places, self.text.tokens)
        (gibbs.sweep_words if by_word else gibbs.sweep_tokens)(
            learned.tags,
            places,
            groups,
            *self._options,
            settings.order == "trigram",
            self.counts,
            self.priors(),
            1 / learned.temperature,
            rng.random(len(groups)),
            lanes.table(1, settings.clusters),
        )
        self._weigh(None if settings.priors == "fixed" else rng)

    def _weigh(self, rng: np.random.Generator | None) -> None:
        """Find the probability of the sample. With a generator, draw new priors first."""
        learned, size = self.learned, self.settings.clusters
        of_alpha = transition_evidence(self.counts)
        of_betas = emission_evidence(self.counts, self._vocabulary)
        if rng:
            learned.alpha = metropolis(learned.alpha, of_alpha, rng)
            if self.settings.priors == "inferred-per-tag":
                learned.betas = metropolis(learned.betas, of_betas, rng)
            else:
                shared = metropolis(
                    learned.betas[:1],
                    lambda beta: of_betas(beta.repeat(size)).sum(keepdims=True),
                    rng,
                )
                learned.betas = shared.repeat(size)
        learned.log_joint = float(of_alpha(learned.alpha)[0] + of_betas(learned.betas).sum())

    def measures(self) -> dict[str, float]:
        learned = self.learned
        return {
            "log_likelihood": learned.log_joint / len(self.text),
            "temperature": learned.temperature,
            "alpha": float(learned.alpha[0]),
            "beta": float(np.exp(np.log(learned.betas).mean())),
        }

    def model(self) -> ChainModel | WordModel:
        learned, settings, counts = self.learned, self.settings, self.counts
        per_tag = settings.priors == "inferred-per-tag"
        notes = (
            {"beta": [f"{float(f'{beta:.2g}'):g}" for beta in learned.betas]} if per_tag else None
        )
        if settings.sampling == "word":
            return WordModel(counts.emitted.argmax(1), self.measures(), notes=notes)
        shape = (settings.clusters + 1,) * (HISTORY[settings.order] + 1)
        transitions = np.log(normalised(counts.grams + learned.alpha, 1)).reshape(shape)
        emissions = logarithm(normalised((counts.emitted + learned.betas) * self._allowed, 0))
        tables = (table.astype(np.float32) for table in (emissions, counts.emitted))
        return ChainModel(transitions, next(tables), next(tables), self.measures(), notes=notes)

    def cost(self) -> Cost:
        settings, history = self.settings, HISTORY[self.settings.order]
        decodings = 0 if settings.sampling == "word" else 20
        chain = chain_cost(self.text, settings.clusters, history, decodings, self.resources)
        sweep = 5e-9 * history * settings.clusters * len(self.text) + 2e-9 * settings.clusters ** (
            history + 1
        )
        return Cost(chain.memory, chain.seconds + min(settings.iterations, 2_000) * sweep)


METHOD = Method(
    "bayesian-hmm",
    "Bayesian HMM",
    "An HMM whose parameters are integrated out under sparse priors, by Gibbs sampling.",
    BayesianHmmSettings,
    BayesianHmm.implementation,
    curves=("log_likelihood", "temperature", "alpha", "beta"),
    duration=Duration(33, 0.7, by_iterations(2_000)),
)
