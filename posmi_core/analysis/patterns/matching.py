"""Finding a pattern's matches at all positions of a corpus at once."""

import time
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from posmi_core.analysis.labelled import LabelledCorpus
from posmi_core.analysis.patterns.parsing import (
    Alternatives,
    Combination,
    Condition,
    Edge,
    Node,
    PatternError,
    Repeat,
    Test,
    parse,
)
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.morphology import grammatical_labels, morphemes_of, word_structures
from posmi_core.corpus.text import Corpus, Ints, Text
from posmi_core.support.errors import PosmiError

SECONDS, SECONDS_PER_MILLION = 3.0, 1.0  # that a search may take, and more for its tokens
NO_MATCH = -1
Flags = NDArray[np.bool_]


class Matches(NamedTuple):
    """Match m is the tokens from starts[m] up to stops[m], which lie in one sentence."""

    starts: Ints
    stops: Ints


def find_matches(corpus: Corpus, pattern: str, labelled: LabelledCorpus | None = None) -> Matches:
    """The longest match from each token, but none that lies within another.

    labelled: what `tag` refers to. By default, the gold tags.
    """
    tree = parse(pattern)
    matcher = _Matcher(corpus, normalise(pattern), labelled)
    try:
        ends = matcher.ends(tree, np.arange(matcher.size, dtype=np.int32))
    except TimeoutError:
        raise PosmiError(
            "The search took too long, and was stopped. Make the pattern simpler: look for a "
            "repetition of something that itself repeats, such as ([]*)* or (.*)*."
        ) from None
    lengths = (ends - np.arange(matcher.size))[matcher.is_token]
    starts = np.flatnonzero(lengths > 0)
    stops = starts + lengths[starts]
    furthest_before = np.maximum.accumulate(np.append(0, stops))[:-1]
    is_outermost = stops > furthest_before
    return Matches(starts[is_outermost], stops[is_outermost])


def match_counts(text: Text, matches: Matches) -> pd.DataFrame:
    """The different strings of words that matched, the commonest first: match and count."""
    words = np.array(text.words, object)[text.tokens].tolist()
    spans = zip(matches.starts.tolist(), matches.stops.tolist(), strict=True)
    strings = pd.Series([" ".join(words[start:stop]) for start, stop in spans], dtype=object)
    return strings.value_counts().rename_axis("match").reset_index()


