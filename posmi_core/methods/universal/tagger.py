"""The tagger of a `universal` model: its tables, and the glosses of a text that has any."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.layers import Layers, TokenLayer
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal.glosses import gloss_tagger, read_glosses
from posmi_core.methods.universal.languages import SHIPPED, shipped_tagger
from posmi_core.methods.universal.model import UniversalModel
from posmi_core.methods.universal.table_tagger import TableTagger
from posmi_core.methods.universal.trust import KEY, Trust
from posmi_core.spelling.case import as_forms


class _GlossedText(NamedTuple):
    text: Text
    glosses: TokenLayer
    language: str  # as its file names it


class UniversalTagger(TableTagger):
    def __init__(self, text: Text, model: UniversalModel, trust: Trust) -> None:
        super().__init__(text, model)
        self._trust = trust
        self._glossed: _GlossedText | None = None

    def with_layers(self, text: Text, layers: Layers) -> Tagger:
        if not layers.glosses or self._model.gloss_language is None:
            return self
        tagger = copy(self)
        tagger._glossed = _GlossedText(text, layers.glosses, layers.gloss_language)
        return tagger

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        if self._glossed and self._glossed.text is text:
            return self._glossed_blocks(self._glossed)
        return super().posterior_blocks(text)

    def notes(self) -> dict[str, list[str]]:
        shares = self._trust.precision
        return {"usual precision": ["–" if x is None else f"{x:.0f}%" for x in shares]}

    def portable(self, order: Ints) -> State:
        return State(0, self._model.arrays(), {KEY: self._trust.model_dump()})

    def _glossed_blocks(self, glossed: _GlossedText) -> Iterator[Floats]:
        """A token's own gloss takes the place of those that its word had in training."""
        model, glosses = self._model, glossed.glosses
        language = glossed.language or model.gloss_language or ""
        if language == model.gloss_language and language in SHIPPED:
            tags = read_glosses(glosses.values, shipped_tagger(language))
        else:
            tags = read_glosses(glosses.values, gloss_tagger(glosses.values, language))
        by_gloss, telling = tags.scores(), tags.meaning.sum(1, keepdims=True) > 0
        forms, start = as_forms(glossed.text, model.kept), 0
        by_word = np.zeros((len(forms.words), self.clusters), np.float32)
        if model.gloss_scores is not None:
            rows = self._rows(forms.words)[0]
            by_word[rows >= 0] = model.gloss_scores[rows[rows >= 0]]
        for logits in self._logit_blocks(forms):
            block = slice(start, start := start + len(logits))
            ids, words = glosses.ids[block], forms.tokens[block]
            yield softmax(logits + telling[ids] * (by_gloss[ids] - by_word[words]), axis=1)
