"""Text, which every method sees, and Corpus, which adds the gold tags and the other layers."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from posmi_core.corpus.files import FileLike
from posmi_core.corpus.layers import Layers
from posmi_core.corpus.metadata import TRANSLATION, Metadata
from posmi_core.corpus.splitting import Splitting

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]

BOUNDARY = -1
"""The word id of a position beyond the end of a sentence."""

UNTAGGED = -1
"""The tag id of a token that has no gold tag."""


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    """N tokens of V word types in S sentences."""

    words: tuple[str, ...]  # (V,) commonest first
    tokens: Ints  # (N,) indices into words
    offsets: Ints  # (S + 1,) sentence s is tokens[offsets[s]:offsets[s + 1]]

    @classmethod
    def of_words(cls, words: Sequence[str]) -> "Text":
        """A vocabulary alone, with no sentence."""
        return cls(tuple(words), np.zeros(0, np.int32), np.zeros(1, np.int64))

    def __len__(self) -> int:
        return len(self.tokens)

    def __repr__(self) -> str:
        return f"Text({len(self)} tokens, {len(self.words)} types, {self.sentence_count} sentences)"

    @property
    def sentence_count(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def counts(self) -> Ints:
        """(V,) how often each word occurs."""
        return np.bincount(self.tokens, minlength=len(self.words))

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: i for i, word in enumerate(self.words)}

    def ids_of(self, words: Sequence[str], unknown: int = -1) -> Ints:
        """Each word's id, or `unknown` for one that this text lacks."""
        return np.array([self.index.get(word, unknown) for word in words], dtype=np.int64)

    def same_as(self, other: "Text") -> bool:
        arrays = (self.tokens, other.tokens), (self.offsets, other.offsets)
        return self.words == other.words and all(np.array_equal(*pair) for pair in arrays)

    def spans(self) -> Iterator[tuple[int, int]]:
        """Each sentence's first position, and the position after its last."""
        return pairwise(self.offsets.tolist())

    def spell(self, start: int, stop: int) -> list[str]:
        return [self.words[i] for i in self.tokens[start:stop].tolist()]

    def sentence_of(self, positions: Ints) -> Ints:
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def select(self, sentences: Ints) -> tuple["Text", Ints]:
        """Some sentences, with the whole vocabulary, and the positions that their tokens had."""
        lengths = np.diff(self.offsets)[sentences]
        offsets = np.append(0, lengths.cumsum())
        positions = np.arange(offsets[-1]) + np.repeat(
            self.offsets[sentences] - offsets[:-1], lengths
        )
        return Text(self.words, self.tokens[positions], offsets), positions

    def shifted(self, offset: int) -> Ints:
        """(N,) the word id at an offset from every token, or BOUNDARY."""
        ids = np.roll(self.tokens, -offset)
        for distance in range(abs(offset)):
            edges = self.offsets[:-1] + distance if offset < 0 else self.offsets[1:] - 1 - distance
            ids[edges[(edges >= 0) & (edges < len(ids))]] = BOUNDARY
        return ids

    def contexts(self, positions: Ints, width: int) -> Ints:
        """(B, 2 * width) ids of the words around each position, in reading order."""
        sentence = self.sentence_of(positions)[:, None]
        around = positions[:, None] + np.r_[-width:0, 1 : width + 1]
        inside = (around >= self.offsets[sentence]) & (around < self.offsets[sentence + 1])
        return np.where(inside, self.tokens.take(around, mode="clip"), BOUNDARY)


@dataclass(frozen=True, eq=False)
class Gold:
    """The tags that a corpus came with. They only ever score."""

    names: tuple[str, ...]  # (G,) commonest first
    tags: Ints  # (N,) indices into names, or UNTAGGED

    @cached_property
    def counts(self) -> Ints:
        """(G,) how often each tag occurs."""
        return np.bincount(self.tags[self.tags != UNTAGGED], minlength=len(self.names))

    def spell(self, tags: Ints) -> np.ndarray:
        """Names for tag ids, and the empty string for UNTAGGED."""
        return np.array([*self.names, ""], dtype=object)[tags]


@dataclass(frozen=True)
class Source:
    """How one file of a corpus was read."""

    file: str
    format: str
    encoding: str
    tag_column: str | None
    tokens: int
    notes: tuple[str, ...] = ()
    word_characters: str = ""
    arguments: str = ""  # in a corpus's first: those with which a command reads all of it, if any
    tiers: dict[str, str] = field(default_factory=dict, hash=False)  # a sample of each that it has
    columns: dict[str, str] = field(default_factory=dict, hash=False)  # the same, for a table
    layer_tiers: dict[str, str] = field(default_factory=dict, hash=False)  # FLEx's other lines
    warnings: tuple[str, ...] = ()


