"""What a corpus says about its own meaning: translations, glosses, morphemes and a word list.

A method may learn from these layers. They never hold the gold tags.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from posmi_core.corpus.metadata import Strings

Meanings = Mapping[str, tuple[str, ...]]
"""The meanings that a word list gives to each of its words."""


@dataclass(frozen=True, eq=False, repr=False)
class TokenLayer:
    """A string for each of N tokens, such as its gloss. It is empty for a token that has none."""

    values: tuple[str, ...]  # the distinct strings, of which the first is the empty one
    ids: NDArray[np.int32]  # (N,) indices into values

    @classmethod
    def of(cls, strings: Iterable[str]) -> "TokenLayer":
        index = {"": 0}
        ids = np.fromiter((index.setdefault(string, len(index)) for string in strings), np.int32)
        return cls(tuple(index), ids)

    def __getitem__(self, position: int) -> str:
        return str(self.values[self.ids[position]])

    def spell(self, start: int, stop: int) -> list[str]:
        """The strings of the tokens from `start` up to `stop`."""
        return [self.values[i] for i in self.ids[start:stop].tolist()]

    @property
    def token_count(self) -> int:
        """How many tokens have a string."""
        return int(np.count_nonzero(self.ids))


@dataclass(frozen=True, eq=False)
class Translation:
    """The sentences of a corpus in one other language."""

    language: str  # a `language_code`, such as en; empty if the file does not say
    sentences: Strings  # one for each sentence of the corpus; empty where there is no translation


@dataclass(frozen=True, eq=False)
class Layers:
    """The optional layers of a corpus. Any of them may cover only part of the text."""

    translations: tuple[Translation, ...] = ()  # the one that covers most sentences comes first
    glosses: TokenLayer | None = None  # as in `2SG-become-PST`, or one for the whole word
    morphemes: TokenLayer | None = None  # joined by - for an affix and = for a clitic: `en=te`
    gloss_language: str = ""  # a `language_code`; empty if the file does not say
    meanings: Meanings = field(default_factory=dict)  # from a word list

    def __bool__(self) -> bool:
        return bool(self.translations or self.glosses or self.morphemes or self.meanings)

    @property
    def names(self) -> tuple[str, ...]:
        """The layers that there are, in words for a title."""
        count = len(self.translations)
        present = {
            "a translation" if count == 1 else f"{count} translations": self.translations,
            "glosses": self.glosses,
            "morphemes": self.morphemes,
            "a word list": self.meanings,
        }
        return tuple(name for name, layer in present.items() if layer)

    def translation_of(self, sentence: int) -> str:
        """The translation to show beside a sentence: the first that it has, if any."""
        return next(filter(None, (each.sentences[sentence] for each in self.translations)), "")

    @cached_property
    def translation_keys(self) -> list[str]:
        """A distinct name for each translation: `en`, and `en#2` for a second one in English."""
        return distinct_keys(translation.language for translation in self.translations)

    def with_translations(self, added: Iterable[Translation]) -> "Layers":
        """These layers with more translations. One that covers no sentence is left out."""
        translations = [t for t in (*self.translations, *added) if t.sentences.filled.any()]
        translations.sort(key=lambda translation: -int(translation.sentences.filled.sum()))
        return replace(self, translations=tuple(translations))

    def token_counts(self, offsets: NDArray[np.integer]) -> dict[str, int]:
        """How many tokens are translated, glossed and segmented, given the sentences' offsets."""
        translated = np.zeros(len(offsets) - 1, bool)
        for translation in self.translations:
            translated |= translation.sentences.filled
        return {
            "translated": int(np.diff(offsets)[translated].sum()),
            "glossed": self.glosses.token_count if self.glosses else 0,
            "segmented": self.morphemes.token_count if self.morphemes else 0,
        }

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, object]]:
        """All that the layers hold, as arrays and as JSON values."""
        arrays: dict[str, np.ndarray] = {}
        values: dict[str, object] = {
            "languages": [translation.language for translation in self.translations],
            "gloss_language": self.gloss_language,
            "meanings": dict(self.meanings),
        }
        for number, translation in enumerate(self.translations):
            arrays[f"translation.{number}.data"] = translation.sentences.data
            arrays[f"translation.{number}.offsets"] = translation.sentences.offsets
        for name, layer in (("glosses", self.glosses), ("morphemes", self.morphemes)):
            if layer:
                arrays[name], values[name] = layer.ids, layer.values
        return arrays, values

    @cached_property
    def digest(self) -> str:
        """A key for the content of all the layers."""
        arrays, values = self.stored()
        digest = hashlib.sha256(json.dumps(values, sort_keys=True).encode())
        for array in arrays.values():
            digest.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
        return digest.hexdigest()[:16]


def distinct_keys(languages: Iterable[str]) -> list[str]:
    """Keys for `AnnotatedSentence.translations`. A repeated language gets a number: `en#2`."""
    seen, keys = Counter[str](), list[str]()
    for language in languages:
        seen[language] += 1
        keys.append(language if seen[language] == 1 else f"{language}#{seen[language]}")
    return keys


def merged_meanings(word_lists: Iterable[Meanings]) -> Meanings:
    """Every word of several word lists, with each of its meanings once."""
    merged: dict[str, tuple[str, ...]] = {}
    for word_list in word_lists:
        for word, meanings in word_list.items():
            merged[word] = tuple(dict.fromkeys((*merged.get(word, ()), *meanings)))
    return merged
