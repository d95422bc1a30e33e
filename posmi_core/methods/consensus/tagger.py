"""A consensus as a Tagger. A known word is looked up; an unseen one is judged by its spelling
and its neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import BOUNDARY, Floats, Ints, Text
from posmi_core.methods.consensus import features
from posmi_core.methods.consensus.model import ConsensusModel
from posmi_core.methods.state import State
from posmi_core.methods.tagger import Tagger
from posmi_core.numerics.sparse import Sparse, canonical, look_up, numbered
from posmi_core.spelling.alternations import Families
from posmi_core.spelling.case import as_forms
from posmi_core.spelling.features import PUNCTUATION

TOKENS_AT_ONCE = 65_536
UNSEEN = -1


class ConsensusTagger(Tagger):
    def __init__(self, text: Text, model: ConsensusModel) -> None:
        self.clusters, self._learned = model.posteriors.shape[1], len(model.shares)
        self._text, self._model = text, model
        self._punctuation_cluster = (
            self.clusters - 1 if self._learned < self.clusters else model.mark_cluster
        )

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        tagging = _TextTagging(self, self._forms_of(text))
        for start in range(0, len(text), TOKENS_AT_ONCE):
            tokens = tagging.forms.tokens[start : start + TOKENS_AT_ONCE]
            block, unseen = tagging.by_form[tokens], np.flatnonzero(tagging.unseen[tokens])
            block[unseen, : self._learned] = tagging.in_context(start + unseen)
            yield block

    def labels(self, text: Text) -> Ints:
        tagging = _TextTagging(self, self._forms_of(text))
        labels: Ints = tagging.by_form.argmax(1).astype(np.int16)[tagging.forms.tokens]
        unseen = np.flatnonzero(tagging.unseen[tagging.forms.tokens])
        for start in range(0, len(unseen), TOKENS_AT_ONCE):
            positions = unseen[start : start + TOKENS_AT_ONCE]
            labels[positions] = tagging.in_context(positions).argmax(1)
        return labels

    def word_posteriors(self, text: Text) -> Floats:
        """(V, K) without any context."""
        return self._posteriors(text.words, self._word_rows(text.words))

    def word_vectors(self, words: Sequence[str]) -> Floats:
        """An unseen word lies among the centres of the clusters that its spelling suggests."""
        rows = self._word_rows(words)
        vectors, unseen = self._model.vectors[rows].astype(np.float32), np.flatnonzero(rows < 0)
        vectors[unseen] = (
            self._by_spelling([words[i] for i in unseen.tolist()]) @ self._model.centres
        )
        return vectors

    def context_posteriors(self, text: Text, positions: Ints) -> Floats:
        posteriors = np.zeros((len(positions), self.clusters), dtype=np.float32)
        logits = _Contexts(self, self._forms_of(text)).logits(positions)
        posteriors[:, : self._learned] = softmax(logits, axis=1)
        return posteriors

    def confidence(self) -> Floats:
        confidence: Floats = self._model.confidence[self._model.word_forms]
        return confidence

    def measure(self) -> dict[str, float]:
        return self._model.measures

    def portable(self, order: Ints) -> State:
        model = self._model
        rows = sorted(range(len(model.forms)), key=model.forms.__getitem__)
        ordered = replace(
            model,
            forms=sorted(model.forms),
            kept=model.kept and sorted(model.kept),
            word_forms=np.argsort(rows).astype(np.int32)[model.word_forms[order]],
            posteriors=model.posteriors[rows],
            vectors=model.vectors[rows],
            confidence=model.confidence[rows],
        )
        return State(0, ordered.arrays())

    def _forms_of(self, text: Text) -> Text:
        return self._training_forms if text is self._text else as_forms(text, self._model.kept)

    @cached_property
    def _training_forms(self) -> Text:
        return as_forms(self._text, self._model.kept)

    @cached_property
    def _rows_of_words(self) -> dict[str, int]:
        """A training word stands for its usual form. Some forms were never written as such."""
        usual = zip(self._text.words, self._model.word_forms.tolist(), strict=True)
        return numbered(self._model.forms) | dict(usual)

    @cached_property
    def _rows_of_forms(self) -> dict[str, int]:
        return self._rows_of_words | numbered(self._model.forms)

    def _word_rows(self, words: Sequence[str]) -> Ints:
        return (
            self._model.word_forms
            if words is self._text.words
            else _rows(words, self._rows_of_words)
        )

    def _posteriors(self, words: Sequence[str], rows: Ints) -> Floats:
        posteriors, unseen = self._model.posteriors[rows], np.flatnonzero(rows == UNSEEN)
        posteriors[unseen] = self._by_spelling([words[i] for i in unseen.tolist()])
        return posteriors

    def _is_punctuation(self, word: str) -> bool:
        return self._punctuation_cluster is not None and PUNCTUATION.fullmatch(word) is not None

    def _by_spelling(self, words: Sequence[str]) -> Floats:
        posteriors = np.zeros((len(words), self.clusters), dtype=np.float32)
        if words:
            named = zip(*features.word_features(words, self._model.whole_affixes), strict=True)
            alternating = self._families.alternations(words) @ self._alternation_columns
            matrix = canonical(look_up(named, self._spelling_index) + alternating)
            logits = matrix @ self._model.spelling_weights
            posteriors[:, : self._learned] = softmax(logits, axis=1)
            posteriors[list(map(self._is_punctuation, words))] = (
                np.arange(self.clusters) == self._punctuation_cluster
            )
        return posteriors

    @cached_property
    def _families(self) -> Families:
        apart = self._learned < self.clusters
        learned = (form for form in self._model.forms if not (apart and self._is_punctuation(form)))
        return Families(learned, self._model.alternations)

    @cached_property
    def _spelling_index(self) -> dict[str, int]:
        return numbered(self._model.spelling_names)

    @cached_property
    def _alternation_columns(self) -> Sparse:
        names = map(features.alternation_name, range(len(self._model.alternations)))
        return look_up(zip(names), self._spelling_index)

    @cached_property
    def _context_index(self) -> dict[str, int]:
        return numbered(self._model.context_names)


def _rows(words: Sequence[str], index: dict[str, int]) -> Ints:
    return np.array([index.get(word, UNSEEN) for word in words], dtype=np.intp)


class _Contexts:
    """p's logits on one text. A form's features are worked out when it is first a neighbour."""

    def __init__(self, tagger: ConsensusTagger, forms: Text) -> None:
        self._tagger, self._forms = tagger, forms
        self._sides = np.zeros((2, len(forms.words) + 1, tagger._learned), dtype=np.float32)
        self._known = np.zeros(len(forms.words) + 1, dtype=bool)

    def logits(self, positions: Ints) -> Floats:
        around, words = self._forms.contexts(positions, 1), self._forms.words
        new = np.unique(around[~self._known[around]])
        spelled = [words[i] for i in new.tolist()]
        rows = zip(*features.identities(spelled), *features.context_features(spelled), strict=True)
        named = (
            [features.EDGE] if i == BOUNDARY else row for i, row in zip(new, rows, strict=True)
        )
        matrix = look_up(named, self._tagger._context_index)
        for side, weights in zip(self._sides, self._tagger._model.context_weights, strict=True):
            side[new] = matrix @ weights
        self._known[new] = True
        logits: Floats = self._sides[0, around[:, 0]] + self._sides[1, around[:, 1]]
        return logits


class _TextTagging:
    """What a tagger needs to label one text: each form's posteriors, and which are unseen."""

    def __init__(self, tagger: ConsensusTagger, forms: Text) -> None:
        self.forms, self._contexts = forms, _Contexts(tagger, forms)
        rows, self._shares = _rows(forms.words, tagger._rows_of_forms), tagger._model.shares
        self.by_form = tagger._posteriors(forms.words, rows)
        self.unseen = rows == UNSEEN  # and not punctuation, which goes by rule
        new = np.flatnonzero(self.unseen).tolist()
        self.unseen[new] = [not tagger._is_punctuation(forms.words[form]) for form in new]

    def in_context(self, positions: Ints) -> Floats:
        """(B, L) q(z | spelling) · p(z | context) / P(z), normalised."""
        q = self.by_form[self.forms.tokens[positions], : len(self._shares)]
        odds = np.log(q.clip(min=1e-20) / self._shares)
        posteriors: Floats = softmax(odds + self._contexts.logits(positions), axis=1)
        return posteriors
