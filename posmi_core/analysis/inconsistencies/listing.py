"""All kinds of inconsistency in one list, each with the tokens that are its evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from posmi_core.analysis.concordance import marked_context, reference_of, sentence_span
from posmi_core.analysis.inconsistencies.inconsistency import Inconsistency
from posmi_core.analysis.inconsistencies.slips import Progress, Suspects, suspect_tags
from posmi_core.corpus.metadata import REFERENCE
from posmi_core.corpus.text import Corpus, Gold, Ints
from posmi_core.numerics.sparse import numbering

LAYERS = {"tag": "tags", "morphemes": "morphemes", "gloss": "glosses", "answer": "answers"}
LIKE_TOKENS, LISTED_EVIDENCE = 10, 3
LEAST_PROBABILITY = 0.05  # of a slip, for a tag to be listed at all
COLUMNS = (
    *("sentence", "token", "word", "layer", "found", "suggested"),
    *("score", "count", "suggested_count", REFERENCE, "context", "evidence"),
)


class _LikeTokens:
    """Finds the tokens of a tag that are most like a given token."""

    def __init__(self, corpus: Corpus, tags: Ints) -> None:
        text = corpus.text
        self.words = numbering(word.lower() for word in text.words)[0][text.tokens]
        endings = numbering(word.lower()[-2:] for word in text.words)[0][text.tokens]
        self._tags, tagged = tags, replace(text, tokens=tags)
        self._traits = [  # with the points for sharing each
            (self.words, 16),
            (endings, 2),
            *((tagged.shifted(offset), 3) for offset in (-1, 1)),
            *((text.shifted(offset), 2) for offset in (-1, 1)),
        ]
        self._of_tag: dict[int, Ints] = {}

    def with_tag(self, tag: int) -> Ints:
        if tag not in self._of_tag:
            self._of_tag[tag] = np.flatnonzero(self._tags == tag)
        return self._of_tag[tag]

    def nearest(self, position: int, tag: int) -> Ints:
        candidates = self.with_tag(tag)
        points = np.zeros(len(candidates), np.int8)
        for trait, worth in self._traits:
            points[trait[candidates] == trait[position]] += worth
        return candidates[np.argsort(-points, kind="stable")[:LIKE_TOKENS]]

    def count_word(self, position: int, tag: int) -> int:
        return int(np.count_nonzero(self.words[self.with_tag(tag)] == self.words[position]))


def layers_of(corpus: Corpus) -> list[str]:
    """Those of the LAYERS that a corpus has."""
    layers = corpus.gold, corpus.layers.morphemes, corpus.layers.glosses
    return [name for name, layer in zip(LAYERS, layers, strict=False) if layer]


def doubtful_tags(
    corpus: Corpus, gold: Gold, count: int, progress: Progress = lambda done: None
) -> list[Inconsistency]:
    """The `count` likeliest slips among a corpus's tags."""
    suspects = suspect_tags(corpus, gold.tags, progress)
    return list_suspects(corpus, gold.tags, gold.names, suspects, count, "tag")


def list_suspects(
    corpus: Corpus, tags: Ints, names: Sequence[str], suspects: Suspects, count: int, layer: str
) -> list[Inconsistency]:
    """The `count` likeliest of some suspects among (N,) tags, each with its evidence."""
    like = _LikeTokens(corpus, tags)
    found = []
    for at in np.argsort(-suspects.probabilities, kind="stable")[:count]:
        if (probability := float(suspects.probabilities[at])) < LEAST_PROBABILITY:
            break
        position, suggested = int(suspects.positions[at]), int(suspects.suggestions[at])
        found.append(
            Inconsistency(
                layer,
                names[tags[position]],
                names[suggested],
                probability,
                np.array([position]),
                like.nearest(position, suggested),
                like.count_word(position, int(tags[position])),
                like.count_word(position, suggested),
            )
        )
    return found


def ranked(found: Iterable[Inconsistency]) -> list[Inconsistency]:
    return sorted(found, key=lambda one: -one.score)


def inconsistency_table(corpus: Corpus, found: Sequence[Inconsistency]) -> pd.DataFrame:
    """A row for each, at its first token, with the COLUMNS."""
    text, rows = corpus.text, []
    for one in found:
        position = int(one.positions[0])
        sentence, start, _ = sentence_span(text, position)
        evidence = (
            f"{marked_context(text, like, 2)} ({reference_of(corpus, like)})"
            for like in one.like_positions[:LISTED_EVIDENCE].tolist()
        )
        added = {
            "sentence": sentence + 1,
            "token": position - start + 1,
            "word": text.words[text.tokens[position]],
            "count": one.word_count,
            REFERENCE: reference_of(corpus, position),
            "context": marked_context(text, position),
            "evidence": "; ".join(evidence),
        }
        rows.append(one._asdict() | added)
    return pd.DataFrame(rows, columns=list(COLUMNS))
