"""What a corpus says about its own meaning: translations, glosses, morphemes and a word list.

A method may learn from these layers. They never hold the gold tags.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from posmi_core.corpus.metadata import Strings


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

    @property
    def token_count(self) -> int:
        """How many tokens have a string."""
        return int(np.count_nonzero(self.ids))


@dataclass(frozen=True, eq=False)
class Translation:
    """The sentences of a corpus in one other language."""

    language: str  # as the file names it, such as en or eng; empty if it does not say
    sentences: Strings  # one for each sentence of the corpus; empty where there is no translation


@dataclass(frozen=True, eq=False)
class Layers:
    """The optional layers of a corpus. Any of them may cover only part of the text."""

    translations: tuple[Translation, ...] = ()
    glosses: TokenLayer | None = None  # as in `2SG-become-PST`, or one for the whole word
    morphemes: TokenLayer | None = None  # joined by - for an affix and = for a clitic: `en=te`
    gloss_language: str = ""  # empty if the file does not say
    meanings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # from a word list

    def __bool__(self) -> bool:
        return bool(self.translations or self.glosses or self.morphemes or self.meanings)
