"""HMMs and CRFs as a Tagger. An unseen word is emitted like the words spelled like it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from posmi_core.corpus.dictionary import TagDictionary
from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.methods.chains.chain import Chain, blocks, pieces
from posmi_core.methods.context_vectors import context_vectors
from posmi_core.methods.rivals.tables import logarithm, normalised, within
from posmi_core.methods.state import State, Stored
from posmi_core.methods.tagger import Tagger
from posmi_core.spelling.backoff import Backoff

CELLS_AT_ONCE = 2**21


@dataclass(frozen=True)
class ChainModel(Stored):
    shapes = {"emissions": "VK", "counts": "VK", "sides": "2WK"}  # noqa: RUF012

    transitions: Floats  # scores, as a Chain takes them
    emissions: Floats  # (V, K) scores
    counts: Floats  # (V, K) how often each word has each tag, by the model's own account
    measures: dict[str, float]
    sides: Floats | None = None  # (2, V + 1, K) scores from the word before and after, or none
    notes: dict[str, list[str]] | None = None

    def reordered(self, order: Ints) -> "ChainModel":
        sides = None if self.sides is None else self.sides[:, np.append(order, -1)]
        return replace(
            self, emissions=self.emissions[order], counts=self.counts[order], sides=sides
        )


def token_scores(emissions: Floats, sides: Floats, around: Sequence[Ints]) -> Floats:
    """(B, K) each token's score for each tag. around: the words before, at and after each."""
    scores: Floats = emissions.take(around[1], axis=0)
    scores += sides[0].take(around[0], axis=0)
    scores += sides[1].take(around[2], axis=0)
    return scores


class ChainTagger(Tagger):
    def __init__(
        self, text: Text, model: ChainModel, viterbi: bool, dictionary: TagDictionary | None
    ) -> None:
        self.clusters, self._backoff = model.emissions.shape[1], Backoff(text.words)
        if model.transitions.shape not in [(self.clusters + 1,) * order for order in (2, 3)]:
            raise ValueError("The transitions and the emissions differ in their tags.")
        self._text, self._model, self._viterbi, self._dictionary = text, model, viterbi, dictionary

    def posterior_blocks(self, text: Text) -> Iterator[Floats]:
        return (chain.posteriors(*block) for chain, *block in self._chains(text))

    def labelled_blocks(self, text: Text) -> Iterator[tuple[Ints, Floats]]:
        if not self._viterbi:
            return super().labelled_blocks(text)
        return ((chain.best_paths(*x), chain.posteriors(*x)) for chain, *x in self._chains(text))

    def labels(self, text: Text) -> Ints:
        if not self._viterbi:
            return super().labels(text)
        return np.concatenate([chain.best_paths(*block) for chain, *block in self._chains(text)])

    def word_posteriors(self, text: Text) -> Floats:
        rows = self._backoff.rows(self._by_word, text.words)
        return normalised(within(self._dictionary, text.words, rows), 1)

    def word_vectors(self, words: Sequence[str]) -> Floats:
        return self._backoff.rows(context_vectors(self._text), words)

    def measure(self) -> dict[str, float]:
        return self._model.measures

    def notes(self) -> dict[str, list[str]]:
        return self._model.notes or {}

    def portable(self, order: Ints) -> State:
        return State(0, self._model.reordered(order).arrays())

    @cached_property
    def _by_word(self) -> Floats:
        return normalised(self._model.counts.astype(np.float32), 1)

    @cached_property
    def _odds(self) -> Floats:
        """(V, K) emissions on one scale for all words: P(tag | word) / P(tag), in an HMM."""
        scores, shares = self._model.emissions, normalised(self._model.counts.sum(0) + 1, 0)
        factors = np.exp(scores - scores.max(1, keepdims=True))
        odds: Floats = factors / (factors * shares).sum(1, keepdims=True)
        return odds.astype(np.float32)

    def _chains(self, text: Text) -> Iterator[tuple[Chain, Ints, Ints]]:
        """For each block of sentences, a chain with its rows and offsets."""
        model, same_words = self._model, text.words is self._text.words
        if (
            not same_words and self._text.index.keys() == text.index.keys()
        ):  # so that no tie is rounded
            model, same_words = model.reordered(self._text.ids_of(text.words)), True
        emissions, sides = model.emissions, model.sides
        if not same_words:
            odds = self._backoff.rows(self._odds, text.words)
            emissions = logarithm(within(self._dictionary, text.words, odds))
            if sides is not None:
                rows = [self._backoff.rows(side[:-1], text.words) for side in sides]
                sides = np.concatenate([rows, sides[:, -1:]], axis=1)
        chain = Chain(model.transitions, emissions)
        around = [] if sides is None else [text.shifted(offset) for offset in (-1, 0, 1)]
        for offsets in blocks(pieces(text.offsets), CELLS_AT_ONCE // self.clusters):
            span = slice(offsets[0], offsets[-1])
            if sides is None:
                yield chain, text.tokens[span], offsets - offsets[0]
            else:
                scores = token_scores(emissions, sides, [ids[span] for ids in around])
                yield Chain(model.transitions, scores), np.arange(len(scores)), offsets - offsets[0]
