"""Tag dictionaries: which tags each word may take. They make a run weakly supervised."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from posmi_core import limits
from posmi_core.corpus.builder import normalise
from posmi_core.corpus.files import FileLike, InputFile
from posmi_core.corpus.formats.reader import split_at_spaces
from posmi_core.corpus.formats.table import TAG_HEADERS, WORD_HEADERS, is_comment, survey
from posmi_core.corpus.text import UNTAGGED, Corpus, Text
from posmi_core.errors import PosmiError, quote


@dataclass(frozen=True, eq=False)
class TagDictionary:
    """A word that is not listed may take any tag."""

    tags: tuple[str, ...]  # sorted
    words: dict[str, list[int]]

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
        return TagDictionary(self.tags, {w: tags for w, tags in self.words.items() if w in common})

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


def read_dictionary(source: FileLike, text: Text) -> TagDictionary:
    """A word and one or more of its tags on each line."""
    file = InputFile(source)
    limits.check_limit(file.size, limits.MAX_INPUT_BYTES, "bytes")
    dictionary = TagDictionary.of(_pairs(file))
    if dictionary.words.keys().isdisjoint(text.words):
        raise file.error(None, "it lists none of this corpus's words. The word must come first.")
    return dictionary


def _pairs(file: InputFile) -> Iterator[tuple[str, str]]:
    table = survey(file)
    split = table.split if table.width > 1 else split_at_spaces
    word_at, tag_at = table.column(WORD_HEADERS), table.column(TAG_HEADERS)
    for number, line in file.lines():
        if number <= table.header_line or is_comment(line, table.separator):
            continue
        if not any(cells := split(line)):
            continue
        if word_at is not None and tag_at is not None:
            cells = [cells[at] if at < len(cells) else "" for at in (word_at, tag_at)]
        tags = [normalise(tag) for cell in cells[1:] if cell for tag in split_at_spaces(cell)]
        if not cells[0] or not tags:
            raise file.error(number, f"expected a word and a tag but found {quote(line)}.")
        if tags[-1].isdecimal() and not tags[0].isdecimal():
            raise file.error(
                number,
                f"{quote(tags[-1])} may be a tag or a count. Remove it, or add a header line that "
                "names the columns word and tag.",
            )
        yield from ((normalise(cells[0]), tag) for tag in tags)
