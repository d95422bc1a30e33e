"""A transformer and a mixture over its vectors, as a Tagger."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.base import Resources
from posmi_core.methods.pretrained.model import PretrainedModel, TrainingSummary
from posmi_core.methods.pretrained.settings import PretrainedSettings
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.numerics.threads import single_blas
from posmi_core.support.errors import PosmiError, quote


class PretrainedTagger(Tagger):
    def __init__(
        self, text: Text, settings: PretrainedSettings, resources: Resources, model: PretrainedModel
    ) -> None:
        self.clusters, self._text, self._model = settings.clusters, text, model
        self._settings, self._resources = settings, resources

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        words = self._text.ids_of(text.words)[text.tokens]
        for block, vectors in self._vectors(text):
            logits = self._model.mixture.logits(vectors, words[block.start : block.stop])
            yield softmax(logits, axis=1)

    def labels(self, text: Text) -> Ints:
        return self._model.summary.labels if text is self._text else super().labels(text)

    def word_posteriors(self, text: Text) -> Floats:
        known, new = self._looked_up(text.words, self._model.summary.posteriors)
        if new:
            known[new] = self.posteriors(_each_alone([text.words[i] for i in new]))
        return known

    def word_vectors(self, words: Sequence[str]) -> Floats:
        known, new = self._looked_up(words, self._model.summary.vectors)
        if new:
            blocks = self._vectors(_each_alone([words[i] for i in new]))
            known[new] = np.concatenate([vectors for _, vectors in blocks])
        return known

    def portable(self, order: Ints) -> State:
        model, (labels, posteriors, vectors) = self._model, self._model.summary
        return model._replace(
            mixture=model.mixture._replace(uses=model.mixture.uses[np.append(order, -1)]),
            summary=TrainingSummary(labels[:0], posteriors[order], vectors[order]),
        ).state(0)

    def _looked_up(self, words: Sequence[str], table: Floats) -> tuple[Floats, list[int]]:
        """The words' rows, and the places of those that have none."""
        rows = self._text.ids_of(words)
        return table[rows].astype(np.float32), np.flatnonzero(rows < 0).tolist()

    def _vectors(self, text: Text) -> Iterator[tuple[range, Floats]]:
        from posmi_core.methods.pretrained.encoder import encoder

        reader = encoder(self._settings.model, self._settings.layer, self._resources.device)
        if reader.fingerprint != self._model.fingerprint:
            raise PosmiError(
                f"The model {quote(self._settings.model)} has changed since this run was trained. "
                "Put the earlier one back, or train again."
            )
        for block, compute in reader.encode(text, self._resources.threads):
            encoded = compute()
            with single_blas():
                vectors = self._model.whitening(encoded)
            yield block, vectors.astype(np.float32)


def _each_alone(words: list[str]) -> Text:
    return Text(tuple(words), np.arange(len(words), dtype=np.int32), np.arange(len(words) + 1))
