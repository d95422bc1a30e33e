"""The labels that some corrections give a corpus: by routes alone, or by learning from answers."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from posmi_core.analysis.metrics import commonest_label
from posmi_core.corpus.sentences import corpus_like
from posmi_core.corpus.text import Floats, Ints
from posmi_core.model.corrections import Corrections
from posmi_core.model.decoding import Block, Decoder
from posmi_core.model.stage import Stage
from posmi_core.model.weights import LearnedWeights
from posmi_core.numerics.threads import single_blas
from posmi_core.support.cache import ArrayCache, Arrays
from posmi_core.teaching import learner
from posmi_core.teaching.baseline import Baseline
from posmi_core.teaching.corpus_features import word_means

TOKENS_AT_ONCE = 2**14


class Predictions(NamedTuple):
    labels: Ints  # (N,)
    probabilities: Floats  # (N,) of each token's label
    word_posteriors: Floats  # (V, C) the mean over each word's tokens


def labelling_key(corrections: Corrections) -> str:
    """Return a digest that is the same for all corrections that give the same labels."""
    parts = (
        learner.VERSION,
        corrections.taught,
        corrections.cluster_edits(),
        corrections.word_routes,
        corrections.moves,
        sorted(corrections.pins),
        corrections.listed,
        corrections.answers,
        corrections.either,
        corrections.elsewhere,
        corrections.sentence_sources,
        corrections.entry_sources,
        sorted(corrections.checks.keys() & corrections.answers.keys()),  # which teach nothing
    )
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


class Labelling:
    """With no answer to learn from: the trained model's labels follow the edits' routes."""

    def __init__(self, baseline: Baseline, corrections: Corrections) -> None:
        self._baseline, self._corrections = baseline, corrections

    @property
    def weights(self) -> LearnedWeights | None:
        return None

    @property
    def is_ready(self) -> bool:
        """Whether the labels can be had without learning."""
        return True

    @cached_property
    def decoder(self) -> Decoder:
        return self._stage().decoder(self._baseline.corpus.text)

    def _stage(self) -> Stage:
        return Stage(self._corrections, self._baseline.vocabulary, self.weights)

    @cached_property
    def labels(self) -> Ints:
        labels = self._baseline.labels
        return self.decoder.reroute_labels(labels) if self._corrections.edits else labels

    @cached_property
    def word_posteriors(self) -> Floats:
        return self.decoder.reroute_words(self._baseline.word_posteriors)

    @cached_property
    def confidence(self) -> Floats | None:
        """(V,) from 0 to 1 for each word, if the method can tell. A tagged word has 1."""
        if (sure := self._baseline.confidence) is None or not self._corrections.moves:
            return sure
        return np.where(self.decoder.is_tagged_word, 1, sure)

    @property
    def replaced(self) -> list[int]:
        """The trained clusters that have given way to the user's tags."""
        return self._corrections.from_file.replaced

    @cached_property
    def predictions(self) -> Predictions:
        """From a pass of the tagger over the whole corpus."""
        return self._predict()

    def _predict(self) -> Predictions:
        features, labels, probabilities = self._baseline.features, list[Ints](), list[Floats]()

        def noted_blocks() -> Iterator[Floats]:
            for best, block in self.decoder.blocks(features.blocks()):
                labels.append(best)
                probabilities.append(block[np.arange(len(best)), best].astype(np.float16))
                yield block

        with single_blas():
            means = word_means(features.text, noted_blocks())
        return Predictions(np.concatenate(labels), np.concatenate(probabilities), means)

    def at(self, positions: Ints, obey: bool = True) -> Block:
        """Return the labels and the (B, C) probabilities of at least one token.

        obey: whether an answer about one of these very tokens decides it.
        """
        labels, trained = self._baseline.features.at(positions)
        parts = [slice(at, at + TOKENS_AT_ONCE) for at in range(0, len(labels), TOKENS_AT_ONCE)]
        blocks = [self.decoder.decode(positions[p], labels[p], trained[p], obey) for p in parts]
        return np.concatenate([best for best, _ in blocks]), np.vstack([rows for _, rows in blocks])

    def word_posterior(self, word: str) -> Floats:
        """Return (C,) P(cluster | word), for a word from the corpus or not."""
        corpus, corrections = self._baseline.corpus, self._corrections
        trained = self._baseline.tagger.word_posteriors(
            corpus_like(corpus.splitting, [[word]]).text
        )
        if word in corpus.text.index:
            word = self.decoder.deciding_words[corpus.text.index[word]]
        return np.asarray(corrections.reroute(trained, *corrections.routes([word]))[0])


class LearnedLabelling(Labelling):
    """With answers: the learner spreads them to similar tokens. The cache keeps the result."""

    def __init__(self, baseline: Baseline, corrections: Corrections, cache: ArrayCache) -> None:
        super().__init__(baseline, corrections)
        self._cache, self._key = cache, labelling_key(corrections)

    def assume(self, weights: LearnedWeights) -> None:
        """Take these as what was learned from the corrections, and so do not learn it again."""
        self._cache.save("learned-weights", weights.arrays(), self._key)

    @cached_property
    def weights(self) -> LearnedWeights:
        def learn() -> Arrays:
            baseline = self._baseline
            return learner.learn(baseline.features, baseline.vocabulary, self._corrections).arrays()

        return LearnedWeights.from_arrays(self._cache.get("learned-weights", learn, self._key))

    @cached_property
    def predictions(self) -> Predictions:
        arrays = self._cache.get("learned-labels", lambda: self._predict()._asdict(), self._key)
        return Predictions(**arrays)

    @property
    def is_ready(self) -> bool:
        return "predictions" in vars(self) or bool(self._cache.load("learned-labels", self._key))

    @cached_property
    def labels(self) -> Ints:
        return self.predictions.labels

    @cached_property
    def word_posteriors(self) -> Floats:
        return self.predictions.word_posteriors

    @cached_property
    def confidence(self) -> Floats:
        """(V,) the probability of each word's commonest label."""
        usual = commonest_label(self._baseline.corpus.text, self.labels)[0]
        return np.minimum(self.word_posteriors[np.arange(len(usual)), usual], 1)

    @property
    def replaced(self) -> list[int]:
        trained_tags = self.weights.tags[: len(self._corrections.first_names)]
        return list(np.flatnonzero(trained_tags < 0).tolist())

    def word_posterior(self, word: str) -> Floats:
        corpus = self._baseline.corpus
        if word in corpus.text.index:
            return np.asarray(self.word_posteriors[corpus.text.index[word]])
        alone = corpus_like(corpus.splitting, [[word]]).text
        return np.asarray(self._stage().tagger(self._baseline.tagger).posteriors(alone)[0])
