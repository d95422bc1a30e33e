"""From a trained tagger's output on a text to the labels that obey the user's edits.

K is the number of trained clusters, and C that of edited ones.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.special import softmax

from posmi_core.corpus.text import Floats, Ints, Text
from posmi_core.model.corrections import Corrections
from posmi_core.model.sentence_hashes import find_tokens
from posmi_core.model.weights import UNTOUCHED, LearnedWeights, TokenScorer
from posmi_core.numerics.sparse import numbered
from posmi_core.spelling.case import keeping_case, opening_positions

CELLS_AT_ONCE = 2**17  # tokens times clusters

Block = tuple[Ints, Floats]
"""The (B,) labels and the (B, clusters) probabilities of some tokens."""


@lru_cache(maxsize=4)
def _proper_words(text: Text) -> frozenset[str]:
    return frozenset(keeping_case(text) if len(text) else ())


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words of the text on which edits were made, and what it shows of their capitals."""

    text: Text  # which has no sentence if it is from a model's file
    also_proper: Collection[str] = ()

    @cached_property
    def proper(self) -> frozenset[str]:
        """The words that are mostly capitalised within a sentence too, as names are."""
        return _proper_words(self.text).union(self.also_proper)


class Decoder:
    """Applies merges, splits and tagged words to one text, by sending each token along a route.

    An edit to `house` also holds for `House` at the start of a sentence, unless that has an edit
    of its own or is a name.
    """

    def __init__(self, corrections: Corrections, vocabulary: Vocabulary, text: Text) -> None:
        self.corrections, self._vocabulary, self._text = corrections, vocabulary, text
        self._routes = corrections.routes()[0]

    def decode(self, positions: Ints, labels: Ints, trained: Floats, obey: bool = True) -> Block:
        """Edit the trained tagger's labels and (B, K) probabilities for some tokens.

        obey: whether an answer about a single token decides that token.
        """
        taken = self._token_routes[positions]
        return self._routes[taken, labels], self.corrections.reroute(trained, self._routes, taken)

    def blocks(self, trained: Iterable[Block]) -> Iterator[Block]:
        """Decode the whole text, which the trained tagger's blocks must cover."""
        start, size = 0, max(1, CELLS_AT_ONCE // len(self.corrections.names))
        for labels, probabilities in trained:
            positions = start + np.arange(len(labels))
            for at in range(0, len(labels), size):
                part = slice(at, at + size)
                yield self.decode(positions[part], labels[part], probabilities[part])
            start += len(labels)

    def reroute_labels(self, labels: Ints) -> Ints:
        """Send (N,) trained labels along their routes."""
        edited: Ints = self._routes[self._token_routes, labels]
        return edited

    def reroute_words(self, probabilities: Floats) -> Floats:
        """Send (V, K) probabilities of the text's words along their routes."""
        routes = self.corrections.routes(self.deciding_words)
        return self.corrections.reroute(probabilities, *routes)

    @cached_property
    def _token_routes(self) -> Ints:
        return self._by_token(lambda words: self.corrections.routes(words)[1], self._at_opening)

    @cached_property
    def _at_opening(self) -> tuple[str, ...]:
        """For each word, the word whose edits hold for it at the start of a sentence."""
        moves, routes = self.corrections.moves, self.corrections.word_routes

        def stand_in(word: str) -> str:
            lower = word.lower()
            if lower == word or word in moves or not (lower in routes or lower in moves):
                return word
            distinct = self._vocabulary.proper if lower in moves else self._vocabulary.text.index
            return word if word in distinct else lower

        return tuple(map(stand_in, self._text.words)) if moves or routes else self._text.words

    @cached_property
    def deciding_words(self) -> Sequence[str]:
        """For each word, the word whose edits hold for most of its tokens."""
        if self._at_opening == (text := self._text).words:
            return text.words
        opening = np.bincount(text.tokens[opening_positions(text)], minlength=len(text.words))
        choices = zip(text.words, self._at_opening, 2 * opening > text.counts, strict=True)
        return [stand_in if mostly_opens else word for word, stand_in, mostly_opens in choices]

    @cached_property
    def is_tagged_word(self) -> np.ndarray:
        """(V,) whether the user has given each word a tag."""
        return np.array([word in self.corrections.moves for word in self.deciding_words])

    def word_tags(self, pinned_only: bool = False) -> Ints:
        """Return (N,) the cluster that each token's word was tagged with, or -1."""
        moves = self.corrections.moves
        tags = {word: moves[word] for word in self.corrections.pins} if pinned_only else moves
        return self._by_token(_looking_up(tags, -1), self._at_opening)

    def entry_numbers(self, words: Sequence[str]) -> Ints:
        """Return (N,) which of some listed words each token is, or -1."""
        if not (number_of := numbered(words)):
            return np.full(len(self._text), -1, np.int32)
        proper = self._vocabulary.proper
        at_opening = tuple(
            word.lower()
            if word not in number_of and word.lower() in number_of and word not in proper
            else word
            for word in self._text.words
        )
        return self._by_token(_looking_up(number_of, -1), at_opening)

    def _by_token(
        self, values_of: Callable[[Sequence[str]], Ints], at_opening: tuple[str, ...]
    ) -> Ints:
        """Return (N,) a value of each token's word, or of its stand-in at a sentence's start."""
        text = self._text
        values = values_of(text.words)[text.tokens]
        if at_opening != text.words:
            opening = opening_positions(text)
            values[opening] = values_of(at_opening)[text.tokens[opening]]
        return values


def _looking_up(table: dict[str, int], missing: int) -> Callable[[Sequence[str]], Ints]:
    return lambda words: np.array([table.get(word, missing) for word in words], np.int32)


class LearnedDecoder(Decoder):
    """Also applies what was learned from the answers.

    A token's own answer comes first, and then its word's tag. The learned weights decide the
    rest, and a dictionary's entry is one of their features.
    """

    def __init__(
        self, corrections: Corrections, vocabulary: Vocabulary, text: Text, weights: LearnedWeights
    ) -> None:
        super().__init__(corrections, vocabulary, text)
        self._weights, self._scorer = weights, TokenScorer(weights, vocabulary.text.words, text)
        self._word_tags, self._entries = self.word_tags(), self.entry_numbers(weights.entry_words)
        rows, positions = find_tokens(text, weights.answered_tokens)
        self._token_tags = np.full(len(text), -1, np.int16)
        self._token_tags[positions] = weights.answered_clusters[rows]
        tags = np.arange(len(weights.fallback))
        self._members = (weights.tags[:, None] == tags).astype(np.float32)  # (C, T)

    def decode(self, positions: Ints, labels: Ints, trained: Floats, obey: bool = True) -> Block:
        tags, members = self._weights.tags, self._members
        routed_labels, routed = super().decode(positions, labels, trained)

        logits, entries = self._scorer.logits(positions, trained, routed), self._entries[positions]
        logits[entries >= 0] += self._weights.entry_logits[entries[entries >= 0]]
        by_tag = softmax(logits, axis=1)

        # Clusters with one name share their tag's probability, as the trained tagger would.
        shares = routed + 1e-9
        posteriors = shares * ((by_tag / (shares @ members)) @ members.T)
        has_best_tag = tags == by_tag.argmax(1)[:, None]
        decoded = np.where(has_best_tag, shares, -1).argmax(1).astype(np.int16)

        untouched = (tags[routed_labels] == UNTOUCHED) & (entries < 0)
        decoded[untouched], posteriors[untouched] = routed_labels[untouched], routed[untouched]
        for given in [self._word_tags[positions], *[self._token_tags[positions]] * obey]:
            rows = np.flatnonzero(given >= 0)
            decoded[rows], posteriors[rows] = given[rows], 0
            posteriors[rows, given[rows]] = 1
        return decoded, posteriors
