"""What a file says about each sentence beside its words, such as its reference."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

REFERENCE, TRANSLATION = "reference", "translation"
"""The keys of `Corpus.about` that are shown beside a sentence. The second is from its layers."""

TEXT = "text"
"""The sentence as it was written, with the space that followed it, if posmi split it."""


@dataclass(frozen=True, eq=False, repr=False)
class Strings:
    """A string for each of S sentences, in memory no larger than their UTF-8."""

    data: NDArray[np.uint8]
    offsets: NDArray[np.int64]  # (S + 1,) string s is data[offsets[s]:offsets[s + 1]]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        data, offsets = bytearray(), array("q", [0])
        for string in strings:
            data += string.encode(errors="replace")
            offsets.append(len(data))
        return cls(np.frombuffer(bytes(data), np.uint8), np.array(offsets))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> str:
        start, stop = self.offsets[sentence], self.offsets[sentence + 1]
        return self.data[start:stop].tobytes().decode(errors="replace")

    @property
    def filled(self) -> NDArray[np.bool_]:
        """(S,) whether each string is not empty."""
        return np.diff(self.offsets) > 0

    def same_as(self, other: "Strings | None") -> bool:
        return (
            other is not None
            and np.array_equal(self.offsets, other.offsets)
            and np.array_equal(self.data, other.data)
        )


Metadata = Mapping[str, Strings]
"""A string for each sentence, by the field's name. A field that no sentence has is absent."""


class MetadataBuilder:
    """Gathers named strings, a sentence at a time."""

    def __init__(self) -> None:
        self._data: dict[str, bytearray] = defaultdict(bytearray)
        self._starts: dict[str, array[int]] = defaultdict(lambda: array("q"))

    def add(self, sentence: int, fields: Mapping[str, str]) -> None:
        """Add one sentence's fields. Sentences come in order, and any may be passed over."""
        for name, value in fields.items():
            if value:
                starts, data = self._starts[name], self._data[name]
                if len(starts) < sentence:
                    self._pad(name, sentence - 1)
                starts.append(len(data))
                data += value.encode(errors="replace")

    def _pad(self, name: str, sentence: int) -> None:
        starts = self._starts[name]
        starts.extend([len(self._data[name])] * (sentence + 1 - len(starts)))

    def build(self, sentences: int) -> Metadata:
        for name in self._data:
            self._pad(name, sentences)
        return {
            name: Strings(np.frombuffer(bytes(data), np.uint8), np.array(self._starts[name]))
            for name, data in self._data.items()
        }
