"""Gathers sentences of strings into a Corpus, in memory proportional to its arrays."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count

import numpy as np

from posmi_core.corpus.invisible import clean_word
from posmi_core.corpus.metadata import MetadataBuilder
from posmi_core.corpus.text import UNTAGGED, Corpus, Gold, Ints, Source, Text
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError

Sentence = tuple[Sequence[str], Sequence[str]]
"""Words and as many tags. The empty string stands for no tag."""

Described = tuple[Sequence[str], Sequence[str], Mapping[str, str]]
"""A sentence and its metadata, by the fields' names."""


def normalise(word: str) -> str:
    return unicodedata.normalize("NFC", word)


class _Column:
    """A growing sequence of strings, kept as integers."""

    def __init__(self) -> None:
        self.index: dict[str, int] = defaultdict(count().__next__)
        self.ids = array("i")

    def extend(self, strings: Iterable[str]) -> None:
        self.ids.extend(map(self.index.__getitem__, strings))

    def ranked(self) -> tuple[tuple[str, ...], Ints]:
        """The distinct strings in NFC, commonest first, and the sequence in their terms."""
        ids = np.frombuffer(self.ids, dtype=np.int32)
        spellings = [normalise(string) for string in self.index]
        totals: dict[str, int] = defaultdict(int)
        for spelling, total in zip(spellings, np.bincount(ids).tolist(), strict=True):
            totals[spelling] += total
        totals.pop("", None)
        names = tuple(sorted(totals, key=totals.__getitem__, reverse=True))
        rank = {name: i for i, name in enumerate(names)} | {"": UNTAGGED}
        return names, np.array([rank[spelling] for spelling in spellings], dtype=np.int32)[ids]


def _visible(words: Sequence[str], tags: Sequence[str]) -> Sentence:
    """Without invisible characters, and without the words that have no others."""
    if len(words) != len(tags) or ("".join(words) + "".join(tags)).isprintable():
        return words, tags
    cleaned = list(map(clean_word, words))
    kept = [at for at, word in enumerate(words) if cleaned[at] or not word]
    return [cleaned[at] for at in kept], [clean_word(tags[at]) for at in kept]


class CorpusBuilder:
    def __init__(self, verbatim: bool = False) -> None:
        """verbatim: to keep invisible characters, as in words that are a corpus's already."""
        self._verbatim = verbatim
        self._words, self._tags = _Column(), _Column()
        self._offsets = array("q", [0])
        self._metadata = MetadataBuilder()

    def __len__(self) -> int:
        return self._offsets[-1]

    def add(self, sentences: Iterable[Sentence | Described]) -> None:
        ids, index = self._words.ids, self._words.index
        for sentence in sentences:
            words, tags = sentence[:2] if self._verbatim else _visible(*sentence[:2])
            if words:
                if len(sentence) == 3:
                    self._metadata.add(len(self._offsets) - 1, sentence[2])
                self._words.extend(words)
                self._tags.extend(tags)
                self._offsets.append(len(ids))
                if len(ids) > limits.MAX_TOKENS or len(index) > limits.MAX_TYPES:
                    limits.check_limit(len(ids), limits.MAX_TOKENS, "tokens")
                    limits.check_limit(len(index), limits.MAX_TYPES, "word types")

    def build(self, name: str = "corpus", sources: Sequence[Source] = ()) -> Corpus:
        if not len(self):
            raise PosmiError("There are no words to read.")
        if "" in self._words.index:
            raise PosmiError("A word cannot be the empty string.")
        if len(self._tags.ids) != len(self):
            raise PosmiError("Each word needs one tag, or an empty string in its place.")
        text = Text(*self._words.ranked(), offsets=np.array(self._offsets))
        names, tags = self._tags.ranked()
        gold, metadata = Gold(names, tags), self._metadata.build(text.sentence_count)
        return Corpus(text, gold if names else None, name, tuple(sources), metadata=metadata)


def retagged(
    sentences: Iterable[Sentence | Described], change: Callable[[Sequence[str]], Sequence[str]]
) -> Iterator[Described]:
    for sentence in sentences:
        yield sentence[0], change(sentence[1]), sentence[2] if len(sentence) == 3 else {}
