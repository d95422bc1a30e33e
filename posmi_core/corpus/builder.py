"""Gathers sentences of strings into a Corpus, in memory proportional to its arrays."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from posmi_core.corpus.invisible import SkippedToken, clean_word
from posmi_core.corpus.languages import language_code
from posmi_core.corpus.layers import Layers, TokenLayer, Translation
from posmi_core.corpus.metadata import MetadataBuilder
from posmi_core.corpus.text import UNTAGGED, AnnotatedSentence, Corpus, Gold, Ints, Source, Text
from posmi_core.support import limits
from posmi_core.support.errors import PosmiError

Sentence = tuple[Sequence[str], Sequence[str]]
"""Words and as many tags. The empty string stands for no tag."""

AnySentence = Sentence | AnnotatedSentence


def normalise(word: str) -> str:
    return unicodedata.normalize("NFC", word)


class _Column:
    """A growing sequence of strings, kept as integers. The empty string is 0."""

    def __init__(self) -> None:
        self.index: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self.ids = array("I")  # which takes numbers faster than the signed kind

    def extend(self, strings: Iterable[str]) -> None:
        self.ids.fromlist([*map(self.index.__getitem__, strings)])

    def put(self, start: int, strings: Sequence[str]) -> None:
        """Add strings at a position. Empty ones take no memory until others follow them."""
        if any(strings):
            self.pad(start)
            self.extend(strings)

    def pad(self, length: int) -> None:
        """Add empty strings up to this length."""
        self.ids.frombytes(bytes(self.ids.itemsize * (length - len(self.ids))))

    def ranked(self) -> tuple[tuple[str, ...], Ints]:
        """The distinct strings in NFC, commonest first, and the sequence in their terms."""
        ids = np.frombuffer(self.ids, dtype=np.int32)
        spellings = [normalise(string) for string in self.index]
        totals: dict[str, int] = defaultdict(int)
        for spelling, total in zip(
            spellings, np.bincount(ids, minlength=len(spellings)).tolist(), strict=True
        ):
            totals[spelling] += total
        totals.pop("", None)
        names = tuple(sorted(totals, key=totals.__getitem__, reverse=True))
        rank = {name: i for i, name in enumerate(names)} | {"": UNTAGGED}
        return names, np.array([rank[spelling] for spelling in spellings], dtype=np.int32)[ids]

    def as_layer(self, length: int) -> TokenLayer | None:
        """The sequence as a layer of so many tokens, or None if it has no string."""
        if not self.ids:
            return None
        self.pad(length)
        cleaned = TokenLayer.of(normalise(clean_word(string)) for string in self.index)
        return TokenLayer(cleaned.values, cleaned.ids[np.frombuffer(self.ids, np.int32)])


def _without_invisible(sentence: AnnotatedSentence) -> AnnotatedSentence:
    """The sentence without invisible characters, and without the words that have no others."""
    cleaned = list(map(clean_word, sentence.words))
    kept = [at for at, word in enumerate(sentence.words) if cleaned[at] or not word]
    return sentence._replace(
        words=[cleaned[at] for at in kept],
        tags=[clean_word(sentence.tags[at]) for at in kept],
        glosses=sentence.glosses and [sentence.glosses[at] for at in kept],
        morphemes=sentence.morphemes and [sentence.morphemes[at] for at in kept],
    )


def _translation_key(name: str) -> str:
    """One key for a language's names, such as `en` and `eng`. A number, as in `en#2`, is kept."""
    language, mark, number = name.partition("#")
    return language_code(language) + mark + number


class AddedSentences(NamedTuple):
    """What became of the sentences that were given to a CorpusBuilder."""

    has_words: bytearray  # for each, whether it had a word, and so is in the corpus
    skipped: list[SkippedToken]