class AnnotatedSentence(NamedTuple):
    """A sentence with all that its file says about it, as a reader hands it to a CorpusBuilder."""

    words: Sequence[str]
    tags: Sequence[str]  # one for each word; empty for a word that has none
    about: Mapping[str, str] = {}  # its metadata, such as its reference
    translations: Mapping[str, str] = {}  # by their language's name, which may be empty
    glosses: Sequence[str] = ()  # one for each word, or none at all
    morphemes: Sequence[str] = ()  # likewise


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A `text`, any `gold` tags, and any translations, glosses and morphemes in its `layers`.

    The tags and each layer may cover only part of the text.
    """

    text: Text
    gold: Gold | None = None
    name: str = "corpus"
    sources: tuple[Source, ...] = ()
    originals: tuple[FileLike | None, ...] = ()  # of CoNLL sources, to keep their other columns
    metadata: Metadata = field(default_factory=dict)  # which is no part of the digest
    splitting: Splitting = field(default_factory=Splitting)
    layers: Layers = field(default_factory=Layers)

    def __repr__(self) -> str:
        text, tags = self.text, len(self.gold.names) if self.gold else "no"
        sizes = (
            f"{text.sentence_count:,} sentences, {len(text):,} tokens, {len(text.words):,} types"
        )
        return f"<Corpus {self.name!r}: {sizes}, {tags} gold tags>"

    def sentences(self) -> Iterator[tuple[list[str], list[str]]]:
        """Words and gold tags, as a CorpusBuilder takes them."""
        text, gold = self.text, self.gold
        tags = gold.spell(gold.tags) if gold else np.full(len(text), "", object)
        return ((text.spell(a, b), tags[a:b].tolist()) for a, b in text.spans())

    def about(self, sentence: int) -> dict[str, str]:
        """The metadata that a sentence has, such as its reference, and its first translation."""
        fields = {name: strings[sentence] for name, strings in self.metadata.items()}
        fields[TRANSLATION] = self.layers.translation_of(sentence)
        return {name: value for name, value in fields.items() if value}

    def annotated(self, sentences: Iterable[int] | None = None) -> Iterator[AnnotatedSentence]:
        """Some sentences, or all, each with its tags, its metadata and its layers."""
        text, gold, layers = self.text, self.gold, self.layers
        tag_names = (*(gold.names if gold else ()), "")  # UNTAGGED picks the last
        for at in range(text.sentence_count) if sentences is None else sentences:
            start, stop = text.offsets[at : at + 2].tolist()
            tags = gold.tags[start:stop].tolist() if gold else [UNTAGGED] * (stop - start)
            translations = zip(layers.translation_keys, layers.translations, strict=True)
            yield AnnotatedSentence(
                text.spell(start, stop),
                [tag_names[tag] for tag in tags],
                {name: value for name, strings in self.metadata.items() if (value := strings[at])},
                {key: value for key, each in translations if (value := each.sentences[at])},
                layers.glosses.spell(start, stop) if layers.glosses else (),
                layers.morphemes.spell(start, stop) if layers.morphemes else (),
            )

    def with_notes(self, notes: Sequence[str] = (), warnings: Sequence[str] = ()) -> "Corpus":
        """The corpus with more notes and warnings on its reading, which its first source keeps."""
        first, *others = self.sources
        first = replace(first, notes=(*first.notes, *notes), warnings=(*first.warnings, *warnings))
        return replace(self, sources=(first, *others))

    def parts(self) -> Iterator[tuple[Source, FileLike | None]]:
        """Each source, with its original file if that is kept."""
        return zip(self.sources, self.originals or [None] * len(self.sources), strict=True)

    @cached_property
    def digest(self) -> str:
        """A key for the words, sentences, tags and layers, whatever file they came from."""
        if not self.layers:
            return self.text_digest
        return hashlib.sha256((self.text_digest + self.layers.digest).encode()).hexdigest()[:16]

    @cached_property
    def text_digest(self) -> str:
        """A key for the words, sentences and tags alone."""
        digest = hashlib.sha256()
        digest.update(json.dumps([self.text.words, self.gold and self.gold.names]).encode())
        tags = [self.gold.tags] if self.gold else []
        for array in (self.text.offsets, self.text.tokens, *tags):
            digest.update(array.astype("<i4").tobytes())
        return digest.hexdigest()[:16]
