"""All that a model was taught on one corpus, and the tagger that obeys it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.tagger import Tagger
from posmi_core.model.corrections import Corrections
from posmi_core.model.decoding import Block, Decoder, LearnedDecoder, Vocabulary
from posmi_core.model.weights import LearnedWeights


class Stage(NamedTuple):
    """A model has one stage of teaching, and one more each time its file is taught further."""

    corrections: Corrections
    vocabulary: Vocabulary
    weights: LearnedWeights | None = None  # if there were answers to learn from

    def decoder(self, text: Text) -> Decoder:
        if self.weights:
            return LearnedDecoder(self.corrections, self.vocabulary, text, self.weights)
        return Decoder(self.corrections, self.vocabulary, text)

    def tagger(self, trained: Tagger) -> Tagger:
        """Wrap a tagger, so that it obeys this stage."""
        if self.weights:
            return _EditedTagger(trained, self)
        return _ReroutedTagger(trained, self) if self.corrections.edits else trained


class _EditedTagger(Tagger):
    def __init__(self, trained: Tagger, stage: Stage) -> None:
        self._trained, self._stage, self.clusters = trained, stage, len(stage.corrections.names)

    def labelled_blocks(self, text: Text) -> Iterator[Block]:
        return self._stage.decoder(text).blocks(self._trained.labelled_blocks(text))

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        return (posteriors for _, posteriors in self.labelled_blocks(text))

    def labels(self, text: Text) -> Ints:
        return np.concatenate([labels for labels, _ in self.labelled_blocks(text)])

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._trained.word_vectors(words)

    def notes(self) -> dict[str, list[str]]:
        added = [""] * (self.clusters - self._trained.clusters)
        return {heading: notes + added for heading, notes in self._trained.notes().items()}


class _ReroutedTagger(_EditedTagger):
    """With nothing learned, each of the trained tagger's outputs only has to follow the routes."""

    def labels(self, text: Text) -> Ints:
        return self._stage.decoder(text).reroute_labels(self._trained.labels(text))

    def word_posteriors(self, text: Text) -> Floats:
        return self._stage.decoder(text).reroute_words(self._trained.word_posteriors(text))

    def context_posteriors(self, text: Text, positions: Ints) -> Floats | None:
        if (rows := self._trained.context_posteriors(text, positions)) is None:
            return None
        corrections, usual = self._stage.corrections, np.zeros(len(rows), np.intp)
        return corrections.reroute(rows, corrections.routes()[0], usual)
