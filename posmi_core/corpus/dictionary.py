"""Tag dictionaries: which tags each word may take. They make a run weakly supervised."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from posmi_core.corpus.dictionaries import read_entries
from posmi_core.corpus.dictionaries.entries import Dictionary
from posmi_core.corpus.files import FileLike
from posmi_core.corpus.text import UNTAGGED, Corpus, Text
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError


@dataclass(frozen=True, eq=False)
class TagDictionary:
    """A word that is not listed may take any tag."""

    tags: tuple[str, ...]  # sorted
    words: dict[str, list[int]]
    notes: tuple[str, ...] = ()  # on how its file was read, and what was set aside

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, str]]) -> "TagDictionary":
        listed: dict[str, set[str]] = defaultdict(set)
        for word, tag in pairs:
            listed[word].add(tag)
            limits.check_limit(len(listed), limits.MAX_TYPES, "word types")
        tags = sorted(set().union(*listed.values()))
        if not 2 <= len(tags) <= limits.MAX_CLUSTERS:
            raise PosmiError(
                f"A tag dictionary needs 2 to {limits.MAX_CLUSTERS:,} different tags, and this has "
                f"{len(tags):,}. Each line should have a word, then a tag."
            )
        index = {tag: number for number, tag in enumerate(tags)}
        return cls(
            tuple(tags), {w: sorted(map(index.__getitem__, listed[w])) for w in sorted(listed)}
        )

    def allowed(self, words: Sequence[str]) -> NDArray[np.bool_]:
        """(len(words), K)"""
        allowed = np.zeros((len(words), len(self.tags)), dtype=bool)
        for row, word in zip(allowed, words, strict=True):
            row[self.words.get(word, slice(None))] = True
        return allowed

    def without_rare(self, text: Text, cutoff: int) -> "TagDictionary":
        """Free the words that the text has fewer than `cutoff` times. 1 frees none."""
        if cutoff == 1:
            return self
        common = set(text.words[: np.count_nonzero(text.counts >= cutoff)])
        return replace(self, words={w: tags for w, tags in self.words.items() if w in common})

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps([self.tags, self.words]).encode()).hexdigest()[:16]


def gold_dictionary(corpus: Corpus) -> TagDictionary:
    """Every tag that a word has anywhere in the corpus."""
    if (gold := corpus.gold) is None:
        raise PosmiError("This corpus has no gold tags to build a dictionary from. Give a file.")
    size, words = len(gold.names), corpus.text.words
    pairs = np.unique(
        (corpus.text.tokens.astype(np.int64) * size + gold.tags)[gold.tags != UNTAGGED]
    )
    return TagDictionary.of((words[p // size], gold.names[p % size]) for p in pairs.tolist())


def read_dictionary(source: FileLike | Dictionary, text: Text) -> TagDictionary:
    """The words of a file that have a class. `read_entries` gives all else that it lists."""
    listed = source if isinstance(source, Dictionary) else read_entries(source)
    pairs = [(word, tag) for word, entry in listed.words(text) for tag in entry.classes]
    if not pairs:
        raise listed.error(" ".join(["none of its words has a class.", *listed.notes]))
    if not any(word in text.index for word, _ in pairs):
        advice = listed.notes or ["The word must come first."] * (listed.format == "table")
        raise listed.error(" ".join(["it lists none of this corpus's words.", *advice]))
    whole = all(entry.classes and entry.kind == "word" for entry in listed.entries)
    return replace(TagDictionary.of(pairs), notes=listed.notes + (listed.summary,) * (not whole))
