"""Universal tags for any text. An unseen word is judged by its spelling and its neighbours."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.corpus.upos import UPOS
from posmi_core.methods.tagger import Tagger
from posmi_core.methods.universal.adaptation import spelling_features
from posmi_core.methods.universal.letters import signs
from posmi_core.methods.universal.model import UniversalModel, logit_blocks
from posmi_core.numerics.sparse import look_up, numbered
from posmi_core.spelling.backoff import Backoff
from posmi_core.spelling.case import as_forms

BY_RULE = {"punctuation": "PUNCT", "number": "NUM", "symbol": "SYM"}  # a corpus may have had none
RULE_LOGIT = 8


class TableTagger(Tagger):
    """Tags from the tables of a model alone."""

    clusters = len(UPOS)

    def __init__(self, text: Text, model: UniversalModel) -> None:
        self._text, self._model = text, model
        self._backoff, self._index = Backoff(model.forms), numbered(model.forms)

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        forms = as_forms(text, self._model.kept)
        return (softmax(block, axis=1) for block in self._logit_blocks(forms))

    def word_posteriors(self, text: Text) -> Floats:
        """A word's mean posterior in the training text or, if it is unseen, one by its spelling."""
        return self._word_posteriors(text.words)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._backoff.rows(self._model.vectors.astype(np.float32), self._spelled(words))

    def context_posteriors(self, text: Text, positions: Ints) -> Floats:
        """What the neighbours suggest for a rare word."""
        forms = as_forms(text, self._model.kept)
        ids, around = np.unique(forms.contexts(positions, 1), return_inverse=True)
        around = around.reshape(-1, 2) - (ids < 0).sum()
        scores = self._tables([forms.words[i] for i in ids[ids >= 0].tolist()])[0][-1]
        usual = self._model.scores[-1, :, 0].mean(0, dtype=np.float32)
        posteriors: Floats = softmax(usual + scores[around[:, 0], 1] + scores[around[:, 1], 2], 1)
        return posteriors

    def confidence(self) -> Floats:
        sure: Floats = self._word_posteriors(self._text.words).max(1).clip(max=1)
        return sure

    def measure(self) -> dict[str, float]:
        return self._model.measures

    def _logit_blocks(self, forms: Text) -> Iterator[Floats]:
        return logit_blocks(forms, *self._tables(forms.words))

    def _spelled(self, words: Sequence[str]) -> list[str]:
        """An unseen word is read in lower case if that is known and capitals say nothing of it."""
        return [
            lower
            if word not in self._index
            and (lower := word.lower()) in self._index
            and (word in self._text.index or not self._has_capitals)
            else word
            for word in words
        ]

    def _rows(self, words: Sequence[str]) -> tuple[Ints, Ints, list[str]]:
        """Each word's row, the places of the words that have none, and those words."""
        rows = np.array([self._index.get(word, -1) for word in self._spelled(words)], np.intp)
        unseen = np.flatnonzero(rows < 0)
        return rows, unseen, [words[i] for i in unseen.tolist()]

    def _word_posteriors(self, words: Sequence[str]) -> Floats:
        rows, unseen, new = self._rows(words)
        posteriors = self._model.posteriors[rows].astype(np.float32)
        if new:
            posteriors[unseen] = softmax(self._by_spelling(new), axis=1)
        return posteriors

    def _tables(self, words: Sequence[str]) -> tuple[Floats, Floats]:
        """The scores and shares of some words, seen or not, as `logit_blocks` takes them."""
        model, (rows, unseen, new) = self._model, self._rows(words)
        scores = np.concatenate([model.scores[:, rows], model.edge[:, None]], 1, dtype=np.float32)
        if new:
            known = model.scores.swapaxes(0, 1).reshape(len(model.forms), -1).astype(np.float32)
            guessed = self._backoff.rows(known, new).reshape(len(new), *model.edge.shape)
            scores[:, unseen] = guessed.swapaxes(0, 1)
            scores[-1, unseen, 0] = self._by_spelling(new)
        return scores, np.where(rows < 0, np.float32(1), model.shares[rows])

    def _by_spelling(self, words: list[str]) -> Floats:
        """(len(words), 17) logits for unseen words, with any meaning that a word list gave."""
        features = look_up(map(spelling_features, words), self._spelling_index)
        logits = np.zeros((len(words), self.clusters), np.float32)
        if self._spelling_index:
            logits += features @ self._model.spelling_weights.astype(np.float32)
        if (listed := self._model.listed_scores) is not None:
            logits += look_up(([word.lower()] for word in words), self._listed_index) @ listed
        found = signs(words)
        found["punctuation"] *= 1 - found["symbol"]
        for sign, tag in BY_RULE.items():
            logits[:, UPOS.index(tag)] += RULE_LOGIT * found[sign]
        return logits

    @cached_property
    def _spelling_index(self) -> dict[str, int]:
        return numbered(self._model.spelling_names)

    @cached_property
    def _listed_index(self) -> dict[str, int]:
        return numbered(self._model.listed_words or ())

    @cached_property
    def _has_capitals(self) -> bool:
        return any(form != form.lower() for form in self._model.forms)