class _Matcher:
    """Works backwards through a pattern, on arrays with a slot for each token and one more after
    each sentence. No token matches in that slot, so no match leaves its sentence."""

    def __init__(self, corpus: Corpus, pattern: str, labelled: LabelledCorpus | None) -> None:
        self._corpus, self._pattern, text = corpus, pattern, corpus.text
        self._labelled = labelled or (LabelledCorpus.of_gold(corpus) if corpus.gold else None)
        self.is_token = np.insert(np.ones(len(text), bool), text.offsets[1:], False)
        self.size = len(self.is_token)
        self._deadline = time.monotonic() + SECONDS + SECONDS_PER_MILLION * len(text) / 1e6
        self._slots: dict[Condition, Flags] = {}

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def ends(self, node: Node, rest: Ints) -> Ints:
        """For each slot, the furthest end of a match of a node and then the rest of the pattern.

        rest: the same for the rest of the pattern alone. Both have NO_MATCH where there is none.
        """
        self._seconds_left()
        if isinstance(node, Edge):
            is_there = ~np.roll(self.is_token, 1) if node.is_start else ~self.is_token
            return np.where(is_there, rest, NO_MATCH)
        if isinstance(node, Alternatives):
            each = (self._sequence_ends(sequence, rest) for sequence in node.sequences)
            furthest: Ints = reduce(np.maximum, each)
            return furthest
        if isinstance(node, Repeat):
            optional = self._optional_ends(node, rest)
            return self._sequence_ends([node.node] * node.least, optional)
        return np.where(self._matching_slots(node), np.roll(rest, -1), NO_MATCH)

    def _sequence_ends(self, nodes: Sequence[Node], rest: Ints) -> Ints:
        for node in reversed(nodes):
            rest = self.ends(node, rest)
        return rest

    def _optional_ends(self, repeat: Repeat, rest: Ints) -> Ints:
        """As `ends`, for the repetitions beyond the least number."""
        if repeat.most is None and isinstance(repeat.node, Test | Combination):
            # The best end anywhere in a run of matching tokens is a running maximum from behind.
            # Each run is raised above those behind it, which starts the maximum afresh.
            raised_by = (~self._matching_slots(repeat.node))[::-1].cumsum() * (self.size + 1)
            furthest: Ints = np.maximum.accumulate(rest[::-1] + raised_by) - raised_by
            return furthest[::-1].astype(np.int32)
        for _ in range(self.size if repeat.most is None else repeat.most - repeat.least):
            with_one_more = np.maximum(rest, self.ends(repeat.node, rest))
            if np.array_equal(with_one_more, rest):
                break
            rest = with_one_more
        return rest

    def _matching_slots(self, condition: Condition) -> Flags:
        if condition not in self._slots:
            self._slots[condition] = slots = np.zeros(self.size, bool)
            slots[self.is_token] = self._holds(condition)
        return self._slots[condition]

    def _holds(self, condition: Condition) -> Flags:
        """(N,) whether each token meets a condition."""
        if isinstance(condition, Test):
            ids, values = self._attribute(condition)
            return np.array([self._accepts(condition, strings) for strings in values], bool)[ids]
        parts, size = map(self._holds, condition.conditions), len(self._corpus.text)
        if condition.holding == "all":
            return reduce(np.logical_and, parts, np.ones(size, bool))
        any_holds = reduce(np.logical_or, parts, np.zeros(size, bool))
        return any_holds if condition.holding == "any" else ~any_holds

    def _accepts(self, test: Test, strings: Sequence[str]) -> bool:
        """A tag or a gloss such as `PRP$` or `$real` may also be typed just as it is."""
        if test.attribute != "word" and test.literal in strings:
            return True
        left = self._seconds_left()
        return any(test.expression.fullmatch(string, timeout=left) for string in strings)

    def _attribute(self, test: Test) -> tuple[Ints, Sequence[Sequence[str]]]:
        """(N,) each token's value, and for each value the strings of which one must match."""
        corpus, layers = self._corpus, self._corpus.layers
        match test.attribute:
            case "word":
                return corpus.text.tokens, [(word,) for word in corpus.text.words]
            case "tag" if self._labelled:
                return self._labelled.labels, [(name,) for name in (*self._labelled.names, "")]
            case "gold" if corpus.gold:
                return corpus.gold.tags, [(name,) for name in (*corpus.gold.names, "")]
            case "gloss" if layers.glosses:
                return layers.glosses.ids, [
                    (gloss, *morphemes_of(gloss), *grammatical_labels(gloss))
                    for gloss in layers.glosses.values
                ]
            case "morphemes" if layers.morphemes:
                values = layers.morphemes.values
                return layers.morphemes.ids, [(cut, *morphemes_of(cut)) for cut in values]
            case "affix" if layers.morphemes:
                affixes = [(*word.prefixes, *word.suffixes) for word in word_structures(layers)]
                return layers.morphemes.ids, [
                    (*some, *(affix.strip("-=~") for affix in some)) for some in affixes
                ]
        causes = {
            "tag": "the corpus has no tags. Choose a run or a dictionary to supply them.",
            "gold": "the corpus has no gold tags.",
            "gloss": "the corpus has no glosses.",
        }
        by_letters = 'the corpus is not cut into morphemes. For letters, use [word=".*ing"].'
        raise PatternError(self._pattern, test.place, causes.get(test.attribute, by_letters))