class CorpusBuilder:
    """Takes sentences with `add`, and makes a Corpus of them with `build`."""

    def __init__(self, verbatim: bool = False) -> None:
        """With `verbatim`, invisible characters are kept, as for the words of another corpus."""
        self._verbatim = verbatim
        self._words, self._tags = _Column(), _Column()
        self._offsets = array("q", [0])
        self._metadata, self._translations = MetadataBuilder(), MetadataBuilder()
        self._glosses, self._morphemes = _Column(), _Column()
        self._gloss_languages = set[str]()

    def __len__(self) -> int:
        return self._offsets[-1]

    def add(self, sentences: Iterable[AnySentence], gloss_language: str = "") -> AddedSentences:
        """Add sentences, whose glosses are in the language named, if that is known."""
        ids, index = self._words.ids, self._words.index
        added, earlier = AddedSentences(bytearray(), []), len(self._offsets) - 1
        for given in sentences:
            sentence = given if isinstance(given, AnnotatedSentence) else AnnotatedSentence(*given)
            if len(sentence.words) != len(sentence.tags):
                raise PosmiError("Each word needs one tag, or an empty string in its place.")
            joined = "" if self._verbatim else "".join(sentence.words) + "".join(sentence.tags)
            if not (joined.isascii() or joined.isprintable()):
                for at, word in enumerate(sentence.words, 1):
                    if word and not clean_word(word):
                        added.skipped.append(SkippedToken(len(self._offsets) - earlier, at, word))
                sentence = _without_invisible(sentence)
            added.has_words.append(len(sentence.words) > 0)
            if not sentence.words:
                continue
            if sentence.about:
                self._metadata.add(len(self._offsets) - 1, sentence.about)
            if sentence.translations or sentence.glosses or sentence.morphemes:
                self._add_layers(sentence, gloss_language)
            self._tags.put(len(ids), sentence.tags)
            self._words.extend(sentence.words)
            self._offsets.append(len(ids))
            if len(ids) > limits.MAX_TOKENS or len(index) - 1 > limits.MAX_TYPES:
                limits.check_limit(len(ids), limits.MAX_TOKENS, "tokens")
                limits.check_limit(len(index) - 1, limits.MAX_TYPES, "word types")
        return added

    def _add_layers(self, sentence: AnnotatedSentence, gloss_language: str) -> None:
        if {len(sentence.glosses), len(sentence.morphemes)} - {0, len(sentence.words)}:
            raise PosmiError(
                f"Sentence {len(self._offsets):,} needs a gloss or morphemes for each of its "
                f"{len(sentence.words):,} words, or an empty string in their place."
            )
        translations: dict[str, str] = {}
        for name, written in sentence.translations.items():
            if translation := normalise(" ".join(written.split())):
                translations.setdefault(_translation_key(name), translation)
        self._translations.add(len(self._offsets) - 1, translations)
        self._glosses.put(len(self), sentence.glosses)
        self._morphemes.put(len(self), sentence.morphemes)
        if any(sentence.glosses):
            self._gloss_languages.add(gloss_language)

    def _layers(self) -> Layers:
        gloss_languages = set(map(language_code, self._gloss_languages))
        translations = self._translations.build(len(self._offsets) - 1)
        return Layers(
            glosses=self._glosses.as_layer(len(self)),
            morphemes=self._morphemes.as_layer(len(self)),
            gloss_language=gloss_languages.pop() if len(gloss_languages) == 1 else "",
        ).with_translations(
            Translation(key.partition("#")[0], strings) for key, strings in translations.items()
        )

    def build(self, name: str = "corpus", sources: Sequence[Source] = ()) -> Corpus:
        if not len(self):
            raise PosmiError("There are no words to read.")
        if not np.frombuffer(self._words.ids, np.int32).all():
            raise PosmiError("A word cannot be the empty string.")
        text = Text(*self._words.ranked(), offsets=np.array(self._offsets))
        self._tags.pad(len(self))
        names, tags = self._tags.ranked()
        gold = Gold(names, tags) if names else None
        metadata, layers = self._metadata.build(text.sentence_count), self._layers()
        return Corpus(text, gold, name, tuple(sources), metadata=metadata, layers=layers)


def sub_corpus(corpus: Corpus, sentences: Iterable[int], name: str | None = None) -> Corpus:
    """Some sentences as a corpus of their own, with their tags, metadata and layers."""
    builder = CorpusBuilder(verbatim=True)
    builder.add(corpus.annotated(sentences), corpus.layers.gloss_language)
    part = builder.build(name or corpus.name)
    layers = replace(part.layers, meanings=corpus.layers.meanings)
    return replace(part, splitting=corpus.splitting, layers=layers)


def retagged(
    sentences: Iterable[AnySentence], change: Callable[[Sequence[str]], Sequence[str]]
) -> Iterator[AnnotatedSentence]:
    """The sentences, each with the tags that `change` makes of its own."""
    for sentence in sentences:
        yield AnnotatedSentence(*sentence)._replace(tags=change(sentence[1]))
